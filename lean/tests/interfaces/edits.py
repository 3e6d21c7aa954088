"""Single edits to a copy of a type, such as a crate has whose dump is older or newer than its neighbour's."""

import random

from data import COMPUTED, Constructor, Data, Field
from shapes import LEAVES, NAT, Type

# This one changes nothing that code can rely on, so it must be accepted.
NEUTRAL: str = "add a docstring"


def edit(rng: random.Random, data: Data) -> str:
    """Changes `data`, and says how."""
    if rng.random() < 0.12:
        data.docstring = "Edited."
        return NEUTRAL
    edits: list[tuple[str, object, dict[str, object]]] = []

    def assign(what: str, item: object, attribute: str, value: object, weight: int = 1) -> None:
        edits.extend([(what, item, {attribute: value})] * weight)

    def other_leaf(old: Type) -> Type:
        return rng.choice([it for it in LEAVES if it != old])

    if data.body and not data.params:
        assign("change a synonym's body", data, "body", other_leaf(data.body))
    elif data.body:
        assign("change a synonym's body", data, "body", Type("Option", (data.body,)))
    if data.keyword == "inductive":
        constructors, added = data.constructors, Constructor(3, "added", [])
        assign("reorder the constructors", data, "constructors", constructors[1:] + constructors[:1], 3)
        assign("add a constructor", data, "constructors", rng.choice([[added, *constructors], [*constructors, added]]))
        assign("rename a constructor", rng.choice(constructors), "name", "renamed")
    if data.computed:
        assign("change what a field computes", data, "salt", data.salt + 1, 3)
        assign(
            "change a computed field's type",
            data,
            "computed",
            rng.choice([it for it in COMPUTED if it != data.computed]),
        )
        assign("remove a computed field", data, "computed", "")
    if data.fields:
        constructor = rng.choice([it for it in data.constructors if it.fields])
        fields, one = constructor.fields, rng.choice(constructor.fields)
        assign("add a field", constructor, "fields", [*fields, Field(8, "added", rng.choice(LEAVES))])
        assign("rename a field", one, "name", "renamed")
        assign("reorder the fields", constructor, "fields", fields[1:] + fields[:1], 2 * (len(fields) > 1))
        assign("change a field's type", one, "type", other_leaf(one.type), one.type in LEAVES and not one.limited_by)
        assign("change a field's privacy", one, "is_private", not one.is_private, data.keyword == "structure")
    for it in data.fields:
        if it.limited_by:
            assign("tighten an invariant", it, "limit", it.limit - 1, 3)
            assign("loosen an invariant", it, "limit", it.limit + 1, 3)
        elif it.type == NAT:
            edits.append(("add an invariant", it, {"limit": 1, "limited_by": "proof"}))
        elif it.surplus is not None:
            assign("change what an index means", it, "surplus", it.surplus + 1, 5)
    what, item, values = rng.choice(edits)
    vars(item).update(values)
    return what
