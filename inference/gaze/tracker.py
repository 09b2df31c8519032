"""From camera frames to `Eyes`: detects rarely, follows cheaply, and says why when it cannot."""

import itertools
import math
from dataclasses import replace

import cv2
import numpy as np

from inference.gaze.appearance import AppearanceModel
from inference.gaze.blinks import BlinkDetector
from inference.gaze.classic import ClassicReader
from inference.gaze.eyes import Eyes, Measurement, distance_cm
from inference.gaze.face_models import gaze_model_present
from inference.gaze.faces import Face, find_faces, find_odd_faces
from inference.gaze.gradients import eye_gradients
from inference.gaze.lock import PersonLock
from inference.gaze.occlusion import TintWatch
from inference.gaze.orientation import Orientation, upright
from inference.gaze.precise import PreciseReader
from inference.gaze.sight import Sight, Trouble, backlit
from inference.gaze.still_eye import EyeMovement
from inference.support import arguments
from inference.support.errors import InputError
from inference.support.sessions import load_runtime

KINDS = ("auto", "classic", "precise")
# A frame is not mirrored, so the player's left eye is the image's right.
_EYES = {"both": (True, True), "left": (False, True), "right": (True, False)}
# With nobody in view, the slower face searches run on one frame in this many, and the slowest in this many.
_THOROUGH_EVERY, _ODD_FACES_EVERY = 8, 24
_MOST_CANDIDATES = 4
# With the eyes closer together than this an iris is under 4 px wide, and gaze is guesswork.
_LEAST_SPAN_PX = 22
# A frame this dark, with no face found in it, is the likelier cause than an empty chair.
_DARK = 0.09
_LEAST_FRAME_PX = 32


class EyeTracker:
    """Follows one person's eyes. `kind` is the method in use, and `sight` describes the last frame.

    Frames are first turned clockwise by `rotation` degrees, and all results are in the turned frame.
    `eye` is "both", or the player's own "left" or "right".
    """

    def __init__(self, kind: str = "auto", rotation: int | str = "auto", eye: str = "both") -> None:
        arguments.choice("the eye tracker", kind, KINDS)
        self._orientation = Orientation(rotation)
        self.eye = arguments.choice("eye", eye, _EYES)
        self.kind = "classic"
        self.notice: str | None = None
        self._reader: ClassicReader | PreciseReader = ClassicReader()
        self._appearance: AppearanceModel | None = None
        if kind != "classic":
            self._load_precise(required=kind == "precise")
        self._lock = PersonLock()
        self._frame_shape: tuple[int, ...] = ()
        self.reset()

    def _load_precise(self, required: bool) -> None:
        load_runtime()  # first, since without it fetching the models is no cure
        try:
            self._reader, self.kind = PreciseReader(), "precise"
        except InputError as error:
            if required:
                raise InputError(f"{error}; run 'gazeling models' to fetch it") from error
            self.notice = "Using the classic eye tracker; 'gazeling models' fetches the precise one (8 MB)"
            return
        if gaze_model_present():
            self._appearance = AppearanceModel()
        else:
            self.notice = "'gazeling models' fetches a third model (4 MB), which makes gaze more exact"

    @property
    def rotation(self) -> int:
        return self._orientation.degrees

    def reset(self) -> None:
        """Forgets the person, so that the next frame is read on its own."""
        self._orientation.reset()
        self._start_over()

    def _start_over(self) -> None:
        self._lock.release()
        self._forget_person()
        self._following = False
        self._searches = 0
        self.sight = Sight()

    def process(self, frame: np.ndarray, time_s: float = 0.0) -> Eyes | None:
        """Takes a BGR or grey frame, not mirrored. None when no eyes are found; `sight` then says why."""
        time_s = arguments.number("time_s", time_s)
        frame, grey = _colour_and_grey(frame)
        if grey.shape != self._frame_shape:
            self.reset()
            self._frame_shape = grey.shape
        if self._orientation.check(grey, face_held=self._lock.face is not None):
            self._start_over()
        frame, grey = upright(frame, self.rotation), upright(grey, self.rotation)
        reading = self._reader.follow(frame, grey) if self._following else None
        face = None
        if reading is None or not _in_frame(reading, grey):
            reading, face = self._search(frame, grey, time_s)
        self._following = reading is not None
        if reading is None:
            self.sight = _sight(grey, face, found_eyes=False)
            return None

        visible = reading.visible & _EYES[self.eye]
        if visible.all():
            visible = self._tint.clear_eyes(frame, reading.anchors, time_s)
        size = grey.shape[1], grey.shape[0]
        eyes = Eyes(
            reading.pupils,
            reading.anchors,
            reading.lids,
            visible,
            reading.turn,
            False,
            size,
            self.kind,
            time_s,
        )
        face = Face.around(eyes.anchors, eyes.roll)
        self._lock.hold(grey, face, time_s)
        self.sight = _sight(grey, face, found_eyes=bool(visible.any()))
        if self.sight.trouble is Trouble.TOO_FAR:
            # Nobody can play from there, so whoever comes nearer may take over.
            self._lock.release()
            self._following = False
        elif self.sight.trouble is Trouble.EYES_HIDDEN:
            self.sight = replace(self.sight, hidden_eyes=eyes)
        return None if self.sight.trouble else self._judged(eyes, reading, frame)

    def _judged(self, eyes: Eyes, reading: Measurement, frame: np.ndarray) -> Eyes:
        """Takes eyes that are `usable` if they are in sight, and leaves out a still or a shut one."""
        watched = self._movement.moving if eyes.usable.all() else eyes.usable
        usable, blinking = self._blinks.judge(reading.openings, watched, eyes.time_s)
        gradients, appearance = eye_gradients(frame, eyes.anchors), None
        if eyes.usable.all() and (usable == watched).all():
            self._movement.note(gradients)
            usable = usable & self._movement.moving
        if self._appearance:
            appearance = self._appearance.read(frame, reading, usable if usable.any() else watched)
        return replace(eyes, usable=usable, blinking=blinking, appearance=appearance, gradients=gradients)

    def _search(
        self, frame: np.ndarray, grey: np.ndarray, time_s: float
    ) -> tuple[Measurement | None, Face | None]:
        """The player's eyes, or else the face in which none could be read."""
        self._lock.coast(grey, time_s)
        if self._lock.face is None:
            self._forget_person()
        eyeless = self._lock.face if self._lock.head_in_sight else None
        thorough, odd = (self._searches % every == 0 for every in (_THOROUGH_EVERY, _ODD_FACES_EVERY))
        self._searches += 1
        if min(grey.shape) < _LEAST_FRAME_PX:
            return None, None
        for surely_faces, faces in (
            (True, find_faces(grey, thorough)),
            (False, find_odd_faces(grey) if odd else ()),
        ):
            for face in itertools.islice(filter(self._lock.admits, faces), _MOST_CANDIDATES):
                reading = self._reader.acquire(frame, grey, face)
                if reading and _in_frame(reading, grey):
                    self._searches = 0
                    return reading, face
                if surely_faces:
                    eyeless = eyeless or face
        return None, eyeless

    def _forget_person(self) -> None:
        self._reader.forget()
        if self._appearance:
            self._appearance.forget()
        self._blinks, self._movement, self._tint = BlinkDetector(self.kind), EyeMovement(), TintWatch()


def _colour_and_grey(frame: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if not isinstance(frame, np.ndarray) or frame.dtype != np.uint8 or not frame.size:
        raise InputError("a camera frame must be a uint8 array with at least one pixel")
    if frame.ndim == 2 or frame.shape[2:] == (1,):
        frame = cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR)
    elif frame.shape[2:] == (4,):
        frame = cv2.cvtColor(frame, cv2.COLOR_BGRA2BGR)
    elif frame.shape[2:] != (3,):
        raise InputError(f"a camera frame must be grey or BGR, not an array of shape {frame.shape}")
    frame = np.ascontiguousarray(frame)
    return frame, cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)


def _in_frame(reading: Measurement, grey: np.ndarray) -> bool:
    return bool(((reading.anchors >= 0) & (reading.anchors < grey.shape[::-1])).all())


def _sight(grey: np.ndarray, face: Face | None, found_eyes: bool) -> Sight:
    height, width = grey.shape
    if face is None:
        light = float(grey[::8, ::8].mean()) / 255
        trouble = Trouble.TOO_DARK if light < _DARK else Trouble.NO_FACE
        return Sight(trouble, light=light, backlit=backlit(grey, None))
    (x, y), side = face.centre.tolist(), face.width_px
    light = float(cv2.getRectSubPix(grey, (math.ceil(side / 2),) * 2, (x, y)).mean()) / 255
    span_px = math.dist(*face.eyes)
    unread = Trouble.TOO_DARK if light < _DARK else Trouble.EYES_HIDDEN
    fault = Trouble.TOO_FAR if span_px < _LEAST_SPAN_PX else None if found_eyes else unread
    box = ((x - side / 2) / width, (y - side / 2) / height, side / width, side / height)
    return Sight(fault, box, distance_cm(span_px, (width, height)), light, backlit(grey, light))
