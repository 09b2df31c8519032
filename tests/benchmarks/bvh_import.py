"""How other people's rigs import: python -m tests.benchmarks.bvh_import [FOLDER...]"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from inference.posing import Skeleton
from inference.posing.anatomy import find_anatomy
from inference.posing.anatomy.tree import Tree
from inference.posing.bvh import parse_bvh
from inference.posing.retarget import retarget
from inference.support.errors import InputError
from tests.shared_data import DATA


def limbs_of(bvh):
    body = find_anatomy(Tree(bvh.names, bvh.parents, bvh.points))
    return [(limb.root, limb.middle, limb.end) for limb in body.arms + body.legs]


def without_names(bvh):
    try:
        nameless = replace(bvh, names=[name and str(number) for number, name in enumerate(bvh.names)])
        return "the same limbs" if limbs_of(nameless) == limbs_of(bvh) else "other limbs"
    except InputError:
        return "refused"


def main(*folders):
    outcomes, worst, rigs = Counter(), {}, set()
    for path in sorted(path for folder in folders or [DATA] for path in Path(folder).rglob("*.bvh")):
        try:
            bvh = parse_bvh(path.read_bytes())
            imported = retarget(bvh, Skeleton())
        except InputError as error:
            print(f"{path.name}: {str(error)[:100]}")
            outcomes["refused"] += 1
            continue
        rigs.add(tuple(bvh.names))
        outcomes.update(["warned of" if imported.warning else "read", f"without names: {without_names(bvh)}"])
        worst = {part: max(error, worst.get(part, 0)) for part, error in imported.errors_deg.items()}
    print(
        f"{len(rigs)} rigs",
        *(f"{count:>4} {outcome}" for outcome, count in sorted(outcomes.items())),
        sep="\n",
    )
    print("worst degrees:", ", ".join(f"{part} {error:.1f}" for part, error in worst.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
