module
public import LungoWorker.Interface.Build

/-! Rust's types as trees: their parts, and which of them a pattern with type parameters covers. -/

public section
namespace LungoWorker.Interface
open Lean Meta
open Bridge (Bound TyId)

def builtins : List (Name × Bridge.Builtin) := [(``Bool, .Bool), (``Char, .Char),
  (``UInt8, .UInt8), (``UInt16, .UInt16), (``UInt32, .UInt32), (``UInt64, .UInt64), (``USize, .USize),
  (``Int8, .Int8), (``Int16, .Int16), (``Int32, .Int32), (``Int64, .Int64), (``ISize, .ISize),
  (``Float32, .Float32), (``Float, .Float), (``Nat, .Nat), (``Int, .Int), (``String, .String),
  (``ByteArray, .ByteArray), (``FloatArray, .FloatArray), (``PUnit, .Unit)]

/-- The types that `ty` is made of. -/
def partsOf : Bridge.Ty → Array TyId
  | .Builtin _ | .Param _ => #[]
  | .Array part | .List part | .Option part | .Task part => #[part]
  | .Prod first second | .Except first second => #[first, second]
  | .Fn params (.Eio error) result => (params.push result).push error
  | .Fn params _ result => params.push result
  | .Named _ args => args

private def withParts (ty : Bridge.Ty) (parts : Array TyId) : Bridge.Ty :=
  match ty with
  | .Builtin _ | .Param _ => ty
  | .Array _ => .Array parts[0]!
  | .List _ => .List parts[0]!
  | .Option _ => .Option parts[0]!
  | .Task _ => .Task parts[0]!
  | .Prod .. => .Prod parts[0]! parts[1]!
  | .Except .. => .Except parts[0]! parts[1]!
  | .Fn params effect _ => .Fn (parts.take params.size) (if effect matches .Eio _ then .Eio parts.back! else effect) parts[params.size]!
  | .Named id _ => .Named id parts

/-- Whether `ty` or one of its parts passes `test`. -/
partial def mentions (test : Bridge.Ty → Bool) (id : TyId) : BuildM Bool := do
  let ty ← tyAt id
  pure (test ty) <||> (partsOf ty).anyM (mentions test)

def isClosed (id : TyId) : BuildM Bool := not <$> mentions (· matches .Param _) id

partial def substitute (args : Array TyId) (id : TyId) : BuildM TyId := do
  match ← tyAt id with
  | .Param index => return args[index]!
  | ty => intern (withParts ty (← (partsOf ty).mapM (substitute args)))

def specialise (args : Array TyId) (bound : Bound) : BuildM Bound :=
  return { bound with args := ← bound.args.mapM (substitute args) }


def isClosedBound (bound : Bound) : BuildM Bool := bound.args.allM isClosed

/-- The sum of `weigh` over `id` and all its parts. -/
private partial def total (weigh : Bridge.Ty → Nat) (id : TyId) : BuildM Nat := do
  let ty ← tyAt id
  return weigh ty + (← (partsOf ty).mapM (total weigh)).sum

/-- How much of `pattern` is not a type parameter. -/
def sizeOfPattern (pattern : Bound) : BuildM Nat :=
  return (← pattern.args.mapM (total fun ty => if ty matches .Param _ then 0 else 1)).sum

/-- The number of type parameters of `pattern`, which numbers them without a gap. -/
partial def genericsOf (pattern : Bound) : BuildM Nat := count pattern.args
where
  count (ids : Array TyId) : BuildM Nat := ids.foldlM (init := 0) fun most id => do
    match ← tyAt id with
    | .Param index => return max most (index + 1)
    | ty => return max most (← count (partsOf ty))

/--
The pattern that has `bound` down to `depth`, and a new type parameter for each part below that. There is none if
`bound` has a parameter above that depth. So two patterns of one depth are equal, or cover no type in common.
-/
partial def cutAt? (bound : Bound) (depth : Nat) : BuildM (Option Bound) := OptionT.run do
  return { bound with args := ← (bound.args.mapM (cut depth)).run' 0 }
where
  cut (depth : Nat) (id : TyId) : StateT Nat (OptionT BuildM) TyId := do
    if depth == 0 then return ← intern (.Param (← getModify (· + 1)))
    let ty ← tyAt id
    if ty matches .Param _ then failure
    if let .Named definition _ := ty then
      -- Such a map exists for one type of key only.
      if (← defAt definition).description.kind matches .Map none _ then return ← if ← isClosed id then pure id else failure
    intern (withParts ty (← (partsOf ty).mapM (cut (depth - 1))))

/-- What the type parameters of `pattern` must be for it to be `bound`, if they can. -/
partial def matchPattern? (pattern bound : Bound) : BuildM (Option (Array TyId)) := OptionT.run do
  let (_, found) ← (meet pattern.args bound.args).run (.replicate (← genericsOf pattern) none)
  return found.reduceOption
where
  meet (patterns ids : Array TyId) : StateT (Array (Option TyId)) (OptionT BuildM) Unit := do
    for pattern in patterns, id in ids do
      match ← tyAt pattern, ← tyAt id with
      | .Param index, _ => if (← get)[index]!.all (· == id) then modify (·.set! index id) else failure
      | general, ty =>
        guard ((partsOf general).size == (partsOf ty).size && withParts general (partsOf ty) == ty)
        meet (partsOf general) (partsOf ty)

/-- Whether both patterns cover some types, as rustc's test of two `impl`s asks. -/
partial def overlap (first second : Bound) : BuildM Bool := do
  let own ← genericsOf first
  let apart ← specialise (← (Array.range (← genericsOf second)).mapM (intern <| .Param <| own + ·)) second
  unify (first.args.zip apart.args).toList (← paramTys (own + (← genericsOf second)))
where
  unify (pairs : List (TyId × TyId)) (same : Array TyId) : BuildM Bool := do
    let (left, right) :: rest := pairs | return true
    if left == right then return ← unify rest same
    let assign (index : Nat) (value : TyId) : BuildM Bool := do
      if ← mentions (· == .Param index) value then return false
      let put := substitute (same.set! index value)
      unify (← rest.mapM fun (left, right) => return (← put left, ← put right)) same
    match ← tyAt left, ← tyAt right with
    | .Param index, _ => assign index right
    | _, .Param index => assign index left
    | one, other =>
      pure ((partsOf one).size == (partsOf other).size && withParts one (partsOf other) == other) <&&>
        unify (((partsOf one).zip (partsOf other)).toList ++ rest) same

end LungoWorker.Interface
