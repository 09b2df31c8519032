"""Gaze as one of the window's devices: what `--input gaze` opens."""

import logging
from collections.abc import Callable
from pathlib import Path

import pygame

from game.calibration.moving_choices import MovingChoices
from game.pointer.gaze import GazePointer, Point
from game.pointer.gaze_profiles import DEFAULT_PROFILE, read_profile, require_profile, save_profile
from game.pointer.source import Miss, PointerSample
from game.window import App, Scene
from inference.gaze.calibration import verdict
from inference.support.errors import InputError

_log = logging.getLogger("gazeling")

# A calibrated point this far past the display's edge, plus twice its error, is a look at something else.
_PAST_THE_EDGE = 0.25
# A calibration or centring that was put off for want of a camera or a face starts after this many frames with eyes.
_FRAMES_BEFORE_CALIBRATING = 30
_KEYS = {"C, F2": "Recentre with one look", "G, F4": "Calibrate your gaze"}


class WindowGaze:
    def __init__(self, app: App, calibrate: Callable[[App], Scene], recentre: Callable[[App], Scene]) -> None:
        options = app.options
        self._app, self._screens = app, {pygame.K_F2: recentre, pygame.K_F4: calibrate}
        self.profile = options.profile or DEFAULT_PROFILE
        self.pointer = GazePointer(
            options.camera,
            options.tracker,
            profile=None,
            loop_camera=options.loop_camera,
            simulated_clock=options.headless,
            rotation=options.camera_rotation,
            eye=app.settings.eye,
        )
        self.pointer.steer_by(options.input)
        # Nobody can look at a headless run's targets, so it cannot make a profile that is missing.
        if options.headless and self.profile != DEFAULT_PROFILE:
            self.pointer.use(require_profile(self.profile, self.pointer.tracker))
        else:
            self.pointer.use(read_profile(self.profile).get(self.pointer.tracker))
        self.put_off: Callable[[App], Scene] | None = None  # the screen to open once eyes are seen
        self.saves_learning = False  # not for a booth's visitors
        self.monitored = False
        self._frames_with_eyes = 0
        self._greeted = False
        app.on_event.append(self._shortcut)
        self.moving_choices = MovingChoices(app, self.pointer)
        app.on_tick += [self._offer, self.moving_choices.update]
        app.overlays.append(self.moving_choices.draw)
        app.chrome.extra_keys |= _KEYS
        self.pointer.link.start()

    @property
    def status(self) -> str:
        app, fault = self._app, self.pointer.fault
        if fault and not app.locked:
            return f"{fault.value}. The mouse steers meanwhile."
        return self.pointer.status

    def read(self, time_s: float) -> PointerSample | None:
        gaze, display = self.pointer, self._app.display
        shown = self.monitored or getattr(self._app.scene, "shows_camera", False)
        gaze.link.set_up(previewing=shown, eye=self._app.settings.eye)
        gaze.head_range_deg = self._app.settings.head_range_deg
        gaze.update(time_s)
        # A locked booth has no mouse to fall back on, so there a fault pauses as looking away does.
        if gaze.fault and not self._app.locked or not getattr(self._app.scene, "gaze_steers", True):
            return None
        point, (across, down), screen_px = gaze.point, gaze.miss, display.screen_size_px
        error_px = Miss(across * screen_px[0], down * screen_px[1])
        if point is None or self._looks_away(point):
            return PointerSample(None, error_px, True, gaze.device)
        (x, y), (width, height) = display.from_screen(point), self._app.size
        position = min(max(x, 0.0), width - 1.0), min(max(y, 0.0), height - 1.0)
        return PointerSample(position, error_px, False, gaze.device, gaze.eyes_shut)

    def confirm(self, point: Point) -> None:
        target = self._app.display.to_screen(point)
        self.moving_choices.note_choice(target)
        self.pointer.confirm(target)

    def close(self) -> None:
        self.pointer.close()
        self._save_learning()
        self._app.on_event.remove(self._shortcut)
        self._app.on_tick.remove(self._offer)
        self._app.on_tick.remove(self.moving_choices.update)
        self._app.overlays.remove(self.moving_choices.draw)
        for key in _KEYS:
            self._app.chrome.extra_keys.pop(key, None)

    def _save_learning(self) -> None:
        """Into a profile that exists, if the map is still good."""
        options, learned = self._app.options, self.pointer.calibration
        if not self.saves_learning or options.headless or isinstance(options.camera, Path):
            return
        try:
            saved = read_profile(self.profile).get(self.pointer.tracker)
            if saved and verdict(learned.error).good and learned.evidence.adds_to(saved.evidence):
                save_profile(self.profile, learned)
        except (OSError, InputError) as error:
            _log.warning("What the gaze learned in play could not be saved: %s", error)

    def _looks_away(self, point: Point) -> bool:
        gaze = self.pointer
        past = (abs(along - 0.5) - 0.5 - 2 * miss for along, miss in zip(point, gaze.miss, strict=True))
        trusted = gaze.device == "head" or (gaze.calibrated and not self.moving_choices.tiles)
        return trusted and max(past) > _PAST_THE_EDGE

    @property
    def _may_interrupt(self) -> bool:
        return not self._app.locked and getattr(self._app.scene, "gaze_steers", True)

    def _shortcut(self, event: pygame.event.Event) -> bool:
        opens = self._screens.get(event.key) if event.type == pygame.KEYDOWN and self._may_interrupt else None
        if opens:
            self._app.push(opens(self._app))
        return opens is not None

    def _offer(self) -> None:
        app, gaze = self._app, self.pointer
        if not (self._may_interrupt and gaze.latest) or gaze.fault or app.chrome.corners.resting:
            return
        if gaze.latest.notice and not self._greeted:
            self._greeted = True
            app.notify(gaze.latest.notice, seconds=6)
            if app.options.headless:
                _log.warning(gaze.latest.notice)
        if self.put_off:
            self._frames_with_eyes += len(gaze.fresh)
            if self._frames_with_eyes >= _FRAMES_BEFORE_CALIBRATING:
                self._frames_with_eyes = 0
                app.push(self.put_off(app))


def window_gaze(app: App) -> WindowGaze:
    assert isinstance(app.pointer.gaze, WindowGaze)
    return app.pointer.gaze
