"""The state of a crowd's playback, one row a sprite, and what every kind of texture does with it."""

from dataclasses import dataclass, field

import numpy as np

from game.textures.feel import Feel
from game.textures.generated import Generated, pair_keys
from game.textures.texture import Texture

# A side view with no turning frames is squeezed to its mirror image in this long.
_FLIP_S = 0.14
# A painted bridge lasts about as many frames as a smooth cut jumps.
_BRIDGE_FRAMES = 2
_BOREDOM_HALF_LIFE_S = 12.0


@dataclass
class Playback:
    """Points and vectors are complex: x + iy in the room's pixels, with y downward."""

    points: np.ndarray
    frames: np.ndarray
    upcoming: np.ndarray  # the frame that is due next, where that is known, or -1
    phase: np.ndarray  # 0..1 through the frame
    angles: np.ndarray  # radians clockwise, applied after mirroring
    facing: np.ndarray  # 1 as drawn, -1 mirrored
    flip: np.ndarray  # the width as shown, on its way to `facing`
    velocities: np.ndarray
    own_motion: np.ndarray  # what the frames' own motion gave of the last step
    headings: np.ndarray  # unit vectors
    cut: np.ndarray  # whether the last step made a cut
    previous: np.ndarray  # the frame that the last cut left
    ghost: np.ndarray  # the frame that is fading out
    since_cut_s: np.ndarray
    bridge_s: np.ndarray  # how long the last cut's painted frames show; 0 if it has none
    resting: np.ndarray
    home: np.ndarray  # where the distance controller landed
    asked: np.ndarray  # the target that it landed for
    gait: np.ndarray  # which animation of a cycle plays
    cursor: np.ndarray  # the place in that animation

    @classmethod
    def start(cls, points: np.ndarray, frames: np.ndarray, phase: np.ndarray) -> "Playback":
        def filled(value: complex) -> np.ndarray:
            return np.full(len(points), value)

        return cls(
            points=points,
            frames=frames,
            upcoming=filled(-1),
            phase=phase,
            angles=filled(0.0),
            facing=filled(1),
            flip=filled(1.0),
            velocities=filled(0j),
            own_motion=filled(0j),
            headings=filled(1 + 0j),
            cut=filled(False),
            previous=frames.copy(),
            ghost=frames.copy(),
            since_cut_s=filled(1e3),
            bridge_s=filled(0.0),
            resting=filled(True),
            home=points.copy(),
            asked=filled(complex(np.inf)),
            gait=filled(0),
            cursor=filled(0),
        )

    def joined(self, other: "Playback") -> "Playback":
        return Playback(**{name: np.append(rows, getattr(other, name)) for name, rows in vars(self).items()})

    def without(self, sprites: np.ndarray) -> "Playback":
        return Playback(**{name: np.delete(rows, sprites) for name, rows in vars(self).items()})

    @property
    def bridging(self) -> np.ndarray:
        return self.since_cut_s < self.bridge_s

    def begin_step(self, dt_s: float) -> None:
        self.cut[:] = False
        self.since_cut_s += dt_s
        self.flip += np.clip(self.facing - self.flip, -2 * dt_s / _FLIP_S, 2 * dt_s / _FLIP_S)

    def to_room(self, vectors: np.ndarray) -> np.ndarray:
        """From the axes of each sprite's frame to the room's."""
        return (vectors.real * self.flip + 1j * vectors.imag) * np.exp(1j * self.angles)

    def to_frame(self, vectors: np.ndarray) -> np.ndarray:
        turned = vectors * np.exp(-1j * self.angles)
        return turned.real * self.facing + 1j * turned.imag


@dataclass
class Setting:
    """What a crowd plays, and everything about it that may change between steps."""

    texture: Texture
    feel: Feel
    room: tuple[float, float] | None
    scale: float
    rng: np.random.Generator
    generated: Generated = field(default_factory=Generated)
    # The frames and costs that sprite 0 last chose among.
    weighed: tuple[np.ndarray, np.ndarray] = (np.zeros(0, int), np.zeros(0))

    def cut_to(self, state: Playback, sprites: np.ndarray, frames: np.ndarray) -> None:
        left = state.frames[sprites]
        state.cut[sprites] = True
        state.previous[sprites] = state.ghost[sprites] = left
        state.frames[sprites] = frames
        state.since_cut_s[sprites] = 0
        state.bridge_s[sprites] = 0
        if self.feel.transitions == "generated" and self.generated.pictures:
            seconds = np.minimum(self.feel.blend_s, _BRIDGE_FRAMES * self.texture.durations_s[left])
            state.bridge_s[sprites] = seconds * (self.generated.counts(left, frames) > 0)

    def go_to(self, state: Playback, sprites: np.ndarray, options: np.ndarray, costs: np.ndarray) -> None:
        """Moves filmed sprites to the cheapest of their (n, K) options."""
        if sprites[0] == 0:
            self.weighed = options[0], costs[0]
        chosen = options[np.arange(len(sprites)), costs.argmin(axis=1)]
        cuts = chosen != state.frames[sprites] + 1
        self.cut_to(state, sprites[cuts], chosen[cuts])
        state.frames[sprites] = chosen
        # What is fading out plays on too, so that a cross-fade does not stall the motion.
        following = self.texture.graph.options[state.ghost[sprites], 0]
        state.ghost[sprites] = np.where(following > state.ghost[sprites], following, state.ghost[sprites])

    def due(self, state: Playback, played_s: np.ndarray | float) -> np.ndarray:
        """Plays each sprite on by so much of the clip's time, and returns those whose frame is over."""
        state.phase += played_s * ~state.bridging / self.texture.durations_s[state.frames]
        due = np.flatnonzero(state.phase >= 1)
        state.phase[due] -= 1
        return due


class Boredom:
    """0..1 for each frame: how much it has been shown lately. As a cost, it keeps playback out of ruts."""

    def __init__(self, count: int) -> None:
        self.levels = np.zeros(count, np.float32)

    def add(self, frames: np.ndarray, sprites: int) -> None:
        self.levels[frames] += 0.3 / sprites * (1 - self.levels[frames])

    def fade(self, dt_s: float) -> None:
        self.levels *= 0.5 ** (dt_s / _BOREDOM_HALF_LIFE_S)
        # Numbers that fade to subnormal make arithmetic many times slower.
        self.levels += 1e-9


def without_banned(options: np.ndarray, banned: tuple[tuple[int, int], ...]) -> np.ndarray:
    """A graph's options less the banned cuts and the dead ends that they leave, unless nothing would remain."""
    if not banned:
        return options
    keys = pair_keys(np.arange(len(options))[:, None], options)
    kept = np.where(np.isin(keys, pair_keys(*np.array(banned, np.int64).T)), -1, options)
    while (doomed := (kept >= 0) & (kept.max(axis=1) < 0)[kept]).any():
        kept[doomed] = -1
    # A sprite that is already in a dead end leaves it by the old ways.
    return np.where((kept < 0).all(axis=1, keepdims=True), options, kept)
