-- tags: net tasks os http
import Std.Http

/-! A `Std.Http` server on loopback, and what `curl` hears from it. -/

open Std Async Http

def answer (request : Request Body.Stream) : ContextAsync (Response Body.Any) := do
  match toString request.line.uri.path with
  | "/hello" => Response.ok.text s!"{request.line.method} héllo"
  | "/digest" =>
    let body : ByteArray ← request.body.readAll
    Response.created.text s!"{body.size} bytes, hash {body.hash}"
  | "/stream" => Response.ok.stream fun stream => do
    for word in ["one ", "two ", "three"] do
      stream.send (.ofByteArray word.toUTF8)
      sleep 5
  | _ => Response.notFound.text "nothing here"

def curl (args : Array String) : IO Unit := do
  let format := " | %{http_code} %{content_type}, %{num_connects} new connection\n"
  let common := #["-q", "--silent", "--noproxy", "*", "--max-time", "60", "--write-out", format]
  let { exitCode, stdout, .. } ← IO.Process.output { cmd := "curl", args := common ++ args }
  IO.println s!"{stdout}curl exits with {exitCode}"

def main : IO Unit := do
  let server ← (Server.serve (.v4 ⟨.ofParts 127 0 0 1, 0⟩) (Server.Handler.ofFn answer)).block
  let some address := server.localAddr | throw (.userError "the server has no address")
  let url (path : String) : String := s!"http://{address}/{path}"
  IO.FS.writeFile "upload" s!"{List.range 50000}"
  curl #[url "hello", url "missing", url "stream"]
  curl #["--data-binary", "@upload", url "digest"]
  curl #["--data-binary", "@upload", "--header", "Transfer-Encoding: chunked", url "digest"]
  -- Only the status is printed, so that the order of the answers does not show.
  curl #["--parallel", "--parallel-immediate", "--parallel-max", "20", "--output", "/dev/null",
    "--write-out", "%{http_code} ", url "stream?[1-60]"]
  server.shutdownAndWait.block
  IO.println "stopped"
