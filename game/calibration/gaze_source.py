"""Gaze as one of the window's devices: what `--input gaze` opens."""

import logging
from collections.abc import Callable

import pygame

from game.calibration.moving_choices import MovingChoices
from game.pointer.gaze import GazePointer, Point
from game.pointer.gaze_profiles import DEFAULT_PROFILE, read_profile, require_profile
from game.pointer.source import Miss, PointerSample
from game.window import App, Scene

# A calibrated point this far past the display's edge, plus twice its error, is a look at something else.
_PAST_THE_EDGE = 0.25
# A calibration or centring that was put off for want of a camera or a face starts after this many frames with eyes.
_FRAMES_BEFORE_CALIBRATING = 30
_KEYS = {"C, F2": "Recentre with one look", "G, F4": "Calibrate your gaze"}


class WindowGaze:
    def __init__(self, app: App, calibrate: Callable[[App], Scene], recentre: Callable[[App], Scene]) -> None:
        options = app.options
        self._app, self._calibrate, self._recentre = app, calibrate, recentre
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
        self.calibration_put_off = self.centring_put_off = False
        self.monitored = False
        self._frames_with_eyes = 0
        self._greeted = False
        app.on_event.append(self._shortcut)
        self.moving_choices = MovingChoices(app, self.pointer)
        app.on_tick += [self._offer, self._move_choices]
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
        gaze.preview(self.monitored or getattr(self._app.scene, "shows_camera", False))
        gaze.read_eye(self._app.settings.eye)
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
        eyes = gaze.latest.eyes if gaze.latest else None
        return PointerSample(position, error_px, False, gaze.device, bool(eyes and eyes.blinking))

    def confirm(self, point: Point) -> None:
        self.pointer.confirm(self._app.display.to_screen(point))

    def close(self) -> None:
        self.pointer.close()
        self._app.on_event.remove(self._shortcut)
        self._app.on_tick.remove(self._offer)
        self._app.on_tick.remove(self._move_choices)
        self._app.overlays.remove(self.moving_choices.draw)
        for key in _KEYS:
            self._app.chrome.extra_keys.pop(key, None)

    def _looks_away(self, point: Point) -> bool:
        gaze = self.pointer
        past = (abs(along - 0.5) - 0.5 - 2 * miss for along, miss in zip(point, gaze.miss, strict=True))
        trusted = gaze.device == "head" or (gaze.calibrated and not self.moving_choices.tiles)
        return trusted and max(past) > _PAST_THE_EDGE

    @property
    def _may_interrupt(self) -> bool:
        return not self._app.locked and getattr(self._app.scene, "gaze_steers", True)

    def _move_choices(self) -> None:
        app = self._app
        self.moving_choices.update(
            app.pointer.device == "gaze" and app.scene.ready and not app.chrome.helping
        )

    def _shortcut(self, event: pygame.event.Event) -> bool:
        if (
            event.type != pygame.KEYDOWN
            or event.key not in (pygame.K_F2, pygame.K_F4)
            or not self._may_interrupt
        ):
            return False
        self._app.push((self._recentre if event.key == pygame.K_F2 else self._calibrate)(self._app))
        return True

    def _offer(self) -> None:
        gaze = self.pointer
        if not (self._may_interrupt and gaze.latest) or gaze.fault or self._app.chrome.corners.resting:
            return
        if not self._greeted:
            self._greeted = True
            if gaze.latest.notice:
                self._app.notify(gaze.latest.notice, seconds=6)
            if gaze.latest.notice and self._app.options.headless:
                logging.getLogger("gazeling").warning(gaze.latest.notice)
            if not self._app.options.headless:
                self._app.notify("C recentres with one look. G calibrates your gaze.")
        calibrates = self.calibration_put_off and gaze.device == "gaze"
        if calibrates or self.centring_put_off:
            self._frames_with_eyes += len(gaze.fresh)
            if self._frames_with_eyes >= _FRAMES_BEFORE_CALIBRATING:
                self._frames_with_eyes = 0
                self._app.push((self._calibrate if calibrates else self._recentre)(self._app))


def window_gaze(app: App) -> WindowGaze:
    assert isinstance(app.pointer.gaze, WindowGaze)
    return app.pointer.gaze
