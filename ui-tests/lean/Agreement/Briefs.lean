/-! A special instance, and a proof about another. -/

class Brief (α : Type) where
  brief : String

instance : Brief (List Char) := ⟨"letters"⟩

def briefOf (α : Type) [Brief α] : String := Brief.brief α

class Size (α : Type) where
  size : Nat

class Small (α : Type) [Size α] : Prop where
  fits : Size.size α < 3

instance : Size (List α) := ⟨1⟩
instance : Small (List Char) := ⟨show 1 < 3 by decide⟩

def pick (α : Type) [Size α] [Small α] : Nat := #[1, 2, 3][Size.size α]'Small.fits
