import Linking.Types

/-! A module that orders numbers otherwise than the one whose types it uses. -/

instance (priority := high) : Ord Nat := ⟨fun a b => compareOfLessAndEq b a⟩

def largest (sorted : Shop.Sorted Nat) : Option Nat := sorted.items.head?
