"""Random pure terms: they build, pass, share and take apart values in every way that the optimiser rewrites."""

import random
from typing import Callable

from shapes import NAT, VARIABLE, Type, constructors, parts, spell, substitute

Scope = list[tuple[str, Type]]
Signature = tuple[str, list[Type], Type]

# Where a `Nat` stops being small, or a word wraps, at either word size.
BORDERS: list[int] = [2**bits + step for bits in (8, 16, 30, 31, 32, 62, 63, 64) for step in (-2, -1, 0, 1)]


class Terms:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        # The types that the present function uses, and the functions that it may call.
        self.types: list[Type] = []
        self.callees: list[Signature] = []
        self.names = 0

    def fresh(self, ty: Type) -> tuple[str, Type]:
        self.names += 1
        return f"v{self.names}", ty

    def literal(self) -> int:
        return self.rng.choice(BORDERS) if self.rng.random() < 0.3 else self.rng.randrange(9)

    def number(self, scope: Scope, depth: int = 1) -> str:
        """A `Nat`. No product of two variables is left whole, so that loops cannot make it huge."""
        rng, roll = self.rng, self.rng.random()
        if depth > 0 and roll < 0.5:
            one, other = self.number(scope, depth - 1), self.number(scope, depth - 1)
            word = rng.choice(["UInt8", "UInt16", "UInt32", "UInt64"])
            width = rng.choice([32, 63, 64, 64, 65, 128, 256])
            bits, other_bits = (f"BitVec.ofNat {width} {it}" for it in (one, other))
            modulus = f"(2 ^ {width} - {rng.choice([0, 1, 59])})"
            return rng.choice([
                f"(~~~{bits} {rng.choice(['+', '-', '*', '/', '%', '&&&', '^^^'])} {other_bits}).toNat",
                f"((-{bits}).rotateLeft {other} {rng.choice(['<<<', '>>>'])} {rng.choice([1, 33, 64])}).toNat",
                f"(({bits}).sshiftRight {rng.choice([1, 31, 64])} |>.signExtend {rng.choice([16, 64, 128])}).toNat",
                f"(({bits}).{rng.choice(['slt', 'sle'])} ({other_bits})).toNat",
                f"(({one} + {self.literal()}) * {other} % {modulus})",
                f"({one} % 2 ^ {width} * ({other} % 2 ^ 64) {rng.choice('/%')} {modulus})",
                f"((List.range ({one} % 5)).foldl (fun (a b : Nat) => a * 3 + b) {other} : Nat)",
                f"({one} {rng.choice(['+', '+', '-', '/', '%', '&&&', '|||', '^^^'])} {other})",
                f"({one} {rng.choice(['+', '-', '/', '%', '*'])} {self.literal()})",
                f"({one} * {other} % {self.literal() + 1})",
                f"(({one} * {other}{rng.choice(['', f' + {self.number(scope, 0)}'])}) % {self.number(scope, 0)} % {modulus})",
                f"(((Int.negSucc {one} * Int.ofNat {other} + make {one}) % make {self.number(scope, 0)} : Int).natAbs % {modulus})",
                f"({one} {rng.choice(['<<<', '>>>'])} {rng.choice([1, 7, 30, 33, 64])})",
                f"({rng.choice(['min', 'max'])} {one} {other})",
                f"({word}.ofNat {one}).toNat",
                f"(Int.ofNat {one} - Int.ofNat {other}).{rng.choice(['toNat', 'natAbs'])}",
            ])
        if roll > 0.88:
            return f"({self.literal()} : Nat)"
        name, ty = rng.choice(scope)
        if ty[0] == "ByteArray" and rng.random() < 0.3:
            return f"({name}.data.foldl (fun a b => a + b.toNat) 0 : Nat)"
        if ty[0] in ("Array", "ByteArray") and rng.random() < 0.5:
            return f"{name}.size"
        return name if ty == NAT else f"(weigh {name})"

    def condition(self, scope: Scope) -> str:
        if self.rng.random() < 0.5:
            return f"{self.number(scope, 0)} % 2 == 0"
        return f"{self.number(scope)} {self.rng.choice(['<', '≤', '='])} {self.number(scope)}"

    def literal_list(self, item: Type, scope: Scope, depth: int) -> str:
        return f"[{', '.join(self.term(item, scope, depth) for _ in range(self.rng.randint(1, 3)))}]"

    def build(self, ty: Type, scope: Scope, depth: int) -> str:
        def part(ty: Type) -> str:
            return self.term(ty, scope, depth - 1)

        def number() -> str:
            return self.number(scope)

        def function(given: Type) -> str:
            var = self.fresh(given)
            return f"(fun ({var[0]} : {spell(given)}) => {self.term(ty[1], scope + [var], depth - 1)})"

        def constructed() -> str:
            name, fields = self.rng.choice(constructors(ty))
            return " ".join([name, *map(part, fields)])

        ways: dict[str, list[Callable[[], str]]] = {
            "Nat": [lambda: self.number(scope, 2)] * 3,
            "UInt64": [lambda: f"hostMix {part(ty)}", lambda: str(self.rng.getrandbits(62) * 4)],
            "UInt32": [lambda: str(self.rng.getrandbits(30) * 4)],
            "Int": [lambda: f"{part(ty)} {self.rng.choice('+-/%')} {part(ty)}", lambda: f"-{self.literal()}"],
            "String": [lambda: "hostName", lambda: f"hostJoin {part(ty)} (make {number()})"],
            "ByteArray": [
                lambda: f"{part(ty)}.push {part(('UInt8',))}",
                lambda: f"{part(ty)}.set! {number()} {part(('UInt8',))}",
            ],
            "Dependent": [lambda: f"have c := {part(('Colour',))}; ⟨c, pass {part(('Narrow',))} {part(('Halves',))} c⟩"],
            "Thunk": [lambda: f"Thunk.mk fun _ => {part(ty[1])}", lambda: f"Thunk.pure {part(ty[1])}"],
            "Fn": [lambda: function(NAT)] * 2,
            "List": [lambda: self.literal_list(ty[1], scope, depth - 1)] * 3 + [
                lambda: f"{part(ty)}.map {function(ty[1])}",
                lambda: f"{part(ty)}.filter (weigh · % 2 == 0)",
                lambda: f"(List.range ({number()} % 3)).map {function(NAT)}",
            ],
            "Tree": [lambda: f"{part(ty)}.map {function(ty[1])}"] * 2,
            "Array": [
                lambda: f"#[{part(ty[1])}, {part(ty[1])}]",
                lambda: f"Array.ofFn (n := 3) fun i => {function(NAT)} i.val",
                lambda: f"Array.replicate 2 {part(ty[1])}",
                lambda: f"{part(ty)}.setIfInBounds {self.rng.randrange(2)} {part(ty[1])}",
                lambda: f"{part(ty)}.push {part(ty[1])}",
                lambda: f"{part(ty)}.setIfInBounds ({number()} % 3) {part(ty[1])}",
                # Native Lean may take a read at a literal index out of its guard, and run it at start-up.
                lambda: f"{part(ty)}.modify (hide {number()} % 3) {function(ty[1])}",
                lambda: f"{part(ty)}.map {function(ty[1])}",
                lambda: f"{part(ty)}.swapIfInBounds {number()} 1",
                lambda: f"{part(ty)}.pop",
            ],
        }
        found = ways.get(ty[0], []) + [constructed] * 6 * bool(constructors(ty))
        way = self.rng.choice([lambda: f"make {number()}"] + (found if depth > -2 else []))
        return f"({way()} : {spell(ty)})"

    def opened(self, name: str, subject: Type, scope: Scope) -> tuple[Type, str] | None:
        """The type of something that can be read out of a value without a `match`, and how."""
        index = self.number(scope)
        return {
            "Thunk": (subject[-1], f"{name}.get"),
            "Fn": (subject[-1], f"{name} {index}"),
            "Array": (subject[-1], self.rng.choice([f"pick {name} {index}", f"{name}.getD {index} (make 1)"])),
            "ByteArray": (("UInt8",), f"{name}.get! {index}"),
        }.get(subject[0])

    def match(self, ty: Type, scope: Scope, depth: int) -> str:
        name, subject = self.rng.choice(scope[-4:])
        if opened := self.opened(name, subject, scope):
            var = self.fresh(opened[0])
            return f"(let {var[0]} : {spell(var[1])} := {opened[1]}; {self.term(ty, scope + [var], depth - 1)})"
        if not constructors(subject):
            yes, no = (self.term(ty, scope, depth - 1) for _ in range(2))
            return f"(if {self.condition(scope)} then {yes} else {no})"
        arms = ""
        for constructor, fields in constructors(subject):
            bound = [self.fresh(field) for field in fields]
            # Without the subject in scope, Lean can reuse its memory.
            rest = [var for var in scope if var[0] != name or self.rng.random() < 0.3]
            pattern = " ".join([constructor, *(f"({var} : {spell(of)})" for var, of in bound)])
            arms += f" | {pattern} => {self.term(ty, rest + bound or scope, depth - 1)}"
        return f"(match {name} with{arms})"

    def vector(self, ty: Type, scope: Scope, depth: int) -> str:
        """An element of a vector that a loop has changed, mostly at constant indices."""
        var, spelled = self.fresh(ty), f"Vector {spell(ty)} 3"
        first, second = (self.term(ty, scope, depth - 2) for _ in range(2))
        read, written, last = (self.rng.choice(["0", "1", "2", "2", f"Fin.ofNat 3 {self.number(scope, 0)}"]) for _ in range(3))
        step = f"let {var[0]} := v[({read} : Fin 3)]; put v ({written} : Fin 3) {self.term(ty, scope + [var], depth - 1)}"
        start = f"(#v[{first}, {second}, {first}] : {spelled})"
        return f"(Nat.repeat (fun (v : {spelled}) => {step}) ({self.number(scope)} % 3) {start})[({last} : Fin 3)]"

    def call(self, ty: Type, callees: list[Signature], scope: Scope, depth: int) -> str | None:
        """A call that gives a `ty`. A generic function is called at any type that makes it do so."""
        fitting = []
        for name, params, result in callees:
            is_generic = any(VARIABLE in parts(it) for it in [*params, result])
            values = [value for value in parts(ty) + [self.rng.choice(self.types)] if substitute(result, value) == ty]
            fitting += [(name, params, is_generic, value) for value in values[-1:]]
        if not fitting:
            return None
        name, params, is_generic, value = self.rng.choice(fitting)
        args = " ".join(self.term(substitute(param, value), scope, depth - 2) for param in params)
        return f"({name} {f'(α := {spell(value)}) ' * is_generic}{self.rng.choice([0, 0, 1])} {args})"

    def term(self, ty: Type, scope: Scope, depth: int) -> str:
        known = [name for name, other in scope if other == ty]
        roll = self.rng.random()
        if known and roll < (0.15 if depth > 0 else 0.8):
            return self.rng.choice(known)
        if depth <= 0 or roll < 0.3:
            return self.build(ty, scope, depth)
        if roll < 0.55:
            text = self.match(ty, scope, depth)
        elif roll < 0.59:
            text = self.vector(ty, scope, depth)
        elif roll < 0.62:
            var = self.fresh(ty)
            step, start = self.term(ty, scope + [var], depth - 1), self.term(ty, scope, depth - 1)
            text = f"times ({self.number(scope)} % 3) (fun ({var[0]} : {spell(ty)}) => {step}) {start}"
        elif roll < 0.75:
            var = self.fresh(self.rng.choice(self.types))
            value, body = self.term(var[1], scope, depth - 1), self.match(ty, scope + [var], depth)
            text = f"(let {var[0]} : {spell(var[1])} := {value}; {body})"
        elif roll < 0.78:
            # Its place among the other traces shows whether pure code has been moved, dropped or repeated.
            text = f'dbgTrace s!"{self.fresh(NAT)[0]} {{{self.number(scope, 0)}}}" fun _ => {self.term(ty, scope, depth - 1)}'
        else:
            call = self.call(ty, self.callees, scope, depth) if roll < 0.97 else None
            text = call or f"hide {self.term(ty, scope, depth - 1)}"
        return f"({text} : {spell(ty)})"
