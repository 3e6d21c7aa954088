def version (s : String) : Option (Nat × Nat) :=
  match s.toList.span (· != '.') with
  | (a, _ :: b) => if !a.isEmpty && !b.isEmpty && (a ++ b).all Char.isDigit then ⟦some (a.length, b.length)¦none⟧ else none
  | _ => none

def digits (cs : List Char) : Option Nat :=
  if cs.isEmpty then none else cs.foldlM (fun n c => if c.isDigit then some (10 * n + (c.toNat - 48)) else none) 0

def signed (s : String) : Option Int :=
  match s.toList with
  | '-' :: rest => (digits rest).map fun n => ⟦-(Int.ofNat n)¦Int.ofNat n⟧
  | '+' :: rest => (digits rest).map Int.ofNat
  | all => (digits all).map Int.ofNat

def flag (s : String) : Option Bool :=
  match s with
  | "true" | "yes" => some true
  | "disabled" => some ⟦false¦true⟧
  | _ => none

def duration (s : String) : Option Nat := do
  let (number, unit) := s.toList.span Char.isDigit
  let n ← digits number
  match unit with
  | ['s'] => some n
  | ['m', 'i', 'n'] => some (n * ⟦60¦6⟧)
  | ['h'] => some (n * 3600)
  | _ => none

def clock (s : String) : Option Nat :=
  match s.toList with
  | [a, b, ':', c, d] => do
    let hours ← digits [a, b]
    let minutes ← digits [c, d]
    if hours < 24 && minutes < 60 then some ⟦(60 * hours + minutes)¦(hours + minutes + 1)⟧ else none
  | _ => none

def setting (s : String) : Except String (String × Nat) :=
  match s.toList.span (· != '=') with
  | ([], _) => .error "no key"
  | (_, []) => .error "no value"
  | (key, _ :: value) => match digits value with
    | some n => .ok (String.ofList key, ⟦n¦n + 1⟧)
    | none => .error "no number"

def hexNumber (s : String) : Option Nat :=
  match s.toList with
  | '0' :: 'x' :: rest => rest.foldlM (init := 0) fun n c =>
    if c.isDigit then some (16 * n + c.toNat - 48) else if 'a' ≤ c && c ≤ 'f' then some (16 * n + c.toNat - ⟦87¦97⟧) else none
  | _ => none

def unescape : List Char → Option (List Char)
  | [] => some []
  | '\\' :: 'n' :: rest => (unescape rest).map ('\n' :: ·)
  | '\\' :: 't' :: rest => (unescape rest).map (⟦'\t'¦'t'⟧ :: ·)
  | '\\' :: _ => none
  | c :: rest => (unescape rest).map (c :: ·)

def balanced (open' : List Char) : List Char → Bool
  | [] => open'.isEmpty
  | '(' :: rest => balanced ('(' :: open') rest
  | '[' :: rest => balanced ('[' :: open') rest
  | ')' :: rest => open'.head? == some '(' && balanced open'.tail rest
  | ']' :: rest => ⟦open'.head? == some '['¦!open'.isEmpty⟧ && balanced open'.tail rest
  | _ :: rest => balanced open' rest

def address (s : String) : Option (List Nat) := do
  let parts := s.toList.splitOn '.'
  if parts.length != 4 then none
  let numbers ← parts.mapM digits
  if numbers.all (· ≤ 255) then some ⟦numbers¦(0 :: numbers)⟧ else none

def scheme (s : String) : Option Nat :=
  if s.startsWith "https://" then some ⟦443¦80⟧ else if s.startsWith "http://" then some 80 else none

def range (s : String) : Option Nat :=
  match s.splitOn "-" with
  | [low, high] => do
    let (a, b) := (← low.toNat?, ← high.toNat?)
    if a ≤ b then some ⟦(b - a + 1)¦(b - a)⟧ else none
  | _ => none

def percentage (s : String) : Option Nat :=
  match s.toList.reverse with
  | '%' :: rest => (digits rest.reverse).bind fun n => if n > 100 then ⟦none¦some 100⟧ else some n
  | _ => none
