"""Writes random programs as a suite of conformance cases: generate.py FOLDER FIRST_SEED COUNT"""

import shutil
import sys
from pathlib import Path

from programs import Program

HERE: Path = Path(__file__).resolve().parent


def main(folder: Path, first: int, count: int) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    rust = (HERE / "runner.rs").read_text(encoding="utf-8")
    rust = rust.replace("mod watched;", f'#[path = r"{HERE.parent / "harness/watched.rs"}"]\nmod watched;')
    for seed in range(first, first + count):
        name = f"Random{seed}"
        (folder / f"{name}.lean").write_text(Program(seed).text(), encoding="utf-8")
        (folder / f"{name}.rs").write_text(rust.replace("MODULE", name), encoding="utf-8")
        shutil.copy(HERE / "externs.h", folder / f"{name}.h")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
