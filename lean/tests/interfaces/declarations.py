"""The types, classes and instances of one seed, spread over three modules."""

import random

import names
from classes import LIBRARY, Class, Instance, Witness
from data import COMPUTED, LIMITS, Catalogue, Constructor, Data, Field
from shapes import ALPHA, BETA, CONTAINERS, INDEX, INDICES, LEAVES, NAT, OUTPUT, STRING, VARIABLES, Type, variables

# Each module, with those whose declarations it can use. `Reader` imports an edited copy of `Base`.
SEES: dict[str, list[str]] = {"Keys": ["Keys"], "Base": ["Base"], "Top": ["Keys", "Base", "Top"], "Reader": ["Base"]}


def namespace(module: str, seed: int) -> str:
    return f"{module}{seed}"


class Declarations:
    """A seed draws on few built-in types and containers, so that its instances often overlap."""

    def __init__(self, seed: int, rng: random.Random, may_override: bool) -> None:
        self.seed, self.rng, self.may_override = seed, rng, may_override
        self.leaves = rng.sample(LEAVES, 2)
        self.containers = rng.sample([*CONTAINERS, "Prod", "Option"], 2)
        self.names, self.methods = names.fresh(rng, names.TYPES), names.fresh(rng, names.MEMBERS)
        self.catalogue = Catalogue(f"_{seed}")
        self.classes: list[Class] = []
        self.instances: list[Instance] = []
        self.witnesses: list[Witness] = []
        # Whether two modules may give a type different instances. Then lungo may refuse them.
        self.overrides = False
        if rng.random() < 0.5:
            self.classes.append(Class(rng.choice(["Hashable", "Hashable", "ToString", "BEq", "Ord"])))
            self.classes += [Class("DecidableEq", parents=[it]) for it in self.classes if it.name == "BEq"]
        for module, types, classes, instances in [("Keys", 1, 0, 1), ("Base", 3, 3, 9), ("Top", 2, 1, 5)]:
            for at in range(rng.randint(1, types)):
                self.add_type(module, may_be_synonym=at > 0)
            for _ in range(rng.randint(classes // 2, classes)):
                self.add_class(module)
            for _ in range(rng.randint(instances // 2, instances) if self.classes_in(module) else 0):
                self.add_instance(module)
            simple = [it for it in self.classes_in(module) if it.arity == 1 and it.name != "DecidableEq"]
            if module == "Base" and simple and rng.random() < 0.6:
                self.witnesses.append(Witness(module, self.name(module), rng.choice(simple[:2])))

    def name(self, module: str) -> str:
        return f"{namespace(module, self.seed)}.{self.names.pop()}"

    def types_in(self, module: str) -> list[Data]:
        return [it for it in self.catalogue.types.values() if it.module in SEES[module]]

    def classes_in(self, module: str) -> list[Class]:
        return [it for it in self.classes if it.module in ["", *SEES[module]]]

    def draw(self, module: str, depth: int, extra: list[Type]) -> Type:
        """A type of this depth or less, whose leaves are often from `extra`."""
        rng, declared = self.rng, self.types_in(module)
        if depth > 0:
            head = rng.choice(self.containers + [it.name for it in declared if it.params == (ALPHA,)])
            return Type(
                head, tuple(self.draw(module, rng.randrange(depth), extra) for _ in range(CONTAINERS.get(head, 1)))
            )
        if extra and rng.random() < 0.7:
            return rng.choice(extra)
        closed = [it.type for it in declared if it.params != (ALPHA,)]
        return rng.choice(self.leaves + closed).substitute({INDEX: rng.choice(INDICES + [INDEX] * (BETA in extra))})

    def add_type(self, module: str, may_be_synonym: bool) -> None:
        rng, members = self.rng, names.fresh(self.rng, names.MEMBERS)
        data = Data(len(self.catalogue.types), module, self.name(module))
        kind = rng.choice(["enum", "structure", "structure", "inductive"] + ["synonym"] * 3 * may_be_synonym)
        if may_be_synonym and kind != "enum" and rng.random() < 0.4:
            data.params = (INDEX,) if kind == "structure" and rng.random() < 0.6 else (ALPHA,)
        generic = [ALPHA] * (ALPHA in data.params)

        def fields(least: int, most: int) -> list[Field]:
            usual = [*LEAVES, STRING, STRING, *generic * 4] + [
                it.type for it in self.types_in(module) if not it.params
            ] * 6
            types = [self.draw(module, rng.choice([0, 0, 0, 1]), usual) for _ in range(rng.randint(least, most))]
            return [Field(key, members.pop(), ty) for key, ty in enumerate(types)]

        if kind == "synonym":
            data.keyword, body = rng.choice(["def", "def", "abbrev"]), rng.choice(generic or [self.draw(module, 0, [])])
            # Rust's `Vec` and tuples stand for several of Lean's types, so a synonym has no list or pair.
            data.body = rng.choice([body, body, Type("Option", (body,)), Type("Array", (body,))])
        elif kind == "structure":
            data.constructors = [Constructor(0, "mk", fields(1, 3))]
            rng.choice(data.fields).is_private = rng.random() < 0.2
        else:
            data.keyword, most = "inductive", 0 if kind == "enum" else 2
            data.constructors = [
                Constructor(key, members.pop(), fields(most // 2, most)) for key in range(rng.randint(2, 3))
            ]
        if kind == "inductive" and rng.random() < 0.5:
            data.constructors[-1].fields.append(Field(5, members.pop(), data.type))
        if kind == "inductive" and not generic and rng.random() < 0.7:
            data.computed = rng.choice([*COMPUTED, "Thunk Nat"])
        if rng.random() < {"structure": 0.6, "inductive": 0.15}.get(kind, 0):
            limited = Field(6, members.pop(), NAT, limit=rng.randint(3, 9), limited_by=rng.choice(LIMITS + ["proof"]))
            data.constructors[0].fields.insert(rng.randint(0, 1), limited)
        if INDEX in data.params and rng.random() < 0.65:
            data.constructors[0].fields.append(Field(7, members.pop(), Type("List", (rng.choice(LEAVES),)), surplus=0))
        derivable = [it.name for it in self.classes if not it.module and it.name != "ToString"]
        if kind == "enum" and derivable and rng.random() < 0.7:
            data.deriving = rng.choice(derivable)
        self.catalogue.types[data.name] = data

    def add_class(self, module: str) -> None:
        rng, cls = self.rng, Class(self.name(module), module, self.methods.pop())
        simple = [it for it in self.classes_in(module) if it.module and it.arity == 1]
        if simple and (roll := rng.random()) < 0.8:
            if roll < 0.35:
                cls.parents = rng.sample(simple, min(len(simple), rng.randint(1, 2)))
                cls.parents = [it for it in cls.parents if sum(it in other.lineage() for other in cls.parents) == 1]
            else:
                cls.arity, cls.has_output = 2, roll < 0.65
        self.classes.append(cls)

    def add_instance(self, module: str) -> None:
        rng = self.rng
        classes = [it for it in self.classes_in(module) if it.module or LIBRARY[it.name][1]]
        cls = rng.choice(classes + [it.of for it in self.witnesses] * 3)
        first = self.subject(module, cls)
        free = [it for it in variables([first]) if it != INDEX]
        premises = [self.premise(module, first, variable) for variable in free if rng.random() < 0.7]
        premises = [it for at, it in enumerate(premises) if at == 0 or OUTPUT not in it[1]]
        learnt = [OUTPUT] * any(OUTPUT in args for _, args in premises)
        if learnt and first not in VARIABLES and rng.random() < 0.5:
            premises.append((rng.choice([it for it in self.classes_in(module) if it.arity == 1]), [OUTPUT]))
        args = [first]
        if cls.has_output:
            # An output is no larger than the input, or Lean's search might not end.
            args.append(rng.choice(self.leaves + (free + learnt) * 2))
        elif cls.arity == 2:
            args.append(self.draw(module, rng.randint(0, 1), [ALPHA, BETA]))
        priority = rng.choice(["", "", "", "", "", "low", "high", "999"])
        self.admit(module, cls, args, premises, priority)

    def admit(
        self, module: str, cls: Class, args: list[Type], premises: list[tuple[Class, list[Type]]], priority: str
    ) -> None:
        """Declares the instance, unless it would spoil this seed or another."""
        number, first = len(self.instances), args[0]
        name = f"{namespace(module, self.seed)}.inst{number}"
        instance = Instance(number, module, name, cls, args, premises, priority)
        homes = [
            it.module for it in self.catalogue.types.values() if it.name in self.catalogue.unfold(first, []).heads()
        ]
        # Many seeds share a module, so an instance of the library's class must be about a type of this one.
        if not cls.module and not homes:
            return
        if self.is_override(instance):
            # A second would hide whether lungo sees the first. One about a new type is the harder to see.
            if self.overrides or not self.may_override or ("Top" not in homes and self.rng.random() < 0.7):
                return
            self.overrides = True
        self.instances.append(instance)
        # A special case matters most where the general instance applies too, so its parts get the class.
        for part in dict.fromkeys(first.parts()[1:] if cls.arity == 1 else []):
            data = self.catalogue.types.get(part.head)
            if data and data.module == module and not data.params and not data.body:
                if not any(it.of is cls and it.args == [part] for it in self.instances):
                    self.admit(module, cls, [part], [], "")

    def subject(self, module: str, cls: Class) -> Type:
        """The first type of a new instance: often that of an earlier one, or a special case of it."""
        rng, roll = self.rng, self.rng.random()
        earlier = [
            it.args[0] for it in self.instances if it.of is cls and it.module in SEES[module] and it.args[0].args
        ]
        own = [it.type for it in self.types_in(module) if it.module == module]
        closed = [it for it in own if not it.args]
        if earlier and roll < 0.4:
            special = self.draw(module, 0, closed if module == "Top" else [ALPHA])
            return rng.choice(earlier).substitute({rng.choice([ALPHA, BETA]): special})
        if roll > (0.8 if cls.module and module != "Top" else 0.6):
            return rng.choice(own).substitute({INDEX: rng.choice([*INDICES, INDEX])})
        if rng.random() < 0.07:
            return ALPHA
        depth = rng.choice([0, 0, 1, 1, 1, 1, 2])
        return self.draw(module, depth, ([ALPHA, BETA] if cls.module else closed) if depth else [])

    def premise(self, module: str, subject: Type, variable: Type) -> tuple[Class, list[Type]]:
        cls = self.rng.choice(self.classes_in(module))
        first = self.rng.choice([variable] * 4 + [it for it in subject.parts()[1:] if variable in it.parts()])
        second = OUTPUT if cls.has_output else self.rng.choice(self.leaves + [variable])
        return cls, [first, second][: cls.arity]

    def is_override(self, instance: Instance) -> bool:
        """Whether a module that cannot see the instance may have settled what it is about."""
        args = [self.catalogue.unfold(it, []) for it in instance.args]
        if instance.module != "Top":
            return instance.module == "Keys" and args[0].head in CONTAINERS
        imported = {it.name: it for it in self.catalogue.types.values() if it.module != "Top"}
        if any(head in imported and imported[head].body for arg in args for head in arg.heads()):
            return True
        if all(it.module == "Top" for it in instance.of.lineage()):
            return False
        has_blanket = any(
            self.catalogue.unfold(it.args[0], []) in VARIABLES for it in self.instances if it.module != "Top"
        )
        return has_blanket or args[0].head not in self.catalogue.types or args[0].head in imported

    def text(self, module: str) -> str:
        lines = [self.catalogue.text(it) for it in self.catalogue.types.values() if it.module == module]
        others: list[Class | Instance | Witness] = [*self.classes, *self.instances, *self.witnesses]
        return "".join(lines + [it.text() for it in others if it.module == module])
