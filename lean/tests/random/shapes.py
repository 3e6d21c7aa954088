"""The types of a random program."""

import random

Type = tuple  # a name, then the type's arguments

NAT: Type = ("Nat",)
STRING: Type = ("String",)
BYTES: Type = ("ByteArray",)
VARIABLE: Type = ("α",)
LEAVES: list[Type] = [NAT] * 4 + [
    (name,)
    for name in """Int Bool Char UInt8 UInt16 UInt32 UInt64 UInt64 USize Int8 Int16 Int32 Int64 ISize Float Float
    Float32 String String ByteArray FloatArray Colour Point Mixed Narrow Halves Dependent Dependent Chain Chain""".split()
]
FORMERS: list[tuple[str, int]] = [("Prod", 2)] * 4 + [("Array", 1), ("Option", 1)] * 2 + [
    ("Except", 2), ("Sum", 2), ("List", 1), ("List", 1), ("Tree", 1), ("Tree", 1), ("Thunk", 1), ("Fn", 1),
]


def spell(ty: Type) -> str:
    return f"({ty[0]} {' '.join(map(spell, ty[1:]))})" if ty[1:] else ty[0]


def draw(rng: random.Random, depth: int, leaves: list[Type]) -> Type:
    if depth == 0:
        return rng.choice(leaves)
    name, arity = rng.choice(FORMERS)
    return (name, *(draw(rng, rng.randrange(depth), leaves) for _ in range(arity)))


def substitute(ty: Type, value: Type) -> Type:
    return value if ty == VARIABLE else (ty[0], *(substitute(part, value) for part in ty[1:]))


def parts(ty: Type) -> list[Type]:
    """The type, and all that occur in it."""
    return [ty] + [inner for part in ty[1:] for inner in parts(part)]


def constructors(ty: Type) -> list[tuple[str, list[Type]]]:
    """Those that a program may use and match on, with the types of their fields."""
    return {
        "Colour": [(".red", []), (".green", []), (".blue", [])],
        "Point": [(".mk", [("Float",), ("Float",)])],
        "Mixed": [(".mk", [STRING, ("Bool",), NAT])],
        "Narrow": [(".mk", [STRING, ("UInt32",)])],
        "Halves": [(".mk", [("UInt32",), ("UInt32",)])],
        "Dependent": [
            ("Sigma.mk .red", [("Sum", STRING, NAT)]),
            ("Sigma.mk .green", [("Narrow",)]),
            ("Sigma.mk .blue", [("Halves",)]),
        ],
        "Chain": [(".stop", [("UInt64",)]), (".link", [("Bool",), ty]), (".fork", [STRING, ty, ty])],
        "Tree": [(".leaf", []), (".node", [ty, *ty[1:], ty])],
        "Prod": [(".mk", list(ty[1:]))],
        "Option": [(".none", []), (".some", list(ty[1:]))],
        "Except": [(".error", list(ty[1:2])), (".ok", list(ty[2:]))],
        "Sum": [(".inl", list(ty[1:2])), (".inr", list(ty[2:]))],
        "List": [(".nil", []), (".cons", [*ty[1:], ty])],
    }.get(ty[0], [])
