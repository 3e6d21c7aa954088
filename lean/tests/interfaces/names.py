"""Names that are fine in Lean and awkward in Rust: keywords, the prelude's, lungo's own, and pairs that clash."""

import random

TYPES: list[str] = (
    """Item Order Shape Vec Box Self Result Some Ok Err Clone Copy Send Sized Default Drop Iterator Debug
    From Fn A B T u8 str usize std core classes lungo_rt crate Item' Item₁ ItemView ItemPlain item IPv4 Ipv4 Größe
    Kept Shared HashMap""".split()
    + ["a b", "+"]
)
MEMBERS: list[str] = (
    """first second left right type fn self Self super crate gen match async dyn box new clone view
    drop default from into iter eq fmt len to_string toHTML toHtml to_html first? first! first' first_opt x₁ x1 é
    value value_0 A rt result""".split()
    + ["a b", "+", "1st"]
)
VARIABLES: list[str] = "α β α' α₁ A a Self T R Vec κ str".split()


def quote(name: str) -> str:
    return f"«{name}»"


def plain(text: str) -> str:
    """A type or a bound without parentheses and quoting, which lungo and Lean write differently."""
    return "".join(it for it in text if it not in "«»()")


def fresh(rng: random.Random, pool: list[str]) -> list[str]:
    """The names of `pool` in a random order. Neighbours, which are apt to clash, often stay together."""
    start = rng.randrange(len(pool))
    names = pool[start:] + pool[:start] if rng.random() < 0.5 else rng.sample(pool, len(pool))
    return [quote(name) for name in names]
