module
public import LungoWorker.Sample.Generate

/-! Small changes to an input that keep it well typed: by chance, and towards the operands of a comparison. -/

public section
namespace LungoWorker.Sample
open Lean Meta

/-- A value inside an input, with the positions that lead to it, the outermost first. -/
structure Place where
  path : Array Nat
  value : Value
  deriving Inhabited

/-- Values that were met, by their type. -/
abbrev Donors := Std.HashMap Expr (Array Value)

private def Value.isText (value : Value) : Bool := value.view.shape matches .Builtin .String | .Builtin .ByteArray
private def Value.isSequence (value : Value) : Bool := value.isText || value.view.shape matches .List _ | .Array _
private def Value.isNumber (value : Value) : Bool := value.view.shape matches .Builtin _ && !value.isText

/-- The fields of `value` that can be changed one at a time, if the kernel can then decide its invariants. -/
private def openFields (value : Value) : GenM (Array Nat) := do
  let some (ctor, type) := value.view.ctors[value.number.toNat]? | return #[]
  let info ← getConstInfoCtor ctor.getAppFn.constName!
  if isPrivateName info.name && !isPrivateName info.induct then return #[]
  let binders ← bindersFor type value.parts.size
  if binders.any (·.claims.any (·.any (·.test.isNone))) then return #[]
  let result := type.getForallBody
  return (Array.range value.parts.size).filter fun index => !result.hasLooseBVar (value.parts.size - 1 - index)

private partial def placesIn (value : Value) (path : Array Nat) (found : Array Place) : GenM (Array Place) := do
  if value.view.id ≤ foreignShape then return found
  charge 4
  let inside ← match value.view.shape with
    | .List _ | .Array _ => pure (Array.range value.parts.size)
    | .Data _ => if value.parts.isEmpty then pure #[] else openFields value
    | _ => pure #[]
  inside.foldlM (fun found index => placesIn value.parts[index]! (path.push index) found) (found.push { path, value })

/-- All that can be replaced in `args`. The items of a string or a `ByteArray` are changed through the whole. -/
def placesOf (args : Array Value) : GenM (Array Place) :=
  args.zipIdx.foldlM (fun found (arg, index) => placesIn arg #[index] found) #[]

def Donors.add (donors : Donors) (value : Value) : GenM Donors := do
  let slot ← below 64
  return donors.alter value.view.type fun known =>
    let known := known.getD #[]
    if known.any (·.expr == value.expr) then known else if known.size < 64 then known.push value else known.set! slot value

/-- `values`, for the binders of `type`, with `new` at `path`. What depends on that is decided or chosen again. -/
partial def replace (type : Expr) (values : Array Value) (path : List Nat) (new : Value) : GenM (Array Value) := do
  let index :: rest := path | return values
  let values := values.set! index (← inside values[index]! rest)
  let binders ← bindersFor type values.size
  unless binders.any (·.type.hasLooseBVars) do return values
  match ← pass binders (fun _ => { size := 2, large := false }) #[] values with
  | (values, none) => return values
  | (_, some failure) => throwThe Stop (.unmet failure.claim.proposition)
where
  inside (value : Value) : List Nat → GenM Value
    | [] => pure new
    | path@(index :: rest) => do
      charge (10 + value.parts.size)
      if value.isSequence then return ← value.view.ofItems (value.parts.set! index (← inside value.parts[index]! rest))
      let tag := value.number.toNat
      return value.view.ofFields tag (← replace value.view.ctors[tag]!.2 value.parts path new)

private def itemView (view : View) : EvalM View := viewOf (if view.shape matches .Builtin .String then mkConst ``Char else view.item)

/-- The number `number` in the type of `view`. A code that is no character gives some character. -/
private def numberAt (view : View) (number : Int) : EvalM Value :=
  view.ofNumber (if view.shape matches .Builtin .Char then (Char.ofNat number.toNat).toNat else number)

private def codesOf (text : String) : Array Int := text.toList.toArray.map (·.toNat)

/-- The sequence `value` with `length` items from `start` on replaced by `items`. -/
private def splice (value : Value) (start length : Nat) (items : Array Value) : GenM Value := do
  if value.parts.size + items.size > 300 + length then throwThe Stop .costly
  charge (4 * (value.parts.size + items.size))
  value.view.ofItems (value.parts.take start ++ items ++ value.parts.extract (start + length))

/-- A few items to put into a sequence of this type. -/
private def someToken (view : View) (donor? : Expr → GenM (Option Value)) : GenM (Array Value) := do
  let (item, hints) := (← itemView view, (← read).hints)
  let spelt (codes : Array Int) : GenM (Array Value) := codes.mapM (numberAt item ·)
  let isText := item.shape matches .Builtin .Char | .Builtin .UInt8
  match ← below 8 with
  | 0 | 1 => if isText && !hints.strings.isEmpty then return ← spelt (codesOf (← pick hints.strings))
  | 2 | 3 =>
    let codes := if item.shape matches .Builtin .Char then hints.numbers.filter fun code => code == 10 || 32 ≤ code && code < 127 else hints.numbers
    if isText && !codes.isEmpty then return ← spelt #[← pick codes]
  | 4 | 5 => if isText then return ← spelt (codesOf (toString (← someNumber { large := ← oneIn 4 } (some 0) none)))
  | _ => pure ()
  if isText && !(← oneIn 6) then return ← spelt #[← if ← oneIn 2 then pick (codesOf "aZ0f9 -.") else Int.ofNat <$> below (if item.shape matches .Builtin .Char then 128 else 256)]
  if ← oneIn 2 then if let some value ← donor? item.type then return #[value]
  return #[← generate item.type { size := 2, large := ← oneIn 4 }]

/-- Numbers between the literals of the code, as in a date, an address or an amount with its unit. -/
private def someNumerals (view : View) : GenM Value := do
  let hints := (← read).hints
  let marks := hints.strings.filter (·.length ≤ 3) ++ (hints.numbers.filter fun code => 32 ≤ code && code < 127).map (Char.ofNat · |>.toString)
  let mark : GenM String := if marks.isEmpty then pure "." else pick marks
  let (usual, width) := (← mark, ← pick #[1, 1, 2])
  let numeral : GenM String := width.foldM (fun _ _ text => return text ++ toString (← pick #[0, 1, 1, 2, 5, 9])) ""
  let mut text ← numeral
  for _ in 0...(← pick #[0, 1, 1, 1, 2, 3]) do text := text ++ (← if ← oneIn 6 then mark else pure usual) ++ (← numeral)
  if text.length == width || (← oneIn 8) then text := text ++ (← mark)
  view.ofText text

/-- A few literals of the code, numerals and letters, in any order or with one literal between them. -/
private def somePhrase (view : View) : GenM Value := do
  let hints := (← read).hints
  let marks := hints.strings.filter (!·.isEmpty) ++ (hints.numbers.filter fun code => 32 ≤ code && code < 127).map (Char.ofNat · |>.toString)
  let mark : GenM String := if marks.isEmpty then pure " " else pick marks
  let piece : GenM String := do
    match ← below 5 with
    | 0 => toString <$> pick (hints.numbers.push 12)
    | 1 => pick #["1", "7", "25"]
    | 2 => pick #["a", "b"]
    | _ => mark
  let between ← if ← oneIn 3 then pure "" else mark
  let pieces ← (List.range (← pick #[2, 2, 2, 3, 4])).mapM fun _ => piece
  view.ofText (between.intercalate pieces)

/-- The text `value` with digits in the place of most characters that the code does not mention. -/
private def withDigits (value : Value) : GenM Value := do
  let hints := (← read).hints
  value.view.ofItems <| ← value.parts.mapM fun char => do
    let code := char.number.toNat
    if (hints.numbers.contains code || hints.strings.any (·.contains (Char.ofNat code))) != (← oneIn 8) then pure char
    else numberAt char.view (49 + (← below 9))

private def editSequence (value : Value) (donor? : Expr → GenM (Option Value)) : GenM Value := do
  if value.view.shape matches .Builtin .String then
    match ← below 10 with
    | 0 => return ← someNumerals value.view
    | 1 | 2 => return ← somePhrase value.view
    | 3 => return ← withDigits value
    | _ => pure ()
  let size := value.parts.size
  let start ← match ← below 5 with | 0 => pure 0 | 1 => pure size | _ => below (size + 1)
  let length ← if ← oneIn 2 then pure 1 else below (size - start + 1)
  match ← below 11 with
  | 0 => splice value start (max 1 length) #[]
  | 8 => splice value (← below size) size #[]
  | 1 => splice value (← below (size + 1)) 0 (value.parts.extract start (start + length))
  | 7 =>
    -- As a list with separators has it.
    let piece := (← someToken value.view donor?) ++ (value.parts.take 6)
    splice value size 0 (Array.replicate (1 + (← below 4)) piece).flatten
  | 2 =>
    let other := ((← donor? value.view.type).getD value).parts
    splice value start (← pick #[0, size]) (other.extract (← pick #[0, ← below (other.size + 1)]))
  | 3 | 4 => splice value start length (← someToken value.view donor?)
  | 5 => splice value size 0 ((← someToken value.view donor?) ++ value.parts)
  | 6 => splice value start 0 ((← someToken value.view donor?) ++ (← someToken value.view donor?))
  | _ => splice value start 0 (← someToken value.view donor?)

/-- A new value of the type of `old`, of which some parts are `old` itself or come from elsewhere. -/
private def rebuilt (old : Value) (donor? : Expr → GenM (Option Value)) : GenM Value := do
  let edge ← if ← oneIn 2 then some <$> below (max 8 (3 * old.view.ctors.size)) else pure none
  let mut fresh ← generate old.view.type { edge, size := ← pick #[1, 1, 2, 3], large := ← oneIn 4 }
  let holder := Expr.forallE `value old.view.type (mkConst ``True) .default
  for _ in 0...(← below 4) do
    let places := (← placesOf #[fresh]).extract 1
    if places.isEmpty then break
    let { path, value } ← pick places
    let own := (old.parts.push old).filter (·.view.type == value.view.type)
    let some part ← if !own.isEmpty && !(← oneIn 3) then some <$> pick own else donor? value.view.type | continue
    fresh := (← replace holder #[fresh] path.toList part)[0]!
  return fresh

/-- `args`, which have `places` and are for the binders of `type`, with one change. -/
def mutate (type : Expr) (args : Array Value) (places : Array Place) (donors : Donors) : GenM (Array Value) := do
  let donor? (wanted : Expr) : GenM (Option Value) := do
    let own ← if ← oneIn 2 then pure #[] else pure (places.filterMap fun place => Option.filter (·.view.type == wanted) place.value)
    let known := if own.size > 1 then own else donors.getD wanted own
    if known.isEmpty then return none else some <$> pick known
  let { path, value } ← pick places
  let fresh : GenM Value := do
    if value.isSequence && !(← oneIn 8) then return ← editSequence value donor?
    unless value.isNumber do
      let first ← rebuilt value donor?
      return ← if first.expr == value.expr then rebuilt value donor? else pure first
    if ← oneIn 2 then generate value.view.type {} else numberAt value.view (value.number + (← pick #[1, -1, 2, -2, value.number, 10]))
  let copy ← if ← oneIn (if value.isSequence then 8 else 3) then donor? value.view.type else pure none
  replace type args path.toList (← (copy.filter (·.expr != value.expr)).getDM fresh)

/-- `args` with a changed copy of an item of some list beside that item. Two rules that both hold tend to be alike. -/
def echo (type : Expr) (args : Array Value) (places : Array Place) (donors : Donors) : GenM (Array Value) := do
  let lists := places.filter fun { value, .. } => value.isSequence && !value.isText && !value.parts.isEmpty
  if lists.isEmpty then return ← mutate type args places donors
  let { path, value } ← pick lists
  let index ← below value.parts.size
  let inside := places.filter ((path.push index).isPrefixOf ·.path)
  if inside.isEmpty then return args
  let changed ← mutate type args inside donors
  let some item := ((path.push index).extract 1).foldlM (·.parts[·]?) changed[path[0]!]! | return changed
  replace type args path.toList (← splice value (index + (← below 2)) 0 #[item])

/-- `args` with rising numbers at its `places`, or with each number scaled alike. Most wrong sums are right for zeros. -/
def spread (type : Expr) (args : Array Value) (places : Array Place) (isRising : Bool) : GenM (Array Value) := do
  let numbers := (places.filter fun { value, .. } => value.isNumber && !(value.view.shape matches .Builtin .Char)).take 12
  numbers.zipIdx.foldlM (init := args) fun args ({ path, value }, index) => do
    replace type args path.toList (← numberAt value.view (if isRising then 3 + 2 * index else 3 + 2 * value.number))

/-- `args` with a part of one of their `places` taken out, if there is any to take. -/
def shrink (type : Expr) (args : Array Value) (places : Array Place) : GenM (Array Value) := do
  let inner (value : Value) : Array Value := value.parts.filter (·.view.type == value.view.type)
  let among := places.filter fun { value, .. } => if value.isSequence then !value.parts.isEmpty else !(inner value).isEmpty
  if among.isEmpty then return args
  let { path, value } ← pick among
  unless value.isSequence do return ← replace type args path.toList (← pick (inner value))
  let size := value.parts.size
  let length ← pick #[size, (size + 1) / 2, (size + 1) / 2, (size + 3) / 4]
  replace type args path.toList (← splice value (← pick #[0, size - length, ← below (size - length + 1)]) length #[])

/-- If `changed` differs from `args` at `path` inside a list among `places`, `args` with the changed item after the old one. -/
def beside (type : Expr) (args changed : Array Value) (places : Array Place) (path : Array Nat) : GenM (Option (Array Value)) := do
  let some list := places.find? fun place => place.value.isSequence && place.path.size < path.size && place.path.isPrefixOf path | return none
  let some item := (path.extract 1 (list.path.size + 1)).foldlM (·.parts[·]?) changed[path[0]!]! | return none
  replace type args list.path.toList (← splice list.value (path[list.path.size]! + 1) 0 #[item])

/-- Whether `value` has a string that is not ASCII. The kernel takes ten times as long over one. -/
def Value.hasSlowText (value : Value) : Bool :=
  value.any fun part => part.view.shape matches .Builtin .String && part.parts.any (·.number > 127)

/-- The ways in which a sequence of numbers could spell `value`. Those of two values of one type correspond. -/
private def spellings (value : Value) : Array (Array Int) :=
  if value.isNumber then
    let bytes (width : Nat) : Array Int := (Array.range width).map fun index => (value.number >>> (8 * index)) % 256
    #[#[value.number], codesOf (toString value.number), bytes 2, (bytes 2).reverse, bytes 4, (bytes 4).reverse]
  else if value.isSequence && value.parts.all (·.isNumber) then #[value.parts.map (·.number)] else #[]

/-- Two values, and the first parts in which they differ. -/
private partial def differences (first second : Value) : List (Value × Value) :=
  let inner := (first.parts.zip second.parts).find? fun (a, b) => a.expr != b.expr && a.view.type == b.view.type
  (first, second) :: if first.isText || first.number != second.number then [] else inner.elim [] fun (a, b) => differences a b

/-- A change that is yet to be made. -/
abbrev Change := Array Nat × GenM Value

/-- The changes to `place` that make `wanted` of it, or of the part of it that looks like `found`. -/
private def substitutions (place : Place) (found wanted : Value) : GenM (Array Change) := do
  let { path, value } := place
  if value.isNumber && found.isNumber then
    if value.number == found.number && !(value.view.shape matches .Builtin .UInt16 | .Builtin .UInt32 | .Builtin .UInt64) then
      return #[(path, numberAt value.view wanted.number)]
    -- The operand may be a part of a word.
    let bytes := match value.view.shape with | .Builtin .UInt16 => 2 | .Builtin .UInt32 => 4 | .Builtin .UInt64 => 8 | _ => 0
    return (Array.range bytes).filterMap fun index =>
      let part := value.number >>> (8 * index)
      if part != found.number && part % 256 != found.number then none
      else some (path, numberAt value.view (value.number + (wanted.number - found.number) * 256 ^ index))
  if value.expr == found.expr && value.view.type == wanted.view.type then return #[(path, pure wanted)]
  unless value.isSequence do return #[]
  let mut changes : Array Change := #[]
  if found.isNumber && found.number == value.parts.size && 0 ≤ wanted.number && wanted.number ≤ 300 then
    changes := changes.push (path, do
      let more ← someItems value.view (wanted.number.toNat - value.parts.size) { size := 1, large := false }
      let padding := if (← oneIn 2) && !value.parts.isEmpty then .replicate more.parts.size value.parts.back! else more.parts
      splice value wanted.number.toNat value.parts.size padding)
  let item ← itemView value.view
  unless item.shape matches .Builtin _ && !(item.shape matches .Builtin .String | .Builtin .ByteArray) do return changes
  let codes := value.parts.map (·.number)
  charge (4 * codes.size)
  for old in spellings found, new in spellings wanted do
    let starts := (Array.range (codes.size + 1 - old.size)).filter fun start => codes.extract start (start + old.size) == old
    let starts ← if starts.size ≤ 3 then pure starts else pure #[starts[0]!, ← pick starts, starts.back!]
    for start in starts do
      changes := changes.push (path, do splice value start old.size (← new.mapM (numberAt item ·)))
  return changes

def shuffled {α : Type} (items : Array α) : GenM (Array α) :=
  items.size.foldM (fun index _ items => return items.swapIfInBounds index (← below (index + 1))) items

/-- The changes that give one of `places` another constructor or length, the innermost first. A `match` tells those apart. -/
def alternatives (places : Array Place) : GenM (Array Change) := do
  ((← shuffled places).insertionSort (·.path.size > ·.path.size)).flatMapM fun { path, value } => do
    let { view, parts, .. } := value
    match view.shape with
    | .List _ | .Array _ =>
      let longer : GenM Value := do view.ofItems (parts.push (← parts.back?.getDM (someItem view { edge := some 0, size := 2 })))
      return #[(path, longer)] ++ if parts.isEmpty then #[] else #[((path, view.ofItems parts.pop) : Change)]
    | .Data _ =>
      let others ← shuffled ((Array.range view.ctors.size).erase value.number.toNat)
      return others.map fun tag => (path, generate view.type { edge := some tag, size := 2, large := false })
    | _ => return #[]

/-- Changes at `places` after which a comparison of `left` with `right` may end otherwise, the likeliest first. -/
def towards (places : Array Place) (left right : Value) : GenM (Array Change) := do
  let mut (exact, near, guessed) := ((#[] : Array Change), (#[] : Array Change), (#[] : Array Change))
  let mut fields : Array Change := #[]
  for (left, right) in differences left right do
    charge (6 * places.size)
    for (found, wanted) in [(left, right), (right, left)] do
      if found.expr != wanted.expr then exact := exact ++ (← places.flatMapM (substitutions · found wanted))
      unless found.isNumber do continue
      for step in [1, -1] do
        let beside ← numberAt wanted.view (wanted.number + step)
        if beside.number != found.number then near := near ++ (← places.flatMapM (substitutions · found beside))
      -- An operand that was computed may move with some number or length of the input.
      let gap := wanted.number - found.number
      for { path, value } in places do
        if value.isSequence && gap.natAbs ≤ 40 && found.view.shape matches .Builtin .Nat then
          near := near.push (path, do
            splice value (value.parts.size + gap).toNat value.parts.size (← someItems value.view gap.toNat { size := 1, large := false }).parts)
        if value.isNumber then
          guessed := guessed.push (path, do
            let hint ← pick ((← read).hints.numbers.push 256)
            let scale : Nat ← pick #[1, 1, 1, hint, 2 ^ (min hint 64)]
            numberAt value.view (value.number + (gap + (← pick #[0, 0, 0, gap.sign])) * scale))
          -- Or it may be a field of bits in it.
          for shift in (← read).hints.numbers.toList.eraseDups do
            if shift < 64 && 0 ≤ found.number && 0 ≤ wanted.number && gap != 0 && value.view.type == found.view.type && value.number != found.number then
              if (value.number >>> shift) % 2 ^ ((max found.number wanted.number).toNat.log2 + 1) == found.number then
                fields := fields.push (path, numberAt value.view (value.number + gap * 2 ^ shift))
  let some' (count : Nat) (changes : Array Change) : GenM (Array Change) := return (← shuffled changes).take count
  return (← some' 6 exact) ++ (← some' 4 near) ++ (← some' 5 guessed) ++ (← some' 3 fields)

end LungoWorker.Sample
