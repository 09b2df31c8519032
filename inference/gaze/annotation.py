"""Draws what the tracker saw on a copy of the frame."""

import cv2
import numpy as np

from inference.gaze.eyes import Eyes, Point
from inference.gaze.sight import Sight

# BGR.
_TEAL, _AMBER, _WHITE, _INK = (200, 220, 70), (60, 180, 255), (245, 245, 245), (40, 28, 20)
_FRACTION_BITS = 4


def annotated(frame: np.ndarray, eyes: Eyes | None, sight: Sight, point: Point | None) -> np.ndarray:
    """The face's box, a ring on each iris, a line of status, and the point on a small map of the display."""
    image = frame.copy()
    height, width = image.shape[:2]
    unit = max(width, height) / 640
    line = max(1, round(unit))
    if sight.face:
        x, y, across, down = np.multiply(sight.face, (width, height, width, height)).astype(int).tolist()
        cv2.rectangle(image, (x, y), (x + across, y + down), _AMBER if sight.trouble else _WHITE, line)
    if eyes:
        for pupil, usable in zip(eyes.pupils, eyes.usable, strict=True):
            _circle(image, pupil, 0.1 * eyes.span_px, _TEAL if usable else _AMBER, line)
            if usable:
                _circle(image, pupil, unit, _TEAL, cv2.FILLED)

    status = sight.trouble.value if sight.trouble else "blink" if eyes and eyes.blinking else "tracking"
    font, size = cv2.FONT_HERSHEY_SIMPLEX, max(0.35, 0.55 * unit)
    (text_px, letter_px), _ = cv2.getTextSize(status, font, size, line)
    cv2.rectangle(image, (0, 0), (text_px + 2 * letter_px, 3 * letter_px), _INK, cv2.FILLED)
    colour = _TEAL if status == "tracking" else _AMBER
    cv2.putText(image, status, (letter_px, 2 * letter_px), font, size, colour, line, cv2.LINE_AA)

    extent = np.array([128, 72]) * unit
    corner = np.array([width, height]) - extent - 10 * unit
    box = np.append(corner, extent).astype(int).tolist()
    cv2.rectangle(image, box, _INK, cv2.FILLED)
    cv2.rectangle(image, box, _WHITE, line)
    if point:
        _circle(image, corner + extent * np.clip(point, 0, 1), 4 * unit, _TEAL, cv2.FILLED)
    return image


def _circle(image: np.ndarray, centre: np.ndarray, radius_px: float, bgr: tuple[int, ...], line: int) -> None:
    x, y, radius = (round(float(value) * 2**_FRACTION_BITS) for value in (*centre, radius_px))
    cv2.circle(image, (x, y), radius, bgr, line, cv2.LINE_AA, _FRACTION_BITS)
