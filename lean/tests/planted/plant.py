"""Writes the modules of this folder with their faults planted, and prints the name of each function that has one.

A definition with `⟦right¦wrong⟧` in it becomes two: one with the right text, which is implemented by one with the wrong.
"""

import re
import sys
from pathlib import Path

FAULT: re.Pattern[str] = re.compile("⟦(.*?)¦(.*?)⟧")
PREAMBLE: str = "set_option linter.unusedVariables false\n\n"


def planted(block: str) -> str:
    if not FAULT.search(block):
        return block
    name = block.partition("def ")[2].split()[0]
    print(name)
    wrong = re.sub(rf"(?<![\w.]){name}\b", f"{name}Wrong", FAULT.sub(r"\2", block))
    right = FAULT.sub(r"\1", block)
    return f"private {wrong}\n@[implemented_by {name}Wrong] {right}"


for source in sorted(Path(__file__).parent.glob("*.lean")):
    blocks = source.read_text(encoding="utf-8").split("\n\n")
    Path(sys.argv[1], source.name).write_text(PREAMBLE + "\n\n".join(map(planted, blocks)), encoding="utf-8")
