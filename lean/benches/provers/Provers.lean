/-! Algorithms over `BitVec`, `Fin`, `Vector` and lists, written for their proofs and not for speed. -/

def mixer (n : Nat) : UInt64 :=
  let step (x : BitVec 64) : BitVec 64 :=
    let x := x + 0x9E3779B97F4A7C15#64
    let x := (x ^^^ (x >>> 30)) * 0xBF58476D1CE4E5B9#64
    (x ^^^ x.rotateLeft 27) - (x <<< 5)
  .ofBitVec (n.fold (fun _ _ x => step x) 1)

namespace Keccak

abbrev State := Vector (BitVec 64) 25

def offsets : Vector Nat 25 :=
  #v[0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14]

def lane (a : State) (x y : Nat) : BitVec 64 := a[x % 5 + 5 * (y % 5)]

def round (a : State) (constant : BitVec 64) : State :=
  let c : Vector (BitVec 64) 5 := .ofFn fun x => lane a x 0 ^^^ lane a x 1 ^^^ lane a x 2 ^^^ lane a x 3 ^^^ lane a x 4
  let a : State := .ofFn fun i => a[i] ^^^ c[(i.val + 4) % 5] ^^^ c[(i.val + 1) % 5].rotateLeft 1
  let b : State := .ofFn fun i =>
    let x := i.val % 5
    let source := (x + 3 * (i.val / 5)) % 5 + 5 * x
    a[source]!.rotateLeft offsets[source]!
  let a : State := .ofFn fun i => b[i] ^^^ (~~~lane b (i + 1) (i / 5) &&& lane b (i + 2) (i / 5))
  a.set 0 (a[0] ^^^ constant)

end Keccak

def keccak (n : Nat) : UInt64 :=
  .ofBitVec (n.fold (fun i _ a => Keccak.round a (.ofNat 64 i)) (.replicate 25 1))[0]

namespace Sha

structure Working where
  (a b c d e f g h : BitVec 32)

def sigma (x : BitVec 32) (p q r : Nat) : BitVec 32 := x.rotateRight p ^^^ x.rotateRight q ^^^ (x >>> r)

def bigSigma (x : BitVec 32) (p q r : Nat) : BitVec 32 := x.rotateRight p ^^^ x.rotateRight q ^^^ x.rotateRight r

def schedule (block : Array (BitVec 32)) : Array (BitVec 32) := Id.run do
  let mut w := block
  for t in [16:64] do
    w := w.push (sigma w[t - 2]! 17 19 10 + w[t - 7]! + sigma w[t - 15]! 7 18 3 + w[t - 16]!)
  return w

def round (s : Working) (w : BitVec 32) : Working :=
  let t₁ := s.h + bigSigma s.e 6 11 25 + ((s.e &&& s.f) ^^^ (~~~s.e &&& s.g)) + 0x428A2F98#32 + w
  let t₂ := bigSigma s.a 2 13 22 + ((s.a &&& s.b) ^^^ (s.a &&& s.c) ^^^ (s.b &&& s.c))
  ⟨t₁ + t₂, s.a, s.b, s.c, s.d + t₁, s.e, s.f, s.g⟩

end Sha

def sha (n : Nat) : UInt64 :=
  let compress (i : Nat) (s : Sha.Working) : Sha.Working :=
    (Sha.schedule (.ofFn (n := 16) fun j => s.a + .ofNat 32 (i + j))).foldl Sha.round s
  .ofNat (n.fold (fun i _ => compress i) ⟨1, 2, 3, 4, 5, 6, 7, 8⟩).a.toNat

namespace Transform

abbrev Field := Fin (2 ^ 64 - 2 ^ 32 + 1)

def power (x : Field) (n : Nat) : Field :=
  if n = 0 then 1 else
    let half := power (x * x) (n / 2)
    if n % 2 = 1 then x * half else half

def stage (a : Array Field) (half : Nat) : Array Field := Id.run do
  let root := power 7 ((2 ^ 64 - 2 ^ 32) / (2 * half))
  let mut a := a
  for block in [:a.size / (2 * half)] do
    let mut w : Field := 1
    for j in [:half] do
      let i := 2 * half * block + j
      let (u, v) := (a[i]!, a[i + half]! * w)
      a := (a.set! i (u + v)).set! (i + half) (u - v)
      w := w * root
  return a

end Transform

def transform (levels : Nat) : UInt64 :=
  let input : Array Transform.Field := .ofFn (n := 2 ^ levels) fun i => Fin.ofNat _ (i * i)
  .ofNat (levels.fold (fun level _ a => Transform.stage a (2 ^ level)) input)[1]!.val

def curve (n : Nat) : UInt64 :=
  let step (x : Fin (2 ^ 255 - 19)) : Fin (2 ^ 255 - 19) := (x * x + 486662) * x + 1
  .ofNat (n.fold (fun _ _ x => step x) 9).val

inductive StackOp where
  | push (value : BitVec 256) | add | mul | xor | shl | dup | swap

def StackOp.run : StackOp → List (BitVec 256) → List (BitVec 256)
  | .push value, stack => value :: stack
  | .add, a :: b :: stack => (a + b) :: stack
  | .mul, a :: b :: stack => (a * b) :: stack
  | .xor, a :: b :: stack => (a ^^^ b) :: stack
  | .shl, a :: stack => (a <<< 13) :: stack
  | .dup, a :: stack => a :: a :: stack
  | .swap, a :: b :: stack => b :: a :: stack
  | _, stack => stack

/-- Here and below, `take` keeps the program from being known at compile time, as `black_box` does in Rust. -/
def stackMachine (n : Nat) : UInt64 :=
  let code := (#[.dup, .dup, .mul, .swap, .dup, .shl, .xor, .add, .push 12345, .add] : Array StackOp).take n
  .ofNat ((n.fold (fun _ _ stack => code.foldl (fun stack op => op.run stack) stack) [3]).headD 0 >>> 192).toNat

inductive Instruction where
  | add (to a b : Fin 8) | mul (to a b : Fin 8) | xor (to a b : Fin 8) | shr (to a : Fin 8) (by_ : Nat)

def Instruction.run (r : Vector (BitVec 64) 8) : Instruction → Vector (BitVec 64) 8
  | .add to a b => r.set to (r[a] + r[b])
  | .mul to a b => r.set to (r[a] * r[b])
  | .xor to a b => r.set to (r[a] ^^^ r[b])
  | .shr to a by_ => r.set to (r[a] >>> by_)

def registerMachine (n : Nat) : UInt64 :=
  let code := (#[.mul 0 0 7, .shr 1 0 29, .xor 0 0 1, .add 2 2 0, .mul 3 2 7, .add 0 0 3] : Array Instruction).take n
  .ofBitVec (n.fold (fun _ _ r => code.foldl Instruction.run r) (.replicate 8 0x2545F4914F6CDD1D))[0]

def wideMixer (n : Nat) : UInt64 :=
  let step (x : BitVec 256) : BitVec 256 := (x * x + 12345) ^^^ (x >>> 101) ^^^ (x <<< 67)
  .ofNat (n.fold (fun _ _ x => step x) 3).toNat

def histogram (n : Nat) : UInt64 :=
  let counts := n.fold (fun i _ counts => counts.modify (i * i % 1021) (· + 1)) (Array.replicate 1021 (0 : UInt32))
  counts.foldl (fun sum count => sum * 31 + count.toUInt64) 0

def sieve (n : Nat) : UInt64 := Id.run do
  let mut isPrime := Array.replicate n true
  for p in [2:n] do
    if isPrime[p]! then
      for k in [2:(n - 1) / p + 1] do isPrime := isPrime.set! (k * p) false
  return .ofNat (isPrime.count true)

def lagged (n : Nat) : UInt64 := Id.run do
  let mut state : Vector UInt64 8 := .ofFn fun i => (i.val.toUInt64 + 1) * 0xD1342543DE82EF95
  for _ in [:n] do
    for i in List.finRange 8 do
      state := state.set i (state[i] + (state[i + 3] ^^^ (state[i + 1] >>> (11 : UInt64))))
  return state[0]

def pipeline (n : Nat) : UInt64 :=
  let kept := ((List.range n).map fun i => i * i % 1009).filter (· % 3 != 0)
  .ofNat (kept.zipIdx.foldl (fun sum (value, i) => sum + value * i) 0)
