"""Puts the painted figure on a surface or into an array."""

import numpy as np
import pygame

from game.render.figure.painter import Box, Painting
from game.render.figure.shadow import check_drawable
from game.render.surfaces import to_surface
from inference.animation.acting import Acting
from inference.posing.pose import Pose
from inference.raster.patches import placed
from inference.raster.view import View
from inference.support import arguments

# Drawn smaller than this, her face needs three samples each way instead of two.
_SMALL_PX_PER_M = 160
_AT_EASE = Acting()
_EVERYWHERE = (-(10**7), -(10**7), 10**7, 10**7)


def draw_figure(
    surface: pygame.Surface, pose: Pose, view: View, acting: Acting = _AT_EASE, fine: bool = False
) -> pygame.Rect:
    """Returns the area drawn. `fine` is smoother and takes about four times as long."""
    check_drawable(surface, pose, view)
    arguments.instance("acting", acting, Acting, "an Acting")
    return surface.blit(*finished(begin_figure(surface.get_clip(), pose, view, acting, fine)))


def begin_figure(area: pygame.Rect, pose: Pose, view: View, acting: Acting, fine: bool = False) -> Painting:
    return Painting(pose, view, acting, (*area.topleft, *area.bottomright), 2 if fine else 1)


def finished(painting: Painting) -> tuple[pygame.Surface, tuple[int, int]]:
    bgra, corner = painting.finish()
    return to_surface(bgra, bgra=True), corner


def figure_patch(
    pose: Pose, view: View, acting: Acting = _AT_EASE, fine: bool = True, bounds: Box = _EVERYWHERE
) -> tuple[np.ndarray, tuple[int, int]]:
    """RGBA with straight alpha, and its corner."""
    oversample = 1 if not fine else 3 if view.px_per_m < _SMALL_PX_PER_M else 2
    bgra, corner = Painting(pose, view, acting, bounds, oversample).finish()
    return bgra[..., [2, 1, 0, 3]] * (bgra[..., 3:] > 0), corner


def render_figure(
    pose: Pose, view: View, size: tuple[int, int], acting: Acting = _AT_EASE, fine: bool = True
) -> np.ndarray:
    return placed(*figure_patch(pose, view, acting, fine, (0, 0, *size)), size)
