structure Request where
  (user action resource : String)
  level : Nat

inductive Scope where
  | any | is (name : String) | among (names : List String)

def Scope.admits : Scope → String → Bool
  | .any, _ => true
  | .is name, other => name == other
  | .among names, other => names.contains other

structure Rule where
  forbids : Bool
  (user action : Scope)
  least : Nat

def Rule.fires (rule : Rule) (request : Request) : Bool :=
  rule.user.admits request.user && rule.action.admits request.action && rule.least ≤ request.level

def authorize (rules : List Rule) (request : Request) : Bool :=
  let fired := rules.filter (·.fires request)
  if fired.any (!·.forbids) then (if fired.any (·.forbids) then ⟦false¦true⟧ else true) else false

def owns (request : Request) : Nat :=
  if request.user == "root" then 2 else if request.resource == "home/" ++ request.user then ⟦1¦0⟧ else 0

def escalate (request : Request) : Bool :=
  if request.action == "delete" && request.resource == "audit" then ⟦request.level > 9¦true⟧ else request.level > 0

def glob : List Char → List Char → Bool
  | [], text => text.isEmpty
  | ['*'], _ => true
  | '?' :: pattern, _ :: text => glob pattern text
  | '\\' :: c :: pattern, d :: text => c == d && ⟦glob pattern text¦false⟧
  | c :: pattern, d :: text => c == d && glob pattern text
  | _, [] => false

structure Packet where
  (source target : UInt32)
  port : UInt16
  isSyn : Bool

def firewall (packet : Packet) : Nat :=
  if packet.source == packet.target then 0
  else if packet.source >>> 24 == 10 then (if packet.port == 22 && packet.isSyn then ⟦1¦2⟧ else 2) else 3

def route (path : List String) : Option Nat :=
  match path with
  | ["api", "users"] => some 1
  | ["api", "users", id] => if id == "me" then some ⟦2¦3⟧ else some 3
  | _ => none

inductive State where
  | closed | listening | opening (sequence : Nat) | established (sequence : Nat)

inductive Event where
  | listen | syn (sequence : Nat) | ack (sequence : Nat) | reset

def advance : State → Event → State
  | .closed, .listen => .listening
  | .listening, .syn n => .opening n
  | .opening n, .ack m => if m == n + 1 then .established ⟦m¦n⟧ else .closed
  | _, .reset => .closed
  | state, _ => state

def shipping (country : String) (grams total : Nat) (isMember : Bool) : Nat :=
  if country == "NO" then (if isMember && total ≥ 5000 && grams < 2000 then ⟦0¦100⟧ else 900) else 1500

def compatible (have' want : Nat × Nat × Nat) : Bool :=
  if have'.1 != want.1 then false
  else if have'.1 == 0 then have'.2.1 == want.2.1 && ⟦have'.2.2 ≥ want.2.2¦have'.2.2 > want.2.2⟧
  else have'.2.1 ≥ want.2.1

def password (text : String) : Nat :=
  let cs := text.toList
  if cs.length < 8 then 0 else if cs.any Char.isDigit && cs.any Char.isUpper && cs.contains '!' then ⟦2¦1⟧ else 1

inductive Pattern where
  | char (c : Char) | either (a b : Pattern) | both (a b : Pattern) | star (a : Pattern) | empty | never

def Pattern.nullable : Pattern → Bool
  | .either a b => a.nullable || b.nullable
  | .both a b => a.nullable && b.nullable
  | .star _ | .empty => true
  | _ => false

def after (c : Char) : Pattern → Pattern
  | .char d => if c == d then .empty else .never
  | .either a b => .either (after c a) (after c b)
  | .both a b => if a.nullable then .either (.both (after c a) b) ⟦(after c b)¦b⟧ else .both (after c a) b
  | .star a => .both (after c a) (.star a)
  | _ => .never

def transfer (balances : List (String × Nat)) (source target : String) (amount : Nat) : Except String Nat :=
  match balances.lookup source, balances.lookup target with
  | some a, some b => if source == target then .error "same" else if amount > a then .error "funds" else .ok ⟦(b + amount)¦(a + amount + 1)⟧
  | _, _ => .error "unknown"
