module
public import LungoWorker.Interface.Pattern

/-! The classes that Rust has as traits. -/

public section
namespace LungoWorker.Interface
open Lean Meta

/-- The class with this `identity`. If there is none yet, `describe` gives it. -/
def findOrAddClass (identity : String) (describe : BuildM Class) : BuildM Bridge.ClassId := do
  if let some id := (← get).classes.findIdx? (·.description.identity == identity) then return id
  let new ← describe
  let classes := (← get).classes
  let taken := new.bounds.map (classes[·.class]!.description)
  let takes := (taken.flatMap fun it => it.takes.push it.identity).toList.eraseDups.toArray
  let new := { new with description.takes := takes }
  modifyGet fun s => (s.classes.size, { s with classes := s.classes.push new })

def classIdOf (pattern : Pattern) : BuildM Bridge.ClassId := do
  let identity ← identityOf pattern.head pattern.function
  findOrAddClass identity do
    let name ← pattern.enter fun _ type => do
      let suffix ← suffixOf type
      itemName pattern.head (← if suffix.isEmpty then pure none else some <$> render type) suffix
    let name := if ← inToolchain pattern.head then { name with «namespace» := ["classes"] } else name
    let isOwn := name.text == toString (privateToUserName pattern.head) && !(← inToolchain pattern.head)
    let home := Option.filter (fun _ => isOwn) ((← read).scope.moduleOf (← getEnv) pattern.head)
    return { pattern.toAbstraction with description := { name, identity, «module» := home, params := pattern.generics } }

end LungoWorker.Interface
