-- tags: std
import Sweep.Basic
import Lean.Util.ShareCommon

/-! Thunks, tasks, references, addresses, maximal sharing, traces and the panics that a program survives. -/

open Sweep

inductive Tree where
  | leaf
  | node (left : Tree) (label : String) (weight : UInt16) (right : Tree)
  deriving Repr

/-- A full tree whose equal subtrees are different objects. -/
@[noinline] def Tree.full (depth salt : Nat) : Tree :=
  match depth with
  | 0 => .leaf
  | depth + 1 => .node (full depth (2 * salt)) (toString (depth + salt / 1000)) depth.toUInt16 (full depth (2 * salt + 1))

unsafe def Tree.addresses : Tree → List USize
  | .leaf => []
  | tree@(.node left label _ right) => ptrAddrUnsafe tree :: ptrAddrUnsafe label :: left.addresses ++ right.addresses

unsafe def objectCount (trees : List Tree) : Nat := (trees.flatMap Tree.addresses).eraseDups.length

@[noinline] def mixed (n : Nat) : Array (Nat × Int × ByteArray × FloatArray × Float × UInt64) :=
  #[(n + 2 ^ 70, -(n + 2 ^ 70), ⟨#[n.toUInt8]⟩, ⟨#[n.toFloat]⟩, n.toFloat * 1e300, n.toUInt64 - 9)]

unsafe def sharing : IO Unit := do
  let (first, second) ← opaqueId (Tree.full (← opaqueId 4) 0, Tree.full (← opaqueId 4) 1)
  let quick := ShareCommon.shareCommon' [first, second]
  let kept := Lean.ShareCommon.ShareCommonM.run (do return [← shareCommonM first, ← shareCommonM second])
  let persistent := Lean.ShareCommon.PShareCommonM.run (do return [← shareCommonM first, ← shareCommonM second])
  for trees in [[first, second], quick, kept, persistent] do
    IO.println shown[objectCount trees, hash (reprStr trees)]
  let values := [mixed (← opaqueId 1), mixed (← opaqueId 1), mixed (← opaqueId 2)]
  for values in [values, ShareCommon.shareCommon' values, Lean.ShareCommon.shareCommon values] do
    binary "same" [0, 1] values fun i b => ptrEq values[i]! b
    IO.println values
  IO.println (Lean.ShareCommon.shareCommon (List.replicate (← opaqueId 20000) "deep")).length

def thunks : IO Unit := do
  let n ← opaqueId 20
  let lazy ← opaqueId (Thunk.mk fun _ => dbgTrace "forced once" fun _ => toString n)
  let never ← opaqueId (Thunk.mk fun _ => dbgTrace "never forced" fun _ => toString (n + 1))
  IO.eprintln "made"
  unary "thunks" [lazy, lazy, .pure (toString n), lazy.map (· ++ "!"), lazy.bind fun _ => lazy] Thunk.get
  IO.println ((n * 1000).fold (fun _ _ thunk => thunk.map (· + 1)) (Thunk.pure 0)).get
  let marked ← Runtime.markMultiThreaded (Thunk.mk fun _ => [toString n])
  unary "marked" [marked, marked] Thunk.get
  Runtime.hold never

/-- Tasks that never wait for later ones, and so also work where they run inline. -/
def tasks : IO Unit := do
  let n ← opaqueId 20
  let first := Task.spawn fun _ => toString n
  let promise ← IO.Promise.new
  let resolved := (promise.resultD "dropped").map (· ++ "?")
  promise.resolve first.get
  unary "tasks" [first, resolved, first.map (· ++ "!") .dedicated, first.bind fun s => .spawn fun _ => s ++ s] Task.get
  IO.println (← IO.ofExcept (← IO.asTask (pure (n + 1))).get)

unsafe def references (mark : IO.Ref (Array String) → BaseIO (IO.Ref (Array String))) : IO Unit := do
  let value := #[toString (← opaqueId 1)]
  let (ref, twin, other) := (← mark (← IO.mkRef value), ← IO.mkRef value, ← IO.mkRef #["other"])
  IO.println [← ref.ptrEq ref, ← ref.ptrEq twin, ← ref.ptrEq other]
  ref.modify (·.push "modified")
  IO.println (← ref.swap value)
  let taken ← ref.take
  other.modify (· ++ taken)
  ref.set (taken.push "set")
  ref.set ((← ref.get).push "again")
  IO.println [← ref.get, ← twin.get, ← other.get]

/-- A persistent object is never freed. Held here, it is not a leak either. -/
initialize immortal : IO.Ref (Option (IO.Ref (Array String))) ← IO.mkRef none

@[noinline] def checked (n : Nat) : String :=
  assert! n != 1
  if n == 2 then unreachable! else if n == 3 then panic! s!"thrée\n{n}" else "fine"

unsafe def main : IO Unit := do
  sharing
  thunks
  tasks
  references pure
  references Runtime.markMultiThreaded
  references fun ref => do immortal.set ref; Runtime.markPersistent ref
  let list := List.range (← opaqueId 3)
  IO.println shown[isScalarObj list, isScalarObj (list.drop 3), ptrEq list (← opaqueId list)]
  IO.println (dbgTraceIfShared "unshared" list.reverse)
  IO.println (dbgTraceIfShared "shared" list)
  unary "exclusive" [3] fun n => [isExclusiveUnsafe (List.range n), isExclusiveUnsafe list]
  IO.println (dbgSleep 1 fun _ => list)
  Runtime.forget (← opaqueId ())
  unary "panics" [0, 1, 2, 3] checked
  let captured ← IO.mkRef {}
  IO.withStderr (.ofBuffer captured) (unary "redirected" [3] fun n => dbgTrace "trace" fun _ => (checked n, list.toArray[n]!))
  IO.println (repr (String.fromUTF8? (← captured.get).data))
