/-! Printing how an `IO` action ended. -/

/-- The constructor with all its fields, some of which `toString` hides. -/
def describe : IO.Error → String
  | .alreadyExists file code details => s!"alreadyExists {repr file} {code} {details}"
  | .noFileOrDirectory file code details => s!"noFileOrDirectory {repr file} {code} {details}"
  | .invalidArgument file code details => s!"invalidArgument {repr file} {code} {details}"
  | .permissionDenied file code details => s!"permissionDenied {repr file} {code} {details}"
  | .resourceExhausted file code details => s!"resourceExhausted {repr file} {code} {details}"
  | .inappropriateType file code details => s!"inappropriateType {repr file} {code} {details}"
  | .noSuchThing file code details => s!"noSuchThing {repr file} {code} {details}"
  | .unsatisfiedConstraints code details => s!"unsatisfiedConstraints {code} {details}"
  | .userError message => s!"userError {message}"
  | error => toString error

@[noinline] def report (label : String) (action : IO String) : IO Unit := do
  match ← action.toBaseIO with
  | .ok text => IO.println s!"{label}: {text}"
  | .error error => IO.println s!"{label} fails: {describe error}"
  (← IO.getStdout).flush

def try! {α : Type} [Repr α] (label : String) (action : IO α) : IO Unit :=
  report label (reprStr <$> action)

/-- Returns once `condition` holds. -/
partial def await (condition : BaseIO Bool) : BaseIO Unit := do
  unless ← condition do
    IO.sleep 1
    await condition
