"""Looks at known targets, each boiled down from its frames to one row of cues."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np

from inference.gaze.cues import APPEARANCE, APPEARANCE_X, COUNT, LANDMARKS, mean_present, read_cues
from inference.gaze.eyes import GRADIENT_COUNT, Eyes, Point
from inference.gaze.fields import Fields, numbers
from inference.gaze.head import Posture
from inference.support import arguments
from inference.support.errors import InputError

Samples = Iterable[Eyes | None]

# A sample this many deviations from where the eyes settled is a glance, a half blink or a miss.
_OUTLIER_SIGMAS = 4.0
_LEAST_SIGMA = 0.012
# A target may lie on a neighbouring display. One further off than this was given in pixels.
_FARTHEST_TARGET = 4.0
# More looks than this no longer sharpen the map, and only slow its following of a player who shifts.
_MOST_KEPT = 60
_GRADIENT_DIGITS = 3  # all that is not noise, and short in a profile


@dataclass(frozen=True, eq=False)
class Looks:
    """One row for each look, oldest first, so that each counts the same however many frames it got."""

    by_eye: np.ndarray  # (N, 2, COUNT) cues
    points: np.ndarray  # (N, 2), as they would have lain from the one posture
    gradients: np.ndarray  # (N, 2, GRADIENT_COUNT), NaN for an eye that was not read

    @classmethod
    def none(cls) -> "Looks":
        return cls(np.empty((0, 2, COUNT)), np.empty((0, 2)), np.empty((0, 2, GRADIENT_COUNT)))

    @classmethod
    def of(cls, frames: dict[Point, list[Eyes]], posture: Posture) -> "Looks":
        by_eye, points, gradients = [], [], []
        for point, look in frames.items():
            by_eye.append(mean_present(np.array([read_cues(eyes, posture) for eyes in look])))
            points.append(np.mean([posture.unmoved(np.array(point), eyes) for eyes in look], axis=0))
            gradients.append(mean_present(np.array([usable_gradients(eyes) for eyes in look])))
        return cls(np.array(by_eye), np.array(points), np.array(gradients).round(_GRADIENT_DIGITS))

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, kept: np.ndarray) -> "Looks":
        return Looks(self.by_eye[kept], self.points[kept], self.gradients[kept])

    def adds_to(self, older: "Looks") -> bool:
        """Whether there are at least as many, and some are new."""
        return len(self) >= len(older) and not np.array_equal(self.points, older.points)

    def by_one_eye(self, side: int | None) -> "Looks":
        """Without the other eye's readings. None keeps both."""
        if side is None:
            return self
        blind = np.where(np.arange(2) == side, 0, np.nan)[:, None]
        by_eye = self.by_eye + blind
        # Intel's model gives two readings of a pair, and quite another of one eye. A few pairs would bend the map.
        as_pair = np.ptp(self.by_eye[..., APPEARANCE_X], axis=1) > 0
        if as_pair.mean() < 0.5:
            by_eye[np.ix_(as_pair, [side], APPEARANCE)] = np.nan
        return replace(self, by_eye=by_eye, gradients=self.gradients + blind)

    @property
    def cues(self) -> np.ndarray:
        """(N, COUNT) as both eyes together would have given them."""
        half_gap = np.nan_to_num(mean_present(self.by_eye[:, 0] - self.by_eye[:, 1])) / 2
        return mean_present(self.by_eye - [half_gap, -half_gap], axis=1)

    def joined(self, newer: "Looks") -> "Looks":
        """Once full, the older of the two closest looks goes, so the rest still span the display."""
        kept = self[np.linspace(0, len(self) - 1, min(len(self), _MOST_KEPT)).round().astype(int)]
        both = Looks(*map(np.vstack, zip(astuple(kept), astuple(newer), strict=True)))
        if len(both) <= _MOST_KEPT:
            return both
        older, later = np.triu_indices(len(both), 1)
        closest = np.linalg.norm(both.points[older] - both.points[later], axis=1).argmin()
        return both[np.arange(len(both)) != older[closest]]

    def to_fields(self) -> Fields:
        arrays = {"points": self.points, "cues": self.by_eye, "gradients": self.gradients}
        return {name: np.where(np.isnan(values), None, values).tolist() for name, values in arrays.items()}  # type: ignore[call-overload]

    @classmethod
    def from_fields(cls, fields: Fields) -> "Looks":
        count = len(fields["points"])
        if not count:
            return cls.none()
        gradients = np.full((count, 2, GRADIENT_COUNT), np.nan)  # version 2 has none
        if "gradients" in fields:
            gradients = numbers(fields, "gradients", gradients.shape, gaps=True)
        cues = numbers(fields, "cues", (count, 2, COUNT), gaps=True)
        return cls(cues, numbers(fields, "points", (count, 2)), gradients)


def usable_gradients(eyes: Eyes) -> np.ndarray:
    """(2, GRADIENT_COUNT), NaN for an eye that cannot be read."""
    gradients = np.full((2, GRADIENT_COUNT), np.nan)
    if eyes.gradients is not None:
        gradients[eyes.usable] = eyes.gradients[eyes.usable]
    return gradients


def settled_looks(samples: Samples, points: Iterable[Sequence[float]]) -> dict[Point, list[Eyes]]:
    """The frames worth reading at each target at which eyes were seen."""
    samples, points = _checked(samples), arguments.items("points", points, "a list of (x, y)")
    if len(samples) != len(points):
        raise InputError(f"{len(samples)} samples came with {len(points)} points; give one point for each")
    grouped: dict[Point, list[Eyes]] = defaultdict(list)
    for eyes, point in zip(samples, points, strict=True):
        target = checked_target("each of the points", point)
        if eyes is not None:
            grouped[target].append(eyes)
    return {point: _settled(look) for point, look in grouped.items()}


def checked_target(name: str, point: Sequence[float]) -> Point:
    x, y = arguments.point(name, point)
    if max(abs(x), abs(y)) > _FARTHEST_TARGET:
        raise arguments.refusal(name, "fractions of the display, from 0 to 1", point)
    return x, y


def settled_look(samples: Samples) -> list[Eyes]:
    return _settled([eyes for eyes in _checked(samples) if eyes is not None])


def _checked(samples: Samples) -> list[Eyes | None]:
    listed = arguments.items("samples", samples, "a list of Eyes")
    for eyes in listed:
        arguments.instance("each of the samples", eyes, Eyes | None, "Eyes or None")
    return listed


def _settled(look: list[Eyes]) -> list[Eyes]:
    """The frames of one look that agree with its later part, by when the eyes have arrived."""
    # A look at the bottom of a tall display can lower the lids enough to pass for one long blink.
    look = [eyes for eyes in look if not eyes.lids_down] or look
    if len(look) < 4:
        return look
    posture = Posture.of(look)
    by_eye = np.array([read_cues(eyes, posture)[:, LANDMARKS] for eyes in look])
    angles = mean_present(by_eye - mean_present(by_eye), axis=1)
    later = angles[-max(4, len(look) * 3 // 5) :]
    middle = np.median(later, axis=0)
    sigma = np.maximum(1.48 * np.median(np.abs(later - middle), axis=0), _LEAST_SIGMA)
    near = (np.abs(angles - middle) < _OUTLIER_SIGMAS * sigma).all(axis=1)
    return [eyes for eyes, keep in zip(look, near, strict=True) if keep] or look
