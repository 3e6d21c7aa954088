import Language.Basic

/-!
Lists that the pass `fuse` does not build, and pairs of calls that it must leave alone: where that would reorder or
lose a panic, or turn an update in place into a copy.
-/

@[noinline] def grow (items : Array Nat) (n : Nat) : Array Nat := (dbgTraceIfShared "a copy" items).push n

@[noinline] def countdown (step : Nat) : Nat → List Nat
  | 0 => []
  | n + 1 => n * step :: countdown step n

/-- It skips some elements, and ends with a list that it was given. -/
@[noinline] def longer (limit : Nat) (last : List String) : List String → List String
  | [] => last
  | text :: rest => if text.length > limit then (text ++ "+") :: longer limit last rest else longer limit last rest

@[noinline] def gathered (text : String) : Nat → List String → List String
  | 0, done => done.reverse
  | n + 1, done => gathered (text.push 'x') n (text :: done)

/-- It keeps each head across its own call. -/
@[noinline] def fromRight : List String → String
  | [] => "."
  | text :: rest => fromRight rest ++ text

@[noinline] def longest (best : String) : List String → String
  | [] => best
  | text :: rest => if text.length > 20 then text else longest (if text.length > best.length then text else best) rest

/-- These three need more of the list than a head: its tail, its second cell, and two walks. -/
@[noinline] def after (limit : Nat) : List Nat → List Nat
  | [] => []
  | n :: rest => if n < limit then rest else after limit rest
@[noinline] def gaps : List Nat → Nat
  | a :: b :: rest => a - b + gaps rest
  | _ => 0
@[noinline] def subsets (sum : Nat) : List Nat → Nat
  | [] => sum % 7
  | n :: rest => subsets (sum + n) rest * 2 + subsets sum rest

@[noinline] def numbers (n step : Nat) : List Nat :=
  [(countdown step n).foldl (· * 3 + ·) 1, (countdown (step + 1) n).sum, (countdown (step + 2) n).length,
    ((countdown (step + 3) n).any (· % 4 == 2)).toNat, ((countdown (step + 4) n).find? (· % 2 == 0)).getD 9,
    (after (2 * step) (countdown (step + 5) n)).length, gaps (countdown (step + 6) n), subsets 0 (countdown (step + 7) n),
    (((List.range n).map (· * step)).filter (· % 3 != 1)).zipIdx step |>.foldl (fun sum (a, i) => sum * 5 + a * i) 0,
    ((countdown (step + 8) n).filterMap fun a => if a % 2 == 0 then some (a / 2) else none).foldl max 0,
    (((countdown (step + 9) n).zip (countdown 2 3)).map fun (a, b) => a * b).sum,
    (((countdown (step + 10) n).take 2).map (· + step)).foldl (· * 7 + ·) 0]

@[noinline] def texts (items : List String) (text : String) (n : Nat) : List String :=
  [fromRight (longer 1 [] items), fromRight (longer 2 items items), longest text (longer 0 [text, text] items),
    fromRight (gathered text n []), longest "" (gathered text (5 * n) []), fromRight (gathered text n items),
    longest text (items.map fun _ => text), ((items.map (· ++ text)).find? (·.length > 3)).getD text]

/-- The producer takes its list over, and the consumer may leave before its end. -/
@[noinline] def owned (items : List String) : String := longest "" (items.map fun text => text ++ text ++ text ++ text ++ text)

@[noinline] def scalars (items : Array UInt64) (start : Float) : UInt64 × Float × Bool :=
  ((items.toList.map (· * 0x9E3779B97F4A7C14)).foldl (· ^^^ ·) 4, ((items.push 8).toList.map (·.toFloat / 3)).foldl (· - ·) start,
    (items.pop.toList.map (·.toUInt8)).all (· < 9))

/-- Its second constructor has the layout of a list's cell. -/
inductive Path where
  | here
  | step (length : Nat) (rest : Path)
  | jump (target : String)
  | lost

@[noinline] def Path.make (ending : Nat) : Nat → Path
  | 0 => if ending == 0 then .here else if ending == 1 then .jump (toString ending) else .lost
  | n + 1 => .step (n + 2 ^ 64) (make ending n)

@[noinline] def Path.total (sum : Nat) : Path → Nat
  | .here => sum
  | .step length rest => rest.total (sum * 2 + length)
  | .jump target => sum + target.length
  | .lost => sum / 2

@[noinline] def risky : Nat → List Nat
  | 0 => []
  | n + 1 => (if n % 2 == 1 then panic! s!"making {n}" else n) :: risky n

@[noinline] def wary (sum : Nat) : List Nat → Nat
  | [] => sum
  | n :: rest => wary (sum + if n % 2 == 0 then panic! s!"walking {n}" else n) rest

@[noinline] def inProducer (n : Nat) : Nat := (risky n).foldl (· * 3 + ·) 0
@[noinline] def inConsumer (n : Nat) : Nat := wary 0 (countdown 3 n)
@[noinline] def inBoth (n : Nat) : Nat := wary 0 (risky n)
@[noinline] def afterExit (n : Nat) : Bool := (risky n).any (· == 4)
@[noinline] def inBetween (n : Nat) : Nat :=
  let made := risky n
  made.foldl (· * 3 + ·) (if n > 1 then 1 else 2) + (risky (n + 1)).foldl (· * 3 + ·) (#[n][n]!)
@[noinline] def traced (n : Nat) : Nat := wary 0 ((countdown 1 n).map fun a => dbgTrace s!"mapping {a}" fun _ => a)

@[noinline] def printed (n : Nat) : IO Unit := do
  for a in countdown 7 n do
    if a == 7 then throw (.userError "seven")
    IO.eprintln a

/-- The consumer updates the array that the producer reads. -/
@[noinline] def readAndGrow (items : Array Nat) : Array Nat := items.toList.foldl grow items

/-- Each element is an array that the consumer updates. -/
@[noinline] def growEach (rows : Array (Array Nat)) : Nat := rows.toList.foldl (fun sum row => sum + (grow row sum).size) 0

@[noinline] def histogram (items : List Nat) (size : Nat) : Array Nat :=
  (items.map (· % 5)).foldl (fun counts n => counts.modify n (· + 2 ^ 62)) (.replicate size 0)

def main : IO Unit := do
  for n in hide [0, 1, 2, 5] do
    for step in hide [0, 1, 2 ^ 62, 2 ^ 64 + 1] do report "numbers" (numbers n step)
    let items := hide ((List.range n).map fun i => toString (30 ^ i))
    report "texts" (texts items (toString n) n, owned (hide (items.map (· ++ "?"))), owned (hide (toString n :: items)), items)
    report "scalars" (scalars (hide (.ofFn (n := n) fun i => .ofNat (4 * i))) 0.5)
    report "paths" ((Path.make 0 n).total 1, (Path.make 1 n).total 1, (Path.make 2 n).total 1)
    report "panics" (inProducer n, inConsumer n, inBoth n, afterExit n, inBetween n, traced n)
    try printed n catch error => report "error" error
    report "updates" (readAndGrow (hide (.range n)), growEach (hide (.ofFn (n := n) (.range ·))), histogram (hide (.range (3 * n))) n)
