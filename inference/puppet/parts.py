"""A figure's body and limbs, and how they are divided by its mask and its joints alone."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from inference.puppet.masks import at, from_nearest, grown, joined, largest
from inference.puppet.medial import Silhouette, along, arc_lengths
from inference.puppet.puppet import LIMBS, Puppet

# The mask is divided on a grid this coarse.
_STEP_PX = 2
_SAMPLES = np.linspace(0, 1, 41)


@dataclass(frozen=True)
class Limb:
    name: str
    joints: np.ndarray  # (3,): the pivot, where it leaves the body; the elbow or knee; the wrist or ankle
    radius: float

    @property
    def length(self) -> float:
        return float(arc_lengths(self.joints)[-1])

    @property
    def out(self) -> int:
        """The side of the picture that it is on: 1 is the right."""
        return 1 if self.name.startswith("l_") else -1


@dataclass(frozen=True)
class Parts:
    labels: np.ndarray  # for every pixel, the nearest part: 0 is the body, and then each limb
    limbs: list[Limb]
    neck: complex | None  # None if the head is one with the body
    # Only the network sees the rest.
    behind: np.ndarray | None = None  # the part that an arm hides at each pixel, or -1
    without_arms: np.ndarray | None = None  # the picture, with those parts painted in
    is_hand: np.ndarray | None = None  # with what it holds
    is_face: np.ndarray | None = None


def divide(puppet: Puppet) -> Parts:
    small = ndimage.maximum_filter(puppet.mask, _STEP_PX)[1::_STEP_PX, 1::_STEP_PX]
    shape = Silhouette(joined(small))
    joints = {name: point / _STEP_PX for name, point in puppet.joints.items()}
    spine = _on_mask(shape, along(np.array([joints[name] for name in ("head", "chest", "pelvis")]), _SAMPLES))
    limbs, seeds = [], np.full(len(shape.points), -1)
    for name in LIMBS:
        if name not in puppet.fixed:
            limbs.append(_limb(shape, name, np.array([joints[joint] for joint in LIMBS[name]]), spine))
    seeds[_bulk(shape, spine, max((limb.radius for limb in limbs), default=0))] = 0
    for limb in limbs:  # a collar bone or a hip bone, which keeps the pivot on the body
        middle = joints["chest" if limb.name.endswith("arm") else "pelvis"]
        seeds[shape.discs(np.linspace(middle, limb.joints[0], 16))] = 0
    nearest = np.full(len(shape.points), np.inf)
    for label, limb in enumerate(limbs, 1):
        bones = _on_mask(shape, along(limb.joints, _SAMPLES))
        reach = np.clip(at(shape.depth, bones) + 1, 0.7 * limb.radius, 1.5 * limb.radius + 1)
        inside = np.flatnonzero(shape.discs(bones, reach))
        gaps = np.abs(shape.points[inside, None] - bones)
        # Nothing behind the pivot is the limb's, and of two limbs that touch the nearer has the pixel.
        own = (gaps.argmin(axis=1) > 0) & (gaps.min(axis=1) < nearest[inside])
        seeds[inside[own]], nearest[inside[own]] = label, gaps.min(axis=1)[own]
    core = along(spine, np.linspace(0, 1, 200))
    seeds[shape.discs(core, np.maximum(0.4 * at(shape.depth, core), 1.2))] = 0
    # What is thick beside a stroke of an arm is the body's, even if it is thinner than a leg.
    nearer = seeds[shape.spread(seeds >= 0)[1]]
    for label, limb in enumerate(limbs, 1):
        seeds[(nearer == label) & (seeds < 0) & _bulk(shape, spine, 1.3 * limb.radius)] = 0
    labels = _spread(shape, seeds)
    rows = np.minimum(np.arange(puppet.mask.shape[0]) // _STEP_PX, small.shape[0] - 1)
    columns = np.minimum(np.arange(puppet.mask.shape[1]) // _STEP_PX, small.shape[1] - 1)
    neck = _neck(shape, joints["head"], joints["chest"])
    limbs = [Limb(limb.name, limb.joints * _STEP_PX, limb.radius * _STEP_PX) for limb in limbs]
    return Parts(labels[np.ix_(rows, columns)], limbs, neck and neck * _STEP_PX)


def _on_mask(shape: Silhouette, points: np.ndarray) -> np.ndarray:
    return np.array(
        [point if at(shape.mask, point) else shape.points[shape.nearest(point)] for point in points]
    )


def _limb(shape: Silhouette, name: str, joints: np.ndarray, spine: np.ndarray) -> Limb:
    """A hip may lie deep in a skirt, but the leg can only swing from where it is first seen."""
    if abs(joints[2] - joints[0]) < 3:
        joints = joints[0] + np.array([0, 1.5j, 3j])
    bones = along(joints, _SAMPLES)
    radii = at(ndimage.maximum_filter(shape.depth, 3), _on_mask(shape, bones))
    radius = float(np.median(radii[len(radii) // 3 :]))
    half_trunk = 0.5 * at(shape.depth, spine[len(spine) // 2 :]).max() if radius > 4 else 0
    is_clear = radii <= max(1.7 * radius + 0.6, half_trunk)
    first = min(int(is_clear.argmax()), 24)
    radius = max(radius, float(np.median(radii[first : first + 16])))
    start = max(_SAMPLES[first] - 0.5 * radius / arc_lengths(joints)[-1], 0)
    return Limb(name, pivoted(joints, start), radius)


def pivoted(joints: np.ndarray, start: float) -> np.ndarray:
    """A limb's three joints, when it starts at that share of its length."""
    _, upper, whole = arc_lengths(joints)
    bend = max(upper / whole, start + 0.4 * (1 - start))
    return along(joints, np.array([start, min(bend, 0.9), 1]))


def _bulk(shape: Silhouette, spine: np.ndarray, limb_radius: float) -> np.ndarray:
    """The pixels that are surely the body's: those round the spine, and in whatever is thicker than a limb."""
    thickest = 1.6 * limb_radius + 1
    thick = shape.depth > thickest
    labels, _ = ndimage.label(thick)
    core = np.isin(labels, at(labels, spine)) & thick
    return shape.discs(spine) | grown(core, thickest + 1)[shape.mask]


def _spread(shape: Silhouette, seeds: np.ndarray) -> np.ndarray:
    """Labels for the whole picture. A scrap of the body that a limb cuts off goes with the limb."""
    plane = np.zeros(shape.mask.shape, bool)
    plane[shape.mask] = seeds[shape.spread(seeds >= 0)[1]] == 0
    seeds = np.where((seeds == 0) & ~largest(plane)[shape.mask], -1, seeds)
    labels = np.zeros(shape.mask.shape, np.int8)
    labels[shape.mask] = seeds[shape.spread(seeds >= 0)[1]]
    return from_nearest(labels, shape.mask)


def _neck(shape: Silhouette, head: complex, chest: complex) -> complex | None:
    line = _on_mask(shape, np.linspace(head, chest, 24))
    radii = at(shape.depth, line)
    narrow = radii <= radii.min() + 0.5
    return complex(line[narrow.argmax()]) if radii.min() < 0.8 * radii[0] else None
