-- run: 800
import Common.Basic

/-! Floats: a gravitational simulation of a hundred bodies. -/

structure Vec where
  (x y z : Float)
  deriving Inhabited

instance : Add Vec := ⟨fun a b => ⟨a.x + b.x, a.y + b.y, a.z + b.z⟩⟩
instance : Sub Vec := ⟨fun a b => ⟨a.x - b.x, a.y - b.y, a.z - b.z⟩⟩
instance : HMul Float Vec Vec := ⟨fun k a => ⟨k * a.x, k * a.y, k * a.z⟩⟩

def Vec.normSquared (a : Vec) : Float := a.x * a.x + a.y * a.y + a.z * a.z

structure Body where
  position : Vec
  velocity : Vec
  mass : Float

def acceleration (bodies : Array Body) (place : Vec) : Vec := Id.run do
  let mut total : Vec := ⟨0, 0, 0⟩
  for other in bodies do
    let offset := other.position - place
    let squared := offset.normSquared + 0.01
    total := total + other.mass / (squared * squared.sqrt) * offset
  return total

def advance (dt : Float) (bodies : Array Body) : Array Body :=
  bodies.map fun body =>
    let velocity := body.velocity + dt * acceleration bodies body.position
    { body with velocity, position := body.position + dt * velocity }

def kineticEnergy (bodies : Array Body) : Float := Id.run do
  let mut energy := 0.0
  for body in bodies do
    energy := energy + 0.5 * body.mass * body.velocity.normSquared
  return energy

def main (args : List String) : IO Unit := do
  let steps ← sizeFrom args
  let mut bodies : Array Body := (Array.range 100).map fun i =>
    let t := i.toFloat
    { position := ⟨t.cos * (1 + t / 20), t.sin * (1 + t / 20), t / 100⟩
      velocity := ⟨-t.sin, t.cos, 0⟩
      mass := 0.01 + t / 1000 }
  let mut total := 0.0
  for _ in [:steps] do
    bodies := advance 0.001 bodies
    total := total + kineticEnergy bodies
  IO.println s!"{total} {total.toBits}"
