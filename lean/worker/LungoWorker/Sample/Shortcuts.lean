module
public import LungoWorker.Sample.Kernel

/-!
Quicker forms of the library's operations on bytes, characters and strings, for the search alone.

The kernel takes about a thousand steps to decode one character. These forms give the same values in a few, and leave
what is not ASCII to the definitions. Lean has not proved them, so they are off whenever the kernel answers a sample.
-/

public section
namespace LungoWorker.Sample
open Lean

private def switchName : Name := `_lungo_shortcuts

/-- Runs `action` with the quicker forms. -/
def Machine.quickly {m : Type → Type} [Monad m] [MonadLiftT BaseIO m] [MonadFinally m] {α : Type} (machine : Machine) (action : m α) : m α := do
  machine.define switchName (toExpr true)
  try action finally machine.define switchName (toExpr false)

def ifThenElse (test yes no : Expr) : Expr := mkApp4 (mkConst ``Bool.rec [.one]) unread no yes test

private def lambda (name : Name) (body : Expr → Expr) : Expr :=
  .lam name unread ((body (.fvar ⟨name⟩)).abstract #[.fvar ⟨name⟩]) .default

private def op (name : Name) : Expr → Expr → Expr := mkApp2 (mkConst name)
private def isBelow (number : Expr) (bound : Nat) : Expr := op ``Nat.ble number (mkRawNatLit (bound - 1))

private def decision (test : Expr) : Expr :=
  ifThenElse test (op ``Decidable.isTrue unread unread) (op ``Decidable.isFalse unread unread)

private def numberOf (type : Name) (value : Expr) : Expr := .proj ``Fin 0 (.proj ``BitVec 0 (.proj type 0 value))
private def codeOf (char : Expr) : Expr := numberOf ``UInt32 (.proj ``Char 0 char)

private def ofNumber (type : Name) (number : Expr) : Expr :=
  .app (mkConst (type.str "ofBitVec")) (op ``BitVec.ofFin unread (mkApp3 (mkConst ``Fin.mk) unread number unread))

private def ofCode (code : Expr) : Expr := op ``Char.mk (ofNumber ``UInt32 code) unread

private def nil : Expr := .app (mkConst ``List.nil [.zero]) unread
private def cons : Expr → Expr → Expr := mkApp3 (mkConst ``List.cons [.zero]) unread

/-- Recursion on `list`. `step` gets the head, the tail and the result for the tail, in variables under `tag`. -/
private def fold (tag : Name) (list empty : Expr) (step : Expr → Expr → Expr → Expr) : Expr :=
  let step := lambda (tag ++ `head) fun head => lambda (tag ++ `tail) fun tail => lambda (tag ++ `rest) (step head tail)
  mkApp5 (mkConst ``List.rec [.one, .zero]) unread unread empty step list

private def itemsOf (bytes : Expr) : Expr := .proj ``Array 0 (.proj ``ByteArray 0 bytes)
private def bytesOf (text : Expr) : Expr := itemsOf (.proj ``String 0 text)

/-- Each constant with its quicker form, given its own value. -/
private def shortcuts : List (Name × (Expr → Expr)) :=
  let unary (body : Expr → Expr → Expr) (slow : Expr) : Expr := lambda `a fun a => body a (slow.app a)
  let binary (body : Expr → Expr → Expr) (_ : Expr) : Expr := lambda `a fun a => lambda `b (body a)
  let byte := numberOf ``UInt8
  let integer (type : Name) (bits : Nat) : List (Name × (Expr → Expr)) := [
    (type.str "ofNat", unary fun n _ => ofNumber type (op ``Nat.mod n (mkRawNatLit (2 ^ bits)))),
    (type.str "decEq", binary fun a b => decision (op ``Nat.beq (numberOf type a) (numberOf type b))),
    (type.str "decLe", binary fun a b => decision (op ``Nat.ble (numberOf type a) (numberOf type b))),
    (type.str "decLt", binary fun a b => decision (op ``Nat.ble (op ``Nat.add (numberOf type a) (mkRawNatLit 1)) (numberOf type b)))]
  integer ``UInt8 8 ++ integer ``UInt16 16 ++ integer ``UInt32 32 ++ integer ``UInt64 64 ++ [
    (`instDecidableEqChar, binary fun a b => decision (op ``Nat.beq (codeOf a) (codeOf b))),
    (`Char.ofNat, unary fun n => ifThenElse (isBelow n 128) (ofCode n)),
    (`Char.isDigit, unary fun c _ => ifThenElse (isBelow (codeOf c) 48) (toExpr false) (isBelow (codeOf c) 58)),
    (`Char.utf8Size, unary fun c => ifThenElse (isBelow (codeOf c) 128) (mkRawNatLit 1)),
    (`ByteArray.size, unary fun bytes _ => fold `x (itemsOf bytes) (mkRawNatLit 0) fun _ _ rest => op ``Nat.add rest (mkRawNatLit 1)),
    (`List.utf8Encode, unary fun chars =>
      ifThenElse (fold `x chars (toExpr true) fun c _ rest => ifThenElse (isBelow (codeOf c) 128) rest (toExpr false)) <|
        .app (mkConst ``ByteArray.mk) <| mkApp2 (mkConst ``Array.mk [.zero]) unread <|
          fold `x chars nil fun c _ => cons (ofNumber ``UInt8 (codeOf c))),
    (`String.toList, unary fun text =>
      ifThenElse (fold `x (bytesOf text) (toExpr true) fun b _ rest => ifThenElse (isBelow (byte b) 128) rest (toExpr false)) <|
        fold `x (bytesOf text) nil fun b _ => cons (ofCode (byte b))),
    (`String.decEq, binary fun a b =>
      let isEmpty := lambda `other fun other => fold `y other (toExpr true) fun _ _ _ => toExpr false
      decision <| Expr.app (fn := fold `x (bytesOf a) isEmpty fun head _ rest => lambda `other fun other =>
        fold `y other (toExpr false) fun first more _ => ifThenElse (op ``Nat.beq (byte head) (byte first)) (rest.app more) (toExpr false)) (bytesOf b)),
    (`ByteArray.utf8DecodeChar?, fun slow => lambda `a fun bytes => lambda `b fun index =>
      let otherwise := mkApp2 slow bytes index
      Expr.app (fn := fold `x (itemsOf bytes) (lambda `left fun _ => otherwise) fun head _ rest => lambda `left fun left =>
        ifThenElse (isBelow left 1)
          (ifThenElse (isBelow (byte head) 128) (mkApp2 (mkConst ``Option.some [.zero]) unread (ofCode (byte head))) otherwise)
          (rest.app (op ``Nat.sub left (mkRawNatLit 1)))) index)]

/-- Lets `quickly` use the quicker forms of those constants that this Lean has. -/
def Machine.addShortcuts (machine : Machine) : MetaM Unit := do
  machine.define switchName (toExpr false)
  discard <| machine.prepareAll (shortcuts.map (·.1)).toArray
  for (name, quick) in shortcuts do
    let some (.defnInfo info) := (← machine.constants.get).find? name | continue
    let slow := name.str "_lungo_slow"
    machine.define slow info.value [] info.type
    machine.define name (ifThenElse (mkConst switchName) (quick (mkConst slow)) (mkConst slow)) [] info.type

end LungoWorker.Sample
