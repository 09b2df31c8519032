"""The frame that is selected on the timeline: its duration and marks, and the hitbox over it."""

from typing import Any

import pygame

from game.clips.compass import split_direction
from game.render.canvas import Canvas
from game.textures.locomotion.body import body_of
from game.textures.texture import Texture
from game.tools.lab.session import Session
from game.tools.lab.thumbnails import placing, thumbnail
from game.ui.containers import Row
from game.ui.field import TextField
from game.ui.look import Look
from game.ui.widget import Position, Widget
from game.ui.widgets import Button, Label, Slider

_USUAL_MARKS = ("hit", "step")
_GRIP = 10


def frame_widgets(session: Session) -> list[Widget]:
    def marks() -> list[str]:
        edited = dict(session.feel.sheet.marks).get(session.frame)
        if edited is not None:
            return [name.strip() for name in edited.split(",") if name.strip()]
        return [name for at, name in getattr(session.texture, "marks", ()) if at == session.frame]

    def duration_ms() -> int:
        texture = session.texture
        drawn_ms = round(1000 * texture.durations_s[session.frame]) if texture else 100
        return dict(session.feel.sheet.durations_ms).get(session.frame, drawn_ms)

    def edit(table: str, value: Any) -> None:
        if session.texture:
            edits = dict.fromkeys(in_every_direction(session.texture, session.frame), value)
            session.change_sheet(**{table: tuple((dict(getattr(session.feel.sheet, table)) | edits).items())})

    def marker(name: str) -> Button:
        def toggle() -> None:
            edit("marks", ", ".join(sorted(set(marks()) ^ {name})))

        return Button(name, toggle, size=14, selected=lambda: name in marks())

    def typed(text: str) -> None:
        edit("marks", text)
        session.ui.set_focus(None)

    duration = Slider(
        "Duration", duration_ms, 10, 1000, lambda ms: edit("durations_ms", round(ms)), "ms", 5, log=True
    )
    marking = [marker(name) for name in _USUAL_MARKS]
    names = TextField("Marks, between commas", lambda: ", ".join(marks()), on_submit=typed)
    for widget in (duration, names, *marking):
        widget.enabled = lambda: session.source.clip is not None
    automatic = Button("Automatic hitbox", lambda: session.change(hitbox_px=None), size=14)
    return [
        Label(lambda: f"Frame {session.frame}", 15, "text"),
        duration,
        names,
        Row(*marking),
        HitboxEditor(session),
        automatic.enabled_if(lambda: session.feel.hitbox_px),
        Label(
            "Click the timeline to choose a frame. A mark reaches your game as an event. Drag the box or its sides.",
            13,
        ),
    ]


def in_every_direction(texture: Texture, frame: int) -> list[int]:
    """A frame, and those at the same place in its action's other directions."""
    twins = {frame}
    for tag, order in texture.tags.items():
        action, point = split_direction(tag)
        if point and frame in order:
            siblings = (each for other, each in texture.tags.items() if split_direction(other)[0] == action)
            twins |= {each[order.index(frame)] for each in siblings if len(each) == len(order)}
    return sorted(twins)


class HitboxEditor(Widget):
    """The box is centred across on the pivot, so that it stays put in a mirror. To move it across moves the pivot."""

    interactive = drags = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._from, self._start, self._moves = pygame.Vector2(), [0.0] * 4, [False] * 4
        self.visible = lambda: session.texture is not None

    def height(self, look: Look, width_px: int) -> int:
        return look.px(220)

    def press(self, position: Position) -> None:
        self._from, self._start = pygame.Vector2(position), self._sides()
        box, grip = self.box(), self._session.app.look.px(_GRIP)
        x, y = position
        near = [x < box.left + grip, y < box.top + grip, x > box.right - grip, y > box.bottom - grip]
        self._moves = near if any(near) else [True] * 4

    def drag(self, position: Position) -> None:
        if not self.rect.collidepoint(position):
            return
        shift = (pygame.Vector2(position) - self._from) / self._placing()[0]
        left, top, right, bottom = (
            round(side + shift[axis % 2]) if moves else side
            for axis, (side, moves) in enumerate(zip(self._start, self._moves, strict=True))
        )
        if right - left >= 1 and bottom - top >= 1:
            pivot_px = (left + right) / 2, self._session.feel.pivot_px[1]
            self._session.change(hitbox_px=(right - left, top, bottom), pivot_px=pivot_px)

    def box(self) -> pygame.FRect:
        (scale, centre), (left, top, right, bottom) = self._placing(), self._sides()
        return pygame.FRect(
            centre + pygame.Vector2(left, top) * scale, ((right - left) * scale, (bottom - top) * scale)
        )

    def draw(self, canvas: Canvas, look: Look) -> None:
        session, box = self._session, self.box()
        assert session.texture
        look.panel(canvas, self.rect, "deep", 10)
        canvas.draw(thumbnail(session.texture, session.frame, self._picture.size), self._picture.topleft)
        with canvas.clipped(self.rect):
            canvas.outline(look.palette.gold, pygame.Rect(box), look.px(2))
            for handle in (box.midleft, box.midtop, box.midright, box.midbottom):
                canvas.circle(look.palette.gold, handle, look.px(5))
        size = "{:.0f} × {:.0f} px".format(*pygame.Vector2(box.size) / self._placing()[0])
        look.text(canvas, size, self.rect.move(look.px(8), look.px(4)).topleft, 13, "muted")

    @property
    def _picture(self) -> pygame.Rect:
        return self.rect.scale_by(0.86)

    def _placing(self) -> tuple[float, pygame.Vector2]:
        """The picture's scale, and where the sprite's centre is on the screen."""
        assert self._session.texture
        scale, centre = placing(self._session.texture, self._picture.size)
        return scale, pygame.Vector2(*centre) + self._picture.topleft

    def _sides(self) -> list[float]:
        """Left, top, right and bottom, from the sprite's centre in the art's pixels."""
        assert self._session.texture
        body, (x, y) = body_of(self._session.texture, self._session.feel), self._session.feel.pivot_px
        return [x - body.half_width, y + body.top, x + body.half_width, y + body.bottom]
