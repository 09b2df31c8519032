"""Puts the painted figure on a surface or into an array."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pygame

from game.render.figure.armature import bone_matrices
from game.render.figure.painter import Box, VisiblePoints, lay_out, paint, survey
from game.render.figure.shadow import check_drawable
from game.render.surfaces import to_surface
from inference.animation.acting import Acting
from inference.posing.pose import Pose
from inference.raster.patches import placed
from inference.raster.view import View
from inference.support import arguments

Finish = Callable[[], tuple[pygame.Surface, tuple[int, int]]]

_MODELLED_HEIGHT_M = 1.72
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
    return surface.blit(*begin_figure(surface.get_clip(), pose, view, acting, fine)())


def begin_figure(area: pygame.Rect, pose: Pose, view: View, acting: Acting, fine: bool = False) -> Finish:
    """Does about half the work. Calling the result does the rest, and gives a picture and its corner."""
    bones, view, acting = _modelled(pose, view, acting)
    layout = lay_out(bones, view, (*area.topleft, *area.bottomright), 2 if fine else 1)

    def finish() -> tuple[pygame.Surface, tuple[int, int]]:
        bgra, corner = paint(layout, acting)
        return to_surface(bgra, bgra=True), corner

    return finish


def figure_patch(
    pose: Pose, view: View, acting: Acting = _AT_EASE, fine: bool = True, bounds: Box = _EVERYWHERE
) -> tuple[np.ndarray, tuple[int, int]]:
    """RGBA with straight alpha, and its corner."""
    oversample = 1 if not fine else 3 if view.px_per_m < _SMALL_PX_PER_M else 2
    bones, view, acting = _modelled(pose, view, acting)
    bgra, corner = paint(lay_out(bones, view, bounds, oversample), acting)
    return bgra[..., [2, 1, 0, 3]] * (bgra[..., 3:] > 0), corner


def render_figure(
    pose: Pose, view: View, size: tuple[int, int], acting: Acting = _AT_EASE, fine: bool = True
) -> np.ndarray:
    return placed(*figure_patch(pose, view, acting, fine, (0, 0, *size)), size)


def surface_of(pose: Pose, view: View, acting: Acting) -> VisiblePoints:
    return survey(*_modelled(pose, view, acting)[:2])


def _modelled(pose: Pose, view: View, acting: Acting) -> tuple[np.ndarray, View, Acting]:
    """A taller or shorter body is the modelled one seen from nearer or farther, so all of it stays in proportion."""
    size = pose.skeleton.height / _MODELLED_HEIGHT_M
    view = replace(view, px_per_m=view.px_per_m * size, target=tuple(np.divide(view.target, size)))
    if acting.look_at is not None:
        acting = replace(acting, look_at=tuple(np.divide(acting.look_at, size)))
    positions = {name: point / size for name, point in pose.rig.items()}
    return bone_matrices(positions, pose.rotations, acting), view, acting
