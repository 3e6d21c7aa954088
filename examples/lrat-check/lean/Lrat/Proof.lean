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

/-- Parses a proof in text or binary LRAT. -/
public def parseProof (proof : ByteArray) : Except String (Array IntAction) :=
  let binary := proof[0]?.any fun byte => byte == 'a'.toUInt8 || byte == 'd'.toUInt8
  Parser.run (if binary then Parser.Binary.parseActions else textSteps #[]) proof

end Lrat
