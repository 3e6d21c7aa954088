module
public import LungoWorker.Sample.Mutate
public import LungoWorker.Sample.UserCalls

/-!
Inputs for the search to start from: the calls in a module's `example`s and `#guard`s, what its printers give, text in
common formats, and what was found for the exports that this one calls.
-/

public section
namespace LungoWorker.Sample
open Lean Meta

/-- The commands of `source` that try something out. Lean keeps no record of them. -/
private def trialsIn (source : String) : Array String := Id.run do
  let mut (found, isOpen) := ((#[] : Array String), false)
  for line in (source.replace "\r" "").splitOn "\n" do
    if ["example", "#guard ", "#eval "].any (line.startsWith ·) || line == "#guard" then (found, isOpen) := (found.push line, true)
    else if isOpen && line.startsWith " " then found := found.modify (found.size - 1) (· ++ "\n" ++ line)
    else isOpen := false
  return found

/-- The text of each tactic block in `stx`. -/
private partial def tacticsIn (stx : Syntax) : Array String :=
  if stx.isOfKind ``Parser.Term.byTactic then ((stx.getSubstring? false false).map (·.toString)).toArray
  else stx.getArgs.flatMap tacticsIn

/-- Each application in `stx`, with the last part of the name of its function. A tactic could run any code, so it becomes `_`. -/
private partial def callsIn (stx : Syntax) : Array (String × String) :=
  let own : Option (String × String) := do
    guard (stx.isOfKind ``Parser.Term.app)
    let .str _ last := stx[0].getId | none
    return (last, ((tacticsIn stx).qsort (·.length > ·.length)).foldl (·.replace · "_") (← stx.getSubstring? false false).toString)
  own.toArray ++ stx.getArgs.flatMap callsIn

/-- The calls that the source of `module` tries out, each with the last part of the name of its function. -/
def examplesOf (cache : IO.Ref (NameMap (Array (String × String)))) (module : Name) : CoreM (Array (String × String)) := do
  if let some calls := (← cache.get).find? module then return calls
  let env ← getEnv
  let folders := System.SearchPath.parse ((← IO.getEnv "LEAN_SRC_PATH").getD "")
  let some path ← (folders.map (modToFilePath · module "lean")).findM? (·.pathExists) | return #[]
  let calls := (trialsIn (← IO.FS.readFile path)).flatMap fun text => (Parser.runParserCategory env `command text).toOption.elim #[] callsIn
  cache.modifyGet fun known => (calls, known.insert module calls)

/-- The arguments of those of `examples` that are calls of `subject` and can be read in its namespace. -/
def exampleInputs (subject : Subject) (examples : Array (String × String)) : GenM (Array (Array Value)) := do
  let name := privateToUserName subject.name
  let texts := examples.filterMap fun (last, text) => if name == name.getPrefix.str last then some text else none
  (texts.take 32).flatMapM fun text => do
    let calls ← liftM (m := MetaM) <| withTheReader Core.Context ({ · with currNamespace := name.getPrefix }) <|
      tryCatchRuntimeEx (readCall #[subject] "" text) fun _ => pure #[]
    calls.filterMapM fun call => Except.toOption <$> trying (call.values subject)

/-- The functions that give a `target` from one of `sources`, with the numbers of their parameters. -/
private def printersOf (target : Expr) (sources : Array Expr) : GenM (Array (Expr × Nat)) := do
  let scope := (← readThe Evaluator).machine.scope
  let names := (← read).makers.getD target.getAppFn.constName #[]
  let takesSource (name : Name) : MetaM Bool := do
    forallTelescopeReducing (← getConstInfo name).type fun params _ => params.anyM fun param => return sources.contains (← whnf (← inferType param))
  let exports ← ((← names.filterM (takesSource ·)).take 4).filterMapM (asMakerOf? scope target ·)
  unless target.isConstOf ``String do return exports
  let shown (source : Expr) : MetaM (Option (Expr × Nat)) := do
    let some printer ← observing? (mkAppOptM ``toString #[some source, none]) | return none
    return if ← isUnsound scope printer.getUsedConstants then none else some (printer, 1)
  return exports ++ (← sources.filterMapM (shown ·))

/-- If a function from a `param` to a `result` reads what others write, some of what those write. -/
def printedInputs (param result : Expr) : GenM (Array Value) := do
  let view ← viewOf param
  unless view.shape matches .Builtin .String | .Builtin .ByteArray | .List _ | .Array _ do return #[]
  let sources := (← contents result).filter fun type => type != view.type && ![``Option, ``Except, ``Bool, ``PUnit].any type.isAppOf
  let mut found := #[]
  for (printer, arity) in ← printersOf view.type sources do
    let (type, term) := (← inferType printer, ← (← readThe Evaluator).machine.prepare printer)
    for round in 0...10 do
      unless ← hasTime do break
      let printed ← trying do
        let args := (← fill type arity fun _ => { size := 1 + round / 2, large := round % 2 == 1 }).map (·.expr)
        evaluate (← instantiateForall type args) (mkAppN term args) 60000
      if let .ok value := printed then found := found ++ (#[value] ++ value.parts).filter (·.view.type == view.type)
  return found

private def commonTexts : Array String := #[
  "1.5", "-2.25", "1.2.3", "10.0.0.1", "10.0.0.0/8", "::1", "2024-02-29", "23:59", "23:59:58", "2024-02-29T23:59:58Z",
  "1,2", "a=1", "a=1&b=2", "/a/b", "a@b.c", "http://a.b/c", "1+2*3", "(1 2)", "[1,2]", "\"a\"", "{\"a\":1}", "<a>b</a>", "#0a1b2c"]

/-- A text in each common format whose punctuation is all among the literals `hints`. -/
def textsFor (hints : Hints) : Array String :=
  commonTexts.filter (·.toList.all fun char => char.isAlphanum || hints.numbers.contains char.toNat || hints.strings.any (·.contains char))

/-- `args`, for the binders of `type`, with each value of `find` as a parameter of its type or as the one item of a list. -/
def carriedOver (type : Expr) (args find : Array Value) : GenM (Option (Array Value)) := do
  let mut (args, free) := (args, Array.range args.size)
  for value in find.filter (·.view.id > foreignShape) do
    let holds (view : View) : GenM Bool := pure (view.shape matches .List _ | .Array _) <&&> return (← viewOf view.item).type == value.view.type
    let same := free.find? (args[·]!.view.type == value.view.type)
    let some index ← if same.isSome then pure same else free.findM? (holds args[·]!.view) | return none
    args ← replace type args [index] (← if same.isSome then pure value else args[index]!.view.ofItems #[value])
    free := free.erase index
  return args

end LungoWorker.Sample
