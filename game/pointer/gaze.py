"""Where the player looks: a camera in its own process, a calibration and smoothing behind one point."""

import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pygame

from game.camera.devices import Camera
from game.camera.faults import Fault
from game.camera.link import CameraLink
from game.camera.messages import CameraReport, Order
from game.camera.options import Rotation
from game.camera.sources import Source, parse_source
from game.core.settings import OPTIONS, default_camera, load_settings
from game.pointer.desktop import to_window
from game.pointer.gaze_profiles import DEFAULT_PROFILE, read_profile, require_profile
from game.pointer.head import HEAD_MISS, USUAL_RANGE_DEG, HeadPointer
from game.pointer.source import Miss, Point
from inference.gaze import Calibration, Eyes
from inference.gaze.face_models import models_dir, models_present
from inference.gaze.sight import Sight
from inference.gaze.smoothing import Smoother
from inference.support import arguments
from inference.support.errors import InputError

# The end of a dwell, by when the eyes surely rest on the target.
_DWELT_S = 0.4
# While a stranger is tracked in place of the admitted player, the tracker searches again this often.
_SEARCH_AGAIN_S = 0.5
# The tracker takes lightly closed lids for a look down. If the map puts that look this far below the display, they
# are shut, for up to this long: a look at the keyboard must still come to pause the game.
_BELOW_DISPLAY, _LIGHTLY_SHUT_S = 1.25, 4.0


class GazePointer:
    """A gaze point for any pygame program.

        with GazePointer() as gaze:
            while running:
                target = gaze.position or pygame.mouse.get_pos()

    `camera` is a number or a video file, and by default the one chosen on Gazeling's mirror screen.
    `profile` names a calibration saved by `gazeling calibrate`; the default one may be missing, and the
    point is then rough. Reading `position` never waits. A program with its own clock calls `update` once a
    tick, and with `simulated_clock` a video then follows that clock.
    `eye` is "both", or the player's own "left" or "right", and by default Gazeling's setting.
    Pass `window` if it is a `pygame.Window` and not the one of `set_mode`.
    """

    def __init__(
        self,
        camera: int | str | Path | Source | None = None,
        tracker: str = "auto",
        profile: str | None = DEFAULT_PROFILE,
        *,
        loop_camera: bool = False,
        simulated_clock: bool = False,
        window: pygame.Window | None = None,
        rotation: Rotation = "auto",
        eye: str | None = None,
    ) -> None:
        arguments.choice("tracker", tracker, ("auto", "classic", "precise"))
        arguments.instance("profile", profile, str | None, "a profile's name")
        if window is not None and not hasattr(window, "position"):
            raise arguments.refusal("window", "a pygame.Window, or None for the one of set_mode", window)
        self._asked_tracker, self._window = tracker, window
        self.tracker = self._available_tracker()
        self.camera = camera = default_camera() if camera is None else camera
        source = camera if isinstance(camera, Source) else parse_source(camera, loop_camera)
        self.link = CameraLink(source, tracker, simulated_clock, rotation=rotation)
        eye = load_settings().eye if eye is None else eye
        self.link.set_up(eye=arguments.choice("eye", eye, OPTIONS["eye"]))
        self.head_range_deg: float = USUAL_RANGE_DEG
        self.latest: CameraReport | None = None
        self.fresh: list[Eyes] = []
        self.admits: Callable[[CameraReport], bool] | None = None
        self._recent: deque[Eyes] = deque(maxlen=64)
        self._head: HeadPointer | None = None
        self._time_s = 0.0
        self.gaze_point: Point | None = None  # where the eyes look, even while the head steers
        self.eyes_shut = False
        self._searched_s = self._shut_s = -math.inf
        self._driven = False
        if profile == DEFAULT_PROFILE:
            self.use(read_profile(profile).get(self.tracker))
        else:
            self.use(None if profile is None else require_profile(profile, self.tracker))

    def __enter__(self) -> "GazePointer":
        self.link.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.link.close()
        self._lose_point()

    @property
    def point(self) -> Point | None:
        """Smoothed, as fractions of the display. None when there is no camera or the eyes are lost."""
        if not self._driven:
            self._advance(time.monotonic())
        return self._head.point if self._head else self.gaze_point

    @property
    def position(self) -> Point | None:
        """`point` in the pixels of pygame's window, or of the display where no window is open."""
        point = self.point
        return None if point is None else to_window(point, self._window)

    @property
    def device(self) -> str:
        return "head" if self._head else "gaze"

    @property
    def calibrated(self) -> bool:
        return self.calibration.posture is not None

    @property
    def error(self) -> float:
        """The gaze's mean miss as a fraction of the display, kept up to date by `confirm`."""
        return self.calibration.error

    @property
    def miss(self) -> Miss:
        """The point's error across and down, as fractions of the display."""
        return HEAD_MISS if self._head else Miss(*self.calibration.error_xy)

    @property
    def fault(self) -> Fault | None:
        return self.link.fault

    @property
    def sight(self) -> Sight | None:
        """How well the player is seen. None without a picture."""
        return self.latest.sight if self.latest and self.fault is None else None

    @property
    def status(self) -> str:
        """Why there is no point, for the screen. Empty while there is one."""
        if self.point is None and self.sight and self.sight.trouble:
            return self.sight.advice or ""
        return self.fault.value if self.fault else ""

    def update(self, time_s: float) -> None:
        self._advance(arguments.number("time_s", time_s))
        self._driven = True

    def use(self, calibration: Calibration | None) -> None:
        """Steers by this from now on, or by the direct mapping for None."""
        self.calibration = calibration or Calibration.direct()
        self._smoother = Smoother()
        self._recent.clear()

    def steer_by(self, device: str) -> None:
        """Changes between "gaze" and "head". The gaze's calibration waits meanwhile."""
        self._head = (self._head or HeadPointer()) if device == "head" else None

    def recentre(self, look: list[Eyes], point: Point = (0.5, 0.5)) -> None:
        """Shifts whatever steers, so that the frames of one look land on `point` of the display."""
        if self._head:
            self._head.recentre(look, point)
        else:
            self.use(self.calibration.recentred(look, point))

    def confirm(self, point: Point) -> None:
        """Refines the map, given that the player has just dwelt on `point` of the display."""
        point = arguments.point("point", point)
        if not self._head and self.gaze_point is not None:
            self.learn(self.latest_look(), point)

    def latest_look(self) -> list[Eyes]:
        return [eyes for eyes in self._recent if eyes.time_s >= self._recent[-1].time_s - _DWELT_S]

    def learn(self, look: list[Eyes], point: Point) -> None:
        self.calibration = self.calibration.refined(look, point)
        # The same frames must not count twice.
        self._recent.clear()

    def forget_person(self) -> None:
        self.link.order(Order.FORGET_PERSON)
        self.admits = None
        self.steer_by("gaze")
        self.use(None)

    def switch_camera(self, camera: Camera) -> None:
        self.camera, self.latest = camera.number, None
        self.link.switch(camera.source)

    def preview(self, wanted: bool) -> None:
        """Whether `latest.preview` holds a small mirrored picture."""
        self.link.set_up(previewing=wanted)

    def reload_tracker(self) -> None:
        """Picks up face models that have arrived since the start."""
        before, self.tracker = self.tracker, self._available_tracker()
        self.link.order(Order.RELOAD_TRACKER)
        if self.tracker != before:
            self.use(None)

    def _available_tracker(self) -> str:
        if self._asked_tracker != "classic" and models_present():
            return "precise"
        if self._asked_tracker == "precise":
            raise InputError(
                f"{models_dir()}: the precise tracker's face models are not here; "
                "fetch them with 'gazeling models', or use the tracker auto"
            )
        return "classic"

    def _lose_point(self) -> None:
        self.gaze_point = None
        self.use(self.calibration)
        if self._head:
            self._head.lose()

    def _advance(self, time_s: float) -> None:
        self.fresh = []
        for reading in self.link.poll(time_s):
            self.latest = self._screened(_eyes_optional(reading) if self._head else reading)
            self._follow(self.latest)
        if self.fault:
            self._lose_point()
        elif self._head:
            self._head.advance(max(time_s - self._time_s, 0.0))
        self._time_s = time_s

    def _screened(self, reading: CameraReport) -> CameraReport:
        if not (self.admits and reading.sight and reading.sight.face) or self.admits(reading):
            return reading
        if reading.time_s - self._searched_s >= _SEARCH_AGAIN_S:
            self._searched_s = reading.time_s
            self.link.order(Order.FORGET_PERSON)
        return replace(reading, eyes=None, sight=Sight(light=reading.sight.light))

    def _follow(self, reading: CameraReport) -> None:
        eyes = reading.eyes
        if self._head:
            self._head.range_deg = self.head_range_deg
            self._head.follow(eyes, reading.time_s)
        if eyes is None:
            self.gaze_point, self.eyes_shut = self._smoother.update(None, reading.time_s), False
            return
        self.fresh.append(eyes)
        point = self.calibration.point(eyes)
        if eyes.blinking:
            self._shut_s = reading.time_s
        elif point[1] < _BELOW_DISPLAY or not self.calibrated:
            self._shut_s = -math.inf
        self.eyes_shut = reading.time_s - self._shut_s < _LIGHTLY_SHUT_S
        unread = eyes.lids_down or self.eyes_shut
        if not unread:
            self._recent.append(eyes)
        self.gaze_point = self._smoother.update(point, reading.time_s, unread)


def _eyes_optional(reading: CameraReport) -> CameraReport:
    """A head points as well from behind dark glasses."""
    sight = reading.sight
    if sight is None or sight.hidden_eyes is None:
        return reading
    return replace(reading, eyes=sight.hidden_eyes, sight=replace(sight, trouble=None))
