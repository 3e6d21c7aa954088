"""
Random programs: recursive functions, some of them generic or mutual, then loops and actions that call those.
Functions in the `forms` of single passes come before and after them.
"""

import random
from pathlib import Path
from typing import Callable

from forms import Form, Forms
from shapes import BYTES, LEAVES, NAT, VARIABLE, Type, draw, parts, spell, substitute
from terms import Scope, Signature, Terms

FUNCTIONS: int = 14
# Only the first functions are called by others, or the running time would be exponential.
CALLEES: int = 7
LOOPS: int = 6
ACTIONS: int = 5
# So many forms come first, and are called by the others.
CALLED_FORMS: int = 3


class Program:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.terms = Terms(self.rng)
        self.types = [draw(self.rng, depth, LEAVES) for depth in (0, 0, 1, 1, 1, 2, 2, 2, 3)]
        self.actions: list[Signature] = []

    def head(self, name: str, types: list[Type]) -> tuple[Signature, Scope, str]:
        self.terms.types = types
        scope = [self.terms.fresh(self.rng.choice(types)) for _ in range(self.rng.randint(1, 3))]
        signature = (name, [ty for _, ty in scope], self.rng.choice(types))
        is_generic = any(VARIABLE in parts(ty) for ty in [*signature[1], signature[2]])
        if not is_generic:
            self.terms.types = self.types
        params = " ".join(f"({var} : {'@& ' * (self.rng.random() < 0.3)}{spell(ty)})" for var, ty in scope)
        # A call on literals must not become a constant: native Lean would show its traces at start-up, and lungo at first use.
        return signature, scope, f"@[noinline, never_extract] def {name} {'{α : Type} [Sample α] ' * is_generic}(fuel : Nat) {params}"

    def function(self, name: str) -> tuple[Signature, str]:
        generic = [VARIABLE] + [draw(self.rng, depth, [VARIABLE, VARIABLE, NAT]) for depth in (1, 1, 2)]
        signature, scope, head = self.head(name, generic if self.rng.random() < 0.25 else self.types)
        terms, result = self.terms, signature[2]
        group = [name] + [f"{name}_{index}" for index in range(self.rng.choice([0, 0, 0, 1, 2]))]
        text = ""
        for own, callee in zip(group, group[1:] + group):
            done = terms.term(result, scope, 3 if own == name else 1)
            args = " ".join(terms.term(ty, scope, 2) for _, ty in scope)
            again = f"{callee} {'(α := α) ' * ('{α' in head)}fuel {args}"
            if self.rng.random() < 0.4:
                var = terms.fresh(result)
                again = f"let {var[0]} := {again}; {terms.match(result, scope + [var], 2)}"
            text += f"{head.replace(f'def {name} ', f'def {own} ')} : {spell(result)} :=\n"
            text += f"  match fuel with\n  | 0 => {done}\n  | fuel + 1 => {again}\n"
            # Lean's structural recursion over a group can run out of depth on these terms.
            text += "termination_by fuel\n" * bool(group[1:])
        return signature, f"mutual\n{text}end\n" if group[1:] else text

    def block(self, scope: Scope, changing: Scope, result: Type, acts: bool, depth: int, in_loop: bool) -> list[str]:
        """Statements of a `do` block, which assign to the variables `changing`."""
        rng, terms, scope, lines = self.rng, self.terms, list(scope), []

        def nested(head: str, extra: Scope = [], loops: bool = False) -> list[str]:
            inner = self.block(scope + extra, changing, result, acts, depth - 1, in_loop or loops)
            return [head] + ["  " + line for line in inner]

        for _ in range(rng.randint(1, 3)):
            (name, ty), roll, index = rng.choice(changing), rng.random(), terms.fresh(NAT)
            if depth > 0 and roll < 0.2:
                # A range may start just below a border, and so cross it.
                start, length = terms.fresh(NAT)[0], f"{terms.number(scope)} % 6"
                lines += [f"let {start} : Nat := {terms.number(scope)}"]
                span = rng.choice([f"[{start}:{start} + {length}]", f"[:{length}]", f"{start}...({start} + {length})", f"List.range ({length})", "[:3]"])
                lines += nested(f"for {index[0]} in {span} do", [index], True)
            elif depth > 0 and roll < 0.3:
                limit = terms.fresh(NAT)[0]
                lines += [f"let mut {index[0]} : Nat := {terms.number(scope)}", f"let {limit} : Nat := {index[0]} + 4"]
                head, *body = nested(f"while {index[0]} < {limit} do", [index], True)
                lines += [head, f"  {index[0]} := {index[0]} + {rng.randint(1, 3)}", *body]
            elif depth > 0 and roll < 0.4 and ty[0] in ("Array", "ByteArray"):
                item = terms.fresh(ty[1] if ty[1:] else ("UInt8",))
                lines += nested(f"for {item[0]} in {name}.extract 0 3 do", [item], True)
            elif depth > 0 and roll < 0.42:
                item = terms.fresh(rng.choice(self.types))
                items = f"({terms.literal_list(item[1], scope, 1)} : List {spell(item[1])})"
                lines += nested(f"for {item[0]} in {items} do", [item], True)
            elif depth > 0 and roll < 0.5:
                lines += nested(f"if {terms.condition(scope)} then")
            elif depth > 0 and roll < 0.62 and acts:
                # Without a last statement of its own, a `try` inside it would take the `catch`.
                lines += nested("try") + ["  pure ()", f"catch error => {name} := make error.toString.length"]
            elif roll < 0.68:
                exits = ["break", "continue"] * in_loop + [f"return {terms.term(result, scope, 1)}"]
                exits += [f"throw (.userError (make {terms.number(scope)}))"] * 2 * acts
                lines += [f"if {terms.condition(scope)} then {rng.choice(exits)}"]
            elif roll < 0.85 and acts:
                lines += self.effect(name, ty, scope)
            else:
                lines += [f"{name} := {terms.term(ty, scope, 2)}"]
        return lines

    def effect(self, name: str, ty: Type, scope: Scope) -> list[str]:
        """Statements that act, and assign to `name`."""
        terms = self.terms
        if self.rng.random() < 0.4 and (call := terms.call(ty, self.actions[:2], scope, 2)):
            return [f"{name} ← {call}"]
        if self.rng.random() < 0.2:
            return [f"{name} := make (← hostLength {terms.term(BYTES, scope, 1)})"]
        cell, old = terms.fresh(ty)[0], terms.fresh(ty)
        return [
            f"let {cell} ← IO.mkRef {terms.term(ty, scope, 1)}",
            f"{cell}.modify fun {old[0]} => {terms.term(ty, scope + [old], 2)}",
            f"{name} ← {cell}.{self.rng.choice(['get', f'swap {name}'])}",
        ]

    def procedure(self, name: str, acts: bool) -> tuple[Signature, str]:
        signature, scope, head = self.head(name, self.types)
        terms, result = self.terms, signature[2]
        changing = [terms.fresh(ty) for ty in [NAT, result, self.rng.choice([("Array", NAT), BYTES, *self.types])]]
        scope.append(("fuel", NAT))
        lines = [f"let mut {var} := {terms.term(ty, scope, 1)}" for var, ty in changing]
        for _ in range(2):
            lines += self.block(scope + changing, changing, result, acts, 2, False)
        summary = " + ".join(f"weigh {var}" for var, _ in changing)
        lines += [f"return if fuel % 2 == 0 then {changing[1][0]} else make ({summary})"]
        start = f": IO {spell(result)} := do" if acts else f": {spell(result)} := Id.run do"
        return signature, f"{head} {start}\n" + "".join(f"  {line}\n" for line in lines)

    def formed(self, name: str, form: Callable[[str, Scope], Form]) -> tuple[Signature, str]:
        signature, scope, head = self.head(name, self.types)
        helpers, body = form(name, scope + [("fuel", NAT)])
        return signature, f"{helpers}{head} : {spell(signature[2])} :=\n  make <| {body}\n"

    def trial(self, signature: Signature, acts: bool) -> str:
        """An action that calls a function on arguments made from a seed, and looks at the result."""
        (name, params, result), terms = signature, self.terms
        terms.types, value = self.types, self.rng.choice(self.types)
        scope, var = [("seed", NAT)], terms.fresh(substitute(result, value))
        given = f"(α := {spell(value)}) " * any(VARIABLE in parts(ty) for ty in [*params, result])
        args = " ".join(terms.term(substitute(param, value), scope, 2) for param in params)
        return (
            f"@[noinline] def try_{name} (seed : Nat) : IO Nat := do\n"
            f"  let {var[0]} {'←' if acts else ':='} {name} {given}(seed % 4) {args}\n"
            f"  return {terms.match(NAT, [var], 1)} + weigh {var[0]}\n"
        )

    def text(self) -> str:
        text, names = (Path(__file__).parent / "Prelude.lean").read_text(encoding="utf-8"), []
        forms = Forms(self.terms).all()
        self.rng.shuffle(forms)

        def add_forms(indices: range) -> list[Signature]:
            nonlocal text
            made = [self.formed(f"g{index}", forms[index]) for index in indices]
            text += "".join(definition + self.trial(signature, False) for signature, definition in made)
            names.extend(f"try_g{index}" for index in indices)
            return [signature for signature, _ in made]

        self.terms.callees += add_forms(range(CALLED_FORMS))
        for index in range(FUNCTIONS + LOOPS + ACTIONS):
            name, acts = f"f{index}", index >= FUNCTIONS + LOOPS
            signature, definition = self.function(name) if index < FUNCTIONS else self.procedure(name, acts)
            text += definition + self.trial(signature, acts)
            self.terms.callees += [signature] * (index < CALLEES)
            self.actions += [signature] * acts
            names.append(f"try_{name}")
        add_forms(range(CALLED_FORMS, len(forms)))
        self.terms.types = self.types
        for bits in (8, 64):
            text += Forms(self.terms).sliced(f"sliced{bits}", (f"UInt{bits}",))
        return text + (
            # What `runner.rs` must get from slices.
            "def slices (seed : Nat) : String :=\n"
            "  let given := hide ((Array.range seed).map (UInt64.ofNat · * 0x8000000000000004 + 200))\n"
            "  toString ((sliced8 (seed % 4) (given.map (·.toUInt8))).toList, (sliced64 (seed % 4) given).toList)\n"
            "def report (seeds : UInt32) : IO String := do\n"
            '  let mut text := hostJoin hostName s!"{hostMix 1} {← hostLength (make 3)}"\n'
            "  for seed in [:seeds.toNat] do\n"
            f"    for trial in [{', '.join(names)}] do\n"
            '      text := s!"{text} {← tryCatch (toString <$> trial seed) (pure ·.toString)}"\n'
            "    text := (text ++ slices seed).push '\\n'\n"
            "  return text\n"
            # Twice, as in `runner.rs`, so that the traces are the same.
            "def main : IO Unit := do discard (report 12); IO.print (← report 12)\n"
        )
