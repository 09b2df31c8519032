"""Where a creature carries its weight on land, from its silhouette: the head, then the legs, then the arms.

A puppet file holds none of this, so any change here changes how the creatures that users have saved move.
"""

import itertools
from dataclasses import dataclass, field, replace

import numpy as np

from inference.puppet.masks import at, box_of, joined, resized, span
from inference.puppet.medial import Silhouette, along, arc_lengths
from inference.puppet.puppet import LIMBS

# The figure is searched at this size, and the lengths below are in its pixels.
_SIZE_PX = 200
_SHORTEST_TIP, _SHORTEST_ARM = 4, 9
_MOST_TIPS = 14
_SIDES = (("l_", 1), ("r_", -1))


@dataclass(frozen=True)
class _Limb:
    path: np.ndarray  # from where it leaves the body to its tip
    radius: float
    slenderness: float  # length over width, or nothing if it was not seen
    approach: np.ndarray = field(default_factory=lambda: np.zeros(0, complex))  # the way to it from the head

    @property
    def length(self) -> float:
        return float(arc_lengths(self.path)[-1])


@dataclass(frozen=True)
class _Trunk:
    spine: np.ndarray  # from the top of the head to where the legs part
    head: complex
    neck: complex | None


def trunk_joints(mask: np.ndarray) -> dict[str, complex]:
    """Its head, chest, pelvis, shoulders and hips."""
    box = rows, columns = box_of(mask)
    shape = tuple(max(round(side * _SIZE_PX / span(box)), 1) for side in mask[box].shape)
    small = resized(mask[box], shape)
    body = Silhouette(joined(small > min(0.3, small.max() / 2)))
    crown = _crown(body)
    paths = _branches(body, crown) or [np.array([crown, crown + 1j])]
    leg_paths = _leg_paths(body, paths)
    trunk = _trunk(body, leg_paths or [max(paths, key=lambda path: path[-1].imag)])
    others = [path for path in paths if all(path is not leg for leg in leg_paths)]
    arms = _arms(body, others, trunk, leg_paths)
    legs = [_leg(body, path, trunk, arms) for path in leg_paths] or _joined_legs(body, trunk)
    if legs[0].path[len(legs[0].path) // 2].real < legs[1].path[len(legs[1].path) // 2].real:
        legs.reverse()
    limbs = dict(zip(LIMBS, (*arms, *legs), strict=True))
    joints = _placed(body, trunk, limbs)
    across, down = mask[box].shape[1] / shape[1], mask[box].shape[0] / shape[0]
    corner = complex(columns.start, rows.start)
    return {name: corner + complex(p.real * across, p.imag * down) for name, p in joints.items()}


def _branches(body: Silhouette, root: complex) -> list[np.ndarray]:
    """Paths from the root to each tip that sticks out, keeping clear of the edge."""
    before, covered, paths = body.ways_to(root), body.discs(body.points[[body.nearest(root)]]), []
    for _ in range(_MOST_TIPS):
        far, _ = body.spread(covered)
        if far.max() < _SHORTEST_TIP:
            break
        steps = [int(far.argmax())]
        while before[steps[-1]] >= 0:
            steps.append(before[steps[-1]])
        paths.append(body.points[steps[::-1]])
        covered |= body.discs(paths[-1][~covered[steps[::-1]]])
    return paths


def _crown(body: Silhouette) -> complex:
    """A place in the head: thick, high and central, which a raised hand or a plume is not."""
    aside = np.abs(body.points.real - np.median(body.points.real))
    return body.points[(body.depth[body.mask] - 0.5 * body.points.imag - 0.35 * aside).argmax()]


def _fork(body: Silhouette, path: np.ndarray, other: np.ndarray, share: float = 0.5) -> int:
    """The last step of `path` that is within this share of the other path's thickness."""
    near = np.abs(path[:, None] - other) <= share * at(body.depth, other) + 0.6
    return int(np.flatnonzero(near.any(axis=1)).max(initial=0))


def _leg_paths(body: Silhouette, paths: list[np.ndarray]) -> list[np.ndarray]:
    """The pair of tips that are low and that part well above the ground, as two toes do not."""
    height = len(body.mask)
    best, best_worth = [], 0.0
    lowest = [path for path in paths if path[-1].imag > 0.64 * height]
    for one, other in itertools.combinations(lowest, 2):
        fork = one[_fork(body, one, other)]
        low = sorted(path.imag.max() for path in (one, other))
        drop = low[0] - fork.imag - at(body.depth, fork)
        apart = min(abs(one[-1] - other[-1]), 0.12 * height)
        worth = 1.7 * low[0] + 0.5 * low[1] + 2 * min(drop, 0.18 * height) + apart
        # A hand that hangs low parts from a leg at the shoulders, and a hem's corner sticks out little.
        is_pair = low[1] - low[0] < 0.45 * (low[1] - fork.imag) + 2
        if is_pair and worth > best_worth:
            best, best_worth = [one, other], worth
    return best


def _trunk(body: Silhouette, leg_paths: list[np.ndarray]) -> _Trunk:
    path = leg_paths[0]
    crotch = _fork(body, path, leg_paths[1]) if len(leg_paths) == 2 else int(0.62 * len(path))
    spine = path[: crotch + 1]
    radii = at(body.depth, spine)
    above, below = np.maximum.accumulate(radii), np.maximum.accumulate(radii[::-1])[::-1]
    is_narrow = (radii < 0.88 * np.minimum(above, below)) | (radii < 0.45 * above)
    pinch = (above - radii) * (is_narrow & (spine.imag < 0.68 * len(body.mask)) & (above > 4))
    if not pinch.any():
        return _Trunk(spine, spine[radii.argmax()] - 0.3j * radii.max(), None)
    neck = int((pinch > 0.93 * pinch.max()).argmax())
    return _Trunk(spine, spine[radii[: neck + 1].argmax()], spine[neck])


def _limb(body: Silhouette, path: np.ndarray, trunk: np.ndarray) -> _Limb:
    """The end of a path that is clear of the trunk and about as thin as its far part."""
    path = path[min(_fork(body, path, trunk, 0.95), len(path) - 2) :]
    radii = at(body.depth, path)
    radius = float(np.median(radii[len(radii) // 4 :]))
    if radii[0] > 2.5 * radius + 2:
        radius = float(np.percentile(radii[len(radii) // 4 :], 40))
    start = min(int((radii <= 1.7 * radius + 0.6).argmax()), len(path) - 2)
    path, radii = path[start:], radii[start:]
    # A corner narrows evenly to its point. A limb is still thick near its end.
    thick_px = max(np.percentile(radii[: len(radii) // 2 + 1], 70), 2.5)
    fullness = min(1.5 * max(radii[2 * len(radii) // 3 :].mean(), 2.5) / thick_px, 1)
    return _Limb(path, radius, float(fullness * arc_lengths(path)[-1] / (2 * thick_px)))


def _leg(body: Silhouette, path: np.ndarray, trunk: _Trunk, arms: list[_Limb]) -> _Limb:
    """In a wide body, the way to a leg goes along with the way to an arm for a while."""
    leg = _limb(body, path, trunk.spine)
    shared = max((_fork(body, leg.path, arm.approach, 0.1) for arm in arms if len(arm.approach)), default=0)
    if not 0 < shared < 0.5 * len(leg.path):
        return leg
    return _limb(body, path, np.append(trunk.spine, leg.path[:shared]))


def _joined_legs(body: Silhouette, trunk: _Trunk) -> list[_Limb]:
    """Legs drawn together are split down the middle."""
    top = trunk.spine[-1]
    soles = body.points[body.points.imag > 0.88 * body.points.imag.max()]
    bottom = complex(soles.real.mean(), body.points.imag.max() + 1)
    radius = max(float(np.median(at(body.depth, np.linspace(top, bottom, 9)))) / 2, 1)
    return [_Limb(np.linspace(top, bottom, 9) + out * radius, radius, 0) for _, out in _SIDES]


def _arms(body: Silhouette, paths: list[np.ndarray], trunk: _Trunk, legs: list[np.ndarray]) -> list[_Limb]:
    """On each side, what sticks out furthest below the head. Ears, plaits and hems count for less."""
    frame = np.concatenate([trunk.spine, *legs])
    best: dict[int, tuple[float, _Limb]] = {}
    for path in paths:
        limb = _limb(body, path, frame)
        root, tip = limb.path[[0, -1]]
        beside = trunk.spine[np.abs(trunk.spine - root).argmin()]
        worth = limb.length * min(limb.slenderness / 1.5, 1)
        if trunk.neck is not None and path[_fork(body, path, frame)].imag < trunk.neck.imag - 2:
            worth *= 0.3 if root.imag < trunk.neck.imag - 4 else 0.7
        if legs and root.imag > trunk.spine[-1].imag + at(body.depth, trunk.spine[-1]):
            worth *= 0.25
        worth *= min(0.3 + 2 * abs((tip - beside).real) / abs(tip - beside + 1e-6), 1)
        out = 1 if (limb.path.mean() - beside).real > 0 else -1
        if worth > best.get(out, (_SHORTEST_ARM * 0.6,))[0]:
            best[out] = worth, replace(limb, approach=path[: -len(limb.path)])
    return [
        _up_to_shoulder(body, best[out][1], trunk, out) if out in best else _unseen_arm(body, trunk, out)
        for _, out in _SIDES
    ]


def _flank(body: Silhouette, trunk: _Trunk, rows: np.ndarray, out: int) -> np.ndarray:
    """Where the run of pixels through the spine ends on one side, in each row."""
    edges = []
    for row in rows.clip(0, len(body.mask) - 1).astype(int):
        column = int(trunk.spine[np.abs(trunk.spine.imag - row).argmin()].real)
        edges.append(column + out * np.append(body.mask[row, column::out], False).argmin())
    return np.array(edges) + 1j * rows


def _shoulder_row(body: Silhouette, trunk: _Trunk, out: int) -> float:
    """Where the body below the neck has nearly reached its width."""
    top = (trunk.head if trunk.neck is None else trunk.neck).imag
    rows = np.arange(top, top + 0.4 * max(trunk.spine[-1].imag - top, 0) + 2)
    widths = out * _flank(body, trunk, rows, out).real
    narrowest = widths[: len(rows) // 2 + 1].argmin()
    rows, widths = rows[narrowest:], widths[narrowest:]
    return float(rows[(widths >= widths.min() + 0.65 * np.ptp(widths)).argmax()])


def _up_to_shoulder(body: Silhouette, arm: _Limb, trunk: _Trunk, out: int) -> _Limb:
    """An arm that hangs against the body goes on up its side."""
    root, way = arm.path[0], arm.path[len(arm.path) * 2 // 3] - arm.path[0]
    if trunk.neck is None or way.imag < 1.2 * abs(way.real) or arm.radius < 2:
        return arm
    top = _shoulder_row(body, trunk, out) + arm.radius
    if root.imag < top + 3:
        return arm
    flank = _flank(body, trunk, np.arange(top, root.imag, 2), out)
    inset = np.clip(out * (flank[-1] - root).real, arm.radius, 2 * arm.radius)
    return replace(arm, path=np.concatenate([flank - out * inset, arm.path]))


def _unseen_arm(body: Silhouette, trunk: _Trunk, out: int) -> _Limb:
    top = _shoulder_row(body, trunk, out) + 4
    flank = _flank(body, trunk, np.linspace(top, max(trunk.spine[-1].imag, top + 20), 9), out)
    return _Limb(flank - 4 * out, 4, 0)


def _placed(body: Silhouette, trunk: _Trunk, limbs: dict[str, _Limb]) -> dict[str, complex]:
    joints = {"head": trunk.head}
    for name, limb in limbs.items():
        path = limb.path
        inward = path[0] - along(path, 0.3)
        inward /= abs(inward) + 1e-9
        is_leg = name.endswith("leg")
        hidden = _hidden_thigh(body, trunk, limb, inward) if is_leg else 0.5 * limb.radius * inward
        joints[LIMBS[name][0]] = path[0] + hidden
    joints["chest"] = (joints["l_shoulder"] + joints["r_shoulder"]) / 2
    joints["pelvis"] = (joints["l_hip"] + joints["r_hip"]) / 2
    if trunk.neck is None:  # the face is on the body, but the head has to be above the chest
        joints["head"] = complex(trunk.head.real, min(trunk.head.imag, 0.7 * joints["chest"].imag))
    return joints


def _hidden_thigh(body: Silhouette, trunk: _Trunk, leg: _Limb, inward: complex) -> complex:
    """From where a leg is first seen to its hip, which is well inside a skirt or shorts."""
    hidden = leg.radius
    if trunk.neck is not None and at(body.depth, trunk.spine[-1]) > 4:
        to_ground, to_neck = leg.path.imag.max() - leg.path[0].imag, leg.path[0].imag - trunk.neck.imag
        hidden = max(hidden, 0.25 * (to_neck - to_ground))
    way = inward - 1j
    return hidden * way / (abs(way) + 1e-9)
