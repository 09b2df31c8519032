"""Ways to tell the subject from the rest of a frame. Each maps an RGBA frame to a `Foreground` or None."""

from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from game.textures.analysis.reel import coarse, coarse_step, largest_channel

# Lossy video leaves specks of alpha up to this level.
_ALPHA_NOISE = 8
# Strength maps put their threshold at this level, which leaves room above it in 8 bits.
EDGE = 64
SQUARE = np.ones((3, 3), np.uint8)
# Line art is at most this share ink, and a gap in its line at most the second share of its size.
_MOST_INK, _GAP_SHARE = 0.5, 0.025
# A mark is a speck of under this share of the figure, within the second share of the picture from its edge.
_SPECK_SHARE, _EDGE_SHARE = 0.01, 0.02
_GREY = np.ones(3) / 3**0.5


@dataclass(frozen=True)
class Foreground:
    rgba: np.ndarray
    corner: tuple[int, int]


class Matte(Protocol):
    name: str

    def foreground(self, frame: np.ndarray) -> Foreground | None: ...


class WholeMatte:
    name = "none"

    def foreground(self, frame: np.ndarray) -> Foreground:
        return Foreground(frame, (0, 0))


class AlphaMatte:
    name = "alpha"

    def foreground(self, frame: np.ndarray) -> Foreground | None:
        return cropped(frame)


class FlatKeyMatte:
    """Drawn art on one flat colour. Only what the border reaches is cleared, so the whites of eyes stay."""

    name = "key"
    # GIF dithering and video compression stray this far from the flat colour.
    _TOLERANCE = 14

    def __init__(self, colour: np.ndarray) -> None:
        self._colour = tuple(float(value) for value in colour[:3]) + (255.0,)
        self._is_neutral = np.ptp(colour[:3]) < 100

    def foreground(self, frame: np.ndarray) -> Foreground | None:
        distance = largest_channel(cv2.absdiff(frame, np.array([self._colour])))
        solid = (distance > self._TOLERANCE).astype(np.uint8)
        solid = _inside_outline(solid) if self._is_neutral else solid
        # An anti-aliased rim is part backdrop: as far from it as its strongest neighbour is, or less.
        rim = (solid > cv2.erode(solid, SQUARE)) & (distance < cv2.dilate(distance, SQUARE))
        alpha = solid * np.uint8(255)
        share = distance[rim] / cv2.dilate(distance, SQUARE)[rim]
        alpha[rim] = share * 255
        rgba = frame.copy()
        backdrop = np.array(self._colour)
        rgba[rim] = np.clip(backdrop + (frame[rim] - backdrop) / np.maximum(share, 0.05)[:, None], 0, 255)
        rgba[..., 3] = alpha
        return cropped(rgba)


class ChromaMatte:
    """A filmed screen of one saturated colour, whose exposure may change."""

    name = "key"
    # Added to the sum of the channels, so that dark noise reads as neutral and never as the key.
    _DARK = 12.0
    # A frame that shows less of the screen than this share of the usual is of something else.
    _LEAST_SCREEN = 0.55
    _MARGIN = 4
    _MOST_DOUBT, _MOST_CLUTTER = 0.12, 0.25

    def __init__(self, colour: np.ndarray, samples: list[np.ndarray]) -> None:
        self._key = self._tint(colour[None, None].astype(np.uint8))[0, 0]
        self._hue = colour[:3] - colour[:3].mean()
        self._hue /= np.linalg.norm(self._hue)
        self._reach = float(np.linalg.norm(self._key))
        self._usual_screen = float(
            np.median([np.mean(self._strength(coarse(each)) < EDGE) for each in samples])
        )

    def foreground(self, frame: np.ndarray) -> Foreground | None:
        rough = (self._strength(coarse(frame)) > EDGE).view(np.uint8)
        if 1 - rough.mean() < self._LEAST_SCREEN * self._usual_screen or not rough.any():
            return None
        _, labels, stats, _ = cv2.connectedComponentsWithStats(rough)
        areas, step = stats[:, cv2.CC_STAT_AREA], coarse_step(frame)
        kept = (areas > 0.15 * areas[1:].max()) & (np.arange(len(areas)) > 0)
        pieces = kept.view(np.uint8)[labels]
        # The coarse picture says where to look, with room for what is too thin to show in it.
        near = cv2.dilate(pieces, SQUARE, iterations=self._MARGIN)
        solid = cv2.erode(_filled(pieces, largest_hole=0.01 * areas[1:].max()), SQUARE)
        left, top, width, height = cv2.boundingRect(near)
        part = frame[top * step : (top + height) * step, left * step : (left + width) * step]
        near, solid = (
            cv2.resize(
                each[top : top + height, left : left + width],
                part.shape[1::-1],
                interpolation=cv2.INTER_NEAREST,
            )
            for each in (near, solid)
        )
        strength = self._strength(part)
        body = cv2.max(cv2.min((strength > EDGE).view(np.uint8), near), solid)
        # Video stores colour at half size, so the key bleeds about a pixel into the subject.
        alpha = cv2.erode(body, SQUARE) * np.uint8(255)
        cut = softened(part, alpha, strength, (left * step, top * step), spill_px=2)
        if cut:
            self._despill(cut.rgba)
        return cut

    def parts_cleanly(self, frame: np.ndarray) -> bool:
        """Whether the screen shows as one even colour, with one thing before it and little else at the border."""
        strength = self._strength(coarse(frame))
        body = (strength > EDGE).view(np.uint8)
        areas = cv2.connectedComponentsWithStats(body)[2][1:, cv2.CC_STAT_AREA]
        in_doubt = np.mean((strength > 0.6 * EDGE) & (strength < 1.4 * EDGE))
        top_and_sides = np.concatenate([body[0], body[:, 0], body[:, -1]])
        alone = areas.sum() <= (1 + self._MOST_CLUTTER) * areas.max(initial=0)
        return bool(alone and in_doubt < self._MOST_DOUBT and top_and_sides.mean() < self._MOST_CLUTTER)

    def _despill(self, rgba: np.ndarray) -> None:
        """Takes the screen's colour out of the rim, where its light falls on the subject."""
        alpha = cv2.extractChannel(rgba, 3)
        inner = cv2.erode(alpha, SQUARE, iterations=3, borderType=cv2.BORDER_CONSTANT, borderValue=(0,))
        rows, columns = np.nonzero((alpha > 0) & (inner < 255))
        colours = rgba[rows, columns, :3].astype(np.float32)
        spill = np.maximum(colours @ self._hue - 0.5 * np.abs(colours @ np.cross(self._hue, _GREY)), 0)
        rgba[rows, columns, :3] = np.clip(colours - spill[:, None] * self._hue, 0, 255)

    def _tint(self, image: np.ndarray) -> np.ndarray:
        """(H, W, 2): hue and saturation as a vector, whatever the exposure."""
        red, green, blue = cv2.split(image.astype(np.float32))[:3]
        total = red + green + blue + self._DARK
        return cv2.merge([(red - green) * 1.2 / total, (red + green - 2 * blue) * 0.41 / total])

    def _strength(self, image: np.ndarray) -> np.ndarray:
        across, along = cv2.split(self._tint(image))
        distance = cv2.magnitude(across - self._key[0], along - self._key[1])
        return cv2.convertScaleAbs(distance, alpha=EDGE / (0.45 * self._reach))


def _inside_outline(ink: np.ndarray) -> np.ndarray:
    """A 0/1 mask with its holes closed. In line art, so is whatever a short gap in the line leaves open."""
    body = _filled(ink)
    hull_px = cv2.contourArea(_hull(ink))
    radius = round(_GAP_SHARE / 2 * np.sqrt(hull_px))
    if radius < 2 or cv2.countNonZero(ink) > _MOST_INK**2 * hull_px:
        return body
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
    thick = cv2.dilate(body, disc)
    sealed = _filled(thick)
    # Only what was sealed off is added, so that the notches between fingers stay open.
    body |= cv2.bitwise_and(cv2.erode(sealed, disc), cv2.dilate(sealed - thick, disc, iterations=2))
    return _without_edge_marks(body) if ink.sum() < _MOST_INK * body.sum() else _filled(ink)


def _hull(mask: np.ndarray) -> np.ndarray:
    """Of the largest piece."""
    outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return max(map(cv2.convexHull, outlines), key=cv2.contourArea, default=np.zeros((1, 1, 2), np.int32))


def _without_edge_marks(body: np.ndarray) -> np.ndarray:
    """Less the specks along the paper's edge, such as a painter's colour samples."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(body)
    ends = stats[:, :2] + stats[:, 2:4]
    from_edge = np.minimum(ends, body.shape[::-1] - stats[:, :2]).min(axis=1)
    kept = (from_edge > _EDGE_SHARE * max(body.shape)) | (stats[:, 4] > _SPECK_SHARE * body.sum())
    return body * kept[labels]


def _filled(body: np.ndarray, largest_hole: float = np.inf) -> np.ndarray:
    """Closes the holes of a 0/1 mask that the border does not reach."""
    outside = cv2.copyMakeBorder(1 - body, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(1,))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(outside, connectivity=4)
    solid = stats[:, cv2.CC_STAT_AREA] <= largest_hole
    solid[0], solid[labels[0, 0]] = True, False
    return solid.astype(np.uint8)[labels[1:-1, 1:-1]]


def softened(
    frame: np.ndarray, alpha: np.ndarray, strength: np.ndarray, corner: tuple[int, int], spill_px: int
) -> Foreground | None:
    """Feathers `alpha`, and repaints its rim with the purest colour nearby, so that no backdrop shows."""
    left, top, width, height = cv2.boundingRect(alpha)
    if not width:
        return None
    window = np.s_[max(top - 1, 0) : top + height + 1, max(left - 1, 0) : left + width + 1]
    rgba, alpha = frame[window].copy(), alpha[window]
    feathered = cv2.GaussianBlur(alpha, (3, 3), 0)
    rim = np.flatnonzero((feathered > 0) & (cv2.erode(alpha, SQUARE, iterations=spill_px) < 255))
    depth = cv2.blur(alpha, (2 * spill_px + 3,) * 2)
    purity = cv2.addWeighted(depth, 0.5, cv2.min(strength[window], alpha), 0.5, 0).ravel()
    reach = np.arange(-spill_px, spill_px + 1)
    around = rim[:, None] + (reach[:, None] * alpha.shape[1] + reach).ravel()
    purest = around[np.arange(len(rim)), purity.take(around, mode="clip").argmax(axis=1)]
    pixels = rgba.view(np.uint32).reshape(-1)
    pixels[rim] = pixels.take(purest, mode="clip")
    rgba[..., 3] = feathered
    return Foreground(rgba, (corner[0] + window[1].start, corner[1] + window[0].start))


def cropped(rgba: np.ndarray) -> Foreground | None:
    shown = cv2.threshold(cv2.extractChannel(rgba, 3), _ALPHA_NOISE, 1, cv2.THRESH_BINARY)[1]
    left, top, width, height = cv2.boundingRect(shown)
    return Foreground(rgba[top : top + height, left : left + width].copy(), (left, top)) if width else None
