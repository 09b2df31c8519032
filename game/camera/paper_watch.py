"""Waits for a sheet to be held still, and cuts its drawing out. Nothing else of the page leaves this process."""

import math
from dataclasses import replace

import cv2
import numpy as np

from game.camera.paper import Paper, find_sheet, flattened
from game.camera.showing import Hint, Showing
from inference.gaze.faces import shows_real_face
from inference.puppet.masks import at, box_of, from_nearest, grown, points_of
from inference.puppet.rigging import NoFigure, rig

_STILL_S, _NOTICE_EVERY_S = 1.0, 0.19
# Ink is darker than this share of the paper, and covers at least this share of a drawing.
_INK_SHARE, _LEAST_INK = 0.85, 0.002
# A hand that is holding still wanders by less than this share of the sheet's size.
_WANDER = 0.05
# The sheet may go unseen for this long, and a refusal stays on the screen for this long.
_GAP_S, _REFUSAL_S = 0.3, 2.0
# On a sheet smaller than this share of the frame, a pen's line is less than a pixel wide.
_NEAR_ENOUGH = 0.11
# Clear paper must lie all round the figure, this wide.
_MARGIN_PX = 4
_PAPER_LEVEL = 225  # however dim or yellow the light was


class PaperWatch:
    def __init__(self) -> None:
        self.takes = False  # until then it only reports whether a sheet with marks on it is near
        self._taken: Showing | None = None
        self._last = Showing(Hint.NO_PAPER)
        self._held_at = np.zeros((4, 2))
        self._held_s = self._seen_s = self._refused_s = -math.inf
        self._is_there = False
        self._refusal = Hint.HOLD_STILL
        self._sharpest: tuple[float, np.ndarray, Paper] | None = None

    def see(self, frame: np.ndarray, time_s: float) -> Showing:
        """`frame` is upright. A drawing that was taken is given again and again, since reports may be dropped."""
        if self._taken:
            return self._taken
        if not self.takes:
            return self._notice(frame, time_s)
        sheet = find_sheet(frame)
        if sheet is None:
            if time_s - self._seen_s > _GAP_S:
                self._last, self._sharpest = Showing(Hint.NO_PAPER), None
            return self._last
        self._seen_s, corners = time_s, _in_preview(sheet.corners, frame)
        area = cv2.contourArea(sheet.corners.astype(np.float32))
        if not _is_near(sheet, frame):
            self._last, self._sharpest = Showing(Hint.CLOSER, corners), None
            return self._last
        if self._sharpest is None or np.abs(sheet.corners - self._held_at).max() > _WANDER * math.sqrt(area):
            self._held_at, self._held_s, self._sharpest = sheet.corners, time_s, None
        sharpness = _sharpness(frame, sheet)
        if self._sharpest is None or sharpness > self._sharpest[0]:
            self._sharpest = sharpness, frame, sheet
        stillness = min((time_s - self._held_s) / _STILL_S, 1)
        if stillness == 1:
            result, self._sharpest, stillness = take_drawing(*self._sharpest[1:]), None, 0
            if result.puppet:
                self._taken = result
                return result
            self._refusal, self._refused_s = result.hint, time_s
        hint = self._refusal if time_s - self._refused_s < _REFUSAL_S else Hint.HOLD_STILL
        self._last = Showing(hint, corners, stillness)
        return self._last

    def _notice(self, frame: np.ndarray, time_s: float) -> Showing:
        """It takes two looks in a row, so that something carried past is let be."""
        if time_s - self._seen_s >= _NOTICE_EVERY_S:
            sheet, was_there = find_sheet(frame), self._is_there
            self._seen_s = time_s
            self._is_there = bool(sheet and _is_near(sheet, frame) and _is_marked(sheet, frame))
            corners = _in_preview(sheet.corners, frame) if sheet and was_there and self._is_there else None
            self._last = Showing(Hint.NO_PAPER if corners is None else Hint.HOLD_STILL, corners)
        return self._last


def _is_near(sheet: Paper, frame: np.ndarray) -> bool:
    return cv2.contourArea(sheet.corners.astype(np.float32)) >= _NEAR_ENOUGH * math.prod(frame.shape[:2])


def _is_marked(sheet: Paper, frame: np.ndarray) -> bool:
    page, clear = flattened(frame, sheet)
    grey = cv2.blur(page[::2, ::2].min(axis=2), (2, 2))
    is_ink = grey < _INK_SHARE * cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    return bool((is_ink & clear[::2, ::2]).mean() > _LEAST_INK)


def take_drawing(frame: np.ndarray, sheet: Paper) -> Showing:
    """A figure is taken only if clear paper lies all round it, so no hand and nothing behind can be part of it."""
    page, clear = flattened(frame, sheet)
    if clear.mean() < 0.5:
        return Showing(Hint.FINGERS)
    if shows_real_face(cv2.cvtColor(page, cv2.COLOR_RGB2GRAY)):
        return Showing(Hint.PHOTO)
    paper = cv2.medianBlur(from_nearest(cv2.medianBlur(page, 15), clear), 15)
    page = np.where(clear[..., None], cv2.GaussianBlur(page, (0, 0), 0.8), paper)
    gains = _PAPER_LEVEL / np.maximum(np.median(paper[::8, ::8], axis=(0, 1)), 1)
    page = (page * gains).clip(0, 255).astype(np.uint8)
    try:
        puppet = rig(cv2.cvtColor(page, cv2.COLOR_RGB2RGBA))
    except NoFigure:
        return Showing(Hint.NO_FIGURE)
    shown = puppet.picture[..., 3] > 0
    if at(grown(~clear, _MARGIN_PX), puppet.corner + puppet.zoom * points_of(shown)).any():
        return Showing(Hint.FINGERS)
    picture = np.where(shown[..., None], puppet.picture, np.array([255, 255, 255, 0], np.uint8))
    rows, columns = box_of(shown)
    middle = (columns.start + columns.stop) / 2
    ends = puppet.corner + puppet.zoom * (middle + 1j * np.array([rows.stop, rows.start]))
    across, down = ends.real[:, None] / page.shape[1], ends.imag[:, None] / len(page)
    a, b, c, d = corners = _in_preview(sheet.corners, frame)
    feet, top = (a + (b - a) * across) * (1 - down) + (d + (c - d) * across) * down
    standing = feet[0], feet[1], math.dist(feet, top)
    return Showing(Hint.HOLD_STILL, corners, 1, replace(puppet, picture=picture), standing)


def _in_preview(points: np.ndarray, frame: np.ndarray) -> np.ndarray:
    return (1, 0) + points / frame.shape[1::-1] * (-1, 1)


def _sharpness(frame: np.ndarray, sheet: Paper) -> float:
    x, y, width, height = cv2.boundingRect(sheet.corners.clip(0).astype(np.int32))
    return float(cv2.Laplacian(frame[y : y + height : 2, x : x + width : 2, 1], cv2.CV_32F).var())
