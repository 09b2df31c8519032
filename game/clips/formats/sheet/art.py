"""Tells what is drawn on a sheet from its backdrop and its captions."""

from dataclasses import dataclass

import numpy as np

from game.clips.clip import Frame
from game.clips.sheet_layout import Colour

_MAGENTA = (255, 0, 255)
_FAINTEST_ALPHA = 8  # erasers and lossy files leave a haze below this
_JPEG_TOLERANCE = 40  # how far its ringing strays from a flat colour
_LIGHTEST_SPRITE_PX = 16
MOST_SPRITES, _MOST_PIECES = 1000, 4000  # the heaviest are looked at
_PIXELS_SAMPLED = 500_000
# A piece with less than this share of a usual one's pixels is a part of a sprite, or a speck.
_PART_SHARE = 0.2
_LETTER_PX = (5, 48)
_GREY_LEVELS = 24  # between the channels of a colour that looks grey


@dataclass(frozen=True)
class Pieces:
    """Connected parts of the art, the heaviest first. `boxes` are left, top, right and bottom, (n, 4)."""

    labels: np.ndarray  # (height, width): one more than each pixel's piece, and 0 for none
    boxes: np.ndarray
    masses: np.ndarray

    @classmethod
    def of(cls, art: np.ndarray) -> "Pieces":
        from scipy import ndimage

        labels, count = ndimage.label(art, np.ones((3, 3)))
        masses = np.bincount(labels[art], minlength=count + 1)
        heaviest = np.argsort(-masses, kind="stable")[: min(count, _MOST_PIECES)]
        numbers = np.zeros(count + 1, np.uint16)
        numbers[heaviest] = np.arange(len(heaviest)) + 1
        labels = numbers[labels]
        boxes = [(x.start, y.start, x.stop, y.stop) for y, x in ndimage.find_objects(labels)]
        return cls(labels, np.array(boxes, int).reshape(-1, 4), masses[heaviest])

    @property
    def bodies(self) -> int:
        """How many are large enough to be sprites. The roots keep one large picture from setting the size."""
        running = np.cumsum(np.sqrt(self.masses[self.masses > self.masses[0] / 100]))
        usual = self.masses[np.searchsorted(running, running[-1] / 3)]
        return int(
            np.clip((self.masses >= max(_PART_SHARE * usual, _LIGHTEST_SPRITE_PX)).sum(), 1, MOST_SPRITES)
        )


def noise_of(sheet: Frame, is_jpeg: bool) -> int:
    """By how many levels the colour round an opaque sheet varies."""
    if is_jpeg or sheet[..., 3].min() == 0:
        return _JPEG_TOLERANCE if is_jpeg else 0
    sample = sheet[:: max(1, sheet.size // 4 // _PIXELS_SAMPLED), :, :3].astype(np.int16)
    counts = np.bincount(np.abs(sample - _commonest(_rim(sheet))).max(axis=2).ravel(), minlength=256)
    # Noise fills every level near the colour. The soft edges of clean art hold only a few pixels of each.
    quiet = counts[1:-1] + counts[2:] < 0.004 * np.cumsum(counts)[:-2]
    return min(3 * int(quiet.argmax()), _JPEG_TOLERANCE) if counts[1:4].sum() > 0.03 * counts[0] else 0


def backdrop_of(sheet: Frame, key: Colour | str | None, noise: int) -> Colour | None:
    """The colour that lies between the frames of a sheet that is opaque, or whose sprites are on clear cards."""
    is_opaque = sheet[..., 3] > 0
    if is_opaque.mean() < 0.98 and (is_opaque.mean() < 0.7 or _rim(is_opaque).mean() < 0.9):
        return None
    flat = np.concatenate(
        [lines[np.ptp(lines, axis=1).max(1) <= 2 * noise, 0] for lines in (sheet, sheet.swapaxes(0, 1))]
    )
    colour = _commonest(flat) if len(flat) else key if isinstance(key, tuple) else _commonest(_rim(sheet))
    covered = _matches(sheet, colour, noise)
    return (
        colour if (len(flat) or colour == key or _rim(covered).mean() > 0.3) and not covered.all() else None
    )


def art_of(sheet: Frame) -> np.ndarray:
    return sheet[..., 3] > min(_FAINTEST_ALPHA, sheet[..., 3].max() // 2)


def usual_key(cells: list[Frame], noise: int) -> Colour | None:
    """Magenta, or one flat colour around most of every cell's edge, where there is no transparency."""
    if any(cell[..., 3].min() == 0 for cell in cells):
        return None
    if len(cells) > 1 and np.mean([_matches(cell, _MAGENTA, noise).mean() for cell in cells]) > 0.02:
        return _MAGENTA
    rims = [_rim(cell) for cell in cells]
    colour = _commonest(np.concatenate(rims))
    surrounds = np.median([_matches(rim, colour, noise).mean() for rim in rims]) > 0.6
    is_blank = all(_matches(cell, colour, noise).all() for cell in cells)
    return colour if surrounds and not is_blank and (len(cells) > 1 or colour == _MAGENTA) else None


def keyed(sheet: Frame, key: Colour | None, noise: int) -> Frame:
    """With the key transparent. Where it is noisy, so are its specks and the fringe that it has bled into."""
    from scipy import ndimage

    if key is None:
        return sheet
    clear = _matches(sheet, key, noise)
    if noise:
        distance = np.abs(sheet[..., :3] - np.array(key, np.int16)).max(axis=2)
        nearby = ndimage.maximum_filter(distance, 5)
        is_fringe = (distance < nearby / 2) & (distance <= 3 * noise)
        clear |= ndimage.binary_dilation(clear, np.ones((3, 3))) & (is_fringe | (nearby <= 1.5 * noise))
    return np.where(clear[..., None], 0, sheet)


def captions(sheet: Frame, pieces: Pieces) -> np.ndarray:
    """True on lettering: low pieces side by side, of many thin strokes in one ink, that are clear of the sprites."""
    from scipy import ndimage

    heights = pieces.boxes[:, 3] - pieces.boxes[:, 1]
    tallest_px = min(0.75 * heights[pieces.masses >= pieces.masses[0] / 4].max(), _LETTER_PX[1])
    is_low = np.r_[False, heights <= tallest_px]
    found = np.zeros(sheet.shape[:2], bool)
    if not (heights[is_low[1:]] >= _LETTER_PX[0]).any():
        return found
    low = is_low[pieces.labels]
    space_px = int(np.median(heights[is_low[1:] & (heights >= _LETTER_PX[0])]))
    lines, _ = ndimage.label(ndimage.maximum_filter(low, (3, space_px)))
    for number, box in enumerate(ndimage.find_objects(lines), 1):
        letters = low[box] & (lines[box] == number)
        height, width = letters.shape[0] - 2, letters.shape[1] - space_px
        if height < _LETTER_PX[0] or width < max(1.3 * min(height, 1.5 * space_px), 12):
            continue
        within = ndimage.find_objects(letters.view(np.uint8))[0]
        is_clear = not ((pieces.labels[box] > 0) & ~low[box])[within].any()
        is_dense = letters.sum() > 0.12 * width * height  # unlike a shower of sparks
        if is_clear and is_dense and _is_writing(sheet[box], letters, space_px):
            # Sparks are in the sprites' own colours. Black, white and grey tell nothing.
            ink = _commonest(sheet[box][letters])
            if np.ptp(ink) < _GREY_LEVELS or not _matches(sheet[(pieces.labels > 0) & ~low], ink, 0).any():
                found[box] |= letters
    return found


def _matches(pixels: np.ndarray, colour: Colour, tolerance: int) -> np.ndarray:
    near = np.ones(pixels.shape[:-1], bool)
    for channel, value in enumerate(colour):
        near &= pixels[..., channel] >= max(value - tolerance, 0)
        near &= pixels[..., channel] <= min(value + tolerance, 255)
    return near


def _is_writing(patch: Frame, letters: np.ndarray, letter_px: int) -> bool:
    from scipy import ndimage

    behind = patch[0, 0].astype(int)
    contrast = np.abs(patch - behind).max(axis=2) if behind[3] else patch[..., 3]
    ink = letters & (contrast >= contrast[letters].max() / 2)
    strokes = np.sort((np.diff(ink, axis=1, prepend=False) & ink).sum(1))[-max(2, len(ink) // 4)]
    is_thin = ndimage.minimum_filter(ink, max(3, round(0.45 * letter_px))).sum() < 0.04 * ink.sum()
    # Smoothed letters have only the blends of their ink and what is behind it, which lie on one line.
    is_one_ink = np.linalg.eigvalsh(np.cov(patch[letters, :3].T))[1] < 8**2
    is_close_set = np.trim_zeros(ink.any(0)).mean() > 0.65  # unlike the frames of a thin effect
    return bool(strokes >= max(4, ink.shape[1] / letter_px - 1) and is_thin and is_one_ink and is_close_set)


def _rim(picture: np.ndarray) -> np.ndarray:
    return np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])


def _commonest(pixels: np.ndarray) -> Colour:
    colours, counts = np.unique(np.ascontiguousarray(pixels).view(np.uint32), return_counts=True)
    red, green, blue, _ = colours[counts.argmax()].tobytes()
    return red, green, blue
