"""The exports of one seed, and the calls of them that Lean and Rust must agree on."""

import copy
import itertools
import random
from collections import defaultdict
from dataclasses import dataclass

import names
from classes import Class, Witness
from data import Data
from declarations import SEES, Declarations, namespace
from edits import edit
from shapes import ALPHA, CONTAINERS, INDEX, INDICES, LITERALS, NAT, Type, lean_container, rust_container, variables

# Enough choices to reach each constructor of a type, also after an edit.
CHOICES: range = range(4)
NO_IMPL: str = "E0277"
OTHER_TYPE: str = "E0308"


@dataclass
class Call:
    seed: int
    # The module in which Lean is asked.
    module: str
    # Lean's answer is that of the first of these terms that is well typed. It may have none.
    lean: list[str]
    rust: str
    # The errors by which Rust may reject a call that Lean accepts.
    excuses: tuple[str, ...] = ()
    is_generic: bool = False
    # Whether it passes a value between `Base` and its edited copy.
    crosses_edit: bool = False


def has_index(ty: Type) -> bool:
    return any(part in INDICES for part in ty.parts())


class Interface:
    """All of one seed. With `is_shared`, each module has its own invocation, and `Top` uses `with`."""

    def __init__(self, seed: int, is_shared: bool, is_bold: bool) -> None:
        """Only a bold one has what lungo may refuse: an edit, or an instance that overrides another module's."""
        self.seed, self.is_shared, self.rng = seed, is_shared, random.Random(seed)
        self.declared = Declarations(seed, self.rng, is_bold and self.rng.random() < 0.6)
        self.catalogue = self.declared.catalogue
        self.exports: dict[str, dict[str, str]] = defaultdict(dict)
        self.kept: dict[str, list[str]] = defaultdict(list)
        self.calls: list[Call] = []
        # The bounds on which an export of `Top` builds a type, if `Top` may not give the impl and `Base` need not.
        self.orphans: set[str] = set()
        # The types that `Base` names in an `abbrev`.
        self.named: list[Type] = []
        self.edit, self.edited = "", self.declared
        for data in self.catalogue.types.values():
            self.use_type(data)
        for cls in self.declared.classes:
            for module in dict.fromkeys([cls.module or "Base", "Top"]):
                self.use_class(cls, module)
        for witness in self.declared.witnesses:
            self.use_witness(witness)
        if is_bold:
            self.use_edit()

    def text(self, module: str) -> str:
        return self.declared.text(module) + "".join(self.exports[module].values())

    def export(self, module: str, name: str, rest: str, keyword: str = "def") -> tuple[str, str]:
        """Declares it if that is still to do, and gives its names in Lean and in Rust."""
        lean = f"{namespace(module, self.seed)}.{name}"
        self.exports[module].setdefault(name, f"{keyword} {lean} {rest}\n")
        return lean, lean.lower().replace(".", "::")

    def maker(self, module: str, ty: Type, prefix: str = "make") -> tuple[str, str]:
        """The export that makes a value of a declared type. It is generic, and may leave an index open."""
        data = self.catalogue.types[ty.head]
        ty, is_open = data.type if ALPHA in data.params else ty, INDEX in ty.args
        before, after = ("{α : Type} ", " (item : α)") if ALPHA in data.params else ("(n : Nat) " * is_open, "")
        helpers = (self.edited if module == "Reader" else self.declared).catalogue.helpers
        body = " ".join([f"{helpers}.make{data.number}", *map(str, ty.args), "choice text", *["item"] * bool(after)])
        name = f"{prefix}{data.number}" + "".join(f"_{it}" for it in ty.args if it != ALPHA)
        return self.export(module, name, f"{before}(choice : UInt8) (text : String){after} : {ty} := {body}")

    def value(self, ty: Type, module: str, opens_index: bool = False) -> tuple[str, str]:
        """A value for a call that is asked in `module`, in Lean and in Rust."""
        rng, choice = self.rng, self.rng.randrange(1, 4)
        if ty.head in LITERALS:
            literals = [it.format(choice) for it in LITERALS[ty.head]]
            return f"({literals[0]} : {ty})", literals[1]
        parts = [self.value(arg, module, opens_index) for arg in ty.args if arg not in INDICES]
        lean, rust = [it for it, _ in parts], [it for _, it in parts]
        if ty.head in CONTAINERS:
            return f"({lean_container(ty.head, lean)} : {ty})", rust_container(ty, rust)
        data = self.catalogue.types[ty.head]
        # Whether a synonym is a type of its own depends on the instances in scope.
        home = module if data.body or rng.random() < 0.2 else data.module
        index = [str(ty.args[0])] if INDEX in data.params and opens_index else []
        function = self.maker(home, data.type if index else ty)
        lean, rust = [*index, str(choice), '""', *lean], [*(f"{it}u8" for it in index), str(choice), '""', *rust]
        made = f"{function[1]}({', '.join(rust)})"
        if INDEX in data.params and not index:
            # At a closed index there may be a Rust type of its own, which an `abbrev` gives a known name.
            name = f"Exact{data.number}x{ty.args[0]}"
            self.export(module, name, f":= {ty}", "abbrev")
            made = f"{namespace(module, self.seed).lower()}::{name}::try_from({made}).ok().unwrap()"
        return f"({' '.join([function[0], *lean])} : {ty})", made

    def closed(self, data: Data) -> Type:
        return data.type.substitute({ALPHA: NAT, INDEX: INDICES[0]})

    def read(self, ty: Type, maker: str, reader: str, choice: int) -> tuple[str, str]:
        """Has one module show a value that another has made."""
        catalogue = (self.edited if reader == "Reader" else self.declared).catalogue
        body = catalogue.show(Type("List", (ty,)), "values")
        read = self.export(reader, f"read{catalogue.types[ty.head].number}", f"(values : List {ty}) : String := {body}")
        make, is_generic = self.maker(maker, ty), ty.args == (NAT,)
        return (
            f'{read[0]} [{make[0]} {choice} "text"{" 7" * is_generic}]',
            f'{read[1]}(&[{make[1]}({choice}, "text"{", lungo_rt::Nat::from(7u8)" * is_generic})])',
        )

    def excuses_for_passing(self, ty: Type) -> tuple[str, ...]:
        """Each invocation has its own struct for a type that is plain at a closed index."""
        is_plain = all(it.surplus is None for it in self.catalogue.types[ty.head].fields)
        return (NO_IMPL,) if self.is_shared and has_index(ty) and is_plain else ()

    def use_type(self, data: Data) -> None:
        """Passes values of the type to `Top`, and keeps one that was made of a string that is then freed."""
        ty, home = self.closed(data), data.module
        if data.body:
            return
        for choice in range(len(data.constructors)):
            lean, rust = self.read(ty, home, "Top", choice)
            self.calls.append(Call(self.seed, "Top", [lean], rust, self.excuses_for_passing(ty)))
        taken = [it.name for it in data.fields + data.constructors]
        for method in [it for it in names.fresh(self.rng, names.MEMBERS) if it not in taken][: self.rng.randrange(2)]:
            module = self.rng.choice([home, "Top"])
            self.exports[module][f"{data.name}.{method}"] = f"def {data.name}.{method} ({method} : {ty}) := {method}\n"
        reached = self.catalogue.reached(ty)
        is_plain = not any(it.limited_by or it.is_private or it.surplus is not None for d in reached for it in d.fields)
        if is_plain and data.fields and not data.params:
            make = self.maker(home, ty, "keep")
            peek = self.export(home, f"peek{data.number}", f"(x : {ty}) : String := {self.catalogue.show(ty, 'x')}")
            self.kept[home].append(make[0])
            for choice in range(len(data.constructors)):
                rust = f'{{ let kept = {make[1]}({choice}, &lungo_rt::Kept::new("text")); {peek[1]}(&kept) }}'
                self.calls.append(Call(self.seed, "Top", [f'{peek[0]} ({make[0]} {choice} "text")'], rust))

    def arguments(self, cls: Class, module: str, depth: int = 2) -> list[Type]:
        """Closed types for a class: mostly such that an instance fits them, and its premises may hold."""
        rng, declared = self.rng, self.declared
        near = [it for it in declared.instances if cls in it.of.lineage() and it.module in SEES[module]]
        if not near or depth == 0 or rng.random() < 0.2:
            return [declared.draw(module, rng.randint(0, depth // 2), []) for _ in range(cls.arity)]
        instance = rng.choice(near)
        values = {it: declared.draw(module, 0, []) for it in variables(instance.args)} | {INDEX: rng.choice(INDICES)}
        for premise, args in reversed(instance.premises):
            found = zip(args, self.arguments(premise, module, depth - 1))
            values |= {variable: value for variable, value in found if variables([variable]) == [variable]}
        return [arg.substitute(values) for arg in instance.args]

    def asked_in(self, module: str, types: list[Type]) -> str | None:
        """Where Lean is asked about an export of `module`. An invocation need not know of what is declared later."""
        reached = [it for ty in types for it in self.catalogue.reached(ty)]
        if not self.is_shared or module == "Top" or any(it.module == "Top" and not it.body for it in reached):
            return "Top"
        return module if all(it.module == module for it in reached) else None

    def aliases(self, module: str) -> list[str]:
        """The synonyms that no instance mentions. Lean has few instances for them, but Rust has those of the body."""
        seen = [it for it in self.declared.instances if it.module in SEES[module]]
        heads = {head for it in seen for arg in it.args for head in self.catalogue.unfold(arg, []).heads()}
        return [it.name for it in self.catalogue.types.values() if it.keyword == "def" and it.name not in heads]

    def as_asked(self, args: list[Type], module: str) -> list[Type]:
        """Under an instance that needs itself, Lean may tell an `abbrev` from its body. Rust has the body's answer."""
        is_circular = any(it.needs_itself for it in self.declared.instances if it.module in SEES[module])
        return [self.catalogue.unfold(it, []) for it in args] if is_circular else args

    def use_class(self, cls: Class, module: str) -> None:
        rng, number = self.rng, self.declared.classes.index(cls)
        types, params = (
            [Type(it) for it in names.fresh(rng, names.VARIABLES)[: cls.arity]],
            names.fresh(rng, names.MEMBERS),
        )
        params = [it for it in params if Type(it) not in types]
        binders = f"{{{' '.join(map(str, types))} : Type}} [{cls.at(types)}]"
        binders += "".join(f" ({param} : {ty})" for param, ty in zip(params, types))
        ask = self.export(module, f"ask{number}", f"{binders} : String := {cls.observe(types, params[0])}")
        drawn = [tuple(self.arguments(cls, rng.choice([module, "Top"]))) for _ in range(7)]
        for args in map(list, dict.fromkeys(drawn)):
            if not (asked := self.asked_in(module, args)):
                continue
            opens_index = rng.random() < 0.25
            values = [self.value(arg, asked, opens_index) for arg in args]
            bare = [self.catalogue.unfold(arg, self.aliases(asked)) for arg in args]
            is_exact = bare == [self.catalogue.unfold(arg, []) for arg in args]
            forms = [self.as_asked(args, asked)] + [bare] * (not is_exact)
            lean = [f"@{ask[0]} {' '.join(map(str, form))} _ {' '.join(it for it, _ in values)}" for form in forms]
            is_promised = (
                is_exact and not has_index(bare[0]) and cls.arity == 1 and self.name(cls, module, asked, bare[0])
            )
            rust = f"{ask[1]}({', '.join(it for _, it in values)})"
            # Where the first type has one impl, rustc infers the second from that.
            excuses = () if is_promised else (NO_IMPL, OTHER_TYPE)[: cls.arity]
            self.calls.append(Call(self.seed, asked, lean, rust, excuses, is_generic=True))

    def name(self, cls: Class, module: str, asked: str, ty: Type) -> bool:
        """Sometimes names `ty` in an `abbrev`, which the manual gives as the way to an impl. Says if one is due."""
        if self.rng.random() < 0.6:
            return False
        self.export(asked, f"Named{len(self.calls)}", f":= {ty}", "abbrev")
        self.named += [ty] * (asked == "Base")
        if not self.is_shared or asked == "Base":
            return True
        # The orphan rule limits what `Top` can add to a trait of `Base`. Each has its own for the library's classes.
        is_local = ty.head in self.catalogue.types and self.catalogue.types[ty.head].module == "Top"
        return (is_local and not self.declared.overrides) if cls.module == "Base" else module == "Top"

    def witness_maker(self, witness: Witness, module: str) -> tuple[str, str]:
        binders = f"{{α : Type}} [{witness.of.name} α] (key : α)"
        return self.export(module, "witness", f"{binders} : {witness.name} α := ⟨key, _, rfl⟩")

    def is_due(self, cls: Class, ty: Type) -> bool:
        """Whether the manual promises that `Base` has an impl of `cls` for `ty`, which has no `abbrev` in it."""
        declared = [it for it in self.catalogue.types.values() if it.name in ty.heads()]
        if has_index(ty) or any(it.module != "Base" or it.body for it in declared):
            return False
        sure = [it for it in self.declared.instances if it.of is cls and it.module == "Base" and not it.premises]
        patterns = [self.catalogue.unfold(it.args[0], []) for it in sure]
        is_shallow = all(len(it.args) < 2 for it in ty.parts()) and len(ty.parts()) <= 3
        is_tried = is_shallow or ty in patterns or ty in self.named
        return is_tried and any(it.covers(ty) for it in patterns)

    def spellings(self, ty: Type) -> list[str]:
        """How lungo may write `ty`. A `def` may be unfolded, and a type at a closed index may have its own name."""
        data = self.catalogue.types.get(ty.head)
        found = [" ".join([ty.head, *args]) for args in itertools.product(*map(self.spellings, ty.args))]
        if data and data.body:
            found += self.spellings(self.catalogue.unfold(data.body, []).substitute(dict(zip(data.params, ty.args))))
        if data and INDEX in data.params:
            found += [ty.head] + [f"{namespace(it, self.seed)}.Exact{data.number}x{ty.args[0]}" for it in SEES["Top"]]
        return found

    def witness_reader(self, witness: Witness, module: str, ty: Type, bound: Class | None) -> tuple[str, str]:
        """The export that checks a witness for `ty`, or for any type that has the class `bound`."""
        before = f"{{α : Type}} [{bound.name} α] " if bound else ""
        body = self.catalogue.unfold(ty, [])
        is_own = not body.args and body.head in self.catalogue.types and self.catalogue.types[body.head].module == "Top"
        if module == "Top" and witness.of.module and not bound and not is_own and not self.is_due(witness.of, body):
            self.orphans |= {names.plain(f"{witness.of.name} {it}") for it in self.spellings(body)}
        name = f"check{self.declared.classes.index(bound)}" if bound else f"check_at{len(self.calls)}"
        return self.export(module, name, f"{before}(x : {witness.name} {ty}) : String := {witness.observe(ty, 'x')}")

    def settled(self, cls: Class, module: str) -> list[Type]:
        """Closed types for which Lean is sure to have an instance."""
        sure = [it for it in self.declared.instances if it.of is cls and not it.premises and it.module in SEES[module]]
        values = {it: self.declared.draw(module, 0, []) for it in variables([it.args[0] for it in sure])}
        return [it.args[0].substitute(values | {INDEX: INDICES[0]}) for it in sure]

    def use_witness(self, witness: Witness) -> None:
        """Makes witnesses in one module and checks them in another, also through a subclass."""
        rng, settled = self.rng, self.settled(witness.of, "Top")
        routes = [("Base", "Base"), ("Base", "Top"), ("Base", "Top"), ("Top", "Top"), ("Top", "Base")]
        for _ in range(6):
            maker, reader = rng.choice(routes)
            if settled and reader == "Top" and rng.random() < 0.6:
                ty, bound = settled.pop(), None
            else:
                bound = rng.choice([it for it in self.declared.classes_in(reader) if witness.of in it.lineage()])
                ty = self.arguments(bound, "Top")[0]
            if not (asked := self.asked_in("Top" if "Top" in (maker, reader) else "Base", [ty])):
                continue
            if self.catalogue.unfold(ty, self.aliases(asked)) != self.catalogue.unfold(ty, []):
                continue
            make = self.witness_maker(witness, maker)
            check = self.witness_reader(witness, reader, ALPHA if bound else ty, bound)
            lean, rust = self.value(ty, asked)
            checking = f"@{check[0]} {ty} _" if bound else check[0]
            terms = [f"have made := @{make[0]} {ty} _ {lean}; {checking} made"]
            if bound and bound.name == "DecidableEq":
                # All lawful instances of `BEq` are equal, though not by definition.
                made = f"@{make[0]} {ty} instBEqOfDecidableEq {lean}"
                terms += [f"have : LawfulBEq {ty} := inferInstance; {checking} ({made})"]
            excuses = (NO_IMPL, OTHER_TYPE) if has_index(self.catalogue.unfold(ty, [])) else (NO_IMPL,)
            rust = f"{check[1]}(&{make[1]}({rust}))"
            self.calls.append(Call(self.seed, asked, terms, rust, excuses, is_generic=True))

    def use_edit(self) -> None:
        """Edits a copy of `Base`. Each side must then read the other's values as that side's Lean does."""
        rng, self.edited = self.rng, copy.deepcopy(self.declared)
        self.edited.catalogue.helpers += "_edited"
        keys = [(it, ty) for it in self.declared.witnesses for ty in self.settled(it.of, "Base")]
        keys = [(it, ty) for it, ty in keys if not any(data.body for data in self.catalogue.reached(ty))]
        if keys and rng.random() < 0.25:
            witness, ty = rng.choice(keys)
            instances = [it for it in self.edited.instances if it.of.name == witness.of.name and it.module == "Base"]
            # The number is in what the instance says. It stays apart from the others', and its parity changes.
            rng.choice(instances).number += 101
            self.edit = "change an instance"
            (lean, rust), make = self.value(ty, "Base"), self.witness_maker(witness, "Base")
            own, other = (self.witness_reader(witness, module, ty, None) for module in ("Base", "Reader"))
            lean, rust = f"{own[0]} ({make[0]} {lean})", f"{other[1]}(&{make[1]}({rust}))"
            self.calls.append(Call(self.seed, "Base", [lean], rust, crosses_edit=True))
            return
        holders = [self.closed(it) for it in self.declared.types_in("Base") if not it.body]
        pairs = [(ty, it) for ty in holders for it in self.edited.catalogue.reached(ty)]
        ty, data = rng.choices(pairs, [4 if it.body or it.params or it.computed else 1 for _, it in pairs])[0]
        self.edit = edit(rng, data)
        for maker, reader in [("Base", "Reader"), ("Reader", "Base")]:
            for choice in CHOICES:
                lean, rust = self.read(ty, maker, maker, choice)[0], self.read(ty, maker, reader, choice)[1]
                self.calls.append(Call(self.seed, maker, [lean], rust, self.excuses_for_passing(ty), crosses_edit=True))
