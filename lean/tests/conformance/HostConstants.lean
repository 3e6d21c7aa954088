-- tags: std

/-!
Lean counts no reference to a constant, so each must be immortal, however it is made. The Rust beside this
file supplies the externs whose symbols start with `host`; natively the header takes them from an `@[export]`.
-/

structure Setting where
  name : String
  level : UInt32

@[export native_name] def nameInLean : String := "host"
@[export native_big] def bigInLean : Nat := 2 ^ 100
@[export native_words] def wordsInLean : Array UInt64 := #[1, 0xF000000000000004]
@[export native_bytes] def bytesInLean : ByteArray := ⟨#[1, 2]⟩
@[export native_maybe] def maybeInLean : Option String := some "some"
@[export native_setting] def settingInLean : Setting := ⟨"setting", 7⟩
@[export native_word] def wordInLean : UInt64 := 0xF000000000000004
@[export native_float] def floatInLean : Float := -1.5
@[export exported_list] def listInLean : List String := (List.range 2).map toString

instance : Inhabited Setting := ⟨⟨"", 0⟩⟩

@[extern "host_name"] opaque hostName : String
@[extern "host_big"] opaque hostBig : Nat
@[extern "host_words"] opaque hostWords : Array UInt64
@[extern "host_bytes"] opaque hostBytes : ByteArray
@[extern "host_maybe"] opaque hostMaybe : Option String
@[extern "host_setting"] opaque hostSetting : Setting
@[extern "host_word"] opaque hostWord : UInt64
@[extern "host_float"] opaque hostFloat : Float
@[extern "exported_list"] opaque exported : List String
@[implemented_by listInLean] opaque implemented : List String
initialize initialized : List String ← pure [toString (← IO.checkCanceled)]
def computed : Array String := (Array.range 2).map toString
def literal : List (String × Int) := [("a", -1), ("b", 2 ^ 40)]
def table : Array UInt64 := #[0xF000000000000004, 0xF000000000000005, 3]
def floats : Array Float := #[-1e80, 0.5]

@[noinline] def tagged (n : Nat) (value : α) : List (Nat × α) := [(n, value), (n + 1, value)]
@[noinline] def names (n : Nat) : List (Nat × String) := [(n, hostName), (n + 1, hostName)]

def main : IO Unit := do
  for n in [:3] do
    IO.println s!"{names n} {tagged n hostBig} {tagged n hostWords} {tagged n hostMaybe}"
    IO.println s!"{(tagged n hostSetting).map (·.2.name ++ "!")} {(hostBytes.push n.toUInt8).toList}"
    IO.println s!"{tagged n hostWord} {tagged n hostFloat} {hostWords.set! 0 n.toUInt64} {hostName.push 'x'}"
    IO.println s!"{tagged n exported} {tagged n implemented} {tagged n initialized} {computed.push "c"}"
    IO.println s!"{tagged n literal} {table.set! n 0} {floats.reverse.map (·.toBits + n.toUInt64)}"
