"""Checks several seeds at once. They share their modules, since starting Lean costs more than a seed does."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from calls import Call, Interface
from declarations import namespace
from edits import NEUTRAL
from tools import HERE, Error, ToolFailed, Tools, answers, run

MODULES: list[str] = ["Keys", "Base", "Top"]
AGREE: str = "generic calls answer as Lean does"
LACKING: str = "generic calls that Lean answers have no impl"


class Group:
    def __init__(self, tools: Tools, folder: Path, interfaces: list[Interface]) -> None:
        self.tools, self.folder, self.interfaces = tools, folder, {it.seed: it for it in interfaces}
        self.calls = [call for it in interfaces for call in it.calls]
        self.counts: Counter[str] = Counter()
        self.differences: list[str] = []
        # The crate that has each namespace, for ordinary calls and for those across an edit.
        self.crates: dict[tuple[str, bool], str] = {}

    def check(self) -> None:
        try:
            expected = self.ask_lean()
            self.expand()
            self.compare(expected, self.run(self.build(expected)))
        except ToolFailed as failure:
            self.differences.append(f"seeds {list(self.interfaces)}: {failure}")

    def ask_lean(self) -> dict[int, str]:
        """Dumps the modules, and gives Lean's answer to each call that it accepts."""
        interfaces = list(self.interfaces.values())
        sources = {module: "".join(it.text(module) for it in interfaces) for module in MODULES}
        self.tools.dump(self.folder, "lean", sources | {"Top": "import Keys\nimport Base\n" + sources["Top"]}, MODULES)
        if edited := [it for it in interfaces if it.edit]:
            base = "".join(it.edited.text("Base") for it in edited)
            reader = "import Base\n" + "".join(text for it in edited for text in it.exports["Reader"].values())
            self.tools.dump(self.folder, "edited", {"Base": base, "Reader": reader}, ["Reader"])
        expected: dict[int, str] = {}
        for module in dict.fromkeys(call.module for call in self.calls):
            questions = {number: call.lean for number, call in enumerate(self.calls) if call.module == module}
            expected |= self.tools.ask_lean(
                self.folder / ("edited" if module == "Reader" else "lean"), module, questions
            )
        return expected

    def invoke(
        self,
        name: str,
        modules: list[str],
        interfaces: list[Interface],
        shared: Sequence[str] = (),
        excepted: Sequence[str] = (),
    ) -> list[Error]:
        """Compiles a crate with one invocation, which takes the types of `shared` from the crates of those names."""
        spaces = [namespace(module, it.seed) for module in modules for it in interfaces]
        kept = [function for module in modules for it in interfaces for function in it.kept[module]]
        options = [f'"{module}"' for module in modules] + ["edition = 2", f"only = {spaces}".replace("'", '"')]
        options += [f"keep = {kept}".replace("'", '"')] * bool(kept)
        options += ["except = [" + ", ".join(f'"{it}"' for it in excepted) + "]"] * bool(excepted)
        options += ["with = { " + ", ".join(f'"{it}" => ::{it.lower()}' for it in shared) + " }"] * bool(shared)
        text = f"#![forbid(unsafe_code)]\nlungo_rt::lean_module!({', '.join(options)});\n"
        errors = self.tools.compile(self.folder, name, text, "--crate-type=rlib", "-Dwarnings")
        for space in [] if errors else spaces:
            self.crates.setdefault((space, False), name)
            self.crates[space, True] = name if "Reader" in modules else self.crates[space, False]
        return errors

    def expand(self) -> None:
        """Compiles the invocations. Lungo may refuse only an edit, an override, or what the orphan rule forbids."""
        interfaces = list(self.interfaces.values())
        if is_shared := interfaces[0].is_shared:
            for module in MODULES[:2]:
                if errors := self.invoke(module.lower(), [module], interfaces):
                    raise ToolFailed(f"{module.lower()}.rs in {self.folder} does not compile:\n{errors[0].text}")
        for part in [[it] for it in interfaces] if is_shared else [interfaces]:
            name, first = f"with_top{part[0].seed}", part[0].seed % 3
            if is_shared:
                errors = self.share(name, part[0])
            else:
                errors = self.invoke(name, MODULES[first:] + MODULES[:first], part)
            # A seed can be refused for an override in another that shares its module.
            text = "".join(error.text for error in errors)
            blamed = [it for it in interfaces if any(f"{namespace(module, it.seed)}." in text for module in MODULES)]
            if self.is_refused(errors, part, name, any(it.declared.overrides for it in part + blamed)):
                self.counts["seeds are refused for an override"] += len(part)
        for it in (it for it in interfaces if it.edit):
            name, both = f"with_reader{it.seed}", ["Base", "Reader"][:: 1 if it.seed % 20 else -1]
            errors = self.invoke(name, ["Reader"], [it], ["Base"]) if is_shared else self.invoke(name, both, [it])
            verdict = "refused" if self.is_refused(errors, [it], name, it.edit != NEUTRAL) else "accepted"
            self.counts[f"edits are {verdict}"] += 1

    def share(self, name: str, interface: Interface) -> list[Error]:
        """Compiles `Top` under `with`. Where the orphan rule is in the way and lungo advises `except`, follows that."""
        errors = self.invoke(name, ["Top"], [interface], MODULES[:2])
        lacking = [it for it in errors if it.orphan in interface.orphans]
        cures = [re.search(r"put `(.+?)` under `except`", it.text) for it in lacking]
        if lacking and all(cures):
            self.counts["seeds take the cure for the orphan rule"] += 1
            return self.invoke(name, ["Top"], [interface], MODULES[:2], sorted({it[1] for it in cures if it}))
        if lacking:
            self.counts["seeds need an impl that only `Base` can have"] += 1
        return [it for it in errors if it not in lacking]

    def is_refused(self, errors: list[Error], interfaces: list[Interface], name: str, may_be: bool) -> bool:
        if errors and not (may_be and any(it.is_refusal for it in errors)):
            edit = f" ({interfaces[0].edit})" * ("reader" in name)
            seeds = [it.seed for it in interfaces]
            self.differences.append(f"seeds {seeds}: {name}.rs{edit} does not compile:\n{errors[0].text[:1500]}")
        return bool(errors)

    def row(self, number: int, call: Call) -> str | None:
        """The line of the runner that makes a call, unless it needs a crate that was refused."""
        spaces = sorted(set(re.findall(r"\b(?:keys|base|top|reader)\d+(?=::)", call.rust)))
        needed = [it.capitalize() for it in spaces] + [namespace("Top", call.seed)] * (call.module == "Top")
        if any((it, call.crosses_edit) not in self.crates for it in needed):
            return None
        uses = "".join(f"use {self.crates[it.capitalize(), call.crosses_edit]}::{it}; " for it in spaces)
        return f"    ({number}, || {{ {uses}{call.rust}.answer() }}),\n"

    def build(self, expected: dict[int, str]) -> list[int]:
        """Builds the runner with the calls that rustc accepts, and gives their numbers."""
        head = (HERE / "runner.rs").read_text(encoding="utf-8")
        head = head.replace("mod watched;", f'#[path = r"{HERE.parent / "harness/watched.rs"}"]\nmod watched;')
        rows = {number: row for number, call in enumerate(self.calls) if (row := self.row(number, call))}
        while errors := self.tools.compile(self.folder, "main", head + "".join(rows.values()) + "];\n"):
            numbers = dict(enumerate(rows, head.count("\n") + 1))
            rejected = {numbers[line]: it for it in reversed(errors) for line in it.lines if line in numbers}
            if not rejected and not (rejected := self.refused_alone(head, rows)):
                raise ToolFailed(f"main.rs in {self.folder} does not compile:\n{errors[0].text}")
            for number, error in rejected.items():
                del rows[number]
                self.judge_rejection(number, error, expected.get(number))
        return list(rows)

    def refused_alone(self, head: str, rows: dict[int, str]) -> dict[int, Error]:
        """Finds the calls that give `Base` a type of `Top` and are refused. rustc names no line for those."""
        found: dict[int, Error] = {}
        for number, row in rows.items():
            call = self.calls[number]
            crosses = f"base{call.seed}::" in call.rust and f"top{call.seed}::" in call.rust
            if crosses and self.interfaces[call.seed].declared.overrides:
                errors = self.tools.compile(self.folder, "alone", f"{head}{row}];\n", "--emit=obj")
                found |= {number: it for it in errors if it.is_refusal}
        return found

    def judge_rejection(self, number: int, error: Error, expected: str | None) -> None:
        call = self.calls[number]
        if call.crosses_edit and self.interfaces[call.seed].edit != NEUTRAL:
            self.counts["calls across an accepted edit are rejected"] += 1
        elif expected is None and call.is_generic:
            self.counts["generic calls are rejected by both"] += 1
        elif error.is_refusal and not error.lines:
            self.counts["calls are refused for an override"] += 1
        elif call.excuses and (error.code in call.excuses or error.is_refusal):
            self.counts[LACKING if call.is_generic else "other calls have a closed index that is not shared"] += 1
        else:
            self.differ(call, expected, error.text.partition("\n")[0])

    def run(self, numbers: list[int]) -> dict[int, str]:
        """Rust's answers. After a crash, it goes on with the next call."""
        found: dict[int, str] = {}
        while pending := [it for it in numbers if it not in found]:
            done = run(self.folder, self.folder / "main", pending[0], check=False, RUST_BACKTRACE="0")
            found |= answers(done.stdout)
            if crashed := [it for it in pending if it not in found]:
                found[crashed[0]] = f"a crash, with status {done.returncode}: {done.stderr[-400:]}"
        return found

    def compare(self, expected: dict[int, str], found: dict[int, str]) -> None:
        for number, answer in found.items():
            call = self.calls[number]
            if answer == expected.get(number):
                self.counts[AGREE if call.is_generic else "other calls answer as Lean does"] += 1
            else:
                self.differ(call, expected.get(number), answer)

    def differ(self, call: Call, expected: str | None, found: str) -> None:
        edit = f" across the edit `{self.interfaces[call.seed].edit}`" * call.crosses_edit
        self.differences.append(
            f"seed {call.seed}{edit}:\n  in {call.module}, {call.lean[0]}\n    gives {expected or 'an error'}\n"
            f"  in Rust, {call.rust}\n    gives {found}"
        )
