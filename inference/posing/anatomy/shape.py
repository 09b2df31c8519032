"""Finds limbs by shape alone: the two pairs of like two-bone chains that best make a human body.

Each cost is a sum of squared distances from the usual, in standard deviations.
"""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from inference.posing.anatomy.tree import Chain, Limbs, Tree
from inference.posing.geometry import length

# A usual ratio, and the spread of its logarithm among people and cartoons.
_UPPER_TO_LOWER = (1.07, 0.17)
_LEFT_TO_RIGHT = (1.0, 0.08)
_ARM_TO_LEG = (0.63, 0.15)
_TRUNK_TO_LEG = (0.6, 0.2)
_SHOULDERS_TO_LEG = (0.42, 0.22)
_HIPS_TO_LEG = (0.23, 0.3)
_MOST_SEGMENTS = 4  # of one bone; MMD has up to three twist bones in a forearm
_KINK_SPREAD_DEG = 9.0
_SEGMENT_COST, _BRANCH_COST = 0.7, 4.0  # a joint that branches is a wrist, and no twist bone
_STIFF_DEG, _STIFF_COST = 8.0, 2.0  # an elbow or a knee that never bends may be a twist bone
_SIZE_REWARD = 4.0  # for each factor of e, so that fingers do not pass for a small body
_UPSIDE_DOWN_COST = 40.0  # a root at the arms' end of the trunk is rarer than arms that are longer than legs
_CHAINS_TRIED, _FORKS_TRIED, _PAIRS_TRIED = 300, 6, 20

# Past these ratios a limb is not believed.
_MOST_UNEVEN_BONES, _MOST_UNEVEN_SIDES, _ARM_TO_LEG_RANGE = 2.0, 1.3, (0.3, 1.6)
_MOST_KINK_DEG = 45.0

Pair = tuple[Chain, Chain]


def limbs_by_shape(tree: Tree, along: Limbs | None = None) -> Limbs | None:
    """Which side is the left is not settled here. With `along`, elbows and knees are sought only on those limbs."""
    on_arms, on_legs = (
        {joint for limb in pair for joint in tree.span(limb.root, limb.end)} or set(range(len(tree.names)))
        for pair in ((along[:2], along[2:]) if along else ((), ()))
    )
    sizes = {chain: _size(tree, chain) for chain in _chains(tree, on_arms | on_legs)}
    longest = sorted(sizes, key=sizes.__getitem__, reverse=True)[: 10 * _CHAINS_TRIED]
    costs = {chain: _chain_cost(tree, chain) for chain in longest}
    chains = sorted(costs, key=costs.__getitem__)[:_CHAINS_TRIED]
    alike = (
        (a, b)
        for a, b in itertools.combinations(chains, 2)
        if 1 / _MOST_UNEVEN_SIDES < sizes[a] / sizes[b] < _MOST_UNEVEN_SIDES and _apart(tree, a, b)
    )
    pair_costs = {(a, b): costs[a] + costs[b] + _pair_cost(tree, a, b) for a, b in alike}
    pairs = _varied(tree, sorted(pair_costs, key=pair_costs.__getitem__))
    best, least = None, math.inf
    for arms, legs in itertools.permutations(pairs, 2):
        cost = pair_costs[arms] + pair_costs[legs]
        in_place = arms[0].middle in on_arms and legs[0].middle in on_legs
        if cost < least and in_place and all(_apart(tree, arm, leg) for arm in arms for leg in legs):
            cost += _body_cost(tree, arms, legs)
            if cost < least:
                best, least = Limbs(*arms, *legs), cost
    return best


def shape_cost(tree: Tree, limbs: Limbs) -> float:
    """What `limbs_by_shape` makes least."""
    arms, legs = limbs[:2], limbs[2:]
    pairs = _pair_cost(tree, *arms) + _pair_cost(tree, *legs)
    return sum(_chain_cost(tree, chain) for chain in limbs) + pairs + _body_cost(tree, arms, legs)


def is_whole(tree: Tree, limbs: Limbs) -> bool:
    """Whether these are four separate limbs of one tree, and every bone has a length."""
    solid = all(min(_bones(tree, chain)) > tree.nothing for chain in limbs)
    return solid and all(_apart(tree, a, b) for a, b in itertools.combinations(limbs, 2))


def deformity(tree: Tree, limbs: Limbs) -> str | None:
    """The first way in which whole limbs are not a person's."""
    for kind, pair in (("arm", limbs[:2]), ("leg", limbs[2:])):
        for chain in pair:
            root, middle, end = (tree.labels[joint] for joint in chain)
            upper, lower = _bones(tree, chain)
            if not 1 / _MOST_UNEVEN_BONES < upper / lower < _MOST_UNEVEN_BONES:
                return f"{root} to {middle} is {upper / lower:.1f} times as long as {middle} to {end}"
            for start, stop in itertools.pairwise(chain):
                kink = tree.kink_deg(start, stop)
                if kink > _MOST_KINK_DEG:
                    return f"the bone from {tree.labels[start]} to {tree.labels[stop]} bends by {kink:.0f} degrees"
        shorter, longer = sorted(_size(tree, chain) for chain in pair)
        if longer / shorter > _MOST_UNEVEN_SIDES:
            return f"one {kind} is {longer / shorter:.1f} times as long as the other"
    ratio = _size(tree, limbs.l_arm) / _size(tree, limbs.l_leg)
    low, high = _ARM_TO_LEG_RANGE
    return None if low < ratio < high else f"the arms are {ratio:.1f} times as long as the legs"


def _chains(tree: Tree, middles: set[int]) -> Iterator[Chain]:
    for end, path in enumerate(tree.paths):
        if tree.lengths[end] > tree.nothing:
            above = tree.places(path)[-2::-1]
            for lower, upper in itertools.product(range(_MOST_SEGMENTS), range(1, _MOST_SEGMENTS + 1)):
                if lower + upper < len(above) and above[lower] in middles:
                    chain = Chain(above[lower + upper], above[lower], end)
                    if min(_bones(tree, chain)) > tree.nothing:
                        yield chain


def _varied(tree: Tree, pairs: list[Pair]) -> list[Pair]:
    """The first few from each fork, so that the many ways to cut a skirt or a hand do not crowd out the arms."""
    by_fork: dict[int, dict[tuple[int, ...], Pair]] = {}
    for a, b in pairs:
        ways = by_fork.setdefault(tree.fork(a.root, b.root), {})
        ways.setdefault((*a[:2], *b[:2], len(tree.paths[a.end]), len(tree.paths[b.end])), (a, b))
    return [
        pair for ways in list(by_fork.values())[:_FORKS_TRIED] for pair in list(ways.values())[:_PAIRS_TRIED]
    ]


def _apart(tree: Tree, a: Chain, b: Chain) -> bool:
    return tree.fork(a.root, b.root) not in (-1, a.root, b.root)


def _bones(tree: Tree, chain: Chain) -> tuple[float, float]:
    return tree.distance(chain.root, chain.middle), tree.distance(chain.middle, chain.end)


def _size(tree: Tree, chain: Chain) -> float:
    return sum(_bones(tree, chain))


def _unusual(a: float, b: float, usual: tuple[float, float]) -> float:
    return (math.log(a / b / usual[0]) / usual[1]) ** 2


def _chain_cost(tree: Tree, chain: Chain) -> float:
    upper, lower = _bones(tree, chain)
    cost = _unusual(upper, lower, _UPPER_TO_LOWER) - _SIZE_REWARD * math.log(upper + lower)
    cost += _SEGMENT_COST * (len(tree.places(tree.span(chain.root, chain.end))) - len(chain))
    passed = [joint for bone in itertools.pairwise(chain) for joint in tree.span(*bone)[1:-1]]
    cost += _BRANCH_COST * sum(len(tree.children[joint]) > 1 for joint in passed)
    cost += sum((tree.kink_deg(*bone) / _KINK_SPREAD_DEG) ** 2 for bone in itertools.pairwise(chain))
    return cost + _STIFF_COST if tree.bend_deg(*chain).max() < _STIFF_DEG else cost


def _pair_cost(tree: Tree, a: Chain, b: Chain) -> float:
    return sum(
        _unusual(*sides, _LEFT_TO_RIGHT) for sides in zip(_bones(tree, a), _bones(tree, b), strict=True)
    )


def _body_cost(tree: Tree, arms: Pair, legs: Pair) -> float:
    (shoulder, other_shoulder), (hip, other_hip) = ([chain.root for chain in pair] for pair in (arms, legs))
    leg = (_size(tree, legs[0]) + _size(tree, legs[1])) / 2
    trunk = float(np.mean(length(tree.bone(hip, shoulder) + tree.bone(other_hip, other_shoulder)))) / 2
    pelvis, chest = tree.fork(hip, other_hip), tree.fork(shoulder, other_shoulder)
    return (
        _unusual(_size(tree, arms[0]), leg, _ARM_TO_LEG)
        + _unusual(trunk, leg, _TRUNK_TO_LEG)
        + _unusual(tree.distance(shoulder, other_shoulder), leg, _SHOULDERS_TO_LEG)
        + _unusual(max(tree.distance(hip, other_hip), leg / 10), leg, _HIPS_TO_LEG)
        + (_UPSIDE_DOWN_COST if tree.hangs_from(pelvis, chest) else 0)
    )
