"""One direction of a sheet, and the evidence for dividing it at a pitch."""

import numpy as np

from game.clips.clip import Frame

Evidence = dict[str, float]

_SMALLEST_CELL_PX = 6
_SMALLEST_TILE_PX = 12  # finer seams are JPEG's blocks, or enlarged pixels
_PIXELS_COMPARED = 150_000
_SPARE_PITCHES = 10  # of those that leave room to spare, so many are weighed
_ALIKE = 0.05  # mismatches below this are all as good as none
_MOST_DRIFT = 0.6  # the logarithm of a ratio of unsteadiness, beyond which more tells nothing
_OUTLINE_LEVEL = 64  # two outlines that touch do not join their sprites


class Axis:
    """`ink[i]` counts the art's pixels in column i, and `_joined[i]` those that touch one in column i - 1."""

    def __init__(self, sheet: Frame, art: np.ndarray) -> None:
        self.length, self.ink = art.shape[1], art.sum(0)
        self.begin, self.end = (np.flatnonzero(self.ink)[[0, -1]] + (0, 1)).tolist()
        self._joined = _joins(art)
        rows = np.flatnonzero(art.any(1))
        rows = rows[:: max(1, len(rows) * self.length // _PIXELS_COMPARED)]
        drawn, colours = art[rows, :, None], sheet[rows, :, :3]
        is_solid = drawn.mean() > 0.98  # with no outlines, so dark parts join like any other
        self._fills_joined = _joins(art[rows] if is_solid else art[rows] & (colours.max(2) > _OUTLINE_LEVEL))
        looks = (colours - colours[drawn[..., 0]].mean(0, dtype=np.float32)) / 128 * drawn
        looks = looks if is_solid else np.dstack([looks, drawn])
        self._is_tiled = drawn.mean() > 0.45  # in a lone figure, seams are only its own lines
        self._seams = np.r_[0, (np.abs(np.diff(looks, axis=1)).sum(2) > 0.25).mean(0)]
        self._differences, self._energies = _shifted_differences(looks[:, self.begin : self.end])

    def count(self, start: int, pitch: int) -> int:
        """Of cells, up to the last that has any ink. Exporters leave a spare line or two."""
        spare = self.length % pitch if not start and self.length % pitch <= 2 else 0
        return max(1, -((start - min(self.end, self.length - spare)) // pitch))

    def bands(self, start: int, pitch: int) -> np.ndarray:
        """The ink as (count, pitch)."""
        ink = self.ink[start : start + self.count(start, pitch) * pitch]
        return np.concatenate([ink, np.zeros(-len(ink) % pitch, int)]).reshape(-1, pitch)

    def _crossing(self, start: int, pitch: int) -> float:
        """What the cuts pass through, as a share of what a usual line through the art does."""
        cuts = self._joined[start + pitch : start + self.count(start, pitch) * pitch : pitch]
        return min(1, cuts.sum() / max(len(cuts), 1))

    def pitches(self) -> list[int]:
        """The whole length, all that divide it, and the likeliest of those that do not."""
        exact = [self.length]
        spare: dict[tuple[int, bool], tuple[float, int]] = {}
        for pitch in range(_SMALLEST_CELL_PX, self.end - 2):
            count = self.count(0, pitch)
            if self.length % pitch <= min(2, pitch // 12):
                exact.append(pitch)
            elif count * pitch <= self.length + pitch // 4:
                misfit = 2 * self._crossing(0, pitch) + self._unsteadiness(pitch) - 0.05 * np.log(count)
                kind = (count, pitch % 8 == 0)
                spare[kind] = min(spare.get(kind, (np.inf, 0)), (misfit, pitch))
        return exact + [pitch for _, pitch in sorted(spare.values())[:_SPARE_PITCHES]]

    def guttered(self, margin: int, spacing: int) -> list[tuple[int, int]]:
        """The count and size of the cells of the two finest divisions that have nothing in their gutters."""
        span, found = self.length - 2 * margin + spacing, []
        pitches = np.arange(_SMALLEST_CELL_PX + spacing, span + 1)
        for pitch in pitches[span % pitches == 0].tolist():
            is_clear = self.count(margin, pitch) * pitch == span and self._crossing(margin, pitch) < 0.1
            if is_clear and not self.bands(margin, pitch)[:, pitch - spacing :].any():
                found.append((span // pitch, pitch - spacing))
        return found[:2]

    def evidence(self, start: int, pitch: int, has_gutters: bool) -> Evidence:
        bands, mismatch = self.bands(start, pitch), self._differences / self._energies + _ALIKE
        cuts = start + pitch * np.arange(1, len(bands))
        bands = bands[bands.any(1)] if bands.any() else bands + 1
        # A frame does not repeat within itself, nor have a gap with much on both sides of it.
        within = mismatch[: 2 + int(0.6 * min(pitch, self.end - self.begin))]
        middles = np.abs(np.cumsum(bands, axis=1) / bands.sum(1, keepdims=True) - 0.5) < 0.3
        waists = np.where(middles, bands / bands.max(1, keepdims=True), 1).min(1)
        found = {
            "repeats within": (1 - within / np.maximum.accumulate(within)).max(),
            "gaps within": ((1 - waists) ** 4).mean(),
        }
        if not len(cuts):
            return found
        profiles = bands / np.linalg.norm(bands, axis=1, keepdims=True)
        likeness = (profiles[1:] * profiles[:-1]).sum() / max(len(bands) - 1, 1)
        crossing, valley = self._crossing(start, pitch), bands.mean(0).min() / self.ink[self.ink > 0].mean()
        halfway = mismatch.take(range(pitch * 3 // 10, pitch * 7 // 10), mode="clip").mean()
        steadiest = min(map(self._unsteadiness, range(pitch - 3, pitch + 4)))
        drift = min(np.log(self._unsteadiness(pitch) / steadiest), _MOST_DRIFT)
        is_inexact = not has_gutters and self.length % pitch > 0
        overshoots = (len(cuts) + 1) * pitch > self.length
        return found | {
            "divided": 1,
            "count": np.log(len(bands)),
            "blank lines": 1 - len(bands) / (len(cuts) + 1),
            "clean": crossing == 0,
            "crossing": crossing**0.5,
            "crossing many": crossing * np.log(len(bands)),
            "crossing fills": min(1, self._fills_joined[cuts].mean()) ** 0.5,
            "cuts off the valley": max(0, crossing - valley) ** 0.5,
            "seams across art": crossing * self._seams_at(cuts, pitch),
            "repeats": np.log(halfway / mismatch.take(pitch, mode="clip")),
            "unlike profiles": np.clip(1 - likeness, 0, 0.3) ** 0.5,
            "drift": drift**0.5,
            "drift of many": drift**0.5 * np.log(len(bands)),
            "much drift": drift,
            "inexact": is_inexact,
            "inexact, of no power of two": is_inexact and (self.length.bit_count() > 1 or overshoots),
        }

    def _seams_at(self, cuts: np.ndarray, pitch: int) -> float:
        """From 0 to 2: how far the edges along the cuts stand out. Lines inside an enlarged pixel do not count."""
        edges = self._seams[self._seams > 0]
        if not self._is_tiled or pitch < _SMALLEST_TILE_PX or not len(edges):
            return 0
        usual = max(edges.mean(), self._seams[cuts - pitch // 2].mean())
        standard_errors = (self._seams[cuts].mean() - usual) / (edges.std() + 0.01) * len(cuts) ** 0.5
        return float(np.clip(standard_errors / 3, 0, 2))

    def _unsteadiness(self, pitch: int) -> float:
        """How much all cells differ from one another. A pitch that is a pixel out makes them drift apart."""
        return (self._differences[pitch::pitch].sum() + 1) / (self._energies[pitch::pitch].sum() + 1) + _ALIKE


def _shifted_differences(looks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each shift of (rows, length, channels): the squared difference from itself, and that of unrelated art."""
    length = looks.shape[1]
    spectrum = np.fft.rfft(looks, 2 * length, axis=1)
    products = np.fft.irfft((spectrum * spectrum.conj()).real.sum(axis=(0, 2), dtype=float))[:length]
    energy = np.square(looks).sum(axis=(0, 2), dtype=float)
    energies = (np.cumsum(energy) + np.cumsum(energy[::-1]))[::-1] + 1
    return np.maximum(energies - 2 * products, 0), energies


def _joins(art: np.ndarray) -> np.ndarray:
    """For each column, its pixels that touch one in the column before, as a share of a usual column's."""
    ink = art.sum(0)
    return np.r_[0, (art[:, 1:] & art[:, :-1]).sum(0), 0] * np.count_nonzero(ink) / max(ink.sum(), 1)
