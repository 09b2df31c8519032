"""What only the operator uses: the key chords, the hidden panel, and a fullscreen that stays up."""

import logging
from collections import deque
from collections.abc import Callable
from statistics import fmean

import pygame

from game.booth.config import BoothConfig
from game.booth.records import Records
from game.booth.screens.coach import Coach
from game.booth.screens.gallery import Gallery
from game.calibration.gaze_source import window_gaze
from game.calibration.mirror import Mirror
from game.camera.messages import CameraReport
from game.render.canvas import Canvas
from game.window import App
from game.window.clock import TICKS_PER_S
from inference.gaze.calibration import verdict

PRIVACY_LINE = "No picture of you is stored or sent."
_DRAWINGS_LINE = " A drawing is kept only if you say so."
_RECORDING_LINE = "This screen is being recorded, with the camera's picture."
# A panel that was left open does not cover the game all day.
_PANEL_S = 120.0
_HEALTH_FRAMES = 90
_GRID_COLUMNS = 8


class Operator:
    def __init__(
        self,
        app: App,
        config: BoothConfig,
        records: Records,
        coach: Coach,
        gallery: Gallery,
        state: Callable[[], str],
        reset: Callable[[], None],
    ) -> None:
        self._app, self._source, self._records, self._state = app, window_gaze(app), records, state
        self._config, self._coach, self._gallery = config, coach, gallery
        self._chords = {
            pygame.K_q: self._quit,
            pygame.K_o: self._toggle_panel,
            pygame.K_n: reset,
            pygame.K_l: self._learn_again,
            pygame.K_x: lambda: self._remove(-1),
        }
        self._opened_s = 0.0
        self._mirror = Mirror()
        self._last: CameraReport | None = None
        self._frames: deque[tuple[float, bool, float]] = deque(maxlen=_HEALTH_FRAMES)
        app.on_event.append(self._handle)
        app.on_tick.append(self._update)
        app.overlays.append(self._draw)
        if app.display.fullscreen:
            app.display.window.always_on_top = True

    @property
    def panel_open(self) -> bool:
        return self._source.monitored

    def health(self) -> dict[str, str]:
        app, gaze, total, frames = self._app, self._source.pointer, self._records.total, self._frames
        sight, span_s = gaze.sight, frames[-1][0] - frames[0][0] if frames else 0
        lines = {"Screen": f"{self._state()}, {app.fps:.0f} frames a second", "Renderer": app.canvas.name}
        if gaze.fault or sight is None or span_s <= 0:
            lines["Camera"] = gaze.fault.value if gaze.fault else "starting"
        else:
            distance = f"about {sight.distance_cm:.0f} cm" if sight.distance_cm else "nobody"
            turned = f", turned {self._last.rotation}°" if self._last and self._last.rotation else ""
            lines |= {
                "Camera": f"{(len(frames) - 1) / span_s:.0f} frames a second{turned}",
                "Tracker": f"{gaze.tracker}, {fmean(cost for _, _, cost in frames):.0f} ms a frame",
                "Eyes found": f"in {fmean(found for _, found, _ in frames):.0%} of the last frames",
                "Visitor": f"{distance}, light {sight.light:.0%}",
                "Advice": sight.advice or "none",
            }
        calibration = verdict(gaze.error).words if gaze.calibrated else "not calibrated"
        if self._gallery.problem:
            lines["Keepsakes"] = f"NOT SAVED. {self._gallery.problem}"
        return lines | {
            "Steering": "by head" if gaze.device == "head" else calibration,
            "Next visitor": f"{self._coach.start}; calibrations learned: {self._coach.screen.gains.count}",
            "Today": f"{total('visitors')} visitors, {total('rounds')} rounds, {total('walked_off')} walked off",
            "Faults": f"camera {total('camera_faults')}, scene {total('scene_crashes')}, worker {gaze.link.restarts}",
            "Records": f"NOT SAVED. {self._records.problem}" if self._records.problem else "saved",
        }

    def _handle(self, event: pygame.Event) -> bool:
        display = self._app.display
        if event.type in (pygame.WINDOWMINIMIZED, pygame.WINDOWHIDDEN) and display.fullscreen:
            display.window.show()
            display.window.restore()
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT and self.panel_open:
            clicked = pygame.Rect(event.pos, (1, 1)).collidelist(self.drawing_cells())
            if clicked >= 0:
                self._remove(clicked)
        if event.type != pygame.KEYDOWN:
            return False
        if event.mod & pygame.KMOD_CTRL and event.mod & pygame.KMOD_SHIFT and event.key in self._chords:
            self._chords[event.key]()
        return True

    def drawing_cells(self) -> list[pygame.Rect]:
        """Where the panel shows each of the gallery's drawings."""
        px, count = self._app.look.px, len(self._gallery.drawings)
        cells = (divmod(at, _GRID_COLUMNS) for at in range(count))
        return [
            pygame.Rect(px(502 + 96 * column), px(64 + 122 * row), px(92), px(118)) for row, column in cells
        ]

    def _remove(self, index: int) -> None:
        if self._gallery.drawings:
            self._app.notify(f"{self._gallery.drawings.pop(index).name}'s drawing is gone")

    def _quit(self) -> None:
        logging.getLogger("gazeling").info("The operator quit")
        self._app.quit()

    def _learn_again(self) -> None:
        self._coach.forget_screen()
        self._app.notify("The booth will learn its screen again from the next visitors")

    def _toggle_panel(self) -> None:
        self._source.monitored, self._opened_s = not self.panel_open, self._app.time_s

    def _update(self) -> None:
        app, latest = self._app, self._source.pointer.latest
        if latest is not None and latest is not self._last:
            self._last = latest
            if latest.fault:
                self._frames.clear()
            else:
                self._frames.append((latest.time_s, latest.eyes is not None, latest.cost_ms))
        if app.time_s - self._opened_s > _PANEL_S:
            self._source.monitored = False
        if app.display.fullscreen and pygame.mouse.get_visible() != self.panel_open:
            pygame.mouse.set_visible(self.panel_open)
        if app.display.fullscreen and app.tick % (2 * TICKS_PER_S) == TICKS_PER_S:
            self._stay_fullscreen()

    def _stay_fullscreen(self) -> None:
        """A window manager's own keys can take a window out of fullscreen, and SDL does not say so."""
        display = self._app.display
        width, height = display.window.size
        # A laptop's notch takes a little from a fullscreen window.
        if not any(width == w and height > 0.95 * h for w, h in pygame.display.get_desktop_sizes()):
            display.set_fullscreen(False)
            display.set_fullscreen(True)

    def _draw(self, canvas: Canvas) -> None:
        look = self._app.look
        line = _RECORDING_LINE if self._app.options.record else PRIVACY_LINE
        line += _DRAWINGS_LINE if self._config.gallery or self._config.keepsakes else ""
        tab = pygame.Rect(0, 0, look.text_width(line, 15) + look.px(28), look.px(28))
        tab.bottomleft = look.px(10), canvas.height - look.px(10)
        look.panel(canvas, tab, "deep", 14, 205)
        look.text(canvas, line, tab.center, 15, "muted", "center")
        if self.panel_open:
            self._draw_panel(canvas)
        if self.panel_open and self._gallery.drawings:
            self._draw_gallery(canvas)

    def _draw_gallery(self, canvas: Canvas) -> None:
        look = self._app.look
        card = pygame.Rect(look.px(494), look.px(16), look.px(780), look.px(660))
        look.panel(canvas, card, "deep", 18, 245, "line")
        words = "Click a drawing to remove it. Ctrl+Shift+X removes the newest."
        look.text(canvas, words, (card.centerx, look.px(40)), 17, "gold", "center")
        for cell, drawing in zip(self.drawing_cells(), self._gallery.drawings, strict=True):
            assert drawing.book
            look.panel(canvas, cell, "raised", 10, 255)
            room = cell.inflate(-look.px(8), -look.px(28)).move(0, -look.px(9))
            box = drawing.book.portrait.get_rect().fit(room)
            canvas.draw(drawing.book.portrait, box, size=box.size)
            look.text(canvas, drawing.name, cell.midbottom, 13, anchor="midbottom", width=cell.width)

    def _draw_panel(self, canvas: Canvas) -> None:
        look, gaze, health = self._app.look, self._source.pointer, self.health()
        card = pygame.Rect(look.px(16), look.px(16), look.px(470), look.px(660))
        look.panel(canvas, card, "deep", 18, 245, "line")
        view = pygame.Rect(0, 0, look.px(320), look.px(240))
        view.midtop = card.centerx, card.y + look.px(16)
        self._mirror.draw(canvas, look, view, None if gaze.fault else gaze.latest, None)
        y = view.bottom + look.px(14)
        for name, value in health.items():
            look.text(canvas, name, (card.x + look.px(20), y), 16, "muted")
            column = (card.x + look.px(125), y, look.px(330), 0)
            y += look.paragraph(canvas, value, column, 16) + look.px(5)
        chords = "Ctrl+Shift with O: panel, N: next, L: learn again, Q: quit"
        look.text(canvas, chords, (card.centerx, card.bottom - look.px(22)), 15, "gold", "center")
