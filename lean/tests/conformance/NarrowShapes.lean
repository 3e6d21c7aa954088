/-!
One variable holds values of two types, whose objects have the same header where words have 32 bits: the
scalars of one lie in the padding of the other.
-/

/-- Declares `run`, in which a `wide` takes the place of an `other`. -/
macro "narrow " wide:ident " beside " other:term " from " new:term " then " changed:term : command =>
  `(namespace $wide
    abbrev T : Bool → Type | true => $other | false => $wide
    @[noinline] def make (ws : Array $wide) (h : 0 < ws.size) : (b : Bool) → T b
      | true => $new (toString ws.size)
      | false => ws[0]
    @[noinline] def pass (ws : Array $wide) (h : 0 < ws.size) (b : Bool) : T b :=
      match b, make ws h b with
      | true, it => $changed it
      | false, w => w
    @[noinline] def $(Lean.mkIdent `run) (given : $wide) : IO Unit := do
      let cell ← IO.mkRef (pass #[given] (by simp))
      let w : $wide := (← cell.get) false
      IO.println s!"{repr w} {repr ((← cell.get) true : $other)}"
    end $wide)

inductive Triple
  | three (a b c : String)
  | one (n : Nat)
  deriving Repr

@[inline] def shout : String ⊕ Nat → String ⊕ Nat | .inl s => .inl (s ++ "!") | .inr n => .inr n
@[inline] def rotate : Triple → Triple | .three a b c => .three b c a | .one n => .one n

structure Word where (name : String) (large : UInt32) deriving Repr
structure Halves where (name : String) (low high : UInt16) deriving Repr
structure Bytes where (name : String) (byte : UInt8) (flag : Bool) deriving Repr
structure Ratio where (name : String) (ratio : Float32) deriving Repr
structure Size where (name : String) (size : USize) deriving Repr
structure Three where (a b c : String) (letter : Char) deriving Repr

narrow Word beside String ⊕ Nat from Sum.inl then shout
narrow Halves beside String ⊕ Nat from Sum.inl then shout
narrow Bytes beside String ⊕ Nat from Sum.inl then shout
narrow Ratio beside String ⊕ Nat from Sum.inl then shout
narrow Size beside String ⊕ Nat from Sum.inl then shout
narrow Three beside Triple from (Triple.three · "b" "c") then rotate

def main (args : List String) : IO Unit := do
  for n in [7 + args.length, args.length] do
    Word.run ⟨"w", n.toUInt32⟩
    Halves.run ⟨"w", 0, n.toUInt16⟩
    Bytes.run ⟨"w", n.toUInt8, n > 0⟩
    Ratio.run ⟨"w", .ofNat n⟩
    Size.run ⟨"w", n.toUSize⟩
    Three.run ⟨"a", "b", "c", .ofNat (97 * n)⟩
