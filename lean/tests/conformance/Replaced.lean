/-!
The definitions of Lean's library that the compiler gives another body, in `lower/library.rs` and `lower/loops.rs`.
Each is proved here, and `main` runs the definitions, which under lungo are those bodies.
-/

@[noinline, never_extract] def hide (a : α) : α := (Thunk.pure a).get

def flipped (w x : Nat) : Nat := (x ^^^ 2 ^ (w - 1)) % 2 ^ w

def ifNegative (w x ones : Nat) : Nat := x >>> (w - 1) * ones

theorem ifNegative_eq (x : BitVec w) (ones : Nat) : ifNegative w x.toNat ones = if x.msb then ones else 0 := by
  have small : x.toNat / 2 ^ (w - 1) < 2 := by
    cases w with
    | zero => have := x.isLt; simp_all
    | succ w => exact Nat.div_lt_of_lt_mul (by have := x.isLt; simpa [Nat.pow_succ] using this)
  rw [ifNegative, Nat.shiftRight_eq_div_pow, BitVec.msb_eq_decide]
  by_cases h : 2 ^ (w - 1) ≤ x.toNat
  · have : x.toNat / 2 ^ (w - 1) = 1 := by have := Nat.div_pos h (Nat.two_pow_pos _); omega
    simp [h, this]
  · simp [h, Nat.div_eq_of_lt (Nat.lt_of_not_le h)]

theorem flipped_eq (x : BitVec (w + 1)) : (flipped (w + 1) x.toNat : Int) = x.toInt + (2 ^ w : Nat) := by
  have bound : x.toNat < 2 * 2 ^ w := by have := x.isLt; omega
  have low : ∀ n < 2 ^ w, n ^^^ 2 ^ w = n + 2 ^ w := fun n h => Nat.eq_of_testBit_eq fun i => by
    rw [Nat.add_comm, Nat.testBit_xor, Nat.testBit_two_pow]
    rcases Nat.lt_trichotomy i w with less | rfl | more
    · simp [Nat.testBit_two_pow_add_gt less, Nat.ne_of_gt less]
    · simp [Nat.testBit_two_pow_add_eq]
    · have : 2 ^ (w + 1) ≤ 2 ^ i := Nat.pow_le_pow_right (by decide) more
      rw [Nat.testBit_lt_two_pow (by omega), Nat.testBit_lt_two_pow (by omega)]; simp; omega
  simp only [flipped, Nat.add_sub_cancel, BitVec.toInt_eq_toNat_cond]
  by_cases h : x.toNat < 2 ^ w
  · rw [low _ h, Nat.mod_eq_of_lt (by omega)]; omega
  · have back : x.toNat ^^^ 2 ^ w = x.toNat - 2 ^ w := by
      have same : x.toNat = (x.toNat - 2 ^ w) ^^^ 2 ^ w := by rw [low _ (by omega)]; omega
      conv => lhs; rw [same, Nat.xor_assoc, Nat.xor_self, Nat.xor_zero]
    rw [back, Nat.mod_eq_of_lt (by omega)]; omega

theorem slt_eq (x y : BitVec w) : x.slt y = decide (flipped w x.toNat < flipped w y.toNat) := by
  cases w with
  | zero => simp [BitVec.eq_nil x, BitVec.eq_nil y, BitVec.slt]
  | succ w => have := flipped_eq x; have := flipped_eq y; simp only [BitVec.slt, decide_eq_decide]; omega

theorem sle_eq (x y : BitVec w) : x.sle y = decide (flipped w x.toNat ≤ flipped w y.toNat) := by
  cases w with
  | zero => simp [BitVec.eq_nil x, BitVec.eq_nil y, BitVec.sle]
  | succ w => have := flipped_eq x; have := flipped_eq y; simp only [BitVec.sle, decide_eq_decide]; omega

theorem sshiftRight_eq (x : BitVec w) (s : Nat) :
    (x.sshiftRight s).toNat = let mask := ifNegative w x.toNat (2 ^ w - 1) % 2 ^ w; (x.toNat ^^^ mask) >>> s ^^^ mask := by
  rw [ifNegative_eq]
  cases h : x.msb
  · simp [BitVec.sshiftRight_eq_of_msb_false h]
  · have ones : (2 ^ w - 1) % 2 ^ w = (BitVec.allOnes w).toNat := by simp
    simp only [if_true, ones, ← BitVec.toNat_xor, ← BitVec.toNat_ushiftRight, BitVec.xor_allOnes]
    rw [BitVec.sshiftRight_eq_of_msb_true h]

theorem signExtend_eq (x : BitVec w) (v : Nat) :
    (x.signExtend v).toNat = (x.toNat + ifNegative w x.toNat (2 ^ v - 2 ^ w)) % 2 ^ v := by
  rw [ifNegative_eq, BitVec.toNat_signExtend, BitVec.toNat_setWidth]
  have := x.isLt
  by_cases h : 2 ^ v ≤ 2 ^ w
  · simp [Nat.sub_eq_zero_of_le h]
  · rw [Nat.mod_eq_of_lt (by omega), Nat.mod_eq_of_lt (by split <;> omega)]

theorem finRange_eq (n : Nat) : (List.finRange n).map (·.val) = List.range n :=
  List.ext_getElem (by simp) (by simp)

theorem square_eq (x : Int) : x ^ 2 = x * x := by simp [Int.pow_succ]

def elements (array : Array α) (index : Nat) (done : List α) : List α :=
  if h : index < array.size then elements array (index + 1) (array[index] :: done) else done.reverseAux []

def numbered : List α → Nat → List (α × Nat) → List (α × Nat)
  | [], _, done => done.reverseAux []
  | head :: rest, index, done => numbered rest (index + 1) ((head, index) :: done)

theorem toList_eq (array : Array α) : array.toList = elements array 0 [] := by
  have turns (index done) : elements array index done = done.reverse ++ array.toList.drop index := by
    fun_induction elements array index done with
    | case1 index done h next => simp [next, List.drop_eq_getElem_cons (l := array.toList) h]
    | case2 index done h => simp [List.drop_eq_nil_of_le (as := array.toList) (Nat.le_of_not_lt h)]
  simp [turns]

theorem zipIdx_eq (list : List α) (first : Nat) : list.zipIdx first = numbered list first [] := by
  have turns (done) : numbered list first done = done.reverse ++ list.zipIdx first := by
    induction list generalizing first done <;> simp [numbered, *]
  simp [turns]

@[inline] def signed (w : Nat) (a b : Nat) : List Nat :=
  let (x, y) := (BitVec.ofNat w a, BitVec.ofNat w b)
  [(x.slt y).toNat, (x.sle y).toNat, (x.sshiftRight (b % 300)).toNat, (x.sshiftRight 1).toNat,
    (x.signExtend 0).toNat, (x.signExtend 7).toNat, (x.signExtend 64).toNat, (x.signExtend 256).toNat]

def edges : List Nat := [0, 1, 2, 3 ^ 200] ++ [7, 8, 31, 32, 63, 64, 255, 256].flatMap fun bits => [2 ^ bits - 1, 2 ^ bits]

def onPairs (operation : Nat → Nat → List Nat) : IO Unit :=
  IO.println <| edges.map fun a => (edges.flatMap (operation a)).foldl (fun sum n => (sum * 1000003 + n) % (2 ^ 127 - 1)) 0

def main : IO Unit := do
  for operation in [signed 0, signed 1, signed 8, signed 32, signed 64, signed 256, signed (hide 64), signed (hide 0)] do
    onPairs operation
  onPairs fun a b => [(((a : Int) - b) ^ 2).toNat, (hide (-(a : Int)) ^ 2).toNat]
  for n in [0, 1, 5] do
    let list := hide ((List.range (hide n)).map toString)
    -- The cells of a shared list, of one that is not, and of one whose end is.
    IO.println (hide (List.finRange n), list.reverse, (hide (list.map (· ++ "!"))).reverseAux list, (hide ("a" :: toString n :: list)).reverse, list)
    -- An array that is shared and one that is not, and indices that outgrow a word.
    let array := hide list.toArray
    IO.println (array.toList, (hide (array.map (· ++ "!"))).toList, hide Array.toList array, elements array 0 [], array)
    for first in hide [0, 2 ^ 31 - 2, 2 ^ 63 - 2, 2 ^ 64 - 2] do
      IO.println (list.zipIdx first, (hide (toString first :: list)).zipIdx first, hide (@List.zipIdx String) list first, numbered list first [], list)
