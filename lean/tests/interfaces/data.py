"""Declared types, and their Lean text. Each comes with a function that makes values and one that shows them."""

from dataclasses import dataclass, field

from shapes import ALPHA, CONTAINERS, INDEX, LITERALS, NAT, STRING, Type, lean_container

# For each type of a computed field: how a number becomes one, and how that is read back.
COMPUTED: dict[str, tuple[str, str]] = {
    "Nat": ("{}", "{}"),
    "UInt64": ("UInt64.ofNat ({})", "{}.toNat"),
    "Array Nat": ("#[{}]", "{}[0]!"),
    "Thunk Nat": ("Thunk.mk fun _ => {}", "{}.get"),
    "Unit → Nat": ("fun _ => {}", "{} ()"),
}
LIMITS: list[str] = ["proof", "constant", "Fin", "Subtype"]


@dataclass
class Field:
    # What values are shown under, so that it outlasts a change of the name or the order.
    key: int
    name: str
    type: Type
    is_private: bool = False
    # A number stays below `limit`, in one of the ways in `LIMITS`.
    limit: int = 0
    limited_by: str = ""
    # A list is this much longer than the index says.
    surplus: int | None = None


@dataclass
class Constructor:
    key: int
    name: str
    fields: list[Field]


@dataclass
class Data:
    number: int
    module: str
    name: str
    # `ALPHA`, `INDEX` or nothing.
    params: tuple[Type, ...] = ()
    # One of `structure`, `inductive`, `def` and `abbrev`. The last two have a body and no constructors.
    keyword: str = "structure"
    constructors: list[Constructor] = field(default_factory=list)
    body: Type | None = None
    computed: str = ""
    salt: int = 1
    deriving: str = ""
    docstring: str = ""

    @property
    def type(self) -> Type:
        return Type(self.name, self.params)

    @property
    def fields(self) -> list[Field]:
        return [it for constructor in self.constructors for it in constructor.fields]

    @property
    def binders(self) -> str:
        return "".join(f" ({param} : {'Nat' if param == INDEX else 'Type'})" for param in self.params)


@dataclass
class Catalogue:
    """The types of one seed, as one Lake project has them."""

    # The namespace of the helpers. It starts with `_`, which keeps them from being exported.
    helpers: str
    types: dict[str, Data] = field(default_factory=dict)

    def reached(self, ty: Type) -> list[Data]:
        """The declared types that a value of `ty` can hold, its own included."""
        found: dict[str, Data] = {}
        for data in (self.types[part.head] for part in ty.parts() if part.head in self.types):
            found[data.name] = data
            for inner in [data.body] if data.body else [it.type for it in data.fields if it.type != data.type]:
                found |= {it.name: it for it in self.reached(inner)}
        return list(found.values())

    def unfold(self, ty: Type, synonyms: list[str]) -> Type:
        """`ty` without any `abbrev`, and without these other synonyms."""
        args, data = tuple(self.unfold(arg, synonyms) for arg in ty.args), self.types.get(ty.head)
        if data and data.body and (data.keyword == "abbrev" or data.name in synonyms):
            return self.unfold(data.body, synonyms).substitute(dict(zip(data.params, args)))
        return Type(ty.head, args)

    def make(self, ty: Type, choice: int) -> str:
        """A value of `ty`. Its strings are the variable `text`, and an `α` is `item`."""
        if ty in (STRING, ALPHA):
            return "text" if ty == STRING else "item"
        if ty.head in LITERALS:
            return f"({LITERALS[ty.head][0].format(choice % 10)})"
        if ty.head in CONTAINERS:
            return lean_container(ty.head, [self.make(arg, choice + at) for at, arg in enumerate(ty.args)])
        data = self.types[ty.head]
        item = [self.make(ty.args[0], choice)] if data.params == (ALPHA,) else []
        return f"({' '.join([f'{self.helpers}.make{data.number}', *map(str, ty.args), str(choice), 'text', *item])})"

    def show(self, ty: Type, value: str) -> str:
        """A string that says all about `value`. An `α` is shown by the variable `item`."""
        if ty == ALPHA or ty.head in LITERALS:
            return f"({'item' if ty == ALPHA else 'toString'} {value})"
        inner = [f"(fun it => {self.show(arg, 'it')})" for arg in ty.args if arg != INDEX and not arg.head.isdigit()]
        if ty.head in CONTAINERS:
            return {
                "Option": '(Option.elim {0} "none" {1})',
                "Array": "(String.join (List.map {1} (Array.toList {0})))",
                "List": "(String.join (List.map {1} {0}))",
                "Prod": "({1} (Prod.fst {0}) ++ {2} (Prod.snd {0}))",
                "Except": "(match {0} with | Except.error it => {1} it | Except.ok it => {2} it)",
            }[ty.head].format(value, *inner)
        return f"({' '.join([f'{self.helpers}.show{self.types[ty.head].number}', *map(str, ty.args), *inner, value])})"

    def text(self, data: Data) -> str:
        """The declaration of `data`, and its helpers."""
        is_generic = data.params == (ALPHA,)
        make = f"@[noinline] def {self.helpers}.make{data.number}{data.binders} (choice : UInt8) (text : String)"
        make += f"{' (item : α)' * is_generic} : {data.type} :=\n"
        show = f"@[noinline] def {self.helpers}.show{data.number}{data.binders}{' (item : α → String)' * is_generic}"
        show += f" (x : {data.type}) : String :=\n"
        head = f"/-- {data.docstring} -/\n" * bool(data.docstring) + f"{data.keyword} {data.name}{data.binders}"
        if data.body:
            return (
                f"{head} : Type := {data.body}\n{make}  ({self.make(data.body, 1)} : {data.body})\n"
                f"{show}  (fun it : {data.body} => {self.show(data.body, 'it')}) x\n"
            )
        constants = [it for it in data.fields if it.limited_by == "constant"]
        text = "".join(f"def {limit_of(data, it)} : Nat := {it.limit}\n" for it in constants) + f"{head} where\n"
        make, show = make + "  ", show + "  match x with\n"
        for constructor in data.constructors:
            binders = [binder for it in constructor.fields for binder in field_binders(data, it)]
            if data.keyword == "structure":
                text += "".join(f"  {binder}\n" for binder in binders)
            else:
                text += f"  | {constructor.name}{''.join(f' ({binder})' for binder in binders)}\n"
            if constructor is not data.constructors[-1]:
                make += f"if choice == {constructor.key} then {self.construct(data, constructor)} else\n  "
            show += f"  | {pattern(constructor)} => {self.describe(data, constructor)}\n"
        if data.computed:
            text += f"with\n  @[computed_field] weight : {data.type} → ({data.computed})\n"
            for constructor in data.constructors:
                text += (
                    f"  | {pattern(constructor)} => {COMPUTED[data.computed][0].format(weight(data, constructor))}\n"
                )
        text += f"  deriving {data.deriving}\n" * bool(data.deriving)
        return f"{text}{make}{self.construct(data, data.constructors[-1])}\n{show}"

    def construct(self, data: Data, constructor: Constructor) -> str:
        """A value that is as near to breaking its invariants as it can be."""
        args = []
        for it in constructor.fields:
            if it.limited_by:
                last = f"{it.limit - 1}"
                args += [f"⟨{last}, by decide⟩"] if it.limited_by in ("Fin", "Subtype") else [last, "(by decide)"]
            elif it.surplus is not None:
                args += [f"(List.replicate (n + {it.surplus}) {self.make(it.type.args[0], it.key)})"]
                args += ["List.length_replicate"]
            elif it.type == data.type:
                args += [self.construct(data, min(data.constructors, key=lambda it: it.key))]
            else:
                args += [self.make(it.type, it.key)]
        return f"({' '.join([f'.{constructor.name}', *args])})"

    def describe(self, data: Data, constructor: Constructor) -> str:
        """Shows the fields, and whether the invariants and the computed field are as Lean has proved."""
        parts = [f'"<{constructor.key}"']
        for it in sorted(constructor.fields, key=lambda it: it.key):
            value = f"x{it.key}" + ".val" * (it.limited_by in ("Fin", "Subtype"))
            parts += ['" "', self.show(it.type, value)]
            parts += [f"toString (Nat.blt {value} {it.limit})"] * bool(it.limited_by)
            parts += [f"toString ({value}.length == n + {it.surplus})"] * (it.surplus is not None)
        if data.computed:
            stored = COMPUTED[data.computed][1].format("x.weight")
            parts += [f"toString ({stored} == {weight(data, constructor)})"]
        return f'String.join [{", ".join(parts)}, ">"]'


def limit_of(data: Data, it: Field) -> str:
    return f"{data.name.split('.')[0]}.limit{data.number}_{it.key}" if it.limited_by == "constant" else str(it.limit)


def field_binders(data: Data, it: Field) -> list[str]:
    """The field, and the proof about it."""
    bound = limit_of(data, it)
    ty = {"Fin": f"Fin {bound}", "Subtype": f"{{ it : Nat // it < {bound} }}"}.get(it.limited_by, it.type)
    binders = [f"{'private ' * it.is_private}{it.name} : {ty}"]
    binders += [f"small{it.key} : {it.name} < {bound}"] * (it.limited_by in ("proof", "constant"))
    return binders + [f"sized{it.key} : {it.name}.length = n + {it.surplus}"] * (it.surplus is not None)


def pattern(constructor: Constructor) -> str:
    proved = [it.limited_by in ("proof", "constant") or it.surplus is not None for it in constructor.fields]
    return f".{constructor.name}" + "".join(f" x{it.key}{' _' * has}" for it, has in zip(constructor.fields, proved))


def weight(data: Data, constructor: Constructor) -> str:
    """The number in a computed field."""
    forms = {STRING: "{}.length", NAT: "{}", data.type: f"({COMPUTED[data.computed][1].format('{}.weight')})"}
    counted = [it for it in constructor.fields if it.type in forms and not it.limited_by]
    return " + ".join([f"({data.salt} : Nat)", *(forms[it.type].format(f"x{it.key}") for it in counted)])
