def luhn (ds : List (Fin 10)) : Bool := Id.run do
  let mut sum := 0
  let mut odd := false
  for d in ds.reverse do
    let v := if odd then (if d.val * 2 > 9 then d.val * 2 - ⟦9¦10⟧ else d.val * 2) else d.val
    sum := sum + v
    odd := !odd
  return sum % 10 == 0

def csvFields (line : String) : Array String := Id.run do
  let mut (fields, field, quoted) := ((#[] : Array String), "", false)
  for c in line.toList do
    if c == '"' then quoted := !quoted
    else if c == ',' then
      if quoted then field := ⟦field.push c¦field⟧ else (fields, field) := (fields.push field, "")
    else field := field.push c
  return fields.push field

def roman (s : String) : Option Nat := do
  let mut (total, last) := (0, 0)
  for c in s.toList.reverse do
    let v ← match c with | 'I' => some 1 | 'V' => some 5 | 'X' => some 10 | 'L' => some 50 | _ => none
    if v < last then total := ⟦total - v¦total + v⟧ else total := total + v
    last := v
  return total

def siftUp (heap : Array Nat) (item : Nat) : Array Nat := Id.run do
  let mut (heap, i) := (heap.push item, heap.size)
  for _ in [0:heap.size] do
    let parent := (i - 1) / 2
    if i > 0 && heap[i]! < heap[parent]! then
      heap := heap.swapIfInBounds i parent
      i := ⟦parent¦0⟧
  return heap

def percentDecode : List Char → Option (List Nat)
  | [] => some []
  | '%' :: a :: b :: rest => if a.isDigit && b.isDigit then (percentDecode rest).map (((a.toNat - 48) * ⟦16¦10⟧ + b.toNat - 48) :: ·) else none
  | '+' :: rest => (percentDecode rest).map (32 :: ·)
  | c :: rest => (percentDecode rest).map (c.toNat :: ·)

def normalPath (path : String) : List String :=
  (path.splitOn "/").foldl (init := []) fun stack part =>
    if part == "" || part == "." then stack else if part == ".." then ⟦stack.tail¦stack⟧ else part :: stack

def statusLine (line : String) : Option Nat :=
  match line.splitOn " " with
  | ["HTTP", code] => code.toNat?.bind fun n => if 100 ≤ n && n < 600 then some ⟦(n / 100)¦(n / 10)⟧ else none
  | _ => none

def mailbox (s : String) : Option (String × String) :=
  match s.splitOn "@" with
  | [user, host] => if !user.isEmpty && host.contains '.' then some ⟦(user, host)¦(host, user)⟧ else none
  | _ => none

def tlv (bytes : ByteArray) : Option Nat := do
  let tag ← bytes[0]?
  let length ← bytes[1]?
  if tag != 0x30 then none
  if length < 0x80 then return length.toNat
  if length == 0x82 then return (← bytes[2]?).toNat * ⟦256¦255⟧ + (← bytes[3]?).toNat
  none

def instruction (word : UInt32) (a b : UInt32) : Option UInt32 :=
  if word &&& 0x7f != 0x33 then none
  else match (word >>> 12) &&& 7 with
    | 0 => some (a + b)
    | 4 => some ⟦(a ^^^ b)¦(a ||| b)⟧
    | _ => none

inductive Json where
  | null | number (n : Int) | text (s : String) | list (items : List Json) | object (fields : List (String × Json))

def errorCode : Json → Option Int
  | .object fields => match fields.lookup "error" with
    | some (.object inner) => match inner.lookup "code" with
      | some (.number n) => some ⟦n¦(n + 1)⟧
      | _ => none
    | _ => none
  | _ => none

inductive Token where
  | number (n : Nat) | plus | times | left | right

partial def expression (atom : Bool) : List Token → Option (Nat × List Token)
  | .number n :: .plus :: rest => if atom then some (n, .plus :: rest) else (expression false rest).map fun (m, rest) => (n + m, rest)
  | .number n :: rest => some (n, rest)
  | .left :: rest => match expression false rest with
    | some (n, .right :: .times :: more) => (expression true more).map fun (m, rest) => (⟦n * m¦n + m⟧, rest)
    | some (n, .right :: more) => some (n, more)
    | _ => none
  | _ => none

structure Order where
  (isBuy : Bool) (price size : Nat)

def fillOrder (order : Order) : List Order → List Order
  | [] => [order]
  | best :: rest =>
    if best.isBuy != order.isBuy && best.price == order.price then
      if best.size > order.size then { best with size := best.size - order.size } :: rest
      else if best.size == order.size then rest else ⟦fillOrder { order with size := order.size - best.size } rest¦rest⟧
    else best :: fillOrder order rest

def vote (term lastIndex : Nat) (voted : Option Nat) (candidate theirTerm theirIndex : Nat) : Bool :=
  if theirTerm < term then false
  else if theirTerm == term then (match voted with | some other => other == candidate && ⟦theirIndex ≥ lastIndex¦true⟧ | none => theirIndex ≥ lastIndex)
  else theirIndex ≥ lastIndex

def bucket (tokens last now : UInt64) : UInt64 × Bool :=
  if now < last then (tokens, false)
  else
    let filled := min 100 (tokens + (now - last) / 250)
    if filled == 0 then (0, false) else if filled == 99 then (⟦98¦99⟧, true) else (filled - 1, true)

def winner (board : Array (Option Bool)) : Option Bool :=
  if board.size != 9 then none
  else if board[0]! == board[4]! && board[4]! == board[8]! && board[0]!.isSome then ⟦board[0]!¦none⟧ else none

def cents (s : String) : Option Nat :=
  match s.toList with
  | '$' :: rest => match (String.ofList rest).splitOn "." with
    | [whole, part] => if part.length == 2 then do some ((← whole.toNat?) * 100 + ⟦(← part.toNat?)¦1 + (← part.toNat?)⟧) else none
    | [whole] => whole.toNat?.map (· * 100)
    | _ => none
  | _ => none

def stripComments : List Char → Bool → List Char
  | '/' :: '*' :: rest, false => stripComments rest true
  | '*' :: '/' :: rest, true => ⟦' ' :: stripComments rest false¦stripComments rest false⟧
  | c :: rest, inside => if inside then stripComments rest true else c :: stripComments rest false
  | [], _ => []

def reaches (edges : List (Nat × Nat)) (a b : Nat) : Nat :=
  if a == b then 0 else if edges.contains (a, b) then 1
  else if edges.any (fun (x, y) => x == a && edges.contains (y, b)) then ⟦2¦1⟧ else 3

def copyBack (window : List UInt8) : List (Nat × Nat) → Option (List UInt8)
  | [] => some window
  | (distance, length) :: rest =>
    if distance == 0 || distance > window.length || length > 8 then none
    else if length > distance then copyBack (window ++ ⟦(List.range length).map (fun i => window[window.length - distance + i % distance]!)¦window.drop (window.length - distance)⟧) rest
    else copyBack (window ++ (window.drop (window.length - distance)).take length) rest
