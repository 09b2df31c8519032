"""Divides a figure as the network saw it, and paints in what each arm hides."""

import numpy as np
from scipy import ndimage

from inference.puppet.masks import (
    at,
    box_of,
    depth,
    dilated,
    from_nearest,
    grown,
    opened,
    points_of,
    touching,
)
from inference.puppet.medial import along, arc_lengths
from inference.puppet.network import BODY, HEAD, LEG_PARTS
from inference.puppet.parts import Limb, Parts
from inference.puppet.puppet import LIMBS, Puppet

_SAMPLES = np.linspace(0, 1, 41)
# A limb has this many pixels this near its wrist or ankle, unless the user has put that somewhere else.
_FEWEST_PIXELS, _NEAR_PX = 12, 40
# An arm's outline may lie this far beyond the pixels that the network gave it.
_SLACK_PX = 3
_OUTLINE_PX = 3
_BROAD_PX = 11  # what is narrower is a line or a sliver


def limb_pixels(parts: np.ndarray, name: str) -> np.ndarray:
    """An arm includes its hand, and a leg what an arm hides of it."""
    side = int(name.startswith("r_"))
    if name.endswith("leg"):
        return parts[..., 0] == LEG_PARTS[side]
    return (parts[..., 1] == 1 + side) | (parts[..., 1] == 3 + side)


def seen_parts(puppet: Puppet) -> Parts | None:
    """None if the network saw no parts, or missed a limb that is to move."""
    if puppet.parts is None:
        return None
    mask, (under, arms) = puppet.mask, np.moveaxis(puppet.parts, 2, 0)
    seen = {name: limb_pixels(puppet.parts, name) for name in LIMBS}
    moving = [name for name in LIMBS if name not in puppet.fixed]
    labels = np.zeros(mask.shape, np.int8)
    limbs: list[Limb] = []
    for label, name in reversed(list(enumerate(moving, 1))):  # arms lie over legs
        own, joints = seen[name] & mask, np.array([puppet.joints[joint] for joint in LIMBS[name]])
        if (
            abs(joints[2] - joints[0]) < 3
            or (np.abs(points_of(own) - joints[2]) < _NEAR_PX).sum() < _FEWEST_PIXELS
        ):
            return None
        limbs.insert(0, _limb(name, own, joints))
        rows, columns = box = box_of(own, 4)
        is_end, local = (arms[box] > 2) | name.endswith("leg"), joints - complex(columns.start, rows.start)
        labels[box][_near_bones(own[box], is_end, local, limbs[0].radius)] = label
    spine = along(np.array([puppet.joints[name] for name in ("head", "chest", "pelvis")]), _SAMPLES)
    rows, columns = box = box_of(mask, 2)
    labels[box] = _without_scraps(
        labels[box], mask[box], under[box], spine - complex(columns.start, rows.start)
    )
    arm_count = sum(limb.name.endswith("arm") for limb in limbs)
    is_arm = mask & (labels > 0) & (labels <= arm_count)
    is_hidden = is_arm & opened(mask & np.where(is_arm, under > 0, True), _BROAD_PX)
    is_hidden &= touching(is_hidden, opened(mask & ~is_arm, _BROAD_PX))
    behind = np.where(is_hidden, 0, -1).astype(np.int8)
    for label, limb in enumerate(limbs[arm_count:], arm_count + 1):
        behind[is_hidden & seen[limb.name]] = label
    line = np.linspace(puppet.joints["head"], puppet.joints["chest"], 40)
    is_head = at(under, line) == HEAD
    neck = complex(line[39 - is_head[::-1].argmax()]) if is_head[:8].any() and not is_head.all() else None
    return Parts(
        from_nearest(labels, mask),
        limbs,
        neck,
        behind,
        _without_arms(puppet.picture, is_arm, behind >= 0),
        is_hand=arms > 2,
        is_face=mask & (under == (HEAD if neck else BODY)),
    )


def _limb(name: str, own: np.ndarray, joints: np.ndarray) -> Limb:
    """A hip may lie deep in a skirt, but the leg can only swing from where it is first seen."""
    rows, columns = box = box_of(own, 12)
    bones = along(joints, _SAMPLES) - complex(columns.start, rows.start)
    thickness = depth(own[box])
    first = min(int(at(dilated(own[box], 9), bones).argmax()), 28)
    radius = max(float(np.median(at(ndimage.maximum_filter(thickness, 21), bones[first:]))), 1.5)
    lengths = arc_lengths(joints)
    start = _SAMPLES[first]
    bend = max(lengths[1] / lengths[2], start + 0.4 * (1 - start))
    return Limb(name, along(joints, np.array([start, min(bend, 0.9), 1])), radius)


def _near_bones(own: np.ndarray, is_end: np.ndarray, joints: np.ndarray, radius: float) -> np.ndarray:
    """Without what lies elsewhere on the figure. `is_end` may reach far, as a sword or a shoe does."""
    gaps = np.abs(points_of(own)[:, None] - along(joints, _SAMPLES[::2]))
    near, on_bones = np.zeros_like(own), np.zeros_like(own)
    near[own] = (
        (gaps.min(axis=1) < 2 * radius + 12) | (gaps[:, -4:].min(axis=1) <= gaps.min(axis=1)) | is_end[own]
    )
    on_bones[own] = gaps.min(axis=1) < radius + 6
    return near & touching(dilated(near, 7), on_bones)


def _without_scraps(labels: np.ndarray, mask: np.ndarray, under: np.ndarray, spine: np.ndarray) -> np.ndarray:
    """A sliver along a limb, or a bit that touches only a limb, would be left hanging in the air as it moved."""
    body, near_spine = mask & (labels == 0), np.zeros_like(mask)
    near_spine[
        spine.imag.clip(0, len(mask) - 1).astype(int), spine.real.clip(0, mask.shape[1] - 1).astype(int)
    ] = True
    near_spine = dilated(near_spine, 25)
    is_sure = dilated(opened(body, _BROAD_PX), 5) | near_spine
    is_head = (under == HEAD) & dilated(opened(body & (under == HEAD), 3), 3)
    kept = body & (is_sure | is_head | ~dilated(labels > 0, 2 * _BROAD_PX + 1))
    kept &= touching(kept, near_spine | opened(body & is_head, _BROAD_PX)) | ~touching(body, labels > 0)
    return from_nearest(labels, kept | (labels > 0)) * mask


def _without_arms(picture: np.ndarray, is_arm: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    """The colours beside each hidden place are spread into it, and the body's outline is carried across."""
    mask = picture[..., 3] > 127
    if not hidden.any():
        return picture
    box = box_of(hidden, 40)
    patch, body = picture[box][..., :3], (mask & ~is_arm | hidden)[box]
    inward, repainted = (
        depth(np.pad(body, 20, mode="edge"))[20:-20, 20:-20],
        grown(hidden[box], _SLACK_PX) & body,
    )
    beside = body & ~grown(is_arm[box], _SLACK_PX + 2)
    known, edge = beside & (inward > 2 * _OUTLINE_PX), beside & (inward > 1) & (inward <= _OUTLINE_PX + 1)
    if not known[::3, ::3].any():
        return picture
    # The median passes over lines and buttons, which would otherwise be drawn out into streaks.
    colours = ndimage.median_filter(from_nearest(patch[::3, ::3], known[::3, ::3]), (9, 9, 1))
    colours = colours.repeat(3, axis=0).repeat(3, axis=1)[: len(patch), : patch.shape[1]]
    colours = ndimage.uniform_filter(colours.astype(np.float32), (7, 7, 1))
    if edge.any():
        pen = np.percentile(patch[edge], 25, axis=0)
        colours += (pen - colours) * (_OUTLINE_PX + 1.5 - inward).clip(0, 1)[..., None]
    result = picture.copy()
    result[box][repainted, :3] = colours[repainted]
    return result
