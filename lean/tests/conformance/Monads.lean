import Std.Data.Iterators
import Language.Basic

/-! Monad stacks, both specialised and through dictionaries. -/

@[nospecialize] def program [Monad m] [MonadStateOf Nat m] [MonadReaderOf String m]
    [MonadExceptOf String m] (limit : Nat) : m (List String) := do
  let mut log := []
  for i in [:5] do
    try
      modify (· + i)
      if (← get) > limit then throw s!"{← read} passed {limit}"
      log := s!"ok {← get}" :: log
    catch error =>
      if i == 4 && limit == 0 then throw error
      log := error :: log
  return log.reverse

abbrev App := ReaderT String (StateRefT (Array String) (ExceptT Nat IO))

def note (text : String) : App Unit := do
  let scope ← read
  modify (·.push s!"{scope}: {text}")

def app (code : Nat) : App Float := do
  note "start"
  try
    withReader (· ++ "/inner") do
      note "working"
      if code == 1 then throwThe Nat 404
      if code == 2 then throwThe IO.Error (.userError "from IO")
    return 2.5
  finally
    note "cleaned"
    IO.println (← get)

def parseDigit : OptionT (StateM (List Char)) Nat := do
  let c :: rest ← get | failure
  guard c.isDigit
  set rest
  return c.toNat - '0'.toNat

def Cont (ρ α : Type) : Type := (α → ρ) → ρ

instance : Monad (Cont ρ) where
  pure x k := k x
  bind x f k := x (f · k)

def choose (options : List α) : Cont (List β) α := (options.flatMap ·)

def triples (bound : Nat) : Cont (List β) (Nat × Nat × Nat) := do
  let a ← choose (List.range' 1 bound)
  let b ← choose (List.range' a bound)
  let c ← choose ((List.range' b bound).filter (· ^ 2 == a * a + b * b))
  return (a, b, c)

def fibonacci (n : Nat) : UInt64 := runST fun σ => do
  let pair : ST.Ref σ (UInt64 × UInt64) ← ST.mkRef (0, 1)
  for _ in [:n] do
    pair.modify fun (a, b) => (b, a + b)
  return (← pair.get).1

def main : IO Unit := do
  for limit in [0, 4, 100] do
    report "state inside" (program (m := ReaderT String (StateT Nat (Except String))) limit "a" 0)
    report "state outside" (Id.run (program (m := ExceptT String (StateT Nat (ReaderM String))) limit 0 "b"))
    report "EStateM" (program (m := ReaderT String (EStateM String Nat)) limit "c" 0)
  for code in [0, 1, 2] do
    try report "application" (← ((app code).run "app" |>.run' #[]).run)
    catch error => report "escaped" error
  for text in ["42", "4x", ""] do
    let number := (10 * · + ·) <$> parseDigit <*> parseDigit <|> pure 0
    report "OptionT" (Id.run (number.run text.toList))
  report "continuations" (triples (hide 15) ([·]))
  report "ST" (fibonacci (hide 93))
  let result ← (do if hide true then throw (3 : UInt8) else pure 'x' : EIO UInt8 Char).toBaseIO
  report "EIO" result
  report "iterators" ((1...hide 30).iter.filter (· % 3 == 0) |>.map (· ^ 2) |>.toList)
