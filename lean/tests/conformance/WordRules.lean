/-!
The arithmetic rules of the compiler's validator, each proved for words of 32 bits and of 64.

A rule says that a twin on machine words gives the result of a Lean function wherever it gives one. Its `code`
is the twin's Rust, with each wrap-around written out. `main` prints what that code gives at the borders. Under
lungo, the runtime's own twins answer for the machine's word size, so they must agree with what is proved.
-/

/-- How a word of so many bits holds an `α`: which words are allowed, and what they stand for. -/
structure Held (α : Type) where
  limit : (bits : Nat) → Nat
  value : (bits word : Nat) → α

/-- A `Nat` that could be tagged. -/
@[simp] def nat : Held Nat := ⟨fun bits => 2 ^ (bits - 1), fun _ word => word⟩
/-- Such an `Int`, without its tag, so that its sign is in the second highest bit. -/
def int : Held Int := ⟨nat.limit, fun bits word => if word < 2 ^ (bits - 2) then word else word - 2 ^ (bits - 1)⟩
@[simp] def flag : Held Bool := ⟨fun _ => 2, fun _ word => word == 1⟩
/-- The second operand of a twin that has only one. -/
@[simp] def unit : Held Unit := ⟨fun _ => 1, fun _ _ => ()⟩
@[simp] def fixed (width : Nat) (ofNat : Nat → α) : Held α := ⟨fun _ => 2 ^ width, fun _ => ofNat⟩
/-- A `USize`, as its number. -/
@[simp] def usize : Held Nat := ⟨(2 ^ ·), fun _ word => word⟩

/-- A twin. It gives nothing where its test fails, or where its result is too wide. -/
abbrev Code : Type := (bits a b : Nat) → Option Nat

abbrev IsWordSize (bits : Nat) : Prop := bits = 32 ∨ bits = 64

/-- Whatever `code` gives is an allowed word, and stands for the result of `spec`. -/
def Computes (x : Held α) (y : Held β) (z : Held γ) (spec : (bits : Nat) → α → β → γ) (code : Code) : Prop :=
  ∀ bits, IsWordSize bits → ∀ a b r, a < x.limit bits → b < y.limit bits → code bits a b = some r →
    r < z.limit bits ∧ z.value bits r = spec bits (x.value bits a) (y.value bits b)

structure Rule where
  private mk ::
  twin : String
  primitive : String
  limits : (bits : Nat) → Nat × Nat
  code : Code

/-- The only way in which a rule is made. -/
def rule (twin primitive : String) (x : Held α) (y : Held β) (z : Held γ) (spec : Nat → α → β → γ) (code : Code)
    (_ : Computes x y z spec code) : Rule :=
  ⟨twin, primitive, fun bits => (x.limit bits, y.limit bits), code⟩

/-! What Rust's operations do. -/

/-- The test that follows a `Wide`. -/
def fits (bits word : Nat) : Option Nat := if word < 2 ^ (bits - 1) then some word else none
def signed (bits word : Nat) : Int := if word < 2 ^ (bits - 1) then word else word - 2 ^ bits
/-- The result of a `checked_` operation on `isize` whose exact result is this. -/
def checked (bits : Nat) (exact : Int) : Option Int :=
  if -2 ^ (bits - 1) ≤ exact ∧ exact < 2 ^ (bits - 1) then some exact else none
def doubled (bits word : Nat) : Int := signed bits (word * 2 % 2 ^ bits)
def halved (bits word : Nat) : Int := doubled bits word / 2
def ofDoubled (bits : Nat) (twice : Int) : Nat := (twice % 2 ^ bits).toNat / 2
/-- `checked_div` and its like. -/
def divided (bits : Nat) (op : Int → Int → Int) (a b : Int) : Option Int :=
  if b = 0 then none else checked bits (op a b)
/-- `Wide::of` of a `checked_` operation on `usize`. -/
def orMax (bits exact : Nat) : Nat := if exact < 2 ^ bits then exact else 2 ^ bits - 1

/-! Lemmas. -/

theorem fits_some : fits bits word = some r ↔ word < 2 ^ (bits - 1) ∧ word = r := by
  simp [fits]

theorem doubled_eq (size : IsWordSize bits) (small : word < int.limit bits) :
    doubled bits word = 2 * int.value bits word := by
  rcases size with rfl | rfl <;> simp only [doubled, signed, int, nat] at * <;> omega

theorem halved_eq (size : IsWordSize bits) (small : word < int.limit bits) :
    halved bits word = int.value bits word := by
  rw [halved, doubled_eq size small]; omega

theorem int_range (size : IsWordSize bits) (small : word < int.limit bits) :
    -2 ^ (bits - 2) ≤ int.value bits word ∧ int.value bits word < 2 ^ (bits - 2) := by
  rcases size with rfl | rfl <;> simp only [int, nat] at * <;> omega

theorem ofDoubled_eq {v : Int} (size : IsWordSize bits) (range : -2 ^ (bits - 2) ≤ v ∧ v < 2 ^ (bits - 2)) :
    ofDoubled bits (2 * v) < int.limit bits ∧ int.value bits (ofDoubled bits (2 * v)) = v := by
  rcases size with rfl | rfl <;> simp only [ofDoubled, int, nat] at * <;> omega

/-- The scheme of the runtime's `checked!`: a formula that gives twice the result, if that fits. -/
theorem by_doubling {y : Held β} {spec : Int → β → Int} {twice : Nat → Nat → Nat → Int}
    (formula : ∀ bits, IsWordSize bits → ∀ a b, a < int.limit bits → b < y.limit bits →
      twice bits a b = 2 * spec (int.value bits a) (y.value bits b)) :
    Computes int y int (fun _ => spec) fun bits a b => (checked bits (twice bits a b)).map (ofDoubled bits) := by
  intro bits size a b r ha hb result
  simp only [formula bits size a b ha hb, checked, Option.map_eq_some_iff, Option.ite_none_right_eq_some,
    Option.some.injEq] at result
  obtain ⟨_, ⟨range, rfl⟩, rfl⟩ := result
  exact ofDoubled_eq size (by rcases size with rfl | rfl <;> omega)

theorem by_dividing {op : Int → Int → Int} (zero : ∀ a, op a 0 = 0) (shrinks : ∀ a b, (op a b).natAbs ≤ a.natAbs) :
    Computes int int int (fun _ => op) fun bits a b =>
      (checked bits ((divided bits op (halved bits a) (halved bits b)).getD 0 * 2)).map (ofDoubled bits) := by
  refine by_doubling fun bits size a b ha hb => ?_
  have range := int_range size ha
  rw [halved_eq size ha, halved_eq size hb]
  generalize int.value bits a = x, int.value bits b = y at *
  have := shrinks x y
  by_cases h : y = 0
  · simp [divided, h, zero]
  · rw [divided, if_neg h, checked, if_pos (by rcases size with rfl | rfl <;> omega), Option.getD_some, Int.mul_comm]

theorem by_remainder {op : Int → Int → Int} (zero : ∀ a, op a 0 = a)
    (below : ∀ a b, b ≠ 0 → (op a b).natAbs < b.natAbs) :
    Computes int int int (fun _ => op) fun bits a b =>
      some (ofDoubled bits (2 * (divided bits op (halved bits a) (halved bits b)).getD (halved bits a))) := by
  rintro bits size a b _ ha hb ⟨⟩
  have ranges := And.intro (int_range size ha) (int_range size hb)
  rw [halved_eq size ha, halved_eq size hb]
  generalize int.value bits a = x, int.value bits b = y at *
  by_cases h : y = 0
  · simpa [divided, h, zero] using ofDoubled_eq size ranges.1
  · have := below x y h
    rw [divided, if_neg h, checked, if_pos (by rcases size with rfl | rfl <;> omega), Option.getD_some]
    exact ofDoubled_eq size (by rcases size with rfl | rfl <;> omega)

/-- A twin that always answers. -/
theorem total {x : Held α} {y : Held β} {z : Held γ} {spec : Nat → α → β → γ} {code : Nat → Nat → Nat → Nat}
    (holds : ∀ bits, IsWordSize bits → ∀ a b, a < x.limit bits → b < y.limit bits →
      code bits a b < z.limit bits ∧ z.value bits (code bits a b) = spec bits (x.value bits a) (y.value bits b)) :
    Computes x y z spec fun bits a b => some (code bits a b) := by
  rintro bits size a b _ ha hb ⟨⟩
  exact holds bits size a b ha hb

theorem by_testing {x : Held α} {y : Held β} {spec : α → β → Bool} {test : Nat → Nat → Nat → Bool}
    (same : ∀ bits, IsWordSize bits → ∀ a b, a < x.limit bits → b < y.limit bits →
      (test bits a b ↔ spec (x.value bits a) (y.value bits b))) :
    Computes x y flag (fun _ => spec) fun bits a b => some (test bits a b).toNat :=
  total fun bits size a b ha hb => by
    rw [← Bool.eq_iff_iff.mpr (same bits size a b ha hb)]
    cases test bits a b <;> simp

/-- For a rule that is linear arithmetic at either word size. -/
macro "linear" : tactic => `(tactic| (
  intro bits size a b r ha hb result
  cases size <;> subst bits <;> simp [fits_some, orMax, int, doubled, signed, ofDoubled] at * <;>
    first | omega | grind))

def natRules : List Rule := [
  rule "nat.add" "lean_nat_add" nat nat nat (fun _ => Nat.add) (fun bits a b => fits bits ((a + b) % 2 ^ bits)) (by linear),
  rule "nat.sub" "lean_nat_sub" nat nat nat (fun _ => Nat.sub) (fun _ a b => some (if a < b then 0 else a - b)) (by linear),
  rule "nat.sub_exact" "lean_nat_sub" nat nat nat (fun _ => Nat.sub)
    (fun bits a b => fits bits ((2 ^ bits + a - b) % 2 ^ bits)) (by linear),
  rule "nat.pred" "lean_nat_pred" nat unit nat (fun _ a _ => a.pred) (fun _ a _ => some (if a < 1 then 0 else a - 1)) (by linear),
  rule "nat.mul" "lean_nat_mul" nat nat nat (fun _ => Nat.mul)
    (fun bits a b => (checked bits (signed bits a * signed bits b)).map fun _ => a * b % 2 ^ bits) (by
      rintro bits size a b r (ha : a < 2 ^ _) (hb : b < 2 ^ _) result
      simp only [signed, if_pos ha, if_pos hb, ← Int.natCast_mul, nat, Nat.mul_eq] at *
      generalize a * b = product at *
      rcases size with rfl | rfl <;> simp [checked] at result <;> omega),
  rule "nat.div" "lean_nat_div" nat nat nat (fun _ a b => a / b) (fun _ a b => some (if b = 0 then 0 else a / b))
    (total fun _ _ a b ha _ => by have := Nat.div_le_self a b; split <;> simp_all <;> omega),
  rule "nat.mod" "lean_nat_mod" nat nat nat (fun _ a b => a % b) (fun _ a b => some (if b = 0 then a else a % b))
    (total fun _ _ a b ha _ => by have := Nat.mod_le a b; split <;> simp_all <;> omega),
  -- The test of the exponent only keeps this from computing a power that is sure not to fit.
  rule "nat.pow" "lean_nat_pow" nat nat nat (fun _ a b => a ^ b)
    (fun bits a b => if 2 ^ 32 ≤ b ∨ (2 ≤ a ∧ bits ≤ b) then none else fits bits (orMax bits (a ^ if a < 2 then min b 1 else b))) (by
      intro bits size a b r _ _ result
      have : (a ^ if a < 2 then min b 1 else b) = a ^ b := by
        match a, b with
        | 0, 0 | 0, _ + 1 | 1, _ => simp
        | _ + 2, _ => rw [if_neg (by omega)]
      simp only [this, nat] at *
      generalize a ^ b = power at *
      rcases size with rfl | rfl <;> simp [fits_some, orMax] at result <;> split at result <;> omega),
  rule "nat.shiftl" "lean_nat_shiftl" nat nat nat (fun _ a b => a <<< b)
    (fun bits a b => if b < bits ∧ a ≤ (2 ^ (bits - 1) - 1) >>> b then some (a <<< b % 2 ^ bits) else none) (by
      intro bits size a b r _ _ result
      simp only [Nat.shiftRight_eq_div_pow, Nat.le_div_iff_mul_le (Nat.two_pow_pos b), Nat.shiftLeft_eq, nat] at *
      generalize a * 2 ^ b = product at *
      rcases size with rfl | rfl <;> simp at result <;> omega),
  rule "nat.shiftr" "lean_nat_shiftr" nat nat nat (fun _ a b => a >>> b) (fun bits a b => some (if b < bits then a >>> b else 0))
    (total fun bits _ a b (ha : a < 2 ^ _) _ => by
      split
      · exact ⟨Nat.lt_of_le_of_lt (Nat.shiftRight_le a b) ha, rfl⟩
      · have : a < 2 ^ b := Nat.lt_of_lt_of_le ha (Nat.pow_le_pow_right (by decide) (by omega))
        exact ⟨Nat.two_pow_pos _, (Nat.shiftRight_eq_zero a b this).symm⟩),
  rule "nat.land" "lean_nat_land" nat nat nat (fun _ => Nat.land) (fun _ a b => some (a &&& b))
    (total fun _ _ a _ _ hb => ⟨Nat.and_lt_two_pow a hb, rfl⟩),
  rule "nat.lor" "lean_nat_lor" nat nat nat (fun _ => Nat.lor) (fun _ a b => some (a ||| b))
    (total fun _ _ _ _ ha hb => ⟨Nat.or_lt_two_pow ha hb, rfl⟩),
  rule "nat.lxor" "lean_nat_lxor" nat nat nat (fun _ => Nat.xor) (fun _ a b => some (a ^^^ b))
    (total fun _ _ _ _ ha hb => ⟨Nat.xor_lt_two_pow ha hb, rfl⟩),
  rule "nat.log2" "lean_nat_log2" nat unit nat (fun _ a _ => a.log2) (fun _ a _ => some (a ||| 1).log2)
    (total fun _ _ a _ ha _ => by
      have : (a ||| 1).log2 = a.log2 := by
        match a with
        | 0 | 1 => decide
        | a + 2 =>
          have : 2 ≤ (a + 2) ||| 1 := Nat.le_trans (by omega) Nat.left_le_or
          rw [Nat.log2_def, Nat.log2_def (a + 2), if_pos this, if_pos (by omega), Nat.or_div_two]; simp
      exact ⟨this ▸ Nat.lt_of_le_of_lt (Nat.log2_le_self a) ha, this⟩),
  rule "nat.eq" "lean_nat_dec_eq" nat nat flag (fun _ a b => a = b) (fun _ a b => some (a == b).toNat)
    (by_testing fun _ _ _ _ _ _ => by simp only [decide_eq_true_eq, beq_iff_eq]; rfl),
  rule "nat.lt" "lean_nat_dec_lt" nat nat flag (fun _ a b => a < b) (fun _ a b => some (decide (a < b)).toNat)
    (by_testing fun _ _ _ _ _ _ => by simp only [decide_eq_true_eq]; rfl),
  rule "nat.le" "lean_nat_dec_le" nat nat flag (fun _ a b => a ≤ b) (fun _ a b => some (decide (a ≤ b)).toNat)
    (by_testing fun _ _ _ _ _ _ => by simp only [decide_eq_true_eq]; rfl)]

def conversionRules : List Rule := [
  rule "uint8.of_nat" "lean_uint8_of_nat" nat unit (fixed 8 UInt8.ofNat) (fun _ a _ => .ofNat a) (fun _ a _ => some (a % 2 ^ 8))
    (total fun _ _ _ _ _ _ => ⟨Nat.mod_lt _ (by simp), UInt8.ofNat_mod_size⟩),
  rule "uint16.of_nat" "lean_uint16_of_nat" nat unit (fixed 16 UInt16.ofNat) (fun _ a _ => .ofNat a) (fun _ a _ => some (a % 2 ^ 16))
    (total fun _ _ _ _ _ _ => ⟨Nat.mod_lt _ (by simp), UInt16.ofNat_mod_size⟩),
  rule "uint32.of_nat" "lean_uint32_of_nat" nat unit (fixed 32 UInt32.ofNat) (fun _ a _ => .ofNat a) (fun _ a _ => some (a % 2 ^ 32))
    (total fun _ _ _ _ _ _ => ⟨Nat.mod_lt _ (by simp), UInt32.ofNat_mod_size⟩),
  rule "uint64.of_nat" "lean_uint64_of_nat" nat unit (fixed 64 UInt64.ofNat) (fun _ a _ => .ofNat a) (fun _ a _ => some a) (by linear),
  rule "usize.of_nat" "lean_usize_of_nat" nat unit usize (fun bits a _ => (BitVec.ofNat bits a).toNat) (fun _ a _ => some a) (by linear),
  rule "uint8.to_nat" "lean_uint8_to_nat" (fixed 8 UInt8.ofNat) unit nat (fun _ a _ => a.toNat) (fun _ a _ => some a) (by linear),
  rule "uint16.to_nat" "lean_uint16_to_nat" (fixed 16 UInt16.ofNat) unit nat (fun _ a _ => a.toNat) (fun _ a _ => some a) (by linear),
  rule "uint32.to_nat" "lean_uint32_to_nat" (fixed 32 UInt32.ofNat) unit nat (fun _ a _ => a.toNat) (fun bits a _ => fits bits a) (by linear),
  rule "uint64.to_nat" "lean_uint64_to_nat" (fixed 64 UInt64.ofNat) unit nat (fun _ a _ => a.toNat)
    (fun bits a _ => fits bits (orMax bits a)) (by linear),
  rule "usize.to_nat" "lean_usize_to_nat" usize unit nat (fun _ a _ => a) (fun bits a _ => fits bits a) (by linear),
  rule "int.of_nat" "lean_nat_to_int" nat unit int (fun _ a _ => .ofNat a)
    (fun bits a _ => if a ≤ (2 ^ (bits - 1) - 1) / 2 then some (ofDoubled bits (doubled bits a)) else none) (by linear)]

def intRules : List Rule := [
  rule "int.add" "lean_int_add" int int int (fun _ a b => a + b)
    (fun bits a b => (checked bits (doubled bits a + doubled bits b)).map (ofDoubled bits))
    (by_doubling fun _ size _ _ ha hb => by rw [doubled_eq size ha, doubled_eq size hb, Int.mul_add]),
  rule "int.sub" "lean_int_sub" int int int (fun _ a b => a - b)
    (fun bits a b => (checked bits (doubled bits a - doubled bits b)).map (ofDoubled bits))
    (by_doubling fun _ size _ _ ha hb => by rw [doubled_eq size ha, doubled_eq size hb, Int.mul_sub]),
  rule "int.mul" "lean_int_mul" int int int (fun _ a b => a * b)
    (fun bits a b => (checked bits (halved bits a * doubled bits b)).map (ofDoubled bits))
    (by_doubling fun _ size _ _ ha hb => by rw [halved_eq size ha, doubled_eq size hb, Int.mul_left_comm]),
  rule "int.neg" "lean_int_neg" int unit int (fun _ a _ => -a)
    (fun bits a _ => (checked bits (-doubled bits a)).map (ofDoubled bits))
    (by_doubling fun _ size _ _ ha _ => by rw [doubled_eq size ha, Int.mul_neg]),
  rule "int.tdiv" "lean_int_div" int int int (fun _ => Int.tdiv) _ (by_dividing Int.tdiv_zero Int.natAbs_tdiv_le_natAbs),
  rule "int.ediv" "lean_int_ediv" int int int (fun _ => Int.ediv) _ (by_dividing Int.ediv_zero Int.natAbs_ediv_le_natAbs),
  rule "int.tmod" "lean_int_mod" int int int (fun _ => Int.tmod) _
    (by_remainder Int.tmod_zero fun a b _ => Int.natAbs_tmod a b ▸ Nat.mod_lt _ (by omega)),
  rule "int.emod" "lean_int_emod" int int int (fun _ a b => a % b) _
    (by_remainder Int.emod_zero fun a b h => by have := Int.emod_nonneg a h; have := Int.emod_lt a h; omega),
  rule "int.abs" "lean_nat_abs" int unit nat (fun _ a _ => a.natAbs) (fun bits a _ => some (halved bits a).natAbs)
    (total fun bits size a _ ha _ => by
      have := int_range size ha
      rw [halved_eq size ha]
      exact ⟨by rcases size with rfl | rfl <;> simp only [nat] <;> omega, rfl⟩),
  rule "int.eq" "lean_int_dec_eq" int int flag (fun _ a b => a = b) (fun _ a b => some (a == b).toNat)
    (by_testing (by rintro _ (rfl | rfl) a b ha hb <;> simp [int] at * <;> omega)),
  rule "int.lt" "lean_int_dec_lt" int int flag (fun _ a b => a < b)
    (fun bits a b => some (decide (doubled bits a < doubled bits b)).toNat)
    (by_testing fun _ size _ _ ha hb => by simp only [doubled_eq size ha, doubled_eq size hb, decide_eq_true_eq]; omega),
  rule "int.le" "lean_int_dec_le" int int flag (fun _ a b => a ≤ b)
    (fun bits a b => some (decide (doubled bits a ≤ doubled bits b)).toNat)
    (by_testing fun _ size _ _ ha hb => by simp only [doubled_eq size ha, doubled_eq size hb, decide_eq_true_eq]; omega),
  rule "int.nonneg" "lean_int_dec_nonneg" int unit flag (fun _ a _ => 0 ≤ a)
    (fun bits a _ => some (decide (0 ≤ doubled bits a)).toNat)
    (by_testing fun _ size _ _ ha _ => by simp only [doubled_eq size ha, decide_eq_true_eq]; omega)]

def rules : List Rule := natRules ++ conversionRules ++ intRules

/-- What the twin of this name gives on this machine. Under lungo that is the runtime's Rust. -/
@[extern "host_twin"] opaque runTwin (twin : String) (a b : UInt64) : Option UInt64
@[export host_twin] def runCode (twin : String) (a b : UInt64) : Option UInt64 := do
  let rule ← rules.find? (·.twin == twin)
  .ofNat <$> rule.code System.Platform.numBits a.toNat b.toNat

/-- The words below `limit` that lie around a border, and their negatives. -/
def borders (limit : Nat) : List Nat :=
  let around := [0, 3, 5, 6, 15, 16, 30, 31, 32, 62, 63].flatMap fun power => [2 ^ power - 1, 2 ^ power, 2 ^ power + 1]
  let words := (3 :: 46341 :: 3037000500 :: around).filter (· < limit)
  (words ++ words.map (limit - 1 - ·)).eraseDups

def main : IO Unit := do
  for rule in rules do
    for bits in [32, 64] do
      let run (a b : Nat) : Option Nat :=
        if bits == System.Platform.numBits then (runTwin rule.twin (.ofNat a) (.ofNat b)).map (·.toNat)
        else rule.code bits a b
      let (left, right) := rule.limits bits
      let seconds := borders right
      for a in borders left do
        let results := seconds.map fun b => (run a b).elim "-" toString
        IO.println s!"{rule.twin} for {rule.primitive}, {bits} bits, {a}: {" ".intercalate results}"
