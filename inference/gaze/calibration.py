"""The map from a player's eyes to a point on the display."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from inference.gaze.cues import APPEARANCE, COUNT, HEAD_X, HEAD_Y, LANDMARKS, mean_present, read_cues
from inference.gaze.eyes import Eyes, Point
from inference.gaze.fields import Fields, numbers, tracker_name
from inference.gaze.fusion import Prior, fit_response, mapped
from inference.gaze.gains import Gains
from inference.gaze.head import LYING_ROLL, Posture
from inference.gaze.looks import (
    Looks,
    Samples,
    checked_target,
    settled_look,
    settled_looks,
    usable_gradients,
)
from inference.gaze.residuals import Residuals
from inference.gaze.validation import better_eye, fitted_miss, held_out_misses, looked_at
from inference.support import arguments
from inference.support.errors import InputError

FIVE_POINTS: tuple[Point, ...] = ((0.5, 0.5), (0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9))
NINE_POINTS: tuple[Point, ...] = (*FIVE_POINTS, (0.1, 0.5), (0.5, 0.1), (0.9, 0.5), (0.5, 0.9))

# What the direct mapping is taken to miss by, as a fraction of the display.
ROUGH_ERROR = 0.2
# An error's shares across and down, where a map does not say: as on `freehead`.
_AXIS_SHARES = np.array([0.4, 0.85])
# There is a map for both eyes, the image's left and its right: by the landmarks alone, and then by every cue.
_SIDES = (None, 0, 1)
_VERSION_2_MAPS = [[1, 2, 3], [0, 2, 3]]
# Without a profile: a display about 0.6 by 0.45 radians, and the pupil and the lid trusted alike.
_DIRECT_WEIGHTS = np.array([[-1 / 0.6, 0.0], [0.0, 0.5 / 0.45], [0.0, 0.5 / 0.45], [0.5, 0.5]])
# The share of a head's turn that the weights of a version 1 profile were fitted with.
_VERSION_1_PARALLAX = 0.62
# A look is a stray if it is missed by this many mean misses, and by this much. One stray was a look elsewhere,
# but two running that are missed alike, to this share of that limit, show that the map has slipped.
_STRAY_MISSES, _LEAST_STRAY, _ALIKE = 5.0, 0.2, 0.5
# The share of a catch's miss that goes into the running error.
_ERROR_SHARE = 0.15
# A map that came without its looks is kept until play has given it this many.
_LOOKS_TO_REFIT = 8
# A head on a pillow is looked for if the targets are missed by this much, and believed if that cures this share.
_MISFIT, _CURED_SHARE = 0.1, 0.5

_Seen = TypeVar("_Seen")


class Verdict(NamedTuple):
    words: str
    good: bool


def verdict(error: float) -> Verdict:
    """An error, as a fraction of the display, in plain words."""
    grade = "Excellent" if error < 0.05 else "Good" if error < 0.1 else "Rough" if error < 0.18 else "Poor"
    return Verdict(f"{grade}: about {max(1, round(100 * error))}% of the screen off", grade != "Poor")


@dataclass(frozen=True, eq=False)
class Calibration:
    """Points are fractions of the display, with (0, 0) at its top left. Corrections return a new one."""

    weights: np.ndarray  # (2, 3, COUNT + 1, 2): for each way of using the eyes, from the cues and 1 to x, y
    posture: Posture | None  # None in the direct mapping
    tracker: str | None = None
    error: float = ROUGH_ERROR  # the mean miss on looks that were not fitted, or the one to expect
    keystone: float = 0.0  # how much wider the bottom of a stored map of version 1 or 2 is than its top
    shift: Point = (0.0, 0.0)
    error_xy: Point = tuple((_AXIS_SHARES * ROUGH_ERROR).tolist())  # the same miss, across and down
    evidence: Looks = field(default_factory=Looks.none)
    gains: Gains | None = None  # the prior of the fit; None while the weights do not come from `evidence`
    side: int | None = None  # of the image: the one eye that is worth reading
    stray: Point | None = None  # the last look's miss, if it was too large to learn from

    @classmethod
    def direct(cls) -> "Calibration":
        """Maps the pupil's place in the eye straight to the display, for a player with no profile."""
        return cls(_from_landmark_weights(np.stack([_DIRECT_WEIGHTS] * 3)), None)

    @classmethod
    def fit(
        cls, samples: Samples, points: Iterable[Sequence[float]], gains: Gains | None = None
    ) -> "Calibration":
        """Takes samples in time order, and drops blinks, outliers and eyes that were still on their way."""
        frames = settled_looks(samples, points)
        if len(frames) < 3 or np.linalg.matrix_rank(np.array(list(frames)) - next(iter(frames)), 0.01) < 2:
            raise InputError(
                f"The eyes were seen at {len(frames)} targets, and it takes three that are not in a line; "
                "face the camera in good light and try again"
            )
        posture, gains = _start([eyes for look in frames.values() for eyes in look], gains)
        looks, prior = Looks.of(frames, posture), gains.prior(posture)
        if fitted_miss(looks, prior) > _MISFIT:
            looks, posture = _as_rolled(frames, posture, prior)
        read = looks.by_one_eye(better_eye(looks, prior))
        kept = looked_at(read, prior)
        return cls._fitted(looks[kept], posture, gains).erring(held_out_misses(read, kept, prior))

    @classmethod
    def from_look(
        cls, samples: Samples, point: Point = (0.5, 0.5), gains: Gains | None = None
    ) -> "Calibration":
        """From the frames of one look at `point`, and the gains of earlier players or else the usual ones."""
        look = _seen(settled_look(samples))
        posture, gains = _start(look, gains)
        if abs(posture.roll) > LYING_ROLL:
            posture = replace(posture, roll=0.0)
        looks = Looks.of({checked_target("point", point): look}, posture)
        expected = fit_response(looks.cues, looks.points, gains.prior(posture)).expected_miss()
        return cls._fitted(looks, posture, gains).erring(expected[None])

    @property
    def looks(self) -> int:
        return len(self.evidence)

    def point(self, eyes: Eyes) -> Point:
        """Unsmoothed, and outside 0..1 when the player looks past the display's edge."""
        arguments.instance("eyes", eyes, Eyes, "the Eyes of a frame in which the tracker found some")
        if self.tracker not in (None, eyes.tracker):
            return replace(Calibration.direct(), shift=self.shift).point(eyes)
        posture = self.posture or Posture(0.0, 0.0, 0.0, eyes.distance_cm)
        if self.side is not None and (eyes.usable[self.side] or not eyes.usable.any()):
            eyes = replace(eyes, usable=np.arange(2) == self.side)
        side = None if eyes.usable[0] == eyes.usable[1] else int(eyes.usable.argmax())
        weights = self.weights[int(eyes.appearance is not None), _SIDES.index(side)]
        flat = mapped(mean_present(read_cues(eyes, posture)), weights)
        flat[0] += self.keystone * np.clip(flat - 0.5, -0.6, 0.6).prod()
        if self._residuals:
            flat = self._residuals.corrected(usable_gradients(eyes), flat)
        x, y = posture.moved(flat, eyes) + self.shift
        return float(x), float(y)

    def recentred(self, samples: Samples, point: Point = (0.5, 0.5)) -> "Calibration":
        """Shifted so that one look, given as its frames, lands on `point`."""
        landed = self._mean_point(_seen(settled_look(samples)))
        return self.shifted(np.subtract(arguments.point("point", point), landed))

    def refined(self, samples: Samples, point: Point) -> "Calibration":
        """Fitted again with the frames of one more look at `point`. A look that was elsewhere does no harm."""
        target = checked_target("point", point)
        look = settled_look(samples)
        if not look or self.tracker not in (None, look[0].tracker):
            return self
        miss = np.subtract(target, self._mean_point(look))
        usual = np.array(self.error_xy)
        limit = np.maximum(_STRAY_MISSES * usual, _LEAST_STRAY)
        # A stray counts as an error at the limit, so a map that has gone wrong says so and comes to learn.
        latest = self.erring((usual + _ERROR_SHARE * (np.minimum(np.abs(miss), limit) - usual))[None])
        if self.stray and (np.abs(miss - self.stray) < _ALIKE * limit).all():
            return self.shifted((miss + self.stray) / 2)._learned(look, target)
        if (np.abs(miss) > limit).any():
            return replace(latest, stray=_pair(miss))
        return latest._learned(look, target)

    def added_to(self, gains: Gains) -> Gains:
        """`gains` with this player as one more visitor, unless there are no looks or the tracker differs."""
        if self.tracker != gains.tracker or self.posture is None or not self.looks:
            return gains
        return gains.including(self.evidence.by_one_eye(self.side), self.posture)

    def to_fields(self) -> Fields:
        return {
            "tracker": self.tracker,
            "error": self.error,
            "error_xy": list(self.error_xy),
            "keystone": self.keystone,
            "shift": list(self.shift),
            "posture": asdict(self.posture) if self.posture else None,
            "side": self.side,
            "weights": self.weights.tolist(),
            "looks": self.evidence.to_fields(),
            "gains": self.gains.to_fields() if self.gains else None,
        }

    @classmethod
    def from_fields(cls, fields: Fields) -> "Calibration":
        """Also reads version 1, which has no looks, and version 2, which has fewer maps."""
        tracker = None if fields["tracker"] is None else tracker_name(fields)
        posture = None
        if fields["posture"] is not None:
            names = ("yaw", "pitch", "roll", "distance_cm")
            posture = Posture(*(float(numbers(fields["posture"], name)) for name in names))
            if posture.distance_cm < 0.1:
                raise ValueError('"distance_cm" must be above zero')
        error = ROUGH_ERROR if fields["error"] is None else abs(float(numbers(fields, "error")))
        error_xy = numbers(fields, "error_xy", (2,)) if fields.get("error_xy") else error * _AXIS_SHARES
        keystone, shift = float(numbers(fields, "keystone")), _pair(numbers(fields, "shift", (2,)))
        bare = cls(_stored_weights(fields), posture, tracker, error, keystone, shift, _pair(np.abs(error_xy)))
        if "looks" not in fields:
            return bare
        gains = None if fields["gains"] is None else Gains.from_fields(fields["gains"])
        side = None if fields.get("side") is None else arguments.whole_number("side", fields["side"], 0, 1)
        return replace(bare, evidence=Looks.from_fields(fields["looks"]), gains=gains, side=side)

    @classmethod
    def _fitted(cls, looks: Looks, posture: Posture, gains: Gains) -> "Calibration":
        prior = gains.prior(posture)
        weights = np.empty((2, 3, COUNT + 1, 2))
        for way, each in enumerate(_SIDES):
            cues = looks.by_one_eye(each).cues
            cues = cues if np.isfinite(cues).any() else looks.cues
            response, known = fit_response(cues, looks.points, prior), np.isfinite(cues).any(axis=0)
            weights[0, way] = response.weights(known & ~np.isin(range(COUNT), APPEARANCE))
            weights[1, way] = response.weights(known)
        return cls(
            weights, posture, gains.tracker, evidence=looks, gains=gains, side=better_eye(looks, prior)
        )

    @cached_property
    def _residuals(self) -> Residuals | None:
        if not self.gains:
            return None
        looks = self.evidence.by_one_eye(self.side)
        cues, (plain, full) = looks.cues, self.weights[:, _SIDES.index(self.side)]
        flat = np.where(np.isnan(cues[:, APPEARANCE]), mapped(cues, plain), mapped(cues, full))
        return Residuals.fit(looks.gradients, flat, looks.points)

    def _learned(self, look: list[Eyes], target: Point) -> "Calibration":
        # The direct mapping has no posture to hold its weights to, so its first catch is its one look.
        if self.posture is None:
            return Calibration.from_look(look, target)
        # The looks from before a shift still hold in the unshifted map, so new ones join them there.
        looks = self.evidence.joined(Looks.of({_pair(np.subtract(target, self.shift)): look}, self.posture))
        if not self.gains and len(looks) < _LOOKS_TO_REFIT:
            return replace(self, evidence=looks, stray=None)
        fitted = Calibration._fitted(looks, self.posture, self.gains or Gains.usual(look[0].tracker))
        return replace(fitted, shift=self.shift, error=self.error, error_xy=self.error_xy)

    def erring(self, misses: np.ndarray) -> "Calibration":
        """With the error of (N, 2) misses."""
        return replace(self, error=float(np.hypot(*misses.T).mean()), error_xy=_pair(np.abs(misses).mean(0)))

    def misses_on(self, samples: Samples, points: Iterable[Sequence[float]]) -> np.ndarray:
        """(N, 2) at each of some other targets, as fractions of the display."""
        frames = _seen(settled_looks(samples, points))
        return np.array([self._mean_point(look) - point for point, look in frames.items()])

    def _mean_point(self, look: list[Eyes]) -> np.ndarray:
        return np.mean([self.point(eyes) for eyes in look], axis=0)

    def shifted(self, by: np.ndarray) -> "Calibration":
        return replace(self, shift=_pair(by + self.shift))


def _seen(frames: _Seen) -> _Seen:
    if not frames:
        raise InputError("The eyes were not seen; face the camera in good light and try again")
    return frames


def _start(frames: list[Eyes], gains: Gains | None) -> tuple[Posture, Gains]:
    arguments.instance("gains", gains, Gains | None, "Gains or None")
    tracker = frames[0].tracker
    return Posture.of(frames), gains if gains and gains.tracker == tracker else Gains.usual(tracker)


def _as_rolled(frames: dict[Point, list[Eyes]], posture: Posture, prior: Prior) -> tuple[Looks, Posture]:
    """With the roll at which the head would be level with the display. A frame may have been turned by quarters."""
    postures = [posture, *(replace(posture, roll=quarter * math.pi / 2) for quarter in range(4))]
    looks = [Looks.of(frames, each) for each in postures]
    misses = [fitted_miss(each, prior) for each in looks]
    best = int(np.argmin(misses)) if min(misses) < _CURED_SHARE * misses[0] else 0
    return looks[best], postures[best]


def _stored_weights(fields: Fields) -> np.ndarray:
    if "side" in fields:
        return numbers(fields, "weights", (2, 3, COUNT + 1, 2))
    if "looks" in fields:
        return numbers(fields, "weights", (4, COUNT + 1, 2))[_VERSION_2_MAPS]
    weights = numbers(fields, "weights", (3, 4, 2))
    if fields["tracker"] == "classic":  # whose lid was the pupil's height over again
        weights[:, 1], weights[:, 2] = weights[:, 1] + weights[:, 2], 0
    return _from_landmark_weights(weights)


def _from_landmark_weights(weights: np.ndarray) -> np.ndarray:
    """From (3, 4, 2) maps of the landmark cues and 1, for both eyes, the left and the right."""
    full = np.zeros((3, COUNT + 1, 2))
    full[:, [*LANDMARKS, COUNT]] = weights
    full[:, HEAD_X] = (_VERSION_1_PARALLAX - 1) * weights[:, 0]
    full[:, HEAD_Y] = (_VERSION_1_PARALLAX - 1) * (weights[:, 1] + weights[:, 2])
    return np.stack([full, full])


def _pair(values: np.ndarray) -> Point:
    return float(values[0]), float(values[1])
