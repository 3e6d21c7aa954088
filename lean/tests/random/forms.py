"""Random function bodies in the forms that single passes look for, which random terms would seldom hit upon."""

from typing import Callable

from shapes import NAT, Type, spell
from terms import Scope, Terms

# The definitions that a body needs, and the body, which is a `Nat`.
Form = tuple[str, str]

WORDS: list[Type] = [(name,) for name in "UInt8 UInt16 UInt32 UInt64 UInt64 Int32 Int64".split()]
SCALARS: list[Type] = WORDS + [(name,) for name in "Float Float Float32 Bool Char Colour".split()]


class Forms:
    """Each form is for the function `name`, whose `scope` has a small number `fuel`."""

    def __init__(self, terms: Terms) -> None:
        self.terms, self.rng = terms, terms.rng

    def all(self) -> list[Callable[[str, Scope], Form]]:
        return [self.pipeline] * 3 + [self.table] * 2 + [self.total, self.vector, self.residue, self.records, self.search] + [self.cells] * 2

    def length(self, scope: Scope) -> str:
        return f"((fuel + {self.terms.number(scope, 0)}) % 6)"

    def item(self, ty: Type, scope: Scope) -> str:
        """Mostly a term without effects, since those keep a pass away. It may panic."""
        roll, number = self.rng.random(), self.terms.number(scope, self.rng.randrange(2))
        if roll < 0.1:
            return f'(make (if (fuel + {number}) % 5 == 0 then panic! s!"at {{fuel}}" else {number}) : {spell(ty)})'
        return self.terms.term(ty, scope, int(roll < 0.25)) if roll < 0.6 else f"(make {number} : {spell(ty)})"

    def constants(self) -> str:
        """A literal list of numbers."""
        return str([self.terms.literal() for _ in range(self.rng.randint(1, 4))])

    def function(self, given: list[Type], scope: Scope, body: Callable[[Scope], str]) -> str:
        """A closure, whose `body` sees its parameters and little else."""
        params = [self.terms.fresh(ty) for ty in given]
        binders = " ".join(f"({name} : {spell(ty)})" for name, ty in params)
        return f"(fun {binders} => {body(params * 2 + [self.rng.choice(scope)])})"

    def producer(self, name: str, ty: Type, scope: Scope) -> Form:
        rng, length, inner = self.rng, self.length(scope), [("fuel", NAT), ("state", ty)]
        head, step, skips = self.item(ty, inner), self.item(ty, inner), f"{self.terms.condition(inner)} && fuel > 2"
        start, own = self.item(ty, scope), f"@[noinline] def {name} (state : {'@& ' * (rng.random() < 0.3)}{spell(ty)})"
        return rng.choice([
            (
                f"{own} : Nat → List {spell(ty)}\n  | 0 => {rng.choice(['[]', '[]', '[state]'])}\n"
                f"  | fuel + 1 => if {skips} then {name} state fuel else {head} :: {name} {step} fuel\n",
                f"({name} {start} {length})",
            ),
            (
                f"{own} (done : List {spell(ty)}) : Nat → List {spell(ty)}\n  | 0 => done.reverse\n"
                f"  | fuel + 1 => if {skips} then {name} state done fuel else {name} {step} ({head} :: done) fuel\n",
                f"({name} {start} [] {length})",
            ),
            ("", f"((List.range {length}).map {self.function([NAT], scope, lambda it: self.item(ty, it))})"),
            ("", f"((make {length} : Array {spell(ty)}).push {start}).toList"),
        ])

    def stage(self, ty: Type, scope: Scope) -> tuple[Type, str]:
        other, test = self.rng.choice(self.terms.types), self.function([ty], scope, self.terms.condition)
        return self.rng.choice([
            *[(other, f"map {self.function([ty], scope, lambda it: self.item(other, it))}")] * 2,
            (other, f"filterMap {self.function([ty], scope, lambda it: self.item(('Option', other), it))}"),
            (ty, f"{self.rng.choice(['filter', 'filter', 'takeWhile'])} {test}"),
            (ty, f"take {self.length(scope)}"),
            (("Prod", ty, NAT), f"zipIdx {self.terms.number(scope)}"),
        ])

    def consumer(self, name: str, ty: Type, items: str, scope: Scope) -> Form:
        rng, terms, state = self.rng, self.terms, self.rng.choice([NAT, *self.terms.types])
        inner, start = [("fuel", NAT), ("head", ty), ("state", state)], self.item(state, scope)
        again = f"{name} fuel {self.item(state, inner)} rest"
        again = rng.choice([again, f"let state := {again}; {self.item(state, inner)}"])
        test = self.function([ty], scope, terms.condition)
        step = self.function([state, ty], scope, lambda it: self.item(state, it))
        own = (
            f"@[noinline] def {name} (fuel : Nat) (state : {spell(state)}) : List {spell(ty)} → {spell(state)}\n  | [] => state\n"
            f"  | head :: rest => if weigh head % 5 == 0 then {self.item(state, inner)} else {again}\n"
        )
        return rng.choice([(own, f"weigh ({name} fuel {start} {items})")] * 2 + [("", it) for it in [
            f"weigh ({items}.foldl {step} {start})",
            f"weigh ({items}.{rng.choice(['any', 'all', 'find?'])} {test})",
            f"({items}.map weigh).sum",
            f"weigh ({items}.foldl (fun all it => all.setIfInBounds (weigh it % 3) it) (Array.replicate 3 {self.item(ty, scope)}))",
        ]])

    def pipeline(self, name: str, scope: Scope) -> Form:
        """For `fuse`: a list that is made, changed a few times and walked."""
        ty = self.rng.choice([NAT, *self.terms.types])
        first, items = self.producer(f"{name}_make", ty, scope)
        for _ in range(self.rng.randrange(4)):
            ty, stage = self.stage(ty, scope)
            items = f"({items}.{stage})"
        last, body = self.consumer(f"{name}_walk", ty, items, scope)
        return first + last, body

    def total(self, name: str, scope: Scope) -> Form:
        """For `accumulate`: recursion under `+`, `^^^` or `|||`, beside other recursion."""
        rng, state = self.rng, self.rng.choice(self.terms.types)
        ty, inner = rng.choice([NAT, NAT, ("Int",), ("Int",), ("Float",), rng.choice(WORDS)]), [("fuel", NAT), ("state", state)]

        plus = rng.choice(["+", "+", "^^^", "|||"]) if ty in [NAT, *WORDS] else "+"

        def arm() -> str:
            again, one, other = f"{name}_sum {self.item(state, inner)} fuel", self.item(ty, inner), self.item(ty, inner)
            sums = [f"{one} {plus} {again}", f"{again} {plus} {one}", f"{one} + ({again} {plus} {other})", f"{name}_sum state fuel {plus} {again}"]
            return rng.choice(sums * 2 + [again, f"{one} - {again}"])

        return (
            f"@[noinline] def {name}_sum (state : {'@& ' * (rng.random() < 0.5)}{spell(state)}) (fuel : Nat) : {spell(ty)} :=\n"
            f"  match fuel with\n  | 0 => {self.item(ty, inner)}\n"
            f"  | fuel + 1 => if {self.terms.condition(inner)} then {arm()} else {arm()}\n",
            f"weigh ({name}_sum {self.item(state, scope)} {self.length(scope)})",
        )

    def turns(self, ty: Type, start: str, changes: list[str], scope: Scope) -> str:
        """The start of a `do` block whose loop changes the array `a`, and may keep an earlier state of it in `old`."""
        lines = [f"let mut a : Array {spell(ty)} := {start}", "let mut old := a", f"for turn in [:{self.length(scope)}] do"]
        for change in self.rng.choices(changes + ["old := a"], k=self.rng.randint(2, 5)):
            lines += [f"  {self.rng.choice(['', '', 'if (turn + fuel) % 3 == 0 then '])}{change}"]
        return "Id.run do\n" + "".join(f"    {line}\n" for line in lines)

    def digest(self, array: str) -> str:
        # Lean shares one loop between equal closures, and with it the fate of their arrays.
        return f"{array}.foldl (fun (sum : Nat) it => sum * {self.rng.randrange(3, 999)} + weigh it) 1"

    def made(self, ty: Type, scope: Scope) -> str:
        return f"(make {self.terms.number(scope)} : {spell(ty)})"

    def updates(self, name: str, ty: Type, scope: Scope, start: str | None = None) -> Form:
        """A helper, and the `turns` of a loop that updates an array of `ty`."""
        rng, inner = self.rng, scope + [("turn", NAT)] * 2

        def item(scope: Scope = inner) -> str:
            return self.made(ty, scope)

        def index() -> str:
            return f"((turn + {self.terms.number(inner, 0)}) % {rng.choice([2, 3, 7])})"

        # Out of bounds, `a[i]!` leaks its default as native Lean does, so that must be no new object.
        read = f"[{index()}]!" if ty in WORDS else f".getD {index()} {item()}"
        starts = ["#[]", f"Array.replicate {self.length(scope)} {item(scope)}", f"Array.replicate (fuel + 3) {item(scope)}"]
        starts += ["#[1, 100, 8]", "Array.replicate 40 4"] * (ty in WORDS)
        modified = self.function([ty], inner, item)
        text = self.turns(ty, start or rng.choice(starts), [
            f"a := a.push {item()}",
            f"a := a.set! {index()} {item()}",
            f"a := a.setIfInBounds {index()} ({rng.choice(['a', 'old'])}{read})",
            f"a := a.modify {index()} {'fun it => { it with count := it.count + turn }' if ty == ('Mixed',) else modified}",
            rng.choice(["a := a.pop", f"a := a.swapIfInBounds {index()} {index()}", f"a := a.map {modified}"]),
            f"a := (let new := a.{rng.choice([f'push {item()}', f'set! {index()} {item()}', 'pop'])}; "
            f"if a.size % 2 == 0 then new else new.push (a.getD {index()} {item()}))",
            f"a := (let new := a.push {item()}; new.swapIfInBounds (a.size / 2) (weigh (a{read}) % 3))",
            f"a := ({self.constants()} : List Nat).foldl (fun a it => a.setIfInBounds (it % 5) (make (it + turn))) a",
            f"a := {name}_help a {index()} {item()}",
            *["a := (hide (ByteArray.mk a)).data"] * (ty == ("UInt8",)),
            *["a := (hide (FloatArray.mk a)).data"] * (ty == ("Float",)),
        ], scope)
        helper = (
            f"@[noinline] def {name}_help (a : Array {spell(ty)}) (index : Nat) (it : {spell(ty)}) : Array {spell(ty)} :=\n"
            "  (a.setIfInBounds index it).push (a.getD index it)\n"
        )
        return helper, text

    def sliced(self, name: str, ty: Type) -> str:
        """For `narrow`: an export that `runner.rs` calls with slices."""
        helper, text = self.updates(name, ty, [("fuel", NAT)], "given")
        result = self.rng.choice(["a", "a", "old", "given", "a ++ given", "hide a"])
        param = f"(given : {'@& ' * (self.rng.random() < 0.5)}Array {spell(ty)})"
        return f"{helper}@[noinline] def {name} (fuel : Nat) {param} : Array {spell(ty)} := {text}    return {result}\n"

    def table(self, name: str, scope: Scope) -> Form:
        """For `unbox`, `separate`, `delay` and `parking`: an array, mostly of machine numbers, that is updated in a loop and may then leave."""
        rng = self.rng
        ty, other = (rng.choice(SCALARS + [NAT, ("Mixed",)]) for _ in range(2))
        helper, text = self.updates(name, ty, scope)
        others = ["0", self.digest("old"), self.digest(f"({name}_help (make fuel) 1 (make fuel))")]
        mapped = f"(a.map {self.function([ty], scope, lambda it: self.made(other, it))})"
        ends = [self.digest("a")] * 2 + [self.digest(mapped), "weigh (hide (a, fuel))", "weigh (hide a[fuel]?)"]
        return helper, f"{text}    return {rng.choice(ends)} + {rng.choice(others)}"

    def search(self, name: str, scope: Scope) -> Form:
        """For `early_return`: loops that leave by a `return`, after an update that they do not assign."""
        rng, ty = self.rng, self.rng.choice(WORDS + [NAT, *self.terms.types])
        inner, array = [("fuel", NAT), ("turn", NAT)], f"Array {spell(ty)}"

        def update() -> str:
            index, item = f"((turn + {self.terms.number(inner, 0)}) % 5)", self.made(ty, inner)
            return rng.choice([f"(a.push {item})", f"(a.setIfInBounds {index} (a.getD 1 {item}))", f"({name}_find a fuel).2"])

        def step() -> list[str]:
            test = f"if (turn + fuel + {rng.choice(['a.size', 'weigh a[0]?', 'count'])}) % {rng.randint(2, 5)} == 0 then"
            return rng.choice([
                [f"{test} return ({rng.choice(['turn', 'count', 'a.size', 'weigh a[1]?'])}, {update()})"],
                [f"let new := {update()}", f"{test} return (count, new)", rng.choice(["a := new", "count := count + new.size"])],
                [f"a := {update()}"],
                ["count := count + turn"],
            ])

        depth = rng.randint(1, 2)
        lines = ["let mut a := given", f"let {rng.choice(['', 'mut '])}count := fuel"]
        heads = [f"for turn in {rng.choice(['[:2]', 'List.range 2', '#[fuel, 1]'])} do" for _ in range(depth)]
        body = [line for _ in range(rng.randint(2, 3)) for line in step() if "mut" in lines[1] or not line.startswith("count")]
        lines += ["  " * at + head for at, head in enumerate(heads)] + ["  " * depth + line for line in body + ["a := a.pop"]]
        return (
            f"@[noinline] def {name}_find (given : {array}) : Nat → Nat × {array}\n  | 0 => (0, given)\n  | fuel + 1 => Id.run do\n"
            + "".join(f"    {line}\n" for line in lines + ["return (count, a)"]),
            f"weigh ({name}_find (Array.replicate 4 {self.made(ty, scope)}) ({self.length(scope)} % 3))",
        )

    def cells(self, name: str, scope: Scope) -> Form:
        """For `records`: an array of small structures of numbers, which is updated in a loop and may then leave."""
        rng, inner = self.rng, scope + [("turn", NAT)] * 2
        second = rng.choice(["Nat", "Int", "BitVec 64", "UInt8", "UInt64", "Float", "Bool"])
        shape = f"{name}_Cell"
        cases = rng.choice(["", "  | empty\n"])
        ty, nothing = rng.choice([(shape, ".empty" if cases else None), (shape, None), ("(Option Nat)", "none")])

        def cell(scope: Scope) -> str:
            number, other = self.terms.number(scope), self.terms.number(scope, 0)
            other = f"(.ofNat 64 ({other} * 2 ^ 61))" if second == "BitVec 64" else f"(make {other})"
            built = f"(.full ({number} + fuel) {other} : {ty})" if ty == shape else f"(some ({number} + fuel) : {ty})"
            return rng.choice([built, built, f"(if (fuel + {number}) % 3 == 0 then {nothing} else {built})" if nothing else built])

        def index() -> str:
            return f"((turn + {self.terms.number(inner, 0)}) % {rng.choice([2, 3, 7])})"

        def changed() -> str:
            return f"(let turn := turn + {name}_weigh it; if turn % 4 == 0 then it else {cell(inner)})"

        start = rng.choice([
            "#[]", f"Array.replicate (fuel + 3) {cell(scope)}",
            f"(Array.range (fuel + 2)).map fun turn => {cell(inner)}",
            f"(hide (make fuel : Array {spell(rng.choice(self.terms.types))})).map fun it => let turn := weigh it; {cell(inner)}",
        ])
        text = self.turns((ty,), start, [
            f"a := a.push {cell(inner)}",
            f"a := a.set! {index()} {cell(inner)}",
            f"a := a.setIfInBounds {index()} ({rng.choice(['a', 'old'])}.getD {index()} {cell(inner)})",
            f"a := a.modify {index()} fun it => {changed()}",
            f"a := (let it := a.getD {index()} {cell(inner)}; let new := {cell(inner)}; "
            f"let (one, other) := if turn * 3 % 5 < {name}_weigh it % 5 then (it, new) else (new, it); (a.setIfInBounds {index()} one).push other)",
            f"a := a.map fun it => {changed()}",
            f"a := a.mapIdx fun turn it => {name}_pick (a.getD (turn + 1) it) {changed()}",
            rng.choice(["a := a.pop", f"a := a.swapIfInBounds {index()} {index()}"]),
        ], scope)
        field = "second.toNat" if second == "BitVec 64" else "weigh second"
        weight = f"match it with{' | .empty => 0' * bool(cases)} | .full first second => first % 1009 + {field}" if ty == shape else "it.getD 5 % 1009"

        def digest(array: str) -> str:
            return f"{array}.foldl (fun (sum : Nat) it => sum * {rng.randrange(3, 999)} + {name}_weigh it) 1"

        ends = [digest("a")] * 2 + [digest("(hide (a, fuel)).1"), f"((hide a[fuel]?).map {name}_weigh).getD 0"]
        return (
            f"inductive {shape} where\n{cases}  | full (first : Nat) (second : {second})\n"
            f"@[{rng.choice(['inline', 'noinline'])}] def {name}_weigh (it : {ty}) : Nat := {weight}\n"
            f"@[noinline] def {name}_pick (a b : {ty}) : {ty} := if {name}_weigh a % 2 == 0 then a else b\n",
            f"{text}    return {rng.choice(ends)} + {rng.choice(['0', digest('old')])}",
        )

    def vector(self, name: str, scope: Scope) -> Form:
        """For `lengths` and `evaluate`: loops over a short array, whose length may change after all."""
        rng, ty, inner = self.rng, self.rng.choice(WORDS + [NAT] * 2), scope + [("turn", NAT)]
        items = [str(rng.randrange(100)) for _ in range(rng.randint(3, 5))]
        items[0] = rng.choice([items[0], self.item(ty, scope)])
        text = self.turns(ty, f"#[{', '.join(items)}]", [
            *[f"a := (let first : {spell(ty)} := a[{rng.randrange(3)}]!; a.map (· * {rng.randrange(2, 99)} + first))"] * 2,
            f"a := a.set! {rng.randrange(4)} (a.foldl (· * {rng.randrange(2, 99)} + ·) {self.item(ty, inner)})",
            f"a := #[{', '.join(['7'] + items[1:])}].set! {rng.randrange(3)} a[1]!",
            rng.choice(["a := a.pop", "a := a.push 5"]),
            rng.choice(["a := a.reverse", "a := (a.extract 1).push a[0]!", f"a := a.zipWith (· * {rng.randrange(2, 99)} + ·) old"]),
            f"a := a.swapIfInBounds {rng.randrange(3)} {rng.randrange(5)}",
            "a := #[a[2]!, a[0]!].set! 1 9 ++ #[a[1]!]",
        ], scope)
        return "", f"{text}    return {self.digest('a')} + {self.digest('old')}"

    def records(self, name: str, scope: Scope) -> Form:
        """For `unpack` and `words`: nested pairs that are passed on while they are still needed, and elements that are replaced."""
        rng, inner, ty = self.rng, [("fuel", NAT)], self.rng.choice([NAT, *self.terms.types])
        state = f"(Array (Nat × Nat) × {spell(ty)}) × Nat"
        pair = f"(({self.terms.number(inner)} : Nat), fuel)"
        steps = [
            f"state := {name}_step turn state",
            f"(state, old) := ({name}_step turn state, state)",
            f"state := ({name}_step turn old).map id (· + weigh state.1.1)",
            f"state := (({name}_step turn state).1, weigh state.1.2)",
            f"if turn % 12 ∈ {self.constants()} then old := {name}_step turn (state.1, old.2)",
            "state := ((state.1.1.setIfInBounds (turn % 3) (turn, state.2), state.1.2), turn * 7 + 1)",
        ]
        lines = [f"let mut state : {state} := ((.replicate 3 (fuel, 1), {self.item(ty, scope)}), fuel)", "let mut old := state"]
        lines += [f"for turn in [:{self.length(scope)}] do"] + [f"  {it}" for it in rng.choices(steps, k=rng.randint(2, 4))]
        return (
            f"@[noinline] def {name}_step (fuel : Nat) (state : {state}) : {state} :=\n"
            f"  if (state.2 + fuel) % 3 == 0 then state else ((state.1.1.setIfInBounds (fuel % 4) {pair}, state.1.2), state.2 + 1)\n",
            "Id.run do\n" + "".join(f"    {line}\n" for line in lines) + f"    return weigh state + {rng.choice(['0', 'weigh old'])}",
        )

    def residue(self, name: str, scope: Scope) -> Form:
        """For `limbs` and `inline`: wide numbers across recursion, in a loop that has no modulus, and in a large formula."""
        rng, number, inner = self.rng, self.terms.number, [("a", NAT), ("b", NAT)]
        modulus = f"(2 ^ {rng.choice([64, 65, 127, 128, 255])} - {rng.choice([0, 1, 19])})"
        formula = " + ".join(f"(a * {rng.randrange(2, 99)} ^^^ b >>> {rng.randrange(70)}) % {self.terms.literal()}" for _ in range(8))
        return (
            f"def {name}_formula (a b : Nat) : Nat := {formula}\n"
            f"@[noinline] def {name}_shift (a b : Nat) : Nat → Nat\n  | 0 => a ^^^ b\n"
            f"  | fuel + 1 => {name}_shift (a >>> {rng.choice([1, 64, 130])} ||| b) {rng.choice(['a', f'({name}_formula a b)'])} fuel\n"
            f"@[noinline] def {name}_power (a b : Nat) : Nat → Nat\n  | 0 => {rng.choice(['a', f'a % {modulus}', number(inner)])}\n"
            f"  | fuel + 1 => ({name}_power {rng.choice([f'(a * b % {modulus})', number(inner)])} {number(inner)} fuel * a + b) % {modulus}\n",
            f"{name}_shift ({name}_power {number(scope)} (make fuel) {self.length(scope)}) ({number(scope)} % {modulus}) fuel",
        )
