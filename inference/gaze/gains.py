"""How far the cues sweep across one display: what is known of a player before their first look."""

import math
from dataclasses import dataclass

import numpy as np

from inference.gaze.cues import AXIS, COUNT, posture_offsets
from inference.gaze.fields import Fields, numbers, tracker_name
from inference.gaze.fusion import Prior, fit_response
from inference.gaze.head import Posture
from inference.gaze.looks import Looks

_DISTANCE_CM = 55.0
# Radians that each cue sweeps along its own axis of a laptop's display, and its noise from look to look.
# Round figures from ClearDepth, `freehead` and `grid36`.
_USUAL_SWEEP = {
    "precise": (-0.6, -0.58, -0.1, 0.4, 0.35, 0.25, 0.02),
    "classic": (-0.55, -0.58, -0.1, 0.3, 0.25, 0.25, 0.02),
}
_USUAL_NOISE = {
    "precise": (0.03, 0.022, 0.08, 0.07, 0.05, 0.016, 0.06),
    "classic": (0.04, 0.022, 0.08, 0.04, 0.03, 0.016, 0.06),
}
# How far a display's size may be off, as a share of it: an unknown one, and a known one, since faces differ.
_UNKNOWN_SIZE, _KNOWN_SIZE = 0.5, 0.15
# Radians by which the next visitor's offsets may differ, however alike the earlier ones were.
_LEAST_OFFSET_SPREAD = 0.02
# The usual gains count as this many visitors. Beyond the latter number old visitors fade, so that a booth
# follows a change of display.
_USUAL_VISITORS, _REMEMBERED_VISITORS = 0.3, 30


@dataclass(frozen=True, eq=False)
class Gains:
    """A running mean over the people who calibrated at one display. It holds none of their looks."""

    tracker: str
    count: int
    slopes: np.ndarray  # (COUNT, 2) as in `Prior`, seen from the one distance
    noise: np.ndarray  # (COUNT,)
    offsets: np.ndarray  # (COUNT,) for a head that faces the camera
    offset_spread: np.ndarray  # (COUNT,)

    @classmethod
    def usual(cls, tracker: str) -> "Gains":
        slopes = np.eye(2)[AXIS] * np.array(_USUAL_SWEEP[tracker])[:, None]
        return cls(tracker, 0, slopes, np.array(_USUAL_NOISE[tracker]), np.zeros(COUNT), np.zeros(COUNT))

    def including(self, looks: Looks, posture: Posture) -> "Gains":
        """With one more visitor."""
        response = fit_response(looks.cues, looks.points, self.prior(posture))
        share = 1 / min(_USUAL_VISITORS + self.count + 1, _REMEMBERED_VISITORS)
        slopes = self.slopes + share * (response.slopes * posture.distance_cm / _DISTANCE_CM - self.slopes)
        noise = self.noise + share * (np.sqrt(np.diag(response.noise)) - self.noise)
        # A mean of fits that are shrunk toward it could otherwise sink for ever.
        noise = np.maximum(noise, self.usual(self.tracker).noise / 3)
        # There are no usual offsets, so the first visitor's count whole.
        share = 1 / min(self.count + 1, _REMEMBERED_VISITORS)
        apart = response.offsets + posture_offsets(posture) - self.offsets
        spread = np.sqrt((1 - share) * (self.offset_spread**2 + share * apart**2))
        return Gains(self.tracker, self.count + 1, slopes, noise, self.offsets + share * apart, spread)

    def prior(self, posture: Posture) -> Prior:
        unknown_size = _UNKNOWN_SIZE * _USUAL_VISITORS / (_USUAL_VISITORS + self.count)
        unknown_offset = _LEAST_OFFSET_SPREAD + 1 / (1 + self.count) ** 3
        return Prior(
            self.slopes * _DISTANCE_CM / posture.distance_cm,
            self.noise,
            math.hypot(unknown_size, _KNOWN_SIZE),
            self.offsets - posture_offsets(posture),
            np.hypot(self.offset_spread, unknown_offset),
        )

    def to_fields(self) -> Fields:
        return {name: np.asarray(value).tolist() for name, value in vars(self).items()}

    @classmethod
    def from_fields(cls, fields: Fields) -> "Gains":
        count, noise = int(numbers(fields, "count")), numbers(fields, "noise", (COUNT,))
        slopes = numbers(fields, "slopes", (COUNT, 2))
        if count < 0 or not ((noise > 1e-4) & (noise < 10)).all():
            raise ValueError('"count" must be at least zero, and "noise" small angles above zero')
        if not 1e-3 < np.abs(slopes[:2, 0]).max() <= np.abs(slopes).max() < 100:
            raise ValueError('"slopes" must be the angles that a display spans')
        offsets, spread = (numbers(fields, name, (COUNT,)) for name in ("offsets", "offset_spread"))
        return cls(tracker_name(fields), count, slopes, noise, offsets, spread)
