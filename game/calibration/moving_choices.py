"""When the map is poor or has drifted, a screen's choices go round, and the one that the eyes follow is taken."""

from functools import partial

import numpy as np
import pygame

from game.calibration.drift import DriftWatch
from game.pointer.gaze import GazePointer
from game.pointer.source import Point
from game.render.canvas import Canvas
from game.ui.root import Ui
from game.ui.tiles import Tile
from game.ui.widget import Widget
from game.ui.widgets import Button
from game.window import App
from game.window.clock import TICK_S
from inference.gaze.calibration import ROUGH_ERROR
from inference.gaze.smooth_pursuit import WINDOW_S, Followed, SmoothPursuit, mended, orbit

_MOST_MOVING, _TILE = 4, (210, 136)
# They are offered after this long away from every prize, or a stare at nothing this much longer than a dwell.
_ASTRAY_S, _STARE_S = 4.0, 2.0
# Where a stare is how one plays, it must last this long.
_STARE_IN_PLAY_S = 10.0
# An offer that nobody takes ends after this many windows. The next then waits, twice as long each time.
_OFFERED_WINDOWS, _FIRST_WAIT_S, _LONGEST_WAIT_S = 5, 8.0, 60.0
# Waking takes this many times as long as another choice.
_DELIBERATE = 1.6
# Half the widest column, as a fraction of the display: a map that is further off to the side picks neighbours.
_SLIPPED = 0.12


class MovingChoices:
    def __init__(self, app: App, gaze: GazePointer) -> None:
        self._app, self._gaze = app, gaze
        self._drift = DriftWatch(gaze)
        self.tiles: list[Tile] = []  # those that are going round
        self._choices: list[tuple[Ui, Widget]] = []
        self._pursuit = SmoothPursuit(1)
        self._page = 0
        self._clock_s = self._ends_s = self._quiet_until_s = 0.0
        self._wait_s = _FIRST_WAIT_S
        self._has_slipped = False

    def update(self) -> None:
        app, choices = self._app, self._screen_choices()
        eyes_steer = app.pointer.device == "gaze" and app.scene.ready and not app.chrome.helping
        if not eyes_steer or choices != self._choices:
            self.tiles, self._choices, self._page = [], choices, 0
            self._drift.reset()
        elif self.tiles:
            self._follow()
        elif self._is_poor or (self._has_drifted() and app.time_s >= self._quiet_until_s):
            self._offer()
        if eyes_steer and (self.tiles or self._is_rough) and not app.pointer.down:
            # Such a point rests on things by accident, and would change settings or quit.
            app.scene.ui.front.reset()
            if self.tiles or not app.scene.in_play:  # but Pause does no harm
                app.chrome.corners.ui.reset()

    def note_choice(self, target: Point) -> None:
        """A tile at the edge is also chosen from far beyond it, by a map that takes others for their neighbours."""
        point, limit = self._gaze.gaze_point, _SLIPPED + 2 * self._gaze.miss.across
        self._has_slipped = point is not None and abs(point[0] - target[0]) > limit

    def places_px(self) -> np.ndarray:
        return orbit(len(self.tiles), self._clock_s) * self._app.size

    def draw(self, canvas: Canvas) -> None:
        if not self.tiles:
            return
        look, playing = self._app.look, not self.tiles[0].title
        asks = self._app.scene.ui.modal  # and its question must stay legible
        if not playing:
            look.dim(canvas, 0.3 if asks else 0.92)
        words = "Aim is off? Follow the light" if playing else "Follow your choice with your eyes"
        place = canvas.width / 2, canvas.height * (0.68 if asks else 0.5)
        look.text(canvas, words, place, 28, anchor="center", bold=True, shadow=True)
        for tile, place, progress in zip(self.tiles, self.places_px(), self._pursuit.progress, strict=True):
            tile.rect = pygame.Rect(0, 0, *map(look.px, _TILE)).move_to(center=tuple(place))
            tile.floating = playing
            tile.draw(canvas, look)
            tile.draw_dwell(canvas, look, None, progress)

    @property
    def _is_rough(self) -> bool:
        """A booth is exempt: nothing on its screens does harm."""
        return self._gaze.error >= ROUGH_ERROR and not self._app.locked

    @property
    def _is_poor(self) -> bool:
        """Whether the screen waits for a choice that the map cannot make."""
        corners = self._app.chrome.corners
        waits = corners.resting or any(ui is not corners.ui for ui, _ in self._choices)
        return self._is_rough and waits and not self._app.scene.in_play and self._gaze.gaze_point is not None

    def _screen_choices(self) -> list[tuple[Ui, Widget]]:
        """Tiles, and a dialog's buttons. A tool's many controls are left to the mouse."""
        corners, ui = self._app.chrome.corners, self._app.scene.ui
        kinds = (Tile, Button) if ui.modal else Tile
        uis = [corners.ui] if corners.resting else [ui.front, corners.ui]
        return [(each, widget) for each in uis for widget in each.choices if isinstance(widget, kinds)]

    def _has_drifted(self) -> bool:
        app, scene, corners = self._app, self._app.scene, self._app.chrome.corners
        prizes = [] if corners.resting else [app.display.to_screen(prize) for prize in scene.prizes_px()]
        aimed = corners.ui.aim()[0] or (None if corners.resting else scene.ui.front.aim()[0])
        on_widget = aimed is not None and not self._is_rough
        self._drift.update(TICK_S, np.reshape(prizes, (-1, 2)), on_widget, scene.seeks_prizes)
        if prizes and scene.seeks_prizes:
            return self._drift.astray_s * app.settings.target_speed > _ASTRAY_S
        if self._has_slipped and self._choices and not scene.in_play:
            return True
        patience_s = _STARE_IN_PLAY_S if scene.in_play or corners.resting else _STARE_S + app.settings.dwell_s
        return bool(self._choices or scene.in_play) and self._drift.stare_s > patience_s

    def _offer(self) -> None:
        app = self._app
        tiles = [_moving(ui, widget) for ui, widget in self._choices]
        if not tiles or (app.scene.in_play and not app.chrome.corners.resting):
            tiles.insert(0, Tile("firefly", "", lambda: None, primary=True))
        if len(tiles) > _MOST_MOVING:
            first = self._page * (_MOST_MOVING - 1)
            self._page = self._page + 1 if first + _MOST_MOVING - 1 < len(tiles) else 0
            tiles = [*tiles[first : first + _MOST_MOVING - 1], Tile("plus", "Next", self._offer)]
        window_s = WINDOW_S * max(app.settings.dwell_s, _DELIBERATE if app.chrome.corners.resting else 1)
        self.tiles, self._pursuit, self._has_slipped = tiles, SmoothPursuit(len(tiles), window_s), False
        self._ends_s = self._clock_s + _OFFERED_WINDOWS * window_s

    def _follow(self) -> None:
        self._clock_s += TICK_S * min(self._app.settings.target_speed, 1)
        for eyes in self._gaze.fresh:
            if followed := self._pursuit.see(eyes, self._clock_s):
                self._take(followed)
                return
        if self._is_poor:
            self._ends_s = self._clock_s
        elif self._clock_s > self._ends_s:
            self.tiles, self._page, self._quiet_until_s = [], 0, self._app.time_s + self._wait_s
            self._wait_s = min(2 * self._wait_s, _LONGEST_WAIT_S)
            self._drift.reset()

    def _take(self, followed: Followed) -> None:
        app, tile = self._app, self.tiles[followed.choice]
        places = np.array([app.display.to_screen(place) for place in followed.places * app.size])
        self._gaze.use(mended(self._gaze.calibration, followed.frames, places))
        self.tiles, self._wait_s = [], _FIRST_WAIT_S
        self._drift.reset()
        app.sound.play("pop")
        tile.choose()


def _moving(ui: Ui, widget: Widget) -> Tile:
    choose = partial(ui.choose, widget)
    if isinstance(widget, Tile):
        return Tile(widget.icon, widget.title, choose, primary=widget.primary, on=widget.on)
    assert isinstance(widget, Button)
    return Tile("target", widget.text, choose, primary=widget.primary)
