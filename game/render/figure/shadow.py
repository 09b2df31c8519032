"""The figure's soft shadow on the floor."""

import numpy as np
import pygame

from game.render.surfaces import to_surface
from inference.posing.pose import Pose
from inference.posing.skeleton import INDEX
from inference.raster.view import View
from inference.support import arguments

_COLOUR = (30, 16, 48)
_DARKEST = 110
# Each limb as two joints and a radius in metres.
_LIMBS = (
    ("pelvis", "neck", 0.2),
    ("head", "head_top", 0.2),
    *(
        (side + start, side + end, radius_m)
        for side in ("l_", "r_")
        for start, end, radius_m in (
            ("shoulder", "elbow", 0.07),
            ("elbow", "wrist", 0.07),
            ("hip", "knee", 0.1),
            ("knee", "ankle", 0.08),
            ("ankle", "toe", 0.11),
        )
    ),
)
_STARTS, _ENDS = np.array([(INDEX[start], INDEX[end]) for start, end, _ in _LIMBS]).T
_RADII_M = np.array([limb[2] for limb in _LIMBS])
_ALONG = np.linspace(0, 1, 4)[:, None, None]
_GRID = (40, 20)
# Seen from the side the floor is a line, but a shadow needs some thickness to read as one.
_FLATTEST = 0.14
# Her face then fills an 8K screen. Much larger, rasterising her takes gigabytes.
_TALLEST_PX = 50_000


def check_drawable(surface: pygame.Surface, pose: Pose, view: View) -> None:
    arguments.instance("surface", surface, pygame.Surface, "a pygame.Surface")
    arguments.instance("pose", pose, Pose, "one Pose")
    arguments.instance("view", view, View, "a View")
    arguments.number("px_per_m", view.px_per_m, 0, _TALLEST_PX / pose.skeleton.height)


def draw_shadow(surface: pygame.Surface, pose: Pose, view: View) -> None:
    check_drawable(surface, pose, view)
    surface.blit(*paint_shadow(surface.get_clip(), pose, view))


def paint_shadow(clip: pygame.Rect, pose: Pose, view: View) -> tuple[pygame.Surface, tuple[int, int]]:
    """The light is overhead: what is near the floor casts a dark, tight shadow, and the rest a faint one."""
    starts, ends = pose.rig_points[_STARTS], pose.rig_points[_ENDS]
    blobs = (starts + (ends - starts) * _ALONG).reshape(-1, 3)
    size = pose.skeleton.height / 1.72
    height = np.maximum(blobs[:, 1], 0) / size
    radius_px = (np.tile(_RADII_M, len(_ALONG)) + 0.05 * np.minimum(height, 2)) * size * view.px_per_m
    reach = radius_px[:, None] * (1, max(abs(view.axes[2, 1]), _FLATTEST))
    centres = view.project(blobs * (1, 0, 1))[:, :2]
    low, high = (centres - 1.7 * reach).min(axis=0), (centres + 1.7 * reach).max(axis=0)
    low, high = np.floor(np.maximum(low, clip.topleft)), np.ceil(np.minimum(high, clip.bottomright))
    if (high <= low).any():
        return pygame.Surface((0, 0)), (0, 0)
    across, down = (
        np.exp(-1.5 * ((np.linspace(low[i], high[i], _GRID[i])[:, None] - centres[:, i]) / reach[:, i]) ** 2)
        for i in (0, 1)
    )
    density = (down * (0.12 + np.exp(-height / 0.2))) @ across.T
    bgra = np.empty((_GRID[1], _GRID[0], 4), np.uint8)
    bgra[..., :3] = _COLOUR[::-1]
    bgra[..., 3] = _DARKEST * (1 - np.exp(-1.3 * density))
    small = to_surface(bgra, bgra=True)
    return pygame.transform.smoothscale(small, (high - low).tolist()), (int(low[0]), int(low[1]))
