"""What a subject seen from the side does: which way it faces, where it rests, and how it walks."""

import numpy as np
from scipy.ndimage import binary_closing, white_tophat

from game.textures.analysis.tracking import runs, smoothed
from game.textures.analysis.transitions import circuits
from game.textures.frame_distance import FrameDistance, squared_distances
from game.textures.texture import Graph, Track
from inference.support.loops import Loops

_FACING_S = 0.08
# Seen end on, a body is narrower by at least this much, as a logarithm, for less than this long.
_TURN_NARROWS, _TURN_S = 0.2, 1.5
_CLEAR_HINT = 0.3
# It stands while it is slower than this share of its cruising speed, and than this many of its lengths a second.
_CALM, _CALM_LENGTHS_S = 0.3, 0.35
# One that keeps going one way at this many lengths a second is walking in slow motion.
_CREEPS_LENGTHS_S = 0.13
# A shorter pause is part of a step.
_STANDS_S = 0.6
# Standing is played through the graph if its cuts are no rougher than this.
_UNSEEN = 3.2
# With no standing filmed, it shifts its weight through this much of a step, at the moments when it is most planted.
_SHIFT_S, _SHIFT_LENGTHS, _STEP_S = 0.16, 0.08, 0.3
# A body that is this many times as tall as it is wide stands on two legs.
_UPRIGHT = 1.5
# With its legs together, it still has this share of its usual area.
_WHOLE_AREA = 0.88
_STILL_STEP = 0.6  # a roughness
_END_FRAMES, _AT_AN_END = 3, 0.7
# A flyer's frames are a stunt where they are this many times as unlike all others as is usual.
_STUNT, _STUNT_ENDS, _STUNT_S, _OTHER_S = 1.8, 1.4, 0.3, 1.0
_WINGBEAT_S, _POSE_S = 0.3, 0.5
# The top of a body, by area, is its head. This far off centre, of the picture's half, it is clearly to one side.
_HEAD_SHARE, _CLEAR_OFFSET = 0.08, 0.25
_ALIKE = 0.3
_LOOP_S = (0.5, 2.5)


def walking_facings(
    distance: FrameDistance, hints: np.ndarray, breadths: np.ndarray, clear: np.ndarray, frame_s: float
) -> np.ndarray:
    """(N,): from -1, facing left, to 1. It changes only where the silhouette's breadth dips, as it does in a turn.

    Between dips it goes by the `hints`, in -1..1, and where those are weak by which hinted frames it looks like.
    """
    assert distance.mirrored is not None
    lopsided = distance.features - distance.mirrored
    looks = lopsided @ (hints @ lopsided)
    looks /= np.average(np.abs(looks), weights=np.abs(hints) + 1e-9) + 1e-9
    result = np.zeros(len(clear))
    for run in runs(clear):
        narrowness = -smoothed(np.log(breadths[run]), _FACING_S / frame_s)
        depths = white_tophat(narrowness, round(_TURN_S / frame_s) + 1, mode="nearest")
        dips = [dip.start + depths[dip].argmax() for dip in runs(depths > _TURN_NARROWS)]
        for part in filter(len, np.split(np.arange(run.start, run.stop), dips)):
            hint = hints[part].mean()
            result[part] = (
                np.sign(hint) if abs(hint) > _CLEAR_HINT else np.clip(2 * looks[part].mean(), -1, 1)
            )
        result[run] = smoothed(result[run], _FACING_S / frame_s)
    return result.clip(-1, 1)


def flying_facings(
    distance: FrameDistance, votes: np.ndarray, clear: np.ndarray, frame_s: float
) -> np.ndarray:
    """(N,): which way a flyer faces. Frames that look alike agree, whatever each one's own vote."""
    assert distance.mirrored is not None
    lopsided = smoothed(distance.features - distance.mirrored, _WINGBEAT_S / frame_s)
    scores = lopsided @ np.linalg.eigh(lopsided.T @ lopsided)[1][:, -1]
    result = np.zeros(len(clear))
    for run in runs(clear):
        result[run] = np.sign(scores[run].mean())
    return result * np.sign(result[clear] @ votes)


def sitting_facings(thumbnails: np.ndarray, frame_s: float) -> np.ndarray:
    """(n,): by the side that its highest part, the head, is on."""
    mass = thumbnails[..., 3].astype(np.float32)
    widths = mass.sum(axis=2)
    heads = np.cumsum(widths, axis=1) - widths < _HEAD_SHARE * widths.sum(axis=1, keepdims=True)
    columns = (mass * heads[..., None]).sum(axis=1)
    offsets = columns @ np.linspace(-1, 1, mass.shape[2]) / (columns.sum(axis=1) + 1)
    return np.clip(smoothed(offsets, _POSE_S / frame_s) / _CLEAR_OFFSET, -1, 1)


def headward(thumbnails: np.ndarray) -> np.ndarray:
    """(n,): above 0 where the head seems to be on the right. It is carried high, and steadier than wings and tail."""
    mass = thumbnails[..., 3].astype(np.float32)
    flutter = np.abs(np.diff(mass, axis=0, prepend=mass[-1:]))
    places = np.linspace(-1, 1, mass.shape[1], dtype=np.float32)
    leans = -np.einsum("nyx,y,x->n", mass, places, places) / (mass.sum(axis=(1, 2)) + 1)
    return leans - flutter.sum(axis=1) @ places / (flutter.sum(axis=(1, 2)) + 1)


def stunts(distance: FrameDistance, clear: np.ndarray, frame_s: float) -> list[slice]:
    """The stretches that look like nothing else in the clip, such as a flyer's roll."""
    frames = np.flatnonzero(clear)
    others = frames[:: len(frames) // 1000 + 1]
    squares = squared_distances(distance.features[frames], distance.features[others])
    squares[np.abs(frames[:, None] - others) < _OTHER_S / frame_s] = np.inf
    nearest = np.sqrt(squares.min(axis=1))
    if not np.isfinite(nearest).all():
        return []
    novelty = smoothed(nearest, 0.1 / frame_s) / max(np.percentile(nearest, 40), _ALIKE)
    novelty = np.interp(np.arange(len(clear)), frames, novelty) * binary_closing(clear, iterations=2)
    return [run for run in runs(novelty > _STUNT_ENDS) if (novelty[run] > _STUNT).sum() > _STUNT_S / frame_s]


def calm_frames(track: Track, usable: np.ndarray, length_px: float, frame_s: float) -> np.ndarray:
    speeds = np.hypot(*smoothed(track.velocities, 0.1 / frame_s).T)
    calm = usable & (speeds < min(_CALM * track.cruise_px_s, _CALM_LENGTHS_S * length_px))
    for run in runs(calm):
        calm[run] = abs(track.velocities[run, 0].mean()) < _CREEPS_LENGTHS_S * length_px
    return calm


def loops_calmly(graph: Graph, calm: np.ndarray, sits: bool, frame_s: float) -> bool:
    """Whether it can stand about for ever, by smooth cuts between frames in which it stood.

    One that `sits` does nothing else, so a short loop would be dull.
    """
    kept = np.where(calm[:, None] & calm[graph.options] & (graph.roughness <= _UNSEEN), graph.options, -1)
    return bool(np.bincount(circuits(kept)).max() > max(1, calm.sum() / 2 if sits else _STANDS_S / frame_s))


def stances(thumbnails: np.ndarray, features: np.ndarray) -> np.ndarray:
    """(n,) in 0..1: how much each frame looks like standing. Two legs are then together, and four are all down."""
    mass = thumbnails[..., 3].astype(np.float32)
    widths = mass.sum(axis=(0, 2))
    rows = np.flatnonzero(widths >= 0.05 * widths.max())
    if len(rows) > _UPRIGHT * np.median((mass.max(axis=1) > 127).sum(axis=1)):
        shins = mass[:, rows[-1] - len(rows) // 3 :]
        merits = 1 / (shins.max(axis=1).sum(axis=1) + 1)
    else:
        merits = mass[:, rows[-1] - len(rows) // 16 :].sum(axis=(1, 2))
        # Far more than usual on the ground is a shadow that the mask took in.
        merits = np.minimum(merits, np.percentile(merits, 85) ** 2 / (merits + 1))
    areas = mass.sum(axis=(1, 2))
    # One that is partly behind something looks narrow too.
    merits *= np.minimum(areas / (_WHOLE_AREA * np.percentile(areas, 60) + 1), 1) ** 8
    # A pose that changes quickly would twitch when it is played to and fro.
    merits /= np.maximum(np.linalg.norm(np.diff(features, axis=0, append=features[-1:]), axis=1), _STILL_STEP)
    return merits / max(merits.max(), 1e-9)


def rest_spans(
    calm: np.ndarray, usable: np.ndarray, stance: np.ndarray, pace: float, frame_s: float
) -> np.ndarray:
    """(n, 2): the first and last frames of stretches to rest in, to and fro.

    `stance` (N,) is from `stances`, and `pace` is the cruising speed in lengths a second.
    """
    stood = [(run.start, run.stop - 1) for run in runs(calm) if run.stop - run.start > _STANDS_S / frame_s]
    if stood:
        return np.array(stood)
    spans, step = [], max(1, round(_STEP_S / frame_s))
    shift_s = min(_SHIFT_S, _SHIFT_LENGTHS / pace)
    for run in runs(usable):
        length = min(max(2, round(shift_s / frame_s)), run.stop - run.start - 1)
        planted = np.convolve(stance[run], np.ones(length + 1) / (length + 1), "valid")
        # A run often ends because the subject is beginning to be cut off or hidden.
        planted[:_END_FRAMES] *= _AT_AN_END
        planted[-_END_FRAMES:] *= _AT_AN_END
        for at, score in enumerate(planted):
            if score >= planted[max(0, at - step) : at + step + 1].max():
                spans.append((length > 1, score, run.start + at, run.start + at + length))
    best = max(spans)
    return np.array([span[2:] for span in spans if span[0] == best[0] and span[1] >= 0.8 * best[1]])


def best_loop(graph: Graph, durations_s: np.ndarray, merits: np.ndarray) -> list[int]:
    """The frames of a loop that one unmirrored cut closes, by its smoothness and their mean `merits` in 0..1."""
    frames = np.arange(len(merits))
    lasts, columns = np.nonzero((graph.options >= 0) & (graph.options <= frames[:, None]) & ~graph.mirrors)
    loops = Loops(graph.options[lasts, columns], lasts + 1)
    if not len(lasts):
        return frames[max(runs(graph.alive), key=lambda run: merits[run].sum())].tolist()
    seconds = loops.totals(durations_s)
    costs = graph.roughness[lasts, columns] + 4 * np.abs(np.log(seconds / np.clip(seconds, *_LOOP_S)))
    costs += 100 * loops.totals(~graph.alive) - 8 * np.abs(loops.totals(merits * durations_s)) / seconds
    return list(range(loops.firsts[costs.argmin()], loops.stops[costs.argmin()]))
