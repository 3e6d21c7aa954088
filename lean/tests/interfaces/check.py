"""Compares random interfaces with Lean: check.py REPOSITORY FOLDER FIRST_SEED COUNT"""

import os
import shutil
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from calls import Interface
from groups import AGREE, LACKING, Group
from tools import Tools

# Seeds share modules only within a run of this many: the worker tries each class on the types of all of them.
BLOCK: int = 10


def grouped(seeds: range) -> list[list[Interface]]:
    """Of ten seeds, six use `with`. Three are merged. So is the last, but alone, since a refusal stops them all."""
    groups: dict[tuple[int, str], list[Interface]] = defaultdict(list)
    for seed in seeds:
        is_shared, is_alone = seed % 10 > 3, seed % 10 == 0
        key = (seed, "alone") if is_alone else (seed // BLOCK, "shared" if is_shared else "merged")
        groups[key].append(Interface(seed, is_shared, is_bold=is_shared or is_alone))
    return list(groups.values())


def main(repository: Path, folder: Path, seeds: range) -> bool:
    tools, counts = Tools(repository), Counter[str]()

    def check(interfaces: list[Interface]) -> Group:
        group = Group(tools, folder / str(interfaces[0].seed), interfaces)
        shutil.rmtree(group.folder, ignore_errors=True)
        group.check()
        if not group.differences:
            shutil.rmtree(group.folder)
        return group

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for group in pool.map(check, grouped(seeds)):
            counts.update(group.counts, differences=len(group.differences))
            verdict = f"differ; see {group.folder}" if group.differences else "agree"
            print(*group.differences, f"Seeds {list(group.interfaces)} {verdict}", sep="\n", flush=True)
    print(*(f"{count:7} {what}" for what, count in sorted(counts.items())), sep="\n")
    # Having no impl is never a wrong answer, so too much of that must fail too.
    is_telling = counts[AGREE] > 3 * counts[LACKING]
    if not is_telling:
        print("Too few calls have an impl.")
    return is_telling and not counts["differences"]


if __name__ == "__main__":
    first, count = int(sys.argv[3]), int(sys.argv[4])
    sys.exit(0 if main(Path(sys.argv[1]), Path(sys.argv[2]).resolve(), range(first, first + count)) else 1)
