"""One view of the stage: the floor, the onion skins and the figure, redrawn only when they change."""

from dataclasses import dataclass, replace

import numpy as np
import pygame

from game.character.character import Character
from game.render.canvas import Canvas
from game.render.figure import Acting, View
from game.render.surfaces import to_surface
from inference.posing.pose import Pose
from inference.raster.view import resized

BEFORE, AFTER = (226, 84, 128), (30, 150, 220)
_SKY, _HORIZON = (196, 224, 232), (246, 240, 226)
_FLOOR, _GRID, _RIM = (232, 220, 200), (208, 194, 176), (176, 158, 146)
_FLOOR_RADIUS_M, _GRID_M = 1.25, 0.25
_GHOST_ALPHA = 80
_FINE_FROM_DETAIL = 0.6
# The stage that a view shows at zoom 1, and the height that it is centred on, in body heights.
_FRAMED, _CENTRE_HEIGHT = (1.2, 1.5), 0.6


@dataclass(frozen=True)
class ViewContents:
    """All that a view's picture depends on, besides its camera."""

    pose: Pose
    acting: Acting
    before: Pose | None
    after: Pose | None
    skeleton: bool
    character: Character


class Viewport:
    def __init__(self, title: str, yaw_deg: float, pitch_deg: float) -> None:
        self.title, self.yaw_deg, self.pitch_deg = title, yaw_deg, pitch_deg
        self.rect = pygame.Rect(0, 0, 1, 1)
        self.joints: dict[str, complex] = {}  # where a puppet shows them, as x + iy in the window
        self.zoom = 1.0
        self.pan = np.zeros(3)
        self._stage: tuple[object, pygame.Surface] | None = None
        self._drawn: tuple[tuple, bool, pygame.Surface] | None = None

    def view(self, focus: np.ndarray, height_m: float, headroom_m: float) -> View:
        """The camera, in window pixels. `focus` is a point on the floor, and `headroom_m` is added above."""
        across_m, up_m = _FRAMED[0] * height_m, _FRAMED[1] * height_m + headroom_m
        px_per_m = min(self.rect.width / across_m, self.rect.height / up_m) * self.zoom
        x, y, z = (focus + self.pan + (0, _CENTRE_HEIGHT * height_m + headroom_m / 2, 0)).tolist()
        return View(self.yaw_deg, self.pitch_deg, max(px_per_m, 1.0), self.rect.center, (x, y, z))

    def draw(self, canvas: Canvas, picture: ViewContents, view: View, at_rest: bool, may_wait: bool) -> None:
        """While things move the figure is drawn quickly, and once `at_rest` it is drawn finely.

        With `may_wait`, the last picture will do.
        """
        view = replace(view, anchor_px=(self.rect.width // 2, self.rect.height // 2))
        wanted = (picture, view, self.rect.size)
        stale = self._drawn is not None and (self._drawn[0] != wanted or (at_rest and not self._drawn[1]))
        if self._drawn is None or self._drawn[0][2] != self.rect.size or (stale and not may_wait):
            # At rest it has four times the samples: as more pixels where the canvas has them to spare.
            detail = min(1.0, canvas.detail * (2 if at_rest else 1))
            size = max(1, round(self.rect.width * detail)), max(1, round(self.rect.height * detail))
            view, corner = resized(view, detail), complex(*self.rect.topleft)
            surface = self._staged(picture, view, size).copy()
            fine = at_rest and canvas.detail > _FINE_FROM_DETAIL
            joints = picture.character.draw(
                surface, picture.pose, view, picture.acting, fine, picture.skeleton
            )
            self.joints = {name: point / detail + corner for name, point in joints.items()}
            self._drawn = (wanted, at_rest, surface)
        canvas.draw(self._drawn[2], self.rect, size=self.rect.size)

    def _staged(self, picture: ViewContents, view: View, size: tuple[int, int]) -> pygame.Surface:
        wanted = (picture.before, picture.after, picture.character, view, size)
        if self._stage is None or self._stage[0] != wanted:
            surface = _backdrop(size, view, picture.pose.skeleton.height / 1.72)
            for ghost, colour in ((picture.before, BEFORE), (picture.after, AFTER)):
                if ghost:
                    _draw_ghost(surface, ghost, view, colour, picture)
            self._stage = (wanted, surface)
        return self._stage[1]


def _backdrop(size: tuple[int, int], view: View, scale: float) -> pygame.Surface:
    column = to_surface(np.linspace(_SKY, _HORIZON, 64)[:, None])
    surface = pygame.Surface(size)
    surface.blit(pygame.transform.scale(column, size))
    centre = np.multiply(view.target, (1, 0, 1))
    if abs(view.pitch_deg) < 1:
        level = view.project(centre)[1]
        surface.fill(_FLOOR, pygame.Rect(0, level, size[0], size[1] * 20).clip(surface.get_rect()))
        pygame.draw.line(surface, _RIM, (0, level), (size[0], level))
        return surface
    radius_m, grid_m = _FLOOR_RADIUS_M * scale, _GRID_M * scale
    angles = np.linspace(0, 2 * np.pi, 72, endpoint=False)
    circle = np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)])
    rim = view.project(centre + radius_m * circle)[:, :2]
    underside = (rim + (0, 0.04 * scale * view.px_per_m * view.axes[1, 1])).tolist()
    pygame.draw.polygon(surface, _RIM, underside)
    pygame.draw.aalines(surface, _RIM, True, underside)
    pygame.draw.polygon(surface, _FLOOR, rim.tolist())
    # The grid is fixed to the world, so that it slides by when the camera follows her.
    for across, along in (np.eye(3)[::2], np.eye(3)[::-2]):
        for offset in np.arange(-radius_m, radius_m, grid_m) + (-centre @ across) % grid_m:
            half = np.sqrt(max(radius_m**2 - offset**2, 0)) * along
            start, end = view.project(centre + across * offset + [half, -half])[:, :2].tolist()
            pygame.draw.aaline(surface, _GRID, start, end)
    pygame.draw.aalines(surface, _RIM, True, rim.tolist())
    return surface


def _draw_ghost(
    surface: pygame.Surface, pose: Pose, view: View, colour: tuple[int, int, int], picture: ViewContents
) -> None:
    layer = pygame.Surface(surface.get_size(), pygame.SRCALPHA)
    area = layer.blit(
        *picture.character.picture(pose, view, Acting(pinned=picture.acting.pinned), layer.get_rect(), False)
    )
    if not area:
        return
    # `grayscale` misreads the rows of a subsurface, hence the copy.
    ghost = pygame.transform.grayscale(layer.subsurface(area).copy())
    tint = pygame.Surface(area.size, pygame.SRCALPHA)
    tint.fill((110, 110, 110, _GHOST_ALPHA))
    ghost.blit(tint, special_flags=pygame.BLEND_RGBA_MULT)
    tint.fill(colour)
    ghost.blit(tint, special_flags=pygame.BLEND_RGB_ADD)
    surface.blit(ghost, area)
