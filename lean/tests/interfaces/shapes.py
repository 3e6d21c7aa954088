"""Lean's types, as random interfaces use them."""

from __future__ import annotations

import itertools
from dataclasses import dataclass


@dataclass(frozen=True)
class Type:
    """A constant or a variable, applied to types or to an index."""

    head: str
    args: tuple[Type, ...] = ()

    def __str__(self) -> str:
        return f"({self.head} {' '.join(map(str, self.args))})" if self.args else self.head

    def parts(self) -> list[Type]:
        """The type, and all that occur in it."""
        return [self] + [part for arg in self.args for part in arg.parts()]

    def heads(self) -> list[str]:
        return [part.head for part in self.parts()]

    def covers(self, other: Type) -> bool:
        """Whether `other` is this type, at some values of its variables."""
        choices = itertools.product(other.parts(), repeat=len(free := variables([self])))
        return any(self.substitute(dict(zip(free, values))) == other for values in choices)

    def substitute(self, values: dict[Type, Type]) -> Type:
        return values.get(self) or Type(self.head, tuple(arg.substitute(values) for arg in self.args))


NAT: Type = Type("Nat")
STRING: Type = Type("String")
ALPHA: Type = Type("α")
BETA: Type = Type("β")
# What an instance learns from the `outParam` of a premise.
OUTPUT: Type = Type("γ")
INDEX: Type = Type("n")
VARIABLES: list[Type] = [ALPHA, BETA, OUTPUT, INDEX]
INDICES: list[Type] = [Type("2"), Type("3")]

# A value of each built-in type, in Lean and in Rust.
LITERALS: dict[str, tuple[str, str]] = {
    "Nat": ("{}", "lungo_rt::Nat::from({}u8)"),
    "Int": ("-{}", "lungo_rt::Int::from(-{}i8)"),
    "UInt8": ("{}", "{}u8"),
    "UInt64": ("{}", "{}u64"),
    "Float": ("{}.5", "{}.5f64"),
    "Char": ("'{}'", "'{}'"),
    "Bool": ("{} == 1", "{} == 1"),
    "String": ('"text {}"', 'String::from("text {}")'),
}
LEAVES: list[Type] = [Type(name) for name in LITERALS]
CONTAINERS: dict[str, int] = {"Option": 1, "Array": 1, "List": 1, "Prod": 2, "Except": 2}


def variables(types: list[Type]) -> list[Type]:
    return [variable for variable in VARIABLES if any(variable in ty.parts() for ty in types)]


def lean_container(head: str, parts: list[str]) -> str:
    """A value of a container, from one of each of its type arguments."""
    forms = {"Option": "(.some {0})", "Array": "#[{0}]", "List": "[{0}]", "Prod": "({0}, {1})", "Except": "(.ok {1})"}
    return forms[head].format(*parts)


def rust_container(ty: Type, parts: list[str]) -> str:
    """The same in Rust, as the argument of a generic function."""
    if ty.head == "Prod" and ty.args[1].head == "Prod":
        return f"({parts[0]}, {parts[1][1:]}"
    forms = {
        "Option": "Some({0})",
        "Array": "vec![{0}]",
        "List": "lungo_rt::List(vec![{0}])",
        "Prod": "({0}, {1})",
        "Except": "Some({1}).ok_or({0})",
    }
    return forms[ty.head].format(*parts)
