"""The line above the panes, and what stands in their place until there is something to steer."""

import pygame

from game.render.canvas import Canvas
from game.tools.lab.advice_page import advice_for
from game.tools.lab.session import Session
from game.ui.glimpse import draw_glimpse
from game.ui.look import Look

# The command line's words for a correction, and the lab's.
_ON_SCREEN = {"(--cell WxH)": "(Cell, on the right)", "(--grid 1x1)": "(1x1 columns and rows)"}


def draw_status(canvas: Canvas, look: Look, rect: pygame.Rect, session: Session) -> None:
    source = session.source
    name = look.text(
        canvas, source.name, rect.move(look.px(4), 0).midleft, 15, None, "midleft", True, rect.width // 3
    )
    doing, fraction = _activity(session)
    right = look.text(canvas, doing, rect.move(-look.px(4), 0).midright, 13, "muted", "midright").x
    if fraction is not None:
        right -= look.px(98)
        look.bar(canvas, (right, rect.centery - look.px(3), look.px(90), look.px(6)), fraction)
    left = name.right + look.px(14)
    room_px = max(1, right - left - look.px(14))
    look.text(canvas, _hint(session), (left, rect.centery), 13, "gold", "midleft", width=room_px)
    if source.problem and not source.opening.running:
        _draw_problem(canvas, look, session)
    elif source.texture is None or source.glimpse is not None:
        job = source.opening
        text, fraction = (job.text or "Starting", job.fraction) if job.running else ("", 0)
        with canvas.clipped(session.panes.area):
            if source.texture:
                look.dim(canvas, 0.85)
            look.waiting(canvas, text, fraction, session.panes.area)
            draw_glimpse(canvas, look, source.glimpse, session.panes.area)


def _activity(session: Session) -> tuple[str, float | None]:
    source, panes, route = session.source, session.panes, session.panes.route
    if source.opening.running:
        return (source.opening.text, source.opening.fraction) if source.texture else ("", None)
    if route.recording:
        return f"Recording {route.time_s:.1f} s", None
    if source.baking.running and not route.locked:
        return "Painting in-betweens", source.baking.fraction
    if panes.shown and panes.replaying:
        return f"Replaying {'your run' if route.recorded else 'a stock path'}", route.time_s / route.length_s
    if panes.by_hand:
        return "Following the keys", None
    return "Following the pointer" if panes.shown else "", None


def _hint(session: Session) -> str:
    if session.panes.route.recording:
        return "Steer by keys or in a pane, then press R to stop"
    if session.source.path is None:
        return "Drop your own video, GIF, sheet, Aseprite file or folder of frames here"
    if advice := advice_for(session):
        more = f", and {len(advice) - 1} more" if advice[1:] else ""
        return f"{advice[0].partition('. ')[0]}{more}: see Advice"
    return ""


def _draw_problem(canvas: Canvas, look: Look, session: Session) -> None:
    source, area = session.source, session.panes.area
    text = source.problem.replace(str(source.path), source.name)
    for words, shown in _ON_SCREEN.items():
        text = text.replace(words, shown)
    if source.texture:
        text += ". The last version that opened is still shown."
    width_px = min(look.px(620), area.width)
    lines = look.lines(text, width_px - look.px(40), 16)
    card = pygame.Rect(0, 0, width_px, len(lines) * look.line_px(16) + look.px(32))
    card.center = area.center
    look.panel(canvas, card, "panel", 12, 245, "bad")
    look.paragraph(canvas, text, card.inflate(-look.px(40), -look.px(32)), 16, align="center")
