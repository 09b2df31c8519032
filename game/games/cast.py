"""Fits any clip to a part in a game: its size, its speed, and how fast it really gets about."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from game.textures import Crowd
from game.textures.analysis.cached import Progress
from game.textures.controllers import planning
from game.textures.drawn.gaits import find_gaits
from game.textures.drawn.roles import RUN
from game.textures.feel import Feel, load_feel
from game.textures.inbetweens.generated import Generated
from game.textures.opening import open_texture
from game.textures.shortfalls import shortfall_text
from game.textures.texture import Texture
from inference.support.errors import InputError

# Outside these multiples of its own speed, a clip stops looking like itself.
_SPEED_RANGE = (0.5, 3.0)
_TRIAL_S, _TRIAL_TICK_S, _TRIAL_TRIP = 8.0, 1 / 50, 500
_SLOWEST_PACE = 30
# A whole round may be played on the first stretch of a filmed lead, so that must hold a stride.
_LEAST_FILMED_S = 1.0
# Art that glides with no stride of its own would otherwise be given deadlines that no player could meet.
_MOST_PACE = 1.5


@dataclass(frozen=True)
class LeadPart:
    """What a game asks of its lead, in field units."""

    length: float
    speed: float
    motion: str = "free"


@dataclass(frozen=True)
class Cast:
    """`pace` is field units a second on a trip there and back, turns included; rules time things by it."""

    texture: Texture
    feel: Feel
    length: float
    pace: float = 0.0
    generated: Generated = Generated()

    @property
    def scale(self) -> float:
        return self.length / self.texture.length_px

    def crowd(
        self,
        seed: int,
        count: int = 1,
        size: float = 1.0,
        haste: float = 1.0,
        room: tuple[int, int] | None = None,
    ) -> Crowd:
        """`size` and `haste` are multiples of the lead's length and of its speed over the ground."""
        feel = replace(self.feel, speed=self.feel.speed * haste / size)
        crowd = Crowd(self.texture, count, seed=seed, feel=feel, room=room, scale=self.scale * size)
        crowd.generated = self.generated
        return crowd


def cast_texture(texture: Texture, part: LeadPart, feel: Feel, pace: float | None = None) -> Cast:
    """Unless the `pace` is known, a trial run measures it."""
    own_px_s = texture.track.cruise_px_s
    if texture.kind == "cycle":
        own_px_s = find_gaits(texture, feel).speeds_px_s[RUN] * feel.travel
    speed = part.speed * texture.length_px / max(own_px_s * part.length, 1e-6)
    # The other controllers go only where the subject was filmed, and a prize may be anywhere.
    feel = replace(
        feel, controller="lookahead", motion=part.motion, speed=float(np.clip(speed, *_SPEED_RANGE))
    )
    cast = Cast(texture, feel, part.length)
    return replace(cast, pace=pace or min(_trial_pace(cast), _MOST_PACE * part.speed))


def cast_clip(
    path: Path, part: LeadPart, progress: Progress | None = None, emit: Callable[[Cast], None] | None = None
) -> Cast:
    """Analyses a user's clip, with the tags and tuning saved beside it. This loads cv2.

    While a filmed subject is being followed, it emits casts of what has been found so far.
    """
    feel = load_feel(path)

    def grown(texture: Texture) -> None:
        assert emit
        if texture.durations_s[texture.track.present].sum() >= _LEAST_FILMED_S:
            with suppress(InputError):
                emit(_fitted(path, texture, part, feel))

    return _fitted(path, open_texture(path, feel, progress, grown if emit else None), part, feel)


def _fitted(path: Path, texture: Texture, part: LeadPart, feel: Feel) -> Cast:
    if texture.cutout == "none" and texture.shortfall:
        raise InputError(f"{path}: nothing in it can be led about. {shortfall_text(texture)}")
    if texture.side and texture.side.slip < np.pi / 2:
        # A prize will not wait while it walks a crooked path up the field.
        texture = replace(texture, side=replace(texture.side, slip=np.pi / 2))
        texture = replace(texture, plan=planning.solve(texture))
    cast = cast_texture(texture, part, feel)
    if cast.pace < _SLOWEST_PACE:
        raise InputError(
            f"{path}: nothing in it can be led about; use a clip with a subject that can be cut out"
        )
    return cast


def _trial_pace(cast: Cast) -> float:
    crowd = cast.crowd(seed=0)
    crowd.positions[0] = 0
    way, gained = 1, 0.0
    for _ in range(round(_TRIAL_S / _TRIAL_TICK_S)):
        before = crowd.positions[0, 0]
        crowd.step((way * _TRIAL_TRIP / 2, 0), _TRIAL_TICK_S)
        gained += way * (crowd.positions[0, 0] - before)
        if way * crowd.positions[0, 0] > 0.4 * _TRIAL_TRIP:
            way = -way
    return float(gained / _TRIAL_S)
