module
public import Lean.AddDecl
public import Lean.Class
public import Lean.Compiler
public import Lean.Compiler.ModPkgExt
public import Lean.Data.Json
public import Lean.DeclarationRange
public import Lean.DocString
public import Lean.Meta.AppBuilder
public import Lean.Meta.Check
public import Lean.Meta.Eqns
public import Lean.Meta.Instances
public import Lean.Meta.SynthInstance
public import Lean.Meta.Transform
public import Lean.PrettyPrinter
public import Lean.Structure
public import Lean.Util.CollectAxioms
public import Lean.Util.FoldConsts
public import Lean.Util.SCC

/-!
The parts of Lean that the worker uses. Each run loads the code of all that is imported here, and all of
`Lean` would add a third to the time of a small dump. Name only modules that every supported release has.
-/
