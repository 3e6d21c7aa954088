module
public import LungoWorker.Scope

/-!
The token that orders actions.

In Lean's logic an action is a function of the token, so it gives the same answer for the same token.
That stays harmless only while each token is used once, which `do` ensures and the type system does not.
-/

public section
namespace LungoWorker
open Lean Compiler.LCNF

private def carriers : List Name := [``Void, ``Void.nonemptyType, ``lcVoid, ``ST.Out, ``EST.Out]

/-- Whether a value of this type is a token or holds one. A function only asks for one. -/
private def holdsToken : Expr → Bool
  | .const name _ => carriers.contains name
  | .app family argument => holdsToken family || holdsToken argument
  | .mdata _ type => holdsToken type
  | _ => false

private structure Tokens where
  /-- For each variable that holds a token, the variable that first held it. -/
  origins : Std.HashMap FVarId FVarId := {}
  spent : Std.HashSet FVarId := {}

/-- Adds a variable. If it is a part of `whole`, then it holds the same token. -/
private def Tokens.bind (tokens : Tokens) (id : FVarId) (type : Expr) (whole : FVarId := id) : Tokens :=
  if holdsToken type then { tokens with origins := tokens.origins.insert id (tokens.origins.getD whole id) } else tokens

private def Tokens.bindAll (tokens : Tokens) (params : Array (Param .pure)) (whole : Option FVarId := none) : Tokens :=
  params.foldl (fun tokens param => tokens.bind param.fvarId param.type (whole.getD param.fvarId)) tokens

private def Tokens.spend (tokens : Tokens) (arg : Arg .pure) : Option Tokens := do
  -- Generic code may copy what it is given.
  let .fvar id := arg | if holdsToken arg.toExpr then none else tokens
  let some origin := tokens.origins[id]? | tokens
  if tokens.spent.contains origin then none else some { tokens with spent := tokens.spent.insert origin }

/-- Succeeds if each path through `code` uses each token at most once. -/
private partial def checkLinear (code : Code .pure) (tokens : Tokens) (joins : Std.HashMap FVarId (FunDecl .pure)) :
    Option Unit := do
  match code with
  | .let { fvarId, type, value, .. } rest =>
    match value with
    | .proj _ _ whole => checkLinear rest (tokens.bind fvarId type whole) joins
    | .const ``Void.mk _ _ => none
    | .const _ _ args | .fvar _ args => checkLinear rest ((← args.foldlM Tokens.spend tokens).bind fvarId type) joins
    | _ => checkLinear rest tokens joins
  | .fun decl rest =>
    -- A closure may run twice, so it can use no token from outside.
    checkLinear decl.value ({ tokens with spent := .ofList tokens.origins.values }.bindAll decl.params) {}
    checkLinear rest tokens joins
  | .jp decl rest =>
    checkLinear decl.value (tokens.bindAll decl.params) joins
    checkLinear rest tokens (joins.insert decl.fvarId decl)
  | .cases cases => cases.alts.forM fun alt => checkLinear alt.getCode (tokens.bindAll alt.getParams cases.discr) joins
  | .jmp target args =>
    let tokens ← args.foldlM Tokens.spend tokens
    let captured := (← joins[target]?).value.collectUsed
    guard <| captured.toList.all fun id => !tokens.origins[id]?.any tokens.spent.contains
  | .return id => discard <| tokens.spend (.fvar id)
  | _ => pure ()

/-- Whether `info`, which is made of `used`, takes the token in hand and may then use one twice or forge one. -/
def copiesToken (info : ConstantInfo) (used : Array Name) : CoreM Bool := do
  let env ← getEnv
  unless used.any (fun name => carriers.contains name || name == ``Void.mk) && !info.isTheorem do return false
  let some { params, value := .code code, .. } ← getBaseDecl? info.name
    | return Compiler.hasMacroInlineAttribute env info.name || info.type.getForallBody.isType
  return (checkLinear code (Tokens.bindAll {} params) {}).isNone

end LungoWorker
