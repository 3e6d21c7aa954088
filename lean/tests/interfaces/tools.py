"""Runs Lean, `cargo lungo` and rustc in the folder of a group of seeds."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from names import plain

HERE: Path = Path(__file__).resolve().parent
# All but the first only save time.
DISABLED: list[str] = [
    "autoImplicit",
    "linter.unusedVariables",
    "genSizeOf",
    "genInjectivity",
    "compiler.extract_closed",
]
LAKEFILE: str = f'name = "random"\nleanOptions = {{ {", ".join(f"{it} = false" for it in DISABLED)} }}\n' + "".join(
    f'[[lean_lib]]\nname = "{name}"\n' for name in ["Keys", "Base", "Top", "Reader"]
)


class ToolFailed(Exception):
    """A step that no seed may stop has failed."""


def run(folder: Path, *command: object, check: bool = True, **env: str) -> subprocess.CompletedProcess[str]:
    words = list(map(str, command))
    done = subprocess.run(
        words, cwd=folder, env=os.environ | env, capture_output=True, encoding="utf-8", errors="replace"
    )
    if check and done.returncode:
        raise ToolFailed(f"`{' '.join(words[:6])}` failed in {folder}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


@dataclass
class Error:
    """One of rustc's, with the lines of the compiled file that it points to."""

    code: str
    text: str
    lines: list[int]

    @property
    def is_refusal(self) -> bool:
        """Whether lungo says why the dumps cannot be used together, as opposed to generating what rustc rejects."""
        return self.code in ("", "E0080") and "disagree about" in self.text

    @property
    def orphan(self) -> str | None:
        """The bound, in `plain` form, if lungo says that a shared type needs an impl that the orphan rule forbids."""
        found = re.search(r"the instance `(.+?)`, which Rust lacks", self.text)
        return plain(found[1]) if found and self.code == "E0080" and "orphan rule" in self.text else None


class Tools:
    def __init__(self, repository: Path) -> None:
        """Builds the command and the runtime, with one allocation for each object."""
        made: dict[str, dict[str, Any]] = {}
        for package in (["lungo-dump"], ["lungo-rt", "--features=unpooled"]):
            messages = run(repository, "cargo", "build", "--locked", "--message-format=json", "-p", *package).stdout
            made |= {it["target"]["name"]: it for it in map(json.loads, messages.splitlines()) if "filenames" in it}
        self.command = made["cargo-lungo"]["executable"]
        # This copy has the features in its name, so no other build replaces it.
        self.runtime = Path(next(it for it in made["lungo_rt"]["filenames"] if it.endswith(".rmeta"))).with_suffix(
            ".rlib"
        )

    def dump(self, crate: Path, project: str, sources: dict[str, str], modules: list[str]) -> None:
        write(
            crate / "Cargo.toml", '[package]\nname = "random"\nedition = "2024"\n[lib]\npath = "main.rs"\n[workspace]\n'
        )
        write(crate / project / "lakefile.toml", LAKEFILE)
        for module, text in sources.items():
            write(crate / project / f"{module}.lean", text)
        run(crate, self.command, "lungo", "dump", "--project", project, *modules)

    def ask_lean(self, project: Path, module: str, questions: dict[int, list[str]]) -> dict[int, str]:
        """Evaluates the first term of each question that is well typed where `module` is imported."""
        rows = (
            f"  ({number}, by first {''.join(f'| exact some ({term}) ' for term in terms)}| exact none)"
            for number, terms in questions.items()
        )
        text = f"import {module}\nset_option maxRecDepth 10000\nset_option compiler.extract_closed false\n"
        text += "def answers : List (Nat × Option String) := [\n" + ",\n".join(rows) + "]\n"
        text += '#eval answers.forM fun (number, answer) => answer.forM (IO.println s!"{number}\\t{·}")\n'
        write(project / f"Ask{module}.lean", text)
        done = run(project, "lean", "-Dlinter.all=false", f"Ask{module}.lean", LEAN_PATH=".lake/build/lib/lean")
        return answers(done.stdout)

    def compile(self, crate: Path, name: str, text: str, *options: str) -> list[Error]:
        """Compiles one crate. It can use those before it."""
        write(crate / f"{name}.rs", text)
        externs = [f"--extern={it.stem[3:]}={it}" for it in crate.glob("lib*.rlib")]
        done = run(
            crate,
            "rustc",
            f"{name}.rs",
            "--edition=2024",
            "--error-format=json",
            "-Ccodegen-units=1",
            f"--extern=lungo_rt={self.runtime}",
            f"-Ldependency={self.runtime.parent}",
            "-L.",
            *externs,
            *options,
            check=False,
            CARGO_MANIFEST_DIR=str(crate),
        )
        errors: list[Error] = []
        for message in (json.loads(line) for line in done.stderr.splitlines() if line.startswith("{")):
            lines = [
                it["line_start"] for it in message["spans"] if it["file_name"] == f"{name}.rs" and it["is_primary"]
            ]
            if message["level"] == "error" and not message["message"].startswith("aborting"):
                errors.append(Error((message["code"] or {}).get("code", ""), message["rendered"], lines))
            elif message["level"] == "note" and errors:
                # A constant of a generic function has failed, and this is the call.
                errors[-1].lines += lines
        if done.returncode and not errors:
            raise ToolFailed(f"rustc failed on {crate / name}.rs:\n{done.stderr[-3000:]}")
        return errors


def answers(output: str) -> dict[int, str]:
    rows = (line.partition("\t") for line in output.splitlines())
    return {int(number): answer for number, _, answer in rows if number.isdigit()}
