"""Draws the panes: backdrop, path, onion skins, sprite, target and figures."""

import math

import pygame

from game.render.canvas import Canvas
from game.render.stage_view import draw_arc, draw_stage
from game.tools.lab.backdrops import backdrop
from game.tools.lab.pane import MARK_SHOWN_S, Pane
from game.tools.lab.panes import FOOTER, Panes
from game.tools.lab.wording import LETTERS, describe
from game.ui.look import Look

_ONION_TINT = (90, 170, 255, 255)
# By field: its label, its form and unit, what it is multiplied by, and the value past which most people see a fault.
_FIGURES = {
    "response_s": ("responds in", ".0f", " ms", 1000, math.inf),
    "arrive_s": ("arrives in", ".2f", " s", 1, math.inf),
    "cuts_per_s": ("cuts a second", ".1f", "", 1, 2),
    "roughness": ("roughness", ".1f", "", 1, 3),
    "slide": ("slide", ".0f", "%", 100, 0.2),
    "first_frame_s": ("first frame in", ".0f", " ms", 1000, 0.1),
    "full_speed_s": ("full speed in", ".0f", " ms", 1000, math.inf),
    "stop_s": ("stops in", ".0f", " ms", 1000, math.inf),
    "top_px_s": ("top speed", ".0f", " px/s", 1, math.inf),
    "jump_height_px": ("jump height", ".0f", " px", 1, math.inf),
    "jump_length_px": ("jump length", ".0f", " px", 1, math.inf),
}
_OF_FOOTAGE = ("response_s", "arrive_s", "cuts_per_s", "roughness", "slide")
_OF_DRAWN_ART = {
    "free": ("first_frame_s", "full_speed_s", "stop_s", "top_px_s", "slide"),
    "ground": ("first_frame_s", "full_speed_s", "stop_s", "jump_height_px", "jump_length_px"),
}


def draw_panes(canvas: Canvas, look: Look, panes: Panes, page: str) -> None:
    """`page` is the page of controls that is open."""
    for number, pane in enumerate(panes.shown):
        rect, chosen = pane.rect, number == panes.selected
        with canvas.clipped(rect):
            canvas.draw(backdrop(panes.backdrop, rect.size, look.px(24), pane.crowd.texture), rect)
            draw_stage(canvas, pane.crowd, rect)
            if page == "Jump":
                draw_arc(canvas, pane.crowd, rect, look.palette.gold, look.px(2.5))
            if panes.trail:
                _draw_trail(canvas, look, pane)
            if panes.onion_skin:
                _draw_onion_skins(canvas, pane)
            if panes.target:  # under the sprite, so that it hides none of the art
                target = (rect.x + panes.target[0], rect.y + panes.target[1])
                look.ring(canvas, target, look.px(10), 1, "deep", 5)
                look.ring(canvas, target, look.px(9), 1, "bad" if panes.route.recording else "gold", 2.5)
            pane.view.draw(canvas, pane.crowd, rect.topleft)
            _draw_marks(canvas, look, pane, boxed=page == "Frame")
            if page == "Art":
                _draw_cross(canvas, look, pygame.Vector2(*pane.crowd.positions[0]) + rect.topleft)
            title = describe(pane.crowd.feel, panes.shown[0].crowd.feel, pane.crowd.texture.view)
            _draw_title(canvas, look, rect, LETTERS[number], title, chosen)
            if panes.paused or panes.slow:
                corner = (rect.right - look.px(10), rect.y + look.px(8))
                look.text(canvas, f"frame {pane.frame}", corner, 14, "gold", "topright", shadow=True)
        footer = pygame.Rect(rect.bottomleft, (rect.width, look.px(FOOTER)))
        _draw_figures(canvas, look, footer, pane)
        if chosen and len(panes.shown) > 1:
            canvas.outline(look.palette.accent, rect.union(footer), look.px(2))


def _draw_title(canvas: Canvas, look: Look, rect: pygame.Rect, letter: str, title: str, lit: bool) -> None:
    width_px = min(look.text_width(title, 14), rect.width - look.px(140))
    pill = pygame.Rect(rect.x + look.px(8), rect.y + look.px(8), width_px + look.px(44), look.px(26))
    look.panel(canvas, pill, "deep", 13, 190)
    badge = pygame.Rect(pill.topleft, (pill.height, pill.height))
    look.panel(canvas, badge, "accent" if lit else "line", 13, 255)
    look.text(canvas, letter, badge.center, 14, "on_accent" if lit else "text", "center", True)
    look.text(canvas, title, (badge.right + look.px(7), pill.centery), 14, anchor="midleft", width=width_px)


def _draw_figures(canvas: Canvas, look: Look, rect: pygame.Rect, pane: Pane) -> None:
    canvas.fill(look.palette.panel, rect)
    names = _OF_DRAWN_ART[pane.crowd.feel.motion] if pane.crowd.gaits else _OF_FOOTAGE
    for column, name in enumerate(names):
        label, form, unit, factor, most = _FIGURES[name]
        value, was = getattr(pane.figures, name), getattr(pane.before, name, None)
        text = "–" if value is None else f"{value * factor:{form}}{unit}"
        before = "" if was is None else f"{was * factor:{form}}"
        aside = f" ({before})" if before and before + unit != text else ""
        ink = "muted" if value is None else "bad" if value > most else "text"
        text = f"! {text}" if ink == "bad" else text
        x, y = rect.x + rect.width * (column + 0.5) / len(names), rect.y + look.px(14)
        shown = look.text(canvas, text, (x - look.text_width(aside, 10) / 2, y), 14, ink, "center", True)
        look.text(canvas, aside, (shown.right, y), 10, "muted", "midleft")
        look.text(canvas, label, (x, rect.y + look.px(31)), 11, "muted", "center")


def _draw_marks(canvas: Canvas, look: Look, pane: Pane, boxed: bool) -> None:
    """Each rises from the hitbox as it is raised."""
    left, top, right, bottom = pane.crowd.body.boxes(pane.crowd.locomotion.points)[0].tolist()
    box = pygame.Rect(left, top, right - left, bottom - top).move(pane.rect.topleft)
    if boxed:
        canvas.outline(look.palette.gold, box, look.px(1))
    for name, age_s in pane.marks:
        above = box.move(0, -look.px(6 + 30 * age_s / MARK_SHOWN_S)).midtop
        look.text(canvas, name, above, 14, "gold", "midbottom", True, shadow=True)


def _draw_trail(canvas: Canvas, look: Look, pane: Pane) -> None:
    left, top = pane.rect.topleft
    points = [(left + x, top + y) for (x, y), _ in pane.trail]
    if len(points) > 2:
        canvas.lines(look.palette.good, points)
    for point, (_, cut) in zip(points, pane.trail, strict=True):
        if cut:
            canvas.circle(look.palette.accent, point, look.px(3.5))


def _draw_cross(canvas: Canvas, look: Look, centre: pygame.Vector2) -> None:
    for ink, width in (("deep", 4), ("text", 2)):
        for arm in (pygame.Vector2(look.px(8), 0), pygame.Vector2(0, look.px(8))):
            canvas.line(look.colour(ink), centre - arm, centre + arm, look.px(width))


def _draw_onion_skins(canvas: Canvas, pane: Pane) -> None:
    earlier = list(pane.footprints)[:-1]
    for age, sprites in enumerate(earlier):
        ((picture, corner),) = pane.view.stamps.straight(sprites)
        skin, corner = picture.copy(), corner + sprites.centres[0] + complex(*pane.rect.topleft)
        skin.fill(_ONION_TINT, special_flags=pygame.BLEND_RGBA_MULT)
        canvas.draw(skin, (corner.real, corner.imag), alpha=130 * (age + 1) / len(earlier))
