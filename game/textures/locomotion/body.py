"""The steady box that a sprite takes up, whatever its limbs do."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.clips.clip import Box
from game.textures.drawn.roles import IDLE, RUN, find_roles
from game.textures.feel import Feel
from game.textures.texture import Texture

# This share of the body lies outside the box on either side: an arm, a tail or the brim of a hat.
_OVERHANG = 0.06
_SAMPLED_FRAMES = 24


class Body(NamedTuple):
    """From the point that is steered. It is as wide to either side, so that mirroring leaves it in place."""

    half_width: float
    top: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def scaled(self, scale: float) -> "Body":
        return Body(self.half_width * scale, self.top * scale, self.bottom * scale)

    def boxes(self, points: np.ndarray) -> np.ndarray:
        """(n, 4): left, top, right and bottom about complex `points`."""
        x, y = points.real, points.imag
        return np.column_stack([x - self.half_width, y + self.top, x + self.half_width, y + self.bottom])


def body_of(texture: Texture, feel: Feel) -> Body:
    """In source px. The feet are where the idle has them, and a top view, which rotates, is square."""
    chosen = feel.hitbox_px or texture.hitbox_px
    if chosen:
        return Body(chosen[0] / 2, chosen[1] - feel.pivot_px[1], chosen[2] - feel.pivot_px[1])
    frames = np.flatnonzero(texture.track.present).tolist()
    rotates = texture.view == "top"
    if texture.kind == "cycle":
        roles = find_roles(texture, feel)
        standing = roles.actions.get(roles.names[IDLE] or roles.names[RUN] or "", {})
        frames = [frame for tag in standing.values() for frame in texture.tags[tag]] or frames
        rotates &= not roles.points
    half_width, top, bottom = _measured(texture, tuple(frames[:: len(frames) // _SAMPLED_FRAMES + 1]))
    if rotates:
        half = (2 * half_width + bottom - top) / 4
        return Body(half, -half, half)
    return Body(half_width, top - feel.pivot_px[1], bottom - feel.pivot_px[1])


def with_hitbox(texture: Texture, box: Box | None) -> Texture:
    """Drawn art is centred across on the artist's box, so that mirroring it leaves the box where it is."""
    if box is None or texture.kind != "cycle":
        return texture
    (left, top, width, height), (x, y) = box, texture.track.positions[0].tolist()
    shift = np.array([left + width / 2 - x, 0])
    cutouts = replace(texture.cutouts, corners=texture.cutouts.corners - shift)
    track = replace(texture.track, positions=texture.track.positions + shift)
    return replace(texture, cutouts=cutouts, track=track, hitbox_px=(width, top - y, top + height - y))


def hitbox_about(centre: Sequence[float], texture: Texture, feel: Feel, zoom: float = 1) -> Box | None:
    """The designer's or the artist's box, in a frame that has the sprite's `centre` there and `zoom` source px a px."""
    if not (feel.hitbox_px or texture.hitbox_px):
        return None
    body = body_of(texture, feel).scaled(1 / zoom)
    pivot = complex(*centre) + complex(*feel.pivot_px) / zoom
    left, top = pivot.real - body.half_width, pivot.imag + body.top
    return round(left), round(top), max(1, round(2 * body.half_width)), max(1, round(body.height))


@lru_cache(maxsize=8)
def _measured(texture: Texture, frames: tuple[int, ...]) -> Body:
    cutouts, rows = texture.cutouts, []
    for frame in frames:
        alpha, top = cutouts[frame][..., 3], cutouts.corners[frame, 1]
        mass = np.cumsum(alpha.sum(axis=0, dtype=float))
        left, right = np.searchsorted(mass, mass[-1] * np.array([_OVERHANG, 1 - _OVERHANG]))
        rows.append(((right + 1 - left) / 2 * cutouts.zoom, top, top + len(alpha) * cutouts.zoom))
    half_widths, tops, bottoms = np.array(rows).T
    # A run is off the ground for much of its cycle.
    return Body(float(np.median(half_widths)), float(np.median(tops)), float(np.percentile(bottoms, 75)))
