"""Which pairs of frames deserve painted frames between them, the most deserving first."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from game.textures.context import Context
from game.textures.drawn.gaits import find_gaits
from game.textures.feel import Feel
from game.textures.stepping import Surroundings, advance, start_playback
from game.textures.texture import Texture

Pair = tuple[int, int]
# Art slower than the first rate is smoothed toward the second. A longer frame than this is a deliberate hold.
_SLOW_FPS, _SMOOTH_FPS, _HOLD_S = 16, 30, 0.5
_MOST_PICTURES = 3
# A cut less rough than an ordinary step is not seen; over the second it takes two pictures.
_UNSEEN, _ROUGH = 1.0, 3.0
_REHEARSAL_SPRITES, _REHEARSED_S, _TARGET_HELD_S, _REHEARSAL_STEP_S = 48, 24.0, 2.0, 1 / 50
# Far enough apart that rehearsing sprites never push each other.
_APART_LENGTHS = 60


@dataclass(frozen=True)
class Gap:
    first: int
    last: int
    pictures: int


def wanted_gaps(texture: Texture, feel: Feel) -> list[Gap]:
    """Ranks by how often a rehearsing crowd meets each gap, times how rough it is."""
    met, cuts = _rehearse(texture, feel)
    if texture.kind == "cycle":
        gaits = find_gaits(texture, feel)
        steps, changes = gaits.steps(), gaits.changes()
        # Every change of animation can happen, though the rehearsal may not meet it.
        met.update(dict.fromkeys(steps | changes, 1))
        cuts = changes - steps
        met = Counter({pair: times for pair, times in met.items() if pair in steps or pair in changes})
    ranked = []
    for (first, last), times in met.items():
        roughness = texture.roughness(first, last)
        if (first, last) in cuts:
            pictures = _across_a_cut(roughness, texture)
        else:
            pictures = _across_a_step(roughness, texture.durations_s[first])
        if pictures:
            ranked.append((-times * roughness / pictures, first, last, pictures))
    return [Gap(*gap) for _, *gap in sorted(ranked)]


def _across_a_cut(roughness: float, texture: Texture) -> int:
    drawn = texture.kind == "cycle"
    if roughness <= (0 if drawn else _UNSEEN):
        return 0
    return 2 if drawn or texture.side or roughness > _ROUGH else 1


def _across_a_step(roughness: float, seconds: float) -> int:
    is_slow = 1 / _SLOW_FPS < seconds <= _HOLD_S and roughness > 0
    return min(_MOST_PICTURES, int(seconds * _SMOOTH_FPS + 0.25) - 1) if is_slow else 0


def _rehearse(texture: Texture, feel: Feel) -> tuple[Counter[Pair], set[Pair]]:
    """How often each frame led to each other, and which of those were cuts."""
    random = np.random.default_rng(0)
    context = Context(texture, replace(feel, controller="lookahead"), np.random.default_rng(0))
    homes = np.arange(_REHEARSAL_SPRITES) * complex(_APART_LENGTHS * texture.length_px)
    playback = start_playback(context, homes.copy())
    cursor = playback.cursor
    met: Counter[Pair] = Counter()
    cuts: set[Pair] = set()
    # A side view takes longer to arrive, and most of its cuts are made at rest.
    held_s = _TARGET_HELD_S * (2.5 if texture.side else 1)
    # A cycle's pairs are all known, and rehearsing only ranks them.
    for _ in range(2 if texture.kind == "cycle" else round(_REHEARSED_S / held_s)):
        targets = homes + random.normal(0, 1.5 * texture.length_px, (len(homes), 2)) @ (1, 1j)
        for _ in range(round(held_s / _REHEARSAL_STEP_S)):
            before = cursor.frames.copy()
            advance(playback, targets, _REHEARSAL_STEP_S, Surroundings())
            pairs = np.column_stack([np.where(cursor.cut, cursor.previous, before), cursor.frames])
            played = (pairs[:, 1] == before + 1) & (texture.kind != "cycle")
            met.update(map(tuple, pairs[cursor.cut | played].tolist()))
            cuts.update(map(tuple, pairs[cursor.cut].tolist()))
            if texture.kind == "cycle":
                moved = (pairs[:, 0] != pairs[:, 1]) & ~cursor.cut & (cursor.upcoming >= 0)
                met.update(zip(pairs[moved, 1].tolist(), cursor.upcoming[moved].tolist(), strict=True))
    return met, cuts
