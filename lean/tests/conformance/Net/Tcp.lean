import Std.Internal.UV.TCP
import Net.Basic

open Std.Net Std.Internal.UV.TCP

namespace Tcp

instance : ToString Socket := ⟨fun _ => "a socket"⟩

def listener (address : SocketAddress := loopback) : IO Socket := do
  let server ← Socket.new
  server.bind address
  server.listen 16
  return server

def dial (server : Socket) : IO Socket := do
  let client ← Socket.new
  value (client.connect (← server.getSockName))
  return client

def pair (address : SocketAddress := loopback) : IO (Socket × Socket) := do
  let server ← listener address
  let accepted ← server.accept
  return (← dial server, ← value (pure accepted))

/-- The length and a hash of all that arrives. -/
partial def drain (socket : Socket) (all : ByteArray := .empty) : IO (Nat × UInt64) := do
  match ← value (socket.recv? 100000) with
  | some bytes => drain socket (all ++ bytes)
  | none => return (all.size, all.hash)

def everyOperation (state : String) (socket : Socket) : IO Unit := do
  check s!"{state}: own address" (SocketAddress.ipAddr <$> socket.getSockName)
  check s!"{state}: peer address" (SocketAddress.ipAddr <$> socket.getPeerName)
  await s!"{state}: send nothing" (socket.send #[])
  await s!"{state}: send" (socket.send #["x".toUTF8])
  await s!"{state}: receive" (socket.recv? 1)
  await s!"{state}: wait" socket.waitReadable
  await s!"{state}: shut down" socket.shutdown
  check s!"{state}: try to accept" socket.tryAccept
  check s!"{state}: cancel" (socket.cancelRecv *> socket.cancelAccept)
  check s!"{state}: no delay" socket.noDelay
  for (enable, delay) in [(1, 0), (0, 0), (1, 30), (1, 100000)] do
    check s!"{state}: keep alive {enable} {delay}" (socket.keepAlive enable delay)

def unconnected : IO Unit := do
  everyOperation "new" (← Socket.new)
  let bound ← Socket.new
  bound.bind loopback
  everyOperation "bound" bound
  check "bind twice" (bound.bind loopback)
  check "bind to another family" (bound.bind loopback6)
  -- `bound` holds its port and does not listen.
  let refused ← Socket.new
  await "refused" (refused.connect (← bound.getSockName))
  everyOperation "refused" refused
  bound.listen 1
  everyOperation "listening" bound
  let rival ← Socket.new
  check "bind to a port in use" (rival.bind (← bound.getSockName))
  check "listen on it" (rival.listen 1)
  everyOperation "in use" rival
  await "connect from it" (rival.connect (← bound.getSockName))
  check "listen twice" (bound.listen 2)

def exchange (address : SocketAddress) : IO Unit := do
  let (client, server) ← pair address
  check "own address" (SocketAddress.ipAddr <$> client.getSockName)
  check "ends agree" do return (← client.getSockName) == (← server.getPeerName)
  let early ← server.recv? 3
  await "second receive" (server.recv? 3)
  await "wait while receiving" server.waitReadable
  await "send pieces" (client.send #["ab".toUTF8, .empty, "cdefg".toUTF8])
  await "early receive" (pure early)
  await "wait" server.waitReadable
  await "wait again" server.waitReadable
  await "receive no bytes" (server.recv? 0)
  await "receive the rest" (server.recv? 1000000)
  await "send no bytes" (client.send #[.empty])
  await "shut down" client.shutdown
  await "shut down twice" client.shutdown
  await "send after shutdown" (client.send #["x".toUTF8])
  await "wait at the end" server.waitReadable
  await "receive at the end" (server.recv? 8)
  await "receive past the end" (server.recv? 8)
  await "wait past the end" server.waitReadable
  await "answer" (server.send #["z".toUTF8])
  await "receive after shutdown" (client.recv? 8)

def cancellation : IO Unit := do
  let (client, server) ← pair
  let receiving := (← server.recv? 8).result?
  server.cancelRecv
  check "cancelled receive" (Option.isSome <$> IO.wait receiving)
  let waiting := (← server.waitReadable).result?
  server.cancelRecv
  check "cancelled wait" (Option.isSome <$> IO.wait waiting)
  value (client.send #["kept".toUTF8])
  await "receive after cancelling" (server.recv? 8)
  let door ← listener
  let accepting := (← door.accept).result?
  door.cancelAccept
  check "cancelled accept" (Option.isSome <$> IO.wait accepting)
  let visitors := [← dial door, ← dial door, ← dial door]
  let first ← value door.accept
  let mut second := none
  while second.isNone do second ← IO.ofExcept (← door.tryAccept)
  let guests := [first] ++ second.toList ++ [← value door.accept]
  check "accepted in order" do
    return (← guests.mapM (·.getPeerName)) == (← visitors.mapM (·.getSockName))
  check "nobody left" door.tryAccept

/-- More than the kernel buffers, queued before anyone reads, from a socket that Lean has let go. -/
def backPressure : IO Unit := do
  let (client, server) ← pair
  let block (seed : Nat) : ByteArray :=
    (List.range 12).foldl (fun bytes _ => bytes ++ bytes) s!"{seed}: {List.range 30}".toUTF8
  let sends ← (List.range 12).mapM fun seed => client.send #[block seed, block (seed + 100)]
  let many ← client.send (.replicate 3000 "piece".toUTF8)
  let closing ← client.shutdown
  await "shut down while shutting down" client.shutdown
  check "bulk" (drain server)
  check "bulk sends" ((sends ++ [many, closing]).mapM outcome)

def closing : IO Unit := do
  let (client, server) ← pair
  let receiving ← client.recv? 8
  server.noDelay
  await "the peer is released" (pure receiving)
  let (client, server) ← pair
  value (client.send #["unread".toUTF8])
  discard (value server.waitReadable)
  await "the peer leaves data unread" (client.recv? 8)
  everyOperation "reset" client
  let (client, server) ← pair
  server.noDelay
  check "send to a closed peer" (α := Unit) do
    repeat value (client.send #["x".toUTF8])
  let (client, server) ← pair
  await "connect twice" (client.connect (← client.getPeerName))
  check "listen while connected" (server.listen 1)

/-- Run with few file descriptors. A server must outlive having none left. -/
def exhaustion : IO Unit := do
  let (door, early) := (← listener, ← Socket.new)
  early.bind loopback
  let accepting ← door.accept
  let hoard ← IO.mkRef #[]
  check "open sockets" (α := Unit) do
    repeat
      let socket ← Socket.new
      socket.bind loopback
      hoard.modify (·.push socket)
  discard (early.connect (← door.getSockName) >>= outcome)
  IO.sleep 100
  check "accepted with none left" accepting.isResolved
  hoard.set #[]
  let late ← dial door
  await "accepted afterwards" (pure accepting)
  -- Until here, neither may give its file descriptor back.
  early.cancelRecv *> late.cancelRecv

/-- This comes last, since native Lean's event loop stays locked after it. -/
def parallelAccept : IO Unit := do
  let door ← listener
  discard door.accept
  await "second accept" door.accept
  check "try while accepting" door.tryAccept

def run : IO Unit := do
  unconnected
  exchange loopback
  cancellation
  backPressure
  closing
  parallelAccept

end Tcp
