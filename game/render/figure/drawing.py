"""Puts the painted figure on a surface or into an array."""

from dataclasses import replace

import numpy as np
import pygame

from game.render.figure.acting import Acting
from game.render.figure.armature import bone_matrices
from game.render.figure.painter import Box, Painting, paint
from game.render.figure.view import View
from inference.posing.pose import Pose

_MODELLED_HEIGHT_M = 1.72
_AT_EASE = Acting()


def draw_figure(
    surface: pygame.Surface, pose: Pose, view: View, acting: Acting = _AT_EASE, fine: bool = False
) -> pygame.Rect:
    """Returns the area drawn. `fine` is smoother and takes about four times as long."""
    clip = surface.get_clip()
    painting = _paint(pose, view, acting, (clip.left, clip.top, clip.right, clip.bottom), 2 if fine else 1)
    height, width = painting.ink.shape
    return surface.blit(pygame.image.frombuffer(painting.bgra.data, (width, height), "BGRA"), painting.corner)


def render_figure(
    pose: Pose, view: View, size: tuple[int, int], acting: Acting = _AT_EASE, fine: bool = True
) -> np.ndarray:
    """RGBA (height, width, 4) with straight alpha."""
    painting = _paint(pose, view, acting, (0, 0, *size), _oversample(view) if fine else 1)
    rgba = _framed(painting.bgra[..., [2, 1, 0, 3]], painting.corner, size)
    rgba[rgba[..., 3] == 0] = 0
    return rgba


def render_outline(pose: Pose, view: View, size: tuple[int, int], acting: Acting = _AT_EASE) -> np.ndarray:
    """The figure's lines alone: grey (height, width), dark on white."""
    painting = _paint(pose, view, acting, (0, 0, *size), _oversample(view))
    return 255 - _framed(painting.ink, painting.corner, size)


def _oversample(view: View) -> int:
    return 3 if view.px_per_m < 160 else 2


def _paint(pose: Pose, view: View, acting: Acting, bounds: Box, oversample: int) -> Painting:
    # A taller or shorter body is drawn as the modelled one seen from nearer or farther, so that its head,
    # clothes and lines stay in proportion.
    size = pose.skeleton.height / _MODELLED_HEIGHT_M
    view = replace(view, px_per_m=view.px_per_m * size, target=tuple(np.divide(view.target, size)))
    if acting.look_at is not None:
        acting = replace(acting, look_at=tuple(np.divide(acting.look_at, size)))
    positions = {name: point / size for name, point in pose.rig.items()}
    return paint(bone_matrices(positions, pose.rotations, acting), view, acting, bounds, oversample)


def _framed(image: np.ndarray, corner: tuple[int, int], size: tuple[int, int]) -> np.ndarray:
    frame = np.zeros((size[1], size[0], *image.shape[2:]), np.uint8)
    x, y = corner
    shown = pygame.Rect(corner, image.shape[1::-1]).clip((0, 0), size)
    if shown:
        part = image[shown.top - y : shown.bottom - y, shown.left - x : shown.right - x]
        frame[shown.top : shown.bottom, shown.left : shown.right] = part
    return frame
