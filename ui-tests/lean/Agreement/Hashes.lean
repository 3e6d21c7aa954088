/-! Classes whose instances rest on those of `Hashable`, for which each invocation has a trait of its own. -/

class Weight (α : Type) where
  weight : Nat

instance [Inhabited α] [Hashable α] : Weight (Option α) := ⟨(hash (default : α)).toNat⟩
instance heavy : Hashable Float := ⟨fun _ => 1000000⟩

class Low (α : Type) [Inhabited α] [Hashable α] : Prop where
  fits : hash (default : α) < 3

/-- An instance for `α` is a proof about the instances of another type. -/
class LowAt (α β : Type) [Inhabited β] [Hashable β] : Prop where
  fits : hash (default : β) < 3

structure Hashed (α : Type) [Inhabited α] [Hashable α] where
  key : α
  known : UInt64
  faithful : known = hash key

class Title (α : Type) where
  title : String

instance : Title Nat := ⟨"number"⟩
instance (priority := low) : Title (α × β) := ⟨"pair"⟩
instance [Title α] : Title (α × β) := ⟨Title.title α⟩
