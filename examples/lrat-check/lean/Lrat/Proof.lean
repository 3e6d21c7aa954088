module

public import Std.Tactic.BVDecide.LRAT.Actions
import Std.Tactic.BVDecide.LRAT.Parser

/-! Reads LRAT proofs. Lean's library parses each step, but is strict about what lies between them. -/

namespace Lrat
open Std.Tactic.BVDecide.LRAT Std.Internal.Parsec Std.Internal.Parsec.ByteArray

/-- Steps and comments, one to a line, with any blanks around them. -/
partial def textSteps (steps : Array IntAction) : Parser (Array IntAction) := do
  ws
  if ← isEof then return steps
  if (← peek!) == 'c'.toUInt8 then
    discard <| many (satisfy (· != '\n'.toUInt8))
    textSteps steps
  else
    let step ← Parser.Text.parseAction
    discard <| many (satisfy fun byte => byte == ' '.toUInt8 || byte == '\t'.toUInt8)
    unless ← isEof do Parser.Text.skipNewline
    textSteps (steps.push step)

/-- A text proof, which may begin with a byte order mark. -/
def textProof : Parser (Array IntAction) :=
  (attempt (skipString "\uFEFF") <|> pure ()) *> textSteps #[]

/-- Whether the text that the parser left is the end of a step that lacks its closing 0. -/
def isCutStep (rest : ByteArray) : Bool :=
  (String.fromUTF8? rest).any fun rest =>
    rest.all (fun c => c.isDigit || c == '-' || c == ' ') && !(rest.split ' ').any (·.startsWith '0')

/-- Says why the parser stopped at `offset`. -/
def whyUnreadable (proof : ByteArray) (binary : Bool) (offset : Nat) : String :=
  if offset == proof.size || !binary && isCutStep (proof.extract offset proof.size) then
    "the proof ends in the middle of a step: the solver did not finish, or the file is cut short"
  else if binary then
    s!"the proof is malformed: it is not binary LRAT at offset {offset}"
  else
    let line := proof.foldl (stop := offset) (init := 1) fun line byte =>
      if byte == '\n'.toUInt8 then line + 1 else line
    s!"the proof is malformed: line {line} is not a step of LRAT"

/-- Parses a proof in text or binary LRAT. It must have a step that adds the empty clause. -/
public def parseProof (proof : ByteArray) : Except String (Array IntAction) :=
  let binary := proof[0]?.any fun byte => byte == 'a'.toUInt8 || byte == 'd'.toUInt8
  match (if binary then Parser.Binary.parseActions else textProof) proof.iter with
  | .error rest _ => .error (whyUnreadable proof binary rest.pos)
  | .success _ steps =>
    if steps.isEmpty then
      .error "the proof is empty: the solver wrote no step"
    else if steps.any (· matches .addEmpty ..) then
      .ok steps
    else
      .error "the proof ends before the empty clause: the solver did not finish, \
        or it found the formula satisfiable"

end Lrat
