"""Pictures of why the selected pane does what it does: the distance matrix, its cuts, and the candidates."""

from functools import lru_cache

import numpy as np
import pygame

from game.render.canvas import Canvas
from game.render.surfaces import to_surface
from game.textures.texture import Texture
from game.tools.lab.session import Session
from game.tools.lab.thumbnails import thumbnail
from game.ui.containers import Row
from game.ui.look import Look
from game.ui.widget import Position, Widget
from game.ui.widgets import Button, Custom, Label

Cut = tuple[int, int]

# From alike to unlike.
_RAMP = np.array([(226, 246, 238), (86, 178, 176), (22, 84, 100), (5, 24, 31)])
_MOST_DOTS = 300
_CANDIDATES = 5
_FLICKER_S = 0.4


class WhyPage:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._chosen: tuple[Texture, Cut] | None = None
        self._square = pygame.Rect(0, 0, 1, 1)

    def widgets(self) -> list[Widget]:
        ban = Button(lambda: "Allow this cut" if self._banned else "Ban this cut", self._toggle_ban, size=14)
        ban.enabled = lambda: self.cut is not None
        rough = Button("Next roughest", self._next_roughest, size=14)
        rough.enabled = lambda: bool(self._cuts())
        return [
            Custom(244, self._draw_matrix, self._click),
            Label("Pale frames look alike. Click a dot to see that cut.", 12),
            Custom(116, self._draw_cut),
            Row(rough, ban),
            Label("Candidates for the next frame, cheapest first", 13, "text"),
            Custom(19 * _CANDIDATES, self._draw_candidates),
        ]

    @property
    def cut(self) -> Cut | None:
        return self._chosen[1] if self._chosen and self._chosen[0] is self._session.source.texture else None

    @property
    def _banned(self) -> bool:
        return self.cut in self._session.feel.banned

    def _cuts(self) -> list[Cut]:
        """Those that the selected pane uses most, and the banned ones."""
        pane = self._session.panes.pane
        if pane is None:
            return []
        used = [cut for cut, _ in pane.cuts.most_common(_MOST_DOTS)]
        banned = [
            cut for cut in self._session.feel.banned if 0 <= min(cut) <= max(cut) < len(pane.crowd.texture)
        ]
        return list(dict.fromkeys(used + banned))

    def _choose(self, cut: Cut) -> None:
        texture = self._session.source.texture
        self._chosen = (texture, cut) if texture else None

    def _click(self, position: Position) -> None:
        if cuts := self._cuts():
            self._choose(min(cuts, key=lambda cut: self._place(cut).distance_to(position[:2])))

    def _next_roughest(self) -> None:
        if texture := self._session.source.texture:
            cuts = sorted(self._cuts(), key=lambda cut: -texture.roughness(*cut))
            self._choose(cuts[(cuts.index(self.cut) + 1) % len(cuts) if self.cut in cuts else 0])

    def _toggle_ban(self) -> None:
        others = tuple(cut for cut in self._session.feel.banned if cut != self.cut)
        self._session.change(banned=others if self._banned else (*others, self.cut))

    def _place(self, cut: Cut) -> pygame.Vector2:
        each_px = self._square.width / max(1, len(self._session.source.texture or ()))
        return (pygame.Vector2(cut[1], cut[0]) + (0.5, 0.5)) * each_px + self._square.topleft

    def _draw_matrix(self, canvas: Canvas, rect: pygame.Rect) -> None:
        pane, look = self._session.panes.pane, self._session.app.look
        if pane is None:
            return
        self._square = square = pygame.Rect(rect.topleft, (rect.height, rect.height))
        canvas.draw(_matrix(pane.crowd.texture, square.width), square)
        y = self._place((pane.frame, 0)).y
        canvas.line(look.palette.gold, (square.x, y), (square.right - 1, y))
        for cut in self._cuts():
            _draw_dot(canvas, look, self._place(cut), cut in self._session.feel.banned)
        if self.cut:
            look.ring(canvas, tuple(self._place(self.cut)), look.px(9), 1, "gold", 2)
        x, y = square.right + look.px(10), square.y
        for text in ("Rows: from", "Columns: to", f"{len(pane.crowd.texture)} frames"):
            y = look.text(canvas, text, (x, y), 12, "muted").bottom + look.px(2)
        for banned, text in (
            (False, f"{len(pane.cuts)} in use"),
            (True, f"{len(self._session.feel.banned)} banned"),
        ):
            y += look.px(22)
            _draw_dot(canvas, look, pygame.Vector2(x + look.px(4), y), banned)
            look.text(canvas, text, (x + look.px(14), y), 12, anchor="midleft")

    def _draw_cut(self, canvas: Canvas, rect: pygame.Rect) -> None:
        """The frames on either side of the cut, and between them the two in turn."""
        texture, look = self._session.source.texture, self._session.app.look
        look.panel(canvas, rect, "water", 8, 255)
        if texture is None or self.cut is None:
            look.text(canvas, "No cut is chosen", rect.center, 14, "muted", "center")
            return
        first, last = self.cut
        mirrors = texture.cut_mirrors(first, last)
        in_turn = self.cut[int(self._session.app.time_s / _FLICKER_S) % 2]
        roughness = f"roughness {texture.roughness(first, last):.1f}"
        size = (rect.width // 3, max(1, rect.height - look.px(26)))
        for column, (frame, text) in enumerate(
            (
                (first, f"from {first}"),
                (in_turn, roughness),
                (last, f"to {last}, mirrored" if mirrors else f"to {last}"),
            )
        ):
            corner, mirrored = (rect.x + column * size[0], rect.y + look.px(4)), mirrors and frame == last
            place = canvas.draw(thumbnail(texture, frame, size), corner, mirrored=mirrored)
            ink = "gold" if column == 1 else "text"
            look.text(canvas, text, (place.centerx, rect.bottom - look.px(12)), 12, ink, "center")

    def _draw_candidates(self, canvas: Canvas, rect: pygame.Rect) -> None:
        pane, look = self._session.panes.pane, self._session.app.look
        if pane is None:
            return
        frames, costs = (each[:_CANDIDATES] for each in pane.crowd.candidates())
        playback = pane.crowd.playback
        order = np.argsort(playback.weighed[1])
        mirrors = playback.weighed_mirrors[order] if len(playback.weighed_mirrors) else 0 * order
        if not len(frames):
            look.paragraph(canvas, "A drawn cycle chooses only when it changes tag.", rect, 13, "muted")
        for row, (frame, cost) in enumerate(zip(frames.tolist(), costs.tolist(), strict=True)):
            y = rect.y + (row + 0.5) * rect.height / _CANDIDATES
            name = f"{frame} mirrored" if mirrors[row] else f"frame {frame}"
            look.text(canvas, name, (rect.x, y), 12, "muted" if row else "text", "midleft")
            bar = pygame.Rect(rect.x + look.px(86), y - look.px(4), rect.width - look.px(134), look.px(8))
            low = min(0.0, float(costs[0]))
            look.bar(
                canvas, bar, (cost - low) / max(float(costs[-1]) - low, 1e-9), "line" if row else "accent"
            )
            look.text(canvas, f"{cost:.2f}", (rect.right, y), 12, "muted" if row else "gold", "midright")


def _draw_dot(canvas: Canvas, look: Look, centre: pygame.Vector2, banned: bool) -> None:
    if banned:
        for arm in (pygame.Vector2(1, 1) * look.px(4), pygame.Vector2(1, -1) * look.px(4)):
            canvas.line((255, 60, 80), centre - arm, centre + arm, look.px(3))
    else:
        canvas.circle(look.palette.on_accent, centre, look.px(4))
        canvas.circle(look.palette.accent, centre, look.px(3))


@lru_cache(maxsize=1)
def _matrix(texture: Texture, side_px: int) -> pygame.Surface:
    _, distances = texture.frame_distance.matrix(max(2, side_px))
    levels = distances / max(float(np.percentile(distances, 90)), 1e-6) * (len(_RAMP) - 1)
    colours = np.dstack([np.interp(levels, range(len(_RAMP)), channel) for channel in _RAMP.T])
    return pygame.transform.scale(to_surface(colours.swapaxes(0, 1)), (side_px, side_px))
