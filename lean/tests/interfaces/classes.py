"""Classes, instances and the types that are built on instances, and their Lean text."""

from __future__ import annotations

from dataclasses import dataclass, field

from shapes import ALPHA, BETA, INDEX, Type, variables

# For each class of the library: what shows its instance at work on `x`, and instances that differ by a number.
LIBRARY: dict[str, tuple[str, list[str]]] = {
    "Hashable": ("toString (hash {0})", ["⟨fun _ => {}⟩"]),
    "ToString": ("toString {0}", ['⟨fun _ => "i{}"⟩']),
    "BEq": ("toString ({0} == {0})", ["⟨fun _ _ => false⟩", "⟨fun _ _ => true⟩"]),
    "Ord": ("toString (compare {0} {0}).ctorIdx", ["⟨fun _ _ => .lt⟩", "⟨fun _ _ => .gt⟩"]),
    "DecidableEq": ("toString (decide ({0} = {0}))", []),
}


@dataclass(eq=False)
class Class:
    """The one method of a declared class is a string, which names the instance and those that it was made from."""

    name: str
    # Empty for a class of the library.
    module: str = ""
    method: str = ""
    arity: int = 1
    has_output: bool = False
    parents: list[Class] = field(default_factory=list)

    @property
    def params(self) -> list[Type]:
        return [ALPHA, BETA][: self.arity]

    def lineage(self) -> list[Class]:
        """The class, and all that it yields."""
        return list(dict.fromkeys([self] + [it for parent in self.parents for it in parent.lineage()]))

    def at(self, args: list[Type]) -> str:
        return " ".join([self.name, *map(str, args)])

    def label(self, args: list[Type]) -> str:
        return f"@{self.name}.{self.method} {' '.join(map(str, args))} _"

    def observe(self, args: list[Type], value: str) -> str:
        """A string that tells this instance, and those that it yields, from others."""
        if not self.module:
            return LIBRARY[self.name][0].format(value)
        return ' ++ "/" ++ '.join(it.label(args) for it in self.lineage())

    def text(self) -> str:
        second = f" (β : {'outParam ' * self.has_output}Type)" * (self.arity == 2)
        parents = " extends " * bool(self.parents) + ", ".join(it.at(self.params) for it in self.parents)
        return f"class {self.name} (α : Type){second}{parents} where\n  {self.method} : String\n"


@dataclass
class Instance:
    number: int
    module: str
    name: str
    of: Class
    args: list[Type]
    premises: list[tuple[Class, list[Type]]]
    priority: str

    @property
    def needs_itself(self) -> bool:
        return (self.of, self.args) in self.premises

    def text(self) -> str:
        used = variables(self.args + [arg for _, args in self.premises for arg in args])
        binders = [f" {{{it} : {'Nat' if it == INDEX else 'Type'}}}" for it in used]
        binders += [f" [{cls.at(args)}]" for cls, args in self.premises]
        if self.of.module:
            inner = "".join(f" ++ {cls.label(args)}" for cls, args in self.premises if cls.module)
            inner += " ++ toString n" * (INDEX in used)
            methods = (f'{it.method} := "i{self.number}("{inner} ++ ")"' for it in self.of.lineage())
            body = f"{{ {', '.join(methods)} }}"
        else:
            bodies = LIBRARY[self.of.name][1]
            body = bodies[self.number % len(bodies)].format(self.number)
        priority = f"(priority := {self.priority}) " * bool(self.priority)
        return f"instance {priority}{self.name}{''.join(binders)} : {self.of.at(self.args)} := {body}\n"


@dataclass
class Witness:
    """A type whose invariant is that a field holds what its instance says. Code that assumes another shows that."""

    module: str
    name: str
    of: Class

    def text(self) -> str:
        return (
            f"structure {self.name} (α : Type) [{self.of.name} α] where\n  key : α\n  said : String\n"
            f"  faithful : said = {self.of.observe([ALPHA], 'key')}\n"
        )

    def observe(self, arg: Type, value: str) -> str:
        return f'{value}.said ++ " is " ++ {self.of.observe([arg], f"{value}.key")}'
