"""Which way each row of a direction sheet faces, as arrows that a click corrects."""

from collections.abc import Hashable

import pygame

from game.clips.compass import COMPASS, SKIPPED, vector
from game.clips.direction_sheets import ORDERS
from game.render.canvas import Canvas
from game.textures.drawn.roles import RUN
from game.textures.texture import Texture
from game.tools.lab.file_page import typed_options
from game.tools.lab.session import Session
from game.tools.lab.thumbnails import portrait
from game.ui.field import TextField
from game.ui.look import Look
from game.ui.widget import Position, Widget
from game.ui.widgets import Button, Choice, Label

_KINDS = {
    None: "No directions",
    "rows": "A direction a row",
    "columns": "A direction a column",
    "lpc": "LPC",
    "rpgmaker": "RPG Maker",
    "rpgmaker2000": "RPG Maker 2000",
    "flare": "Flare",
}
_MOST_CARDS = 9
_GAP, _TALLEST_CARD = 6, 150


def directions_widgets(session: Session) -> list[Widget]:
    def choose_kind(kind: str | None) -> None:
        options: dict[str, str | None] = dict.fromkeys(("layout", "slot", "directions", "directions_in"))
        if kind in ORDERS:
            options["layout"] = kind
        elif kind:
            options |= {"directions": _usual_order(session, kind), "directions_in": kind}
        session.change_sheet(**options)

    def kind() -> str | None:
        sheet = session.feel.sheet
        return sheet.layout or (sheet.directions and (sheet.directions_in or "rows"))

    def submit(text: str) -> None:
        session.change_sheet(directions=typed_options("directions", text).directions)
        session.ui.set_focus(None)

    slot = Choice(
        "Character", range(1, 9), lambda: session.feel.sheet.slot or 1, lambda n: session.change_sheet(slot=n)
    )
    return [
        Choice("The sheet has", _KINDS, kind, choose_kind).shown_if(lambda: session.source.sheet),
        slot.shown_if(lambda: kind() and _grid(session) == (12, 8)),
        _Cards(session).shown_if(kind),
        Button("Keep this guess", session.keep_guess, size=14).shown_if(lambda: session.source.guess),
        Label(lambda: _note(session), 13),
        TextField("In order", lambda: ",".join(_order(session)), on_submit=submit).shown_if(kind),
    ]


def _order(session: Session) -> list[str]:
    sheet = session.feel.sheet
    order = sheet.directions or ORDERS.get(sheet.layout or "")
    return order.split(",") if order else []


def _grid(session: Session) -> tuple[int, int]:
    clip = session.source.clip
    return clip.layout.grid if clip and clip.layout else (1, 1)


def _usual_order(session: Session, lying_in: str) -> str:
    preview = session.source.sheet
    if preview and preview.guess and preview.guess.directions_in == lying_in:
        return preview.guess.directions
    lines = _grid(session)[lying_in == "rows"]
    return "S,SW,W,NW,N,NE,E,SE" if lines % 8 == 0 else "S,E,N" if lines % 4 and lines % 3 == 0 else "S,W,E,N"


def _note(session: Session) -> str:
    if _order(session):
        return "The lit arrow is the way that each one faces. Click another to correct it. A missing side is mirrored."
    gaits = session.gaits()
    if gaits and gaits.points:
        names = ", ".join(each.tag for each in gaits.drawn[RUN] if not each.mirrored)
        return f"It faces {len(gaits.points)} ways, by the names of its tags: {names}."
    return "Tags or files with names such as walk_up, run-NE or front also give directions."


class _Cards(Widget):
    """A picture from each line of the sheet, with the compass round it. A part is a card and a point."""

    interactive = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._cards: list[pygame.Rect] = []
        self._pictured: dict[int, tuple[Texture, int]] = {}  # each card's frame

    def _columns(self) -> int:
        return 2 if len(_order(self._session)) <= 4 else 3

    def _side_px(self, look: Look, width_px: int) -> int:
        return max(1, min((width_px + look.px(_GAP)) // self._columns(), look.px(_TALLEST_CARD)))

    def height(self, look: Look, width_px: int) -> int:
        return -(-len(_order(self._session)[:_MOST_CARDS]) // self._columns()) * self._side_px(look, width_px)

    def arrange(self, look: Look) -> None:
        side, columns, gap = self._side_px(look, self.rect.width), self._columns(), look.px(_GAP)
        left = self.rect.centerx - (columns * side - gap) // 2
        self._cards = [
            pygame.Rect(left + n % columns * side, self.rect.y + n // columns * side, side - gap, side - gap)
            for n in range(len(_order(self._session)[:_MOST_CARDS]))
        ]

    def update(self, dt_s: float) -> None:
        """A line keeps its cells when its arrow changes, so the pictures stay while the sheet is read again."""
        source, gaits, order = self._session.source, self._session.gaits(), _order(self._session)
        if source.texture and gaits and source.is_open_as(self._session.feel):
            walks = {each.tag.rpartition("_")[2]: each.frames[0] for each in gaits.drawn[RUN]}
            self._pictured = {
                n: (source.texture, walks[point]) for n, point in enumerate(order) if point in walks
            }

    def part_at(self, position: Position) -> Hashable:
        for number, card in enumerate(self._cards):
            if card.collidepoint(position):
                return number, min(COMPASS, key=lambda point: _arrow_at(card, point).distance_to(position))
        return None

    def part_rect(self, part: Hashable) -> pygame.Rect:
        if not isinstance(part, tuple) or part[0] >= len(self._cards):
            return self.rect
        card = self._cards[part[0]]
        return card.scale_by(0.3).move_to(center=_arrow_at(card, part[1]))

    def choose(self, part: Hashable = None) -> None:
        """The line that had this direction takes the other's, since two that are confused are the usual fault."""
        order = _order(self._session)
        if isinstance(part, tuple) and part[0] < len(order):
            number, point = part
            if order.count(point) == 1:
                order[order.index(point)] = order[number]
            order[number] = point
            if len(set(order) - {SKIPPED}) > 1:
                self._session.change_sheet(directions=",".join(order))

    def draw(self, canvas: Canvas, look: Look) -> None:
        for number, (card, facing) in enumerate(zip(self._cards, _order(self._session), strict=False)):
            look.panel(canvas, card, "raised", 10, 255)
            if number in self._pictured:
                picture = portrait(*self._pictured[number], max(1, round(0.56 * card.width)))
                canvas.draw(picture, card.center, "center")
            for point in COMPASS:
                way = pygame.Vector2(vector(point).real, vector(point).imag)
                along = way * card.width * (0.085 if point == facing else 0.045)
                at, across = _arrow_at(card, point), 0.65 * along.rotate(90)
                corners = [at + along, at - 0.9 * along + across, at - 0.9 * along - across]
                canvas.polygon(look.colour("gold" if point == facing else "muted"), corners)


def _arrow_at(card: pygame.Rect, point: str) -> pygame.Vector2:
    way = vector(point) * card.width * (0.39 if len(point) == 1 else 0.5)
    return pygame.Vector2(card.center) + (way.real, way.imag)
