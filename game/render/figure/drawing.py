"""Puts the painted figure on a surface or into an array."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pygame

from game.clips.images import overlap
from game.render.figure.acting import Acting
from game.render.figure.armature import bone_matrices
from game.render.figure.painter import VisiblePoints, lay_out, paint, survey
from game.render.figure.shadow import check_drawable
from game.render.surfaces import to_surface
from inference.posing.pose import Pose
from inference.raster.view import View
from inference.support import arguments

Finish = Callable[[], tuple[pygame.Surface, tuple[int, int]]]

_MODELLED_HEIGHT_M = 1.72
# Drawn smaller than this, her face needs three samples each way instead of two.
_SMALL_PX_PER_M = 160
_AT_EASE = Acting()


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
        painting = paint(layout, acting)
        return to_surface(painting.bgra, bgra=True), painting.corner

    return finish


def render_figure(
    pose: Pose, view: View, size: tuple[int, int], acting: Acting = _AT_EASE, fine: bool = True
) -> np.ndarray:
    """RGBA (height, width, 4) with straight alpha."""
    oversample = 1 if not fine else 3 if view.px_per_m < _SMALL_PX_PER_M else 2
    bones, view, acting = _modelled(pose, view, acting)
    painting = paint(lay_out(bones, view, (0, 0, *size), oversample), acting)
    rgba = np.zeros((size[1], size[0], 4), np.uint8)
    canvas, figure = overlap(rgba, painting.bgra, *painting.corner)
    canvas[:] = figure[..., [2, 1, 0, 3]] * (figure[..., 3:] > 0)
    return rgba


def surface_of(pose: Pose, view: View, acting: Acting = _AT_EASE) -> VisiblePoints:
    return survey(*_modelled(pose, view, acting)[:2])


def _modelled(pose: Pose, view: View, acting: Acting) -> tuple[np.ndarray, View, Acting]:
    """A taller or shorter body is the modelled one seen from nearer or farther, so all of it stays in proportion."""
    size = pose.skeleton.height / _MODELLED_HEIGHT_M
    view = replace(view, px_per_m=view.px_per_m * size, target=tuple(np.divide(view.target, size)))
    if acting.look_at is not None:
        acting = replace(acting, look_at=tuple(np.divide(acting.look_at, size)))
    positions = {name: point / size for name, point in pose.rig.items()}
    return bone_matrices(positions, pose.rotations, acting), view, acting
