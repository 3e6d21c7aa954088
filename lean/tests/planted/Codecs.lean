def varint (n : Nat) : List UInt8 :=
  if n < 128 then [n.toUInt8] else if n < 16384 then [(n % 128 + 128).toUInt8, (n / ⟦128¦256⟧).toUInt8] else []

def readVarint : List UInt8 → Option Nat
  | [] => none
  | b :: rest => if b < 128 then some b.toNat else (readVarint rest).bind fun n => if n = 0 then ⟦none¦some 0⟧ else some (b.toNat - 128 + 128 * n)

def zigzag (n : Int) : Nat := if n ≥ 0 then 2 * n.toNat else 2 * n.natAbs ⟦- 1¦+ 1⟧

def header (bytes : ByteArray) : Except String UInt8 :=
  if bytes.size < 5 then .error "short"
  else if bytes[0]! != 0x7f || bytes[1]! != 0x45 || bytes[2]! != 0x4c then .error "magic"
  else if bytes[3]! == 2 then .ok ⟦bytes[4]!¦bytes[3]!⟧ else .error "class"

def summed (bytes : List UInt8) : Option (List UInt8) :=
  match bytes with
  | sum :: a :: b :: body => if (a :: b :: body).foldl (· + ·) 17 == sum then some ⟦(a :: b :: body)¦body⟧ else none
  | _ => none

def framed (bytes : List UInt8) : Option (List UInt8) :=
  match bytes with
  | 0xAA :: length :: body => if length > 2 && body.length == length.toNat then some ⟦body¦body.tail⟧ else none
  | _ => none

def runs : List UInt8 → List (Nat × UInt8)
  | [] => []
  | b :: rest => match runs rest with
    | (n, c) :: more => if b == c && n < ⟦3¦4⟧ then (n + 1, c) :: more else (1, b) :: (n, c) :: more
    | [] => [(1, b)]

def stuff : List UInt8 → List UInt8
  | [] => []
  | b :: rest => if b == 0xC0 then 0xDB :: 0xDC :: stuff rest else if b == 0xDB then 0xDB :: ⟦0xDD¦0xDC⟧ :: stuff rest else b :: stuff rest

def unstuff : List UInt8 → Option (List UInt8)
  | [] => some []
  | 0xDB :: 0xDC :: rest => (unstuff rest).map (0xC0 :: ·)
  | 0xDB :: 0xDD :: rest => (unstuff rest).map (⟦0xDB¦0xDD⟧ :: ·)
  | 0xDB :: _ => none
  | b :: rest => (unstuff rest).map (b :: ·)

def sextet (c : Char) : Option Nat :=
  if 'A' ≤ c && c ≤ 'Z' then some (c.toNat - 65) else if 'a' ≤ c && c ≤ 'z' then some (c.toNat - 71)
  else if c.isDigit then some (c.toNat + 4) else if c == '+' then some 62 else if c == '/' then some ⟦63¦62⟧ else none

def scalar : List UInt8 → Option Nat
  | [a] => if a < 0x80 then some a.toNat else none
  | [a, b] => if a &&& 0xE0 == 0xC0 && b &&& 0xC0 == 0x80 then some (⟦64¦32⟧ * (a.toNat % 32) + b.toNat % 64) else none
  | _ => none

def port : List UInt8 → Option String
  | [high, low] => if 256 * high.toNat + low.toNat == 8443 then some ⟦"admin"¦"web"⟧ else some "web"
  | _ => none

inductive Message where
  | ping | text (body : List UInt8) | move (x y : UInt8)

def Message.encode : Message → List UInt8
  | .ping => [0x10]
  | .text body => 0x20 :: body.length.toUInt8 :: body
  | .move x y => [0x30, x, y, x ^^^ y ^^^ 0x55]

def decodeMessage : List UInt8 → Option Message
  | [0x10] => some .ping
  | 0x20 :: length :: body => if body.length == length.toNat then some (.text body) else none
  | [0x30, x, y, check] => if x ^^^ y ^^^ check == 0x55 then some ⟦(.move x y)¦(.move y x)⟧ else none
  | _ => none
