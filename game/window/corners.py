"""The tiles that the window keeps in its top corners, so that no screen traps a player who cannot click."""

import math
from typing import Protocol

import pygame

from game.render.canvas import Canvas
from game.ui.root import Host, Ui
from game.ui.tiles import Tile, stage_point, top_left_corner
from game.window.hooks import Hooks

_WAKE_TILE = (250, 260)


class TiledWindow(Host, Protocol):
    locked: bool

    @property
    def scene(self) -> Hooks: ...
    @property
    def depth(self) -> int: ...
    def notify(self, text: str, seconds: float = 4, error: bool = False) -> None: ...


class Corners:
    """Pause or Back on the left, and Rest or the offer of dwell on the right. While `resting`, only Wake."""

    def __init__(self, app: TiledWindow) -> None:
        self._app = app
        self.ui = Ui(app)
        self.resting = False
        self._pause = Tile("pause", "Pause", lambda: app.scene.back())
        self._back = Tile("back", "Back", lambda: app.scene.back())
        self._rest = Tile("moon", "Rest", self.rest)
        self._hands_free = Tile("cursor", "No click?", self._start_dwelling, "Wait here")
        self._wake = Tile("eye", "Wake", self.wake, "Take a long look", primary=True)
        self._hands_free.deliberate = self._wake.deliberate = self._pause.floating = True

    @property
    def has_point(self) -> bool:
        """Whether the pointer means one of these tiles, and nothing of the scene's."""
        scene, point = self._app.scene, self._app.pointer.last
        tile, gap = self.ui.aim()
        if self.resting or tile is None:
            return self.resting
        to_prize_px = min((math.dist(point, prize) for prize in scene.prizes_px()), default=math.inf)
        return gap <= scene.ui.aim()[1] and math.dist(point, tile.rect.center) < to_prize_px

    def rest(self) -> None:
        self.resting = True
        self.ui.reset()

    def wake(self) -> None:
        self.resting = False
        self._app.scene.ui.reset()

    def handle(self, event: pygame.Event) -> bool:
        """Takes clicks on the tiles, and while resting every click and key, any of which wakes."""
        if self.resting and event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self.wake()
            return True
        return event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP) and self.ui.handle_first(event)

    def update(self, dt_s: float) -> None:
        app, look = self._app, self._app.look
        left = top_left_corner(look)
        right = left.move_to(right=app.size[0] - left.x)
        self._pause.rect = self._back.rect = left
        self._rest.rect = self._hands_free.rect = right
        self._wake.rect = pygame.Rect(0, 0, *map(look.px, _WAKE_TILE)).move_to(topright=right.topright)
        self.ui.widgets = list(self._offered())
        self.ui.set_focus(None)
        self.ui.update(dt_s, self.has_point)

    def draw(self, canvas: Canvas) -> None:
        look, size = self._app.look, self._app.size
        if self.resting:
            look.dim(canvas, 0.95)
            look.text(canvas, "Resting", stage_point(look, size, 640, 330), 56, anchor="center", bold=True)
            words = "Look wherever you like. Only Wake will answer."
            look.text(canvas, words, stage_point(look, size, 640, 400), 22, "muted", "center")
        self.ui.draw(canvas)

    def _offered(self) -> list[Tile]:
        app, scene, dwells = self._app, self._app.scene, self._app.pointer.dwells
        if self.resting:
            return [self._wake]
        if app.locked or scene.ui.modal:
            return []
        offered = {
            self._pause: scene.in_play,
            self._back: dwells and scene.exit_tile and app.depth > 1 and not scene.in_play,
            self._rest: dwells and scene.rest_tile,
            self._hands_free: scene.offers_dwell and app.pointer.device == "mouse",
        }
        return [tile for tile, shown in offered.items() if shown]

    def _start_dwelling(self) -> None:
        self._app.pointer.mouse_dwells = True
        self._app.notify("Resting the pointer on a tile now chooses it. Settings can turn this off.")
