"""Four ways to tell the subject from the rest of a frame. Each maps an RGBA frame to a `Cut` or None."""

from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from game.textures.reel import coarse, coarse_step, largest_channel

# Lossy video leaves specks of alpha up to this level.
_ALPHA_NOISE = 8
# Strength maps put their threshold at this level, which leaves room above it in 8 bits.
_EDGE = 64
_SQUARE = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Cut:
    rgba: np.ndarray
    corner: tuple[int, int]


class Matte(Protocol):
    name: str

    def cut(self, frame: np.ndarray) -> Cut | None: ...


class WholeMatte:
    name = "none"

    def cut(self, frame: np.ndarray) -> Cut:
        return Cut(frame, (0, 0))


class AlphaMatte:
    name = "alpha"

    def cut(self, frame: np.ndarray) -> Cut | None:
        return _cropped(frame, cv2.extractChannel(frame, 3), (0, 0))


class FlatKeyMatte:
    """Drawn art on one flat colour. Only what the border reaches is cleared, so the whites of eyes stay."""

    name = "key"
    # GIF dithering and video compression stray this far from the flat colour.
    _TOLERANCE = 14

    def __init__(self, colour: np.ndarray) -> None:
        self._colour = tuple(float(value) for value in colour[:3]) + (255.0,)
        self._is_neutral = np.ptp(colour[:3]) < 100

    def cut(self, frame: np.ndarray) -> Cut | None:
        distance = largest_channel(cv2.absdiff(frame, np.array([self._colour])))
        solid = (distance > self._TOLERANCE).astype(np.uint8)
        solid = _filled(solid) if self._is_neutral else solid
        # An anti-aliased rim is part backdrop: as far from it as its strongest neighbour is, or less.
        rim = (solid > cv2.erode(solid, _SQUARE)) & (distance < cv2.dilate(distance, _SQUARE))
        alpha = solid * np.uint8(255)
        share = distance[rim] / cv2.dilate(distance, _SQUARE)[rim]
        alpha[rim] = share * 255
        rgba = frame.copy()
        backdrop = np.array(self._colour)
        rgba[rim] = np.clip(backdrop + (frame[rim] - backdrop) / np.maximum(share, 0.05)[:, None], 0, 255)
        rgba[..., 3] = alpha
        return _cropped(rgba, alpha, (0, 0))


class ChromaMatte:
    """A filmed screen of one saturated colour, whose exposure may change."""

    name = "key"
    # Added to the sum of the channels, so that dark noise reads as neutral and never as the key.
    _DARK = 12.0
    # A frame that shows less of the screen than this share of the usual is of something else.
    _LEAST_SCREEN = 0.55

    def __init__(self, colour: np.ndarray, samples: list[np.ndarray]) -> None:
        self._key = self._tint(colour[None, None].astype(np.uint8))[0, 0]
        self._reach = float(np.linalg.norm(self._key))
        self._usual_screen = float(
            np.median([np.mean(self._strength(coarse(each)) < _EDGE) for each in samples])
        )

    def cut(self, frame: np.ndarray) -> Cut | None:
        strength = self._strength(frame)
        body = (strength > _EDGE).astype(np.uint8)
        if 1 - body.mean() < self._LEAST_SCREEN * self._usual_screen:
            return None
        count, labels, stats, _ = cv2.connectedComponentsWithStats(body)
        if count < 2:
            return None
        areas = stats[:, cv2.CC_STAT_AREA]
        kept = areas > 0.15 * areas[1:].max()
        kept[0] = False
        body = _filled(kept.astype(np.uint8)[labels], largest_hole=0.01 * areas[1:].max())
        # Video stores colour at half size, so the key bleeds about a pixel into the subject.
        return _softened(frame, cv2.erode(body, _SQUARE), strength, (0, 0), spill_px=2)

    def _tint(self, image: np.ndarray) -> np.ndarray:
        """(H, W, 2): hue and saturation as a vector, whatever the exposure."""
        red, green, blue = cv2.split(image.astype(np.float32))[:3]
        total = red + green + blue + self._DARK
        return cv2.merge([(red - green) * 1.2 / total, (red + green - 2 * blue) * 0.41 / total])

    def _strength(self, image: np.ndarray) -> np.ndarray:
        across, along = cv2.split(self._tint(image))
        distance = cv2.magnitude(across - self._key[0], along - self._key[1])
        return cv2.convertScaleAbs(distance, alpha=_EDGE / (0.45 * self._reach))


class BackgroundMatte:
    """A fixed camera: the subject is what differs from the empty scene, `plate`."""

    name = "background"
    # Shadows and reflections dim the scene by less than this share of its brightness.
    _SHADOW = 0.3
    # Keeps the ratio to a dark scene from magnifying noise.
    _DARK = 24.0
    # The subject is sought this far beyond its coarse outline, in coarse pixels.
    _MARGIN = 3

    def __init__(self, plate: np.ndarray, samples: list[np.ndarray]) -> None:
        self.plate = plate
        self._coarse_plate = coarse(plate)
        self._step = coarse_step(plate)
        brightness = cv2.blur(largest_channel(plate), (5, 5)).astype(np.float32) + self._DARK
        coarse_brightness = coarse(brightness)
        changes = [self._coarse_change(each)[0] / coarse_brightness for each in samples]
        contrast = float(np.percentile([cv2.blur(change, (2, 2)).max() for change in changes], 60))
        noise = float(
            np.median(
                [np.median(cv2.blur(largest_channel(cv2.absdiff(s, plate)), (3, 3))) for s in samples[::4]]
            )
        )
        threshold = np.maximum(min(self._SHADOW, 0.5 * contrast) * brightness, 2 + 2 * noise)
        self._gain = (_EDGE / threshold).astype(np.float32)
        self._coarse_gain = coarse(self._gain)
        self._is_noisy = bool(np.median(threshold) < 12 * max(noise, 1))
        self._last: np.ndarray | None = None

    def cut(self, frame: np.ndarray) -> Cut | None:
        change, light = self._coarse_change(frame)
        box = self._locate(cv2.multiply(change, self._coarse_gain, dtype=cv2.CV_8U))
        if box is None:
            return None
        left, top, right, bottom = box
        crop, plate = frame[top:bottom, left:right], self.plate[top:bottom, left:right]
        plate = plate if light == 1 else cv2.convertScaleAbs(plate, alpha=light)
        change = largest_channel(cv2.absdiff(cv2.blur(crop, (3, 3)) if self._is_noisy else crop, plate))
        if not self._is_noisy:
            change = self._with_tint(change, crop, plate)
        strength = cv2.multiply(change, self._gain[top:bottom, left:right], dtype=cv2.CV_8U)
        body = cv2.threshold(strength, _EDGE, 1, cv2.THRESH_BINARY)[1]
        outlines, _ = cv2.findContours(cv2.dilate(body, _SQUARE), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        if not outlines:
            return None
        body = np.zeros_like(body)
        cv2.drawContours(body, [max(outlines, key=cv2.contourArea)], 0, (1,), cv2.FILLED)
        return _softened(crop, cv2.erode(body, _SQUARE), strength, (left, top), spill_px=1)

    @staticmethod
    def _with_tint(change: np.ndarray, crop: np.ndarray, plate: np.ndarray) -> np.ndarray:
        """A shadow changes the channels alike, so a change of colour counts for more."""
        red, green, blue = cv2.split(cv2.subtract(crop, plate, dtype=cv2.CV_16S))[:3]
        tint = cv2.max(cv2.absdiff(red, green), cv2.absdiff(green, blue))
        return cv2.max(change, cv2.convertScaleAbs(tint, alpha=2))

    def _coarse_change(self, frame: np.ndarray) -> tuple[np.ndarray, float]:
        """The coarse difference from the plate, and how much brighter the scene is lit now."""
        small, plate = coarse(frame), self._coarse_plate
        light = float(np.median((small[::8, ::8, 1] + np.float32(1)) / (plate[::8, ::8, 1] + np.float32(1))))
        light = 1.0 if abs(light - 1) < 0.01 else light
        plate = plate if light == 1 else cv2.convertScaleAbs(plate, alpha=light)
        return self._with_tint(largest_channel(cv2.absdiff(small, plate)), small, plate), light

    def _locate(self, strength: np.ndarray) -> tuple[int, int, int, int] | None:
        """The box of the weightiest patch of change, favouring the one that the subject was last in."""
        faint = cv2.threshold(strength, 0.55 * _EDGE, 1, cv2.THRESH_BINARY)[1]
        outlines, _ = cv2.findContours(cv2.dilate(faint, _SQUARE), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        best, best_weight = None, 0.0
        for left, top, width, height in sorted(
            map(cv2.boundingRect, outlines), key=lambda box: -box[2] * box[3]
        )[:8]:
            patch = strength[top : top + height, left : left + width]
            weight = float(patch[patch > 0.8 * _EDGE].sum())
            box = np.array([left, top, left + width, top + height])
            if (
                self._last is not None
                and (box[:2] < self._last[2:]).all()
                and (box[2:] > self._last[:2]).all()
            ):
                weight *= 3
            if weight > best_weight:
                best, best_weight = box, weight
        self._last = best
        if best is None:
            return None
        left, top = np.maximum(best[:2] - self._MARGIN, 0) * self._step
        right, bottom = (best[2:] + self._MARGIN) * self._step
        return int(left), int(top), int(right), int(bottom)


def _filled(body: np.ndarray, largest_hole: float = np.inf) -> np.ndarray:
    """Closes the holes of a 0/1 mask that the border does not reach."""
    outside = cv2.copyMakeBorder(1 - body, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(1,))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(outside, connectivity=4)
    solid = stats[:, cv2.CC_STAT_AREA] <= largest_hole
    solid[0], solid[labels[0, 0]] = True, False
    return solid.astype(np.uint8)[labels[1:-1, 1:-1]]


def _softened(
    frame: np.ndarray, body: np.ndarray, strength: np.ndarray, corner: tuple[int, int], spill_px: int
) -> Cut | None:
    """Feathers a 0/1 mask, and repaints its rim with the purest colour nearby, so that no backdrop shows."""
    cut = _cropped(frame, cv2.GaussianBlur(body * np.uint8(255), (3, 3), 0), (0, 0))
    if cut is None:
        return None
    left, top = cut.corner
    window = np.s_[top : top + cut.rgba.shape[0], left : left + cut.rgba.shape[1]]
    alpha, strength = cv2.GaussianBlur(body * np.uint8(255), (3, 3), 0)[window], strength[window]
    height, width = alpha.shape
    inner = cv2.erode(body[window], _SQUARE, iterations=spill_px)
    rows, columns = np.nonzero((alpha > 0) & (inner == 0))
    # Each pixel's rank rides above its index, so that one dilation finds where the purest neighbour is.
    rank = (
        cv2.blur(body[window] * np.uint8(128), (5, 5)).astype(np.float64) + strength * body[window]
    ) * 2**24
    rank += np.arange(height * width).reshape(height, width)
    purest = cv2.dilate(rank, _SQUARE, iterations=spill_px + 1)[rows, columns].astype(np.int64) % 2**24
    pixels = cut.rgba.view(np.uint32).reshape(-1)
    pixels[rows * width + columns] = pixels[purest]
    cut.rgba[..., 3] = alpha
    return Cut(cut.rgba, (corner[0] + left, corner[1] + top))


def _cropped(frame: np.ndarray, alpha: np.ndarray, corner: tuple[int, int]) -> Cut | None:
    left, top, width, height = cv2.boundingRect(cv2.threshold(alpha, _ALPHA_NOISE, 1, cv2.THRESH_BINARY)[1])
    if not width:
        return None
    return Cut(frame[top : top + height, left : left + width].copy(), (corner[0] + left, corner[1] + top))
