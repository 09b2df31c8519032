"""The neck and head: at their T-pose angles to the chest, unless they are aimed or pinned."""

import numpy as np

from inference.posing.body import Body
from inference.posing.geometry import UP, Array, facing_frames, smoothstep, unit
from inference.posing.ik import aimed, middle_joint
from inference.posing.skeleton import CHEST, HEAD, HEAD_TOP, NECK

# The weight of the world's up against the network's, for a head that is given only a direction.
_UPRIGHTNESS = 1.5


def needs_head(body: Body) -> bool:
    return "head" in body.turns


def _gaze(body: Body) -> Array:
    setting = body.turns["head"]
    return setting if setting.ndim == 2 else setting[..., 2]


def head_inputs(body: Body) -> Array:
    """In the chest's frame: where the face points, the way up, and the way to the pelvis."""
    return (
        np.stack([_gaze(body), np.tile(UP, (len(body), 1)), -body.trunk[..., 1]], 1) @ body.frames[:, CHEST]
    )


def take_head(body: Body, found: Array) -> None:
    """`found` is the head's up axis, then the way from the neck to the head."""
    chest = body.frames[:, CHEST]
    up, neck = (unit(found) @ chest.mT).transpose(1, 0, 2)
    head = body.turns["head"]
    if head.ndim == 2:
        # Upside down, a head gives up on upright rather than wring its neck.
        head = facing_frames(head, up + UP * (_UPRIGHTNESS * smoothstep(up[:, 1:2], -0.5, 0.3)))
    body.frames[:, HEAD] = head
    body.frames[:, NECK] = aimed(chest, body.skeleton.offsets[HEAD], neck + 0.5 * (head[..., 1] - up))


def build_head(body: Body) -> None:
    size, frames, base = body.skeleton, body.frames, body.rig[:, NECK]
    to_head, to_top = size.offsets[HEAD], size.offsets[HEAD_TOP]
    is_aimed = needs_head(body)
    if not is_aimed:
        frames[:, NECK] = frames[:, CHEST]
    if "head" in body.pinned:
        frames[:, NECK] = aimed(frames[:, NECK], to_head, body.goals[:, HEAD] - base)
    elif "head_top" in body.pinned:
        top = body.goals[:, HEAD_TOP]
        pole = frames[:, NECK] @ to_head - frames[:, CHEST, :, 2] * size.neck
        frames[:, NECK] = aimed(
            frames[:, NECK], to_head, middle_joint(base, top, size.neck, size.head, pole) - base
        )
    head = body.rig[:, HEAD] = base + frames[:, NECK] @ to_head
    if not is_aimed:
        frames[:, HEAD] = frames[:, NECK]
    if "head_top" in body.pinned:
        frames[:, HEAD] = aimed(frames[:, HEAD], to_top, body.goals[:, HEAD_TOP] - head)
    frames[:, HEAD_TOP] = frames[:, HEAD]
    body.rig[:, HEAD_TOP] = head + frames[:, HEAD] @ to_top
