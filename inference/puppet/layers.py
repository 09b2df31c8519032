"""Divides a figure as the network saw it, and paints in what each arm hides."""

import numpy as np
from scipy import ndimage

from inference.puppet.masks import (
    at,
    box_of,
    depth,
    dilated,
    filled,
    from_nearest,
    grown,
    opened,
    points_of,
    touching,
)
from inference.puppet.medial import along, arc_lengths
from inference.puppet.network import BODY, HEAD, LEG_PARTS
from inference.puppet.parts import Limb, Parts, pivoted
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
    spine = along(np.array([puppet.joints[name] for name in ("head", "chest", "pelvis")]), _SAMPLES)
    labels, thickness = np.zeros(mask.shape, np.int8), depth(mask[::2, ::2])
    moving = [name for name in LIMBS if name not in puppet.fixed]
    limbs: list[Limb] = []
    for label, name in reversed(list(enumerate(moving, 1))):  # arms lie over legs
        joints = np.array([puppet.joints[joint] for joint in LIMBS[name]])
        own = _outside_trunk(filled(limb_pixels(puppet.parts, name)) & mask, thickness, joints, spine)
        at_end = _within(own, joints[2:], _NEAR_PX)
        if abs(joints[2] - joints[0]) < 3 or at_end.sum() < _FEWEST_PIXELS:
            return None
        limbs.insert(0, _limb(name, own, joints))
        # A sword or a shoe may reach far from the bones.
        is_end = own if name.endswith("leg") else touching(own & (arms > 2), at_end)
        labels[_near_bones(own, is_end, joints, limbs[0].radius)] = label
    labels = _without_scraps(labels, mask, under, spine)
    arm_count = sum(name.endswith("arm") for name in moving)
    is_arm = mask & (labels > 0) & (labels <= arm_count)
    is_hidden = is_arm & opened(mask & (~is_arm | (under > 0)), _BROAD_PX)
    is_hidden = touching(is_hidden, opened(mask & ~is_arm, _BROAD_PX))
    behind = np.where(is_hidden, 0, -1).astype(np.int8)
    for label, name in enumerate(moving[arm_count:], arm_count + 1):
        behind[is_hidden & limb_pixels(puppet.parts, name)] = label
    line = np.linspace(puppet.joints["head"], puppet.joints["chest"], 40)
    is_head = at(under, line) == HEAD
    neck = complex(line[is_head][-1]) if is_head[:8].any() and not is_head.all() else None
    is_face = mask & (under == (HEAD if neck else BODY))
    painted_in = _without_arms(puppet.picture, is_arm, is_hidden)
    return Parts(labels, limbs, neck, behind, painted_in, is_hand=arms > 2, is_face=is_face)


def _within(own: np.ndarray, points: np.ndarray, reach_px: float) -> np.ndarray:
    """The pixels of `own` that are that near one of the points."""
    near = own.copy()
    near[own] = np.abs(points_of(own)[:, None] - points).min(axis=1) < reach_px
    return near


def _outside_trunk(
    own: np.ndarray, thickness: np.ndarray, joints: np.ndarray, spine: np.ndarray
) -> np.ndarray:
    """A limb that sticks out leaves the body's outline whole. `thickness` is the mask's depth, at half size."""
    bones = along(joints, _SAMPLES[len(_SAMPLES) // 2 :]) / 2
    radius = np.median(at(ndimage.maximum_filter(thickness, 7), bones))
    thickest = 1.5 * radius + 2
    trunk = grown(touching(thickness > thickest, _marked(thickness.shape, spine / 2)), thickest + 1)
    if at(trunk, bones).mean() > 0.3:
        return own
    trunk = trunk.repeat(2, axis=0).repeat(2, axis=1)[: len(own), : own.shape[1]]
    # What is as broad as the limb itself is its upper part, lying against the body.
    own = own & (~trunk | opened(own, 2 * max(int(1.5 * radius), 7) + 1))
    return own & touching(dilated(own, 5), _marked(own.shape, 2 * bones))


def _marked(shape: tuple[int, ...], points: np.ndarray) -> np.ndarray:
    mask = np.zeros(shape, bool)
    mask[points.imag.clip(0, shape[0] - 1).astype(int), points.real.clip(0, shape[1] - 1).astype(int)] = True
    return mask


def _limb(name: str, own: np.ndarray, joints: np.ndarray) -> Limb:
    """It swings from where it is first seen."""
    rows, columns = box = box_of(own, 12)
    bones = along(joints, _SAMPLES) - complex(columns.start, rows.start)
    thickness = depth(own[box])
    first = min(int(at(dilated(own[box], 9), bones).argmax()), 28)
    radius = max(float(np.median(at(ndimage.maximum_filter(thickness, 21), bones[first:]))), 1.5)
    return Limb(name, pivoted(joints, _SAMPLES[first]), radius)


def _near_bones(own: np.ndarray, is_end: np.ndarray, joints: np.ndarray, radius: float) -> np.ndarray:
    """Without what lies elsewhere on the figure."""
    bones = along(joints, _SAMPLES[::2])
    near = (
        is_end | _within(own, bones, 2 * radius + 12) | _within(own, joints[2:], arc_lengths(joints)[-1] / 2)
    )
    return near & touching(dilated(near, 7), _within(own, bones, radius + 6))


def _without_scraps(labels: np.ndarray, mask: np.ndarray, under: np.ndarray, spine: np.ndarray) -> np.ndarray:
    """A sliver along a limb, or a bit that touches only a limb, would be left hanging in the air as it moved."""
    is_limb, near_spine = labels > 0, dilated(_marked(mask.shape, spine), 25)
    body, head = mask & ~is_limb, mask & ~is_limb & (under == HEAD)
    is_sure = dilated(opened(body, _BROAD_PX), 5) | near_spine | dilated(opened(head, 3), 3)
    kept = body & (is_sure | ~dilated(is_limb, 2 * _BROAD_PX + 1))
    kept &= touching(kept, near_spine | opened(head, _BROAD_PX)) | (head & ~touching(body, is_limb))
    return from_nearest(labels, kept | is_limb)


def _without_arms(picture: np.ndarray, is_arm: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    """The colours beside each hidden place are spread into it, and the body's outline is carried across."""
    mask = picture[..., 3] > 127
    if not hidden.any():
        return picture
    box = box_of(hidden, 40)
    patch, body = picture[box][..., :3], (mask & ~is_arm | hidden)[box]
    inward = depth(np.pad(body, 20, mode="edge"))[20:-20, 20:-20]
    repainted = grown(hidden[box], _SLACK_PX) & body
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
