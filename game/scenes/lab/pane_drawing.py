"""Draws the panes: backdrop, path, onion skins, sprite, target and figures."""

from functools import lru_cache

import pygame

from game.render.crowd_view import CrowdView
from game.scenes.lab.backdrops import backdrop
from game.scenes.lab.bench import FOOTER, Bench
from game.scenes.lab.pane import Pane
from game.scenes.lab.wording import LETTERS, describe
from game.textures.meter import Figures
from game.ui.look import Look, blit_faded

_ONION_TINT = (90, 170, 255, 255)
# Past these, most people see the fault.
_MANY_CUTS_PER_S, _ROUGH_JUMP, _MUCH_SLIDE = 2.0, 3.0, 0.2


def draw_panes(surface: pygame.Surface, look: Look, bench: Bench, shows_pivot: bool) -> None:
    for number, pane in enumerate(bench.panes):
        rect, chosen = pane.rect, number == bench.selected
        surface.set_clip(rect)
        surface.blit(backdrop(bench.backdrop, rect.size, look.px(24), pane.crowd.texture), rect)
        if bench.trail:
            _draw_trail(surface, look, pane)
        if bench.onion_skin:
            _draw_onion_skins(surface, pane)
        pane.view.draw(surface, pane.crowd, rect.topleft)
        if shows_pivot:
            _draw_cross(surface, look, pygame.Vector2(*pane.crowd.positions[0]) + rect.topleft)
        if bench.target:
            target = pygame.Vector2(bench.target) + rect.topleft
            look.ring(surface, target, look.px(10), 1, "deep", 5)
            look.ring(surface, target, look.px(9), 1, "bad" if bench.route.recording else "gold", 2.5)
        title = describe(pane.crowd.feel, bench.panes[0].crowd.feel)
        _draw_title(surface, look, rect, LETTERS[number], title, chosen)
        if bench.paused or bench.slow:
            corner = (rect.right - look.px(10), rect.y + look.px(8))
            look.text(surface, f"frame {pane.frame}", corner, 14, "gold", "topright", shadow=True)
        surface.set_clip(None)
        footer = pygame.Rect(rect.bottomleft, (rect.width, look.px(FOOTER)))
        _draw_figures(surface, look, footer, pane.figures)
        if chosen and len(bench.panes) > 1:
            pygame.draw.rect(surface, look.palette.accent, rect.union(footer), look.px(2))


def _draw_title(
    surface: pygame.Surface, look: Look, rect: pygame.Rect, letter: str, title: str, lit: bool
) -> None:
    width_px = min(look.text_width(title, 14), rect.width - look.px(140))
    pill = pygame.Rect(rect.x + look.px(8), rect.y + look.px(8), width_px + look.px(44), look.px(26))
    look.panel(surface, pill, "deep", 13, 190)
    badge = pygame.Rect(pill.topleft, (pill.height, pill.height))
    look.panel(surface, badge, "accent" if lit else "line", 13, 255)
    look.text(surface, letter, badge.center, 14, "on_accent" if lit else "text", "center", True)
    look.text(surface, title, (badge.right + look.px(7), pill.centery), 14, anchor="midleft", width=width_px)


def _draw_figures(surface: pygame.Surface, look: Look, rect: pygame.Rect, figures: Figures) -> None:
    surface.fill(look.palette.panel, rect)
    readings = (
        ("responds in", figures.response_s, lambda value: f"{1000 * value:.0f} ms", None),
        ("arrives in", figures.arrive_s, "{:.2f} s".format, None),
        ("cuts a second", figures.cuts_per_s, "{:.1f}".format, _MANY_CUTS_PER_S),
        ("jump", figures.jump, "{:.1f}".format, _ROUGH_JUMP),
        ("slide", figures.slide, "{:.0%}".format, _MUCH_SLIDE),
    )
    for column, (label, value, show, most) in enumerate(readings):
        x = rect.x + rect.width * (column + 0.5) / len(readings)
        ink = "muted" if value is None else "bad" if most and value > most else "text"
        text = "–" if value is None else show(value)
        look.text(surface, text, (x, rect.y + look.px(14)), 15, ink, "center", True)
        look.text(surface, label, (x, rect.y + look.px(31)), 11, "muted", "center")


def _draw_trail(surface: pygame.Surface, look: Look, pane: Pane) -> None:
    left, top = pane.rect.topleft
    points = [(left + x, top + y) for (x, y), _ in pane.trail]
    if len(points) > 2:
        pygame.draw.aalines(surface, look.palette.good, False, points)
    for point, (_, cut) in zip(points, pane.trail, strict=True):
        if cut:
            pygame.draw.aacircle(surface, look.palette.accent, point, look.px(3.5))


def _draw_cross(surface: pygame.Surface, look: Look, centre: pygame.Vector2) -> None:
    for ink, width in (("deep", 4), ("text", 2)):
        for arm in (pygame.Vector2(look.px(8), 0), pygame.Vector2(0, look.px(8))):
            pygame.draw.line(surface, look.colour(ink), centre - arm, centre + arm, look.px(width))


def _draw_onion_skins(surface: pygame.Surface, pane: Pane) -> None:
    earlier, crowd = list(pane.footprints)[:-1], pane.crowd
    for age, step in enumerate(earlier):
        pose = (step.frame, step.mirrored, round(step.angle_deg))
        skin, offset = _skin(pane.view, *pose, crowd.scale, crowd.feel.pivot_px)
        place = skin.get_rect(center=offset + step.position + pane.rect.topleft)
        blit_faded(surface, skin, place, 130 * (age + 1) / len(earlier))


@lru_cache(maxsize=16)
def _skin(
    view: CrowdView, frame: int, mirrored: bool, angle_deg: int, scale: float, pivot_px: tuple[float, float]
) -> tuple[pygame.Surface, pygame.Vector2]:
    """A tinted frame, and where its middle lies from the sprite's position."""
    picture, corner = view.picture(frame, scale)
    middle = pygame.Vector2(corner) + pygame.Vector2(picture.size) / 2 - pygame.Vector2(pivot_px) * scale
    picture = pygame.transform.flip(picture, mirrored, False)
    picture.fill(_ONION_TINT, special_flags=pygame.BLEND_RGBA_MULT)
    middle.x *= -1 if mirrored else 1
    return pygame.transform.rotate(picture, angle_deg), middle.rotate(-angle_deg)
