module
public import LungoWorker.Sample.Shape

/-! Values in normal form: making them, getting them from the kernel, and writing them in Lean's syntax. -/

public section
namespace LungoWorker.Sample
open Lean Meta
open Bridge.Samples (Shape ShapeId)

/-- A type without variables, with all that it takes to make its values. -/
structure View where
  /-- In weak head normal form. -/
  type : Expr
  id : ShapeId
  shape : Shape
  /-- Of an inductive type, as `constructorsOf` gives them. -/
  ctors : Array (Expr × Expr) := #[]
  /-- Of a type that `unwrap` accepts, the value around variable 0. -/
  wrapped : Expr := .bvar 0
  /-- Of a sequence, the type of its items, the empty list of them, and `List.cons`. -/
  (item nil cons : Expr := unread)
  deriving Inhabited

structure Value where
  view : View
  expr : Expr
  /-- A number, the code of a character, or the index of a constructor. -/
  number : Int := 0
  /-- The items of a sequence, the fields of a constructor, or the constants in a function. -/
  parts : Array Value := #[]
  /-- Of a function, the text around its constants. -/
  words : Array String := #[]

instance : Inhabited Value := ⟨{ view := default, expr := unread }⟩

structure Evaluator extends Shapes where
  views : IO.Ref (Std.HashMap Expr View)
  wordBits : IO.Ref (Option Nat)
  /-- All the work so far, in steps of the kernel or what takes as long. -/
  spent : IO.Ref Nat

abbrev EvalM := ReaderT Evaluator <| ExceptT Stop MetaM

def charge (steps : Nat) : EvalM Unit := do (← read).spent.modify (· + steps)

def viewOf (type : Expr) : EvalM View := do
  let evaluator ← read
  if let some view := (← evaluator.views.get)[type]? then return view
  charge 100
  let unfolded ← whnf type
  let id ← evaluator.shapeOf unfolded
  let shape := (← evaluator.table.get)[id]!
  let mut view : View := { type := unfolded, id, shape }
  if let some (.inductInfo info) := (← getEnv).find? unfolded.getAppFn.constName then
    view := { view with ctors := ← constructorsOf info unfolded }
  if shape matches .List _ | .Array _ | .Builtin _ && !(shape matches .Builtin .Int) then
    let (core, wrapped, _) ← unwrap unfolded
    view := { view with wrapped }
    if let .app (.const _ levels) item := core then
      view := { view with item, nil := .app (.const ``List.nil levels) item, cons := .app (.const ``List.cons levels) item }
  evaluator.views.modify (·.insert type view)
  return view

/-- The least and the greatest value of a fixed integer. -/
def View.range? (view : View) : EvalM (Option (Int × Int)) := do
  let .Builtin builtin := view.shape | return none
  let bits ← match builtin with
    | .UInt8 | .Int8 => pure 8
    | .UInt16 | .Int16 => pure 16
    | .UInt32 | .Int32 => pure 32
    | .UInt64 | .Int64 => pure 64
    | .USize | .ISize => (← (← read).wordBits.get).getDM (throwThe Stop .wordSize)
    | _ => return none
  let half : Int := (1 <<< (bits - 1) : Nat)
  return some <| if builtin matches .Int8 | .Int16 | .Int32 | .Int64 | .ISize then (-half, half - 1) else (0, 2 * half - 1)

/-- The number or character `number`. A fixed integer wraps round. -/
def View.ofNumber (view : View) (number : Int) : EvalM Value := do
  if view.shape matches .Builtin .Int then
    let (ctor, size) := if number < 0 then (``Int.negSucc, number.natAbs - 1) else (``Int.ofNat, number.natAbs)
    return { view, number, expr := .app (mkConst ctor) (mkRawNatLit size) }
  let (number, bits) := match ← view.range? with
    | some (least, most) => ((number - least) % (most - least + 1) + least, number % (most - least + 1))
    | none => (number.natAbs, number)
  return { view, number, expr := view.wrapped.instantiate1 (mkRawNatLit bits.natAbs) }

private def View.listOf (view : View) (items : Array Expr) : Expr :=
  view.wrapped.instantiate1 (items.foldr (mkApp2 view.cons) view.nil)

/-- A list, an array, a `ByteArray`, or a string of these characters. -/
def View.ofItems (view : View) (parts : Array Value) : EvalM Value := do
  unless view.shape matches .Builtin .String do return { view, parts, expr := view.listOf (parts.map (·.expr)) }
  let byte := (← viewOf view.item).wrapped
  let bytes := (parts.foldl (·.push <| .ofNat ·.number.toNat) "").toUTF8.data
  return { view, parts, expr := view.listOf (bytes.map (byte.instantiate1 <| mkRawNatLit ·.toNat)) }

def View.ofText (view : View) (text : String) : EvalM Value := do
  let char ← viewOf (mkConst ``Char)
  view.ofItems (← text.toList.toArray.mapM (char.ofNumber ·.toNat))

def View.ofFields (view : View) (tag : Nat) (parts : Array Value) : Value :=
  { view, number := tag, parts, expr := parts.foldl (·.app ·.expr) view.ctors[tag]!.1 }

/-- A task, a thunk or a member of a quotient. -/
def View.around (view : View) (inner : Value) : Value :=
  let expr := match view.shape with
    | .Task _ => view.ctors[0]!.1.app inner.expr
    | .Thunk _ => view.ctors[0]!.1.app (.lam `unit (mkConst ``Unit) inner.expr .default)
    | _ => mkAppN (mkConst ``Quot.mk view.type.getAppFn.constLevels!) (view.type.getAppArgs.push inner.expr)
  { view, expr, parts := #[inner] }

def proofOf (proposition : Expr) : Value := { view := default, expr := .app (mkConst ``lcProof) proposition }

/-- Why no value of this type can be made or read. -/
def View.refuse {α : Type} (view : View) : EvalM α := do
  let head := privateToUserName view.type.getAppFn.constName
  throwThe Stop <| .because <|
    if [`Float, `Float32, `FloatArray].contains head then "the kernel does not compute with floats"
    else if head == ``Void then "it takes or gives an action"
    else if view.type.isForall then "it gives a function, which cannot be compared"
    else if head.isAnonymous then "it takes or gives a value of an `opaque` type"
    else s!"the values of `{head}` are not in memory as its definition has them"

private def stuck {α : Type} : EvalM α := throwThe Stop (.because "the kernel gets stuck on it")

mutual

/-- The value of the prepared `term` at `type`, in at most `limit` steps. -/
partial def evaluate (type term : Expr) (limit : Nat) : EvalM Value := do
  let view ← viewOf type
  let out := mkConst `_lungo_out
  let (outcome, steps) ← (← read).machine.reduce (mkApp3 (lister view.id) term (lambdas 1 (.bvar 0)) out) limit
  charge (steps + 50)
  let listed ← (ExceptT.mk (pure outcome) : ExceptT Stop MetaM Expr)
  unless listed.getAppFn == out do stuck
  charge (10 * listed.getAppNumArgs)
  (take limit view.id type).run' listed.getAppArgs.toList

/-- Reads a value of `type` from the parts that the lister of `id` gave. -/
partial def take (limit : Nat) (id : ShapeId) (type : Expr) : StateRefT (List Expr) EvalM Value := do
  let next : StateRefT (List Expr) EvalM Expr := modifyGet fun parts => (parts.headD unread, parts.tail)
  let number : StateRefT (List Expr) EvalM Nat := do
    match ← next with
    | .lit (.natVal n) => return n
    | .app _ (.lit (.natVal n)) => return n + 1
    | _ => stuck (α := Nat)
  if id == proofShape then return proofOf type
  if id == dependentShape then return ← evaluate type (← next) limit
  let view ← viewOf type
  if id == typeShape then return { view, expr := ← next }
  let items {α : Type} (item : StateRefT (List Expr) EvalM α) : StateRefT (List Expr) EvalM (Array α) := do
    let mut found := #[]
    while (← number) == 1 do found := found.push (← item)
    return found
  let evaluator ← readThe Evaluator
  match (← evaluator.table.get)[id]! with
  | .Builtin .Int => view.ofNumber (← if (← number) == 0 then Int.ofNat <$> number else Int.negSucc <$> number)
  | .Builtin .String =>
    let some text := String.fromUTF8? ⟨(← items number).map (·.toUInt8)⟩ | stuck (α := Value)
    view.ofText text
  | .Builtin .ByteArray => do let byte ← viewOf view.item; view.ofItems (← items do byte.ofNumber (← number))
  | .Builtin _ => view.ofNumber (← number)
  | .List item | .Array item => view.ofItems (← items (take limit item view.item))
  | .Task inner | .Thunk inner => view.around <$> take limit inner view.type.appArg!
  | .Data variants =>
    let some fields := (← evaluator.fields.get)[id]? | view.around <$> take limit variants[0]!.fields[0]!.1 view.type.getAppArgs[0]!
    let tag ← if variants.size == 1 then pure 0 else number
    let mut (rest, parts) := (view.ctors[tag]!.2, #[])
    for field in fields[tag]! do
      let part ← take limit field rest.bindingDomain!
      (rest, parts) := (rest.bindingBody!.instantiate1 part.expr, parts.push part)
    return view.ofFields tag parts
  | _ => view.refuse (α := Value)

end

private def escape (quote : Char) (text : String) (code : Int) : String :=
  let char := Char.ofNat code.toNat
  if char == quote || char == '\\' then (text.push '\\').push char
  else if code < 32 || code == 127 then s!"{text}\\x{(code.toNat / 16).digitChar}{(code.toNat % 16).digitChar}"
  else text.push char

private partial def writeAt (table : Array Shape) (fields : Std.HashMap ShapeId (Array (Array ShapeId)))
    (id : ShapeId) (value : Value) (out : Bridge.Samples.Value) : Bridge.Samples.Value :=
  let say (word : String) (out : Bridge.Samples.Value) : Bridge.Samples.Value := { out with text := out.text ++ word }
  let between (words : Array String) (parts : Array (ShapeId × Value)) : Bridge.Samples.Value :=
    (parts.zip (words.extract 1)).foldl (fun out ((id, part), word) => say word (writeAt table fields id part out)) (say words[0]! out)
  let list (first last : String) (item : ShapeId) : Bridge.Samples.Value :=
    if value.parts.isEmpty then say (first ++ last) out
    else between (#[first] ++ .replicate (value.parts.size - 1) ", " ++ #[last]) (value.parts.map (item, ·))
  match table[id]! with
  | .Hidden => say "_" out
  | .Dependent => writeAt table fields value.view.id value { out with shapes := out.shapes.push value.view.id }
  | .Builtin .Char => say ((escape '\'' "'" value.number).push '\'') out
  | .Builtin .String => say ((value.parts.foldl (escape '"' · ·.number) "\"").push '"') out
  | .Builtin .ByteArray => list "⟨#[" "]⟩" natShape
  | .Builtin _ => say (if value.number < 0 then s!"({value.number})" else toString value.number) out
  | .List item => list "[" "]" item
  | .Array item => list "#[" "]" item
  | .Task inner => list "(Task.pure " ")" inner
  | .Thunk inner => list "(Thunk.pure " ")" inner
  | .Function _ result => between value.words (value.parts.map (result, ·))
  | .Data variants =>
    let variant := variants[value.number.toNat]!
    let all := fields[id]?.elim (variant.fields.map (·.1)) (·[value.number.toNat]!)
    between variant.words ((all.zip value.parts).filter (·.1 > typeShape))

/-- `value` in Lean's syntax, with the shapes that it takes to read that. -/
def Value.write (value : Value) : EvalM Bridge.Samples.Value := do
  let evaluator ← read
  return writeAt (← evaluator.table.get) (← evaluator.fields.get) dependentShape value { text := "", shapes := #[] }

/-- Whether `value` or a part of it passes `test`. -/
partial def Value.any (value : Value) (test : Value → Bool) : Bool := test value || value.parts.any (·.any test)

/-- The size of the largest number in `value`. Characters and bytes do not count. -/
partial def Value.largest (value : Value) : Nat :=
  match value.view.shape with
  | .Builtin .Char | .Builtin .String | .Builtin .ByteArray => 0
  | .Builtin _ => value.number.natAbs
  | _ => value.parts.foldl (max · ·.largest) 0

end LungoWorker.Sample
