"""Finds faces: Haar first, then dlib's HOG detector, which copes better with tilt and harsh light."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import dlib
import numpy as np

from inference.gaze.eyes import roll_of, rotation
from inference.gaze.patches import Patch

# Faces are searched for at this size of the frame's longer side, where one at 2 m is still 24 px wide.
_SEARCH_PX = 320
# A drawn face has these shares of even surface and of firm marks, and little that is faint or broadly dark.
_LEAST_EVEN, _LEAST_FIRM, _MOST_FAINT, _MOST_DARK = 0.23, 0.755, 0.15, 0.07
# A quicker search, for a face within a metre.
_GLANCE_PX = 200
# A face half out of the frame is found once the frame has a margin.
_MARGIN = 0.075
_TILTS = (0.4, -0.4)
# The rest of the circle, nearest first, where a face needs this many of Haar's windows to be worth a try.
_ROLLS, _ROLLED_VOTES = [side * step * math.pi / 8 for step in range(2, 9) for side in (1, -1)][:-1], 6
# Eyes are searched for at this size, and a pair lies this many of the cascade's boxes apart.
_EYE_SEARCH_PX, _PAIR_BOXES = 480, (1.2, 2.6)
# From the middle of a face's box, in its widths.
_EYES_IN_FACE = np.array([[-0.19, -0.11], [0.19, -0.11]])


@dataclass(frozen=True, eq=False)
class Face:
    """A square from the brow to the chin, as Haar draws it."""

    centre: np.ndarray
    width_px: float
    roll: float = 0.0

    @classmethod
    def around(cls, eyes: np.ndarray, roll: float) -> "Face":
        width_px = math.dist(*eyes) / (_EYES_IN_FACE[1, 0] - _EYES_IN_FACE[0, 0])
        return cls(eyes.mean(axis=0) - width_px * rotation(roll) @ _EYES_IN_FACE.mean(axis=0), width_px, roll)

    @property
    def eyes(self) -> np.ndarray:
        """(2, 2) where an average face has them."""
        return self.centre + self.width_px * _EYES_IN_FACE @ rotation(self.roll).T


@cache
def cascade(name: str) -> cv2.CascadeClassifier:
    # Read by Python because OpenCV cannot open a Windows path with letters outside the code page.
    text = (Path(cv2.__file__).parent / "data" / f"haarcascade_{name}.xml").read_text(encoding="utf-8")
    storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
    classifier = cv2.CascadeClassifier()
    classifier.read(storage.getFirstTopLevelNode())
    return classifier


@cache
def _hog() -> Any:
    return dlib.get_frontal_face_detector()


def shows_real_face(grey: np.ndarray) -> bool:
    """Whether there is a face of a sixth of the picture or more. It counts as real unless it is plainly drawn."""
    scale = 1.5 * _SEARCH_PX / max(grey.shape)
    grey = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    faces = (
        grey[max(box.top(), 0) : box.bottom(), max(box.left(), 0) : box.right()] for box in _hog()(grey, 0)
    )
    return not all(_is_drawn(cv2.resize(face, (64, 64), interpolation=cv2.INTER_AREA)) for face in faces)


def _is_drawn(face: np.ndarray) -> bool:
    """A drawn face is even between its lines. So is skin in glare, but its marks fade away, and a pen's do not."""
    blank = cv2.morphologyEx(face, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    slopes = cv2.morphologyEx(blank, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))[10:-10, 10:-10]
    is_even = slopes < 0.07 * np.ptp(np.percentile(face[10:-10, 10:-10], (1, 99)))
    soft = cv2.GaussianBlur(face.astype(np.float32), (0, 0), 0.8)
    ink = cv2.morphologyEx(soft, cv2.MORPH_BLACKHAT, _disc(15))
    full = np.percentile(ink[4:-4, 4:-4], 98) + 1
    marks = cv2.dilate(ink, _disc(7))[4:-4, 4:-4] / full
    unlined = cv2.morphologyEx(soft, cv2.MORPH_CLOSE, _disc(9))
    return bool(
        is_even.mean() > _LEAST_EVEN
        and (marks > 0.5).sum() > _LEAST_FIRM * (marks > 0.12).sum()
        and ((marks > 0.15) & (marks < 0.55)).mean() < _MOST_FAINT
        and (unlined < np.median(unlined) - full / 2).mean() < _MOST_DARK
    )


def _disc(width_px: int) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width_px, width_px))


def find_faces(grey: np.ndarray, thorough: bool = True) -> Iterator[Face]:
    """Yields the widest first. Each slower search runs only if the caller asks for more."""
    upright = _whole_frame(grey, _SEARCH_PX)
    image = _stretched(upright.cut(grey))
    yield from _haar_faces(image, upright)
    if not thorough:
        return
    for box in sorted(_hog()(image, 0), key=lambda box: -box.width()):
        # HOG's box is smaller than Haar's and sits lower.
        middle = np.array([box.dcenter().x, box.dcenter().y - 0.08 * box.width()])
        yield Face(upright.to_frame(middle), 1.08 * box.width() * upright.scale)
    for tilt in _TILTS:
        tilted = replace(upright, roll=tilt)
        yield from _haar_faces(_stretched(tilted.cut(grey)), tilted)


def find_odd_faces(grey: np.ndarray) -> Iterator[Face]:
    """Guesses at a face within a metre that lies on a pillow, or of which a mask leaves only the eyes."""
    whole = _whole_frame(grey, _GLANCE_PX)
    for roll in _ROLLS:
        rolled = replace(whole, roll=roll, size=(max(whole.size),) * 2)
        yield from _haar_faces(_stretched(rolled.cut(grey)), rolled, _ROLLED_VOTES)
    whole = _whole_frame(grey, _EYE_SEARCH_PX)
    boxes, votes = cascade("eye").detectMultiScale2(_stretched(whole.cut(grey)), 1.15, 1, maxSize=(90, 90))
    eyes = sorted(
        (x + side / 2, y + side / 2, side, count) for (x, y, side, _), count in zip(boxes, votes, strict=True)
    )
    for left, right in sorted(itertools.combinations(eyes, 2), key=lambda pair: -pair[0][3] * pair[1][3]):
        pair = whole.to_frame(np.array([left[:2], right[:2]]))
        apart = 2 * math.dist(left[:2], right[:2]) / (left[2] + right[2])
        if _PAIR_BOXES[0] < apart < _PAIR_BOXES[1] and abs(roll_of(pair)) < _TILTS[0]:
            yield Face.around(pair, roll_of(pair))


def face_votes(grey: np.ndarray) -> int:
    """How many of Haar's windows agree on the likeliest upright face that is near enough to play."""
    _, votes = _haar_boxes(_stretched(_whole_frame(grey, _GLANCE_PX).cut(grey)))
    return int(max(votes, default=0))


def _whole_frame(grey: np.ndarray, longer_px: int) -> Patch:
    height, width = grey.shape
    scale = max(width, height) / longer_px
    margins_px = round(2 * _MARGIN * longer_px)
    size = (round(width / scale) + margins_px, round(height / scale) + margins_px)
    return Patch((np.array([width, height]) - 1) / 2, scale, 0.0, size)


def _haar_boxes(image: np.ndarray) -> tuple[Any, Any]:
    return cascade("frontalface_alt2").detectMultiScale2(image, 1.15, 2, minSize=(22, 22))


def _haar_faces(image: np.ndarray, patch: Patch, least_votes: int = 0) -> list[Face]:
    boxes, votes = _haar_boxes(image)
    # A wide box with few votes is more often a bookshelf than a nearer face.
    ranked = sorted(zip(boxes, votes, strict=True), key=lambda found: -found[0][2] * min(found[1], 8))
    return [
        Face(patch.to_frame(np.array([x, y]) + (side - 1) / 2), float(side * patch.scale), patch.roll)
        for (x, y, side, _), count in ranked
        if count >= least_votes
    ]


def _stretched(image: np.ndarray) -> np.ndarray:
    """Haar skips windows of low contrast, and so would skip every face in a dim room."""
    darkest, middle, brightest = np.percentile(image[::4, ::4], (1, 50, 99))
    levels = np.clip((np.arange(256) - darkest) / max(brightest - darkest, 16), 0, 1)
    # A face against a window is dark in a frame that is not.
    gamma = 0.6 if middle - darkest < 0.3 * (brightest - darkest) else 0.85
    return cv2.LUT(image, (255 * levels**gamma).astype(np.uint8))
