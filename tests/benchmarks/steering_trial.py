"""Steers one sprite to random targets and scores it. The steering benchmark and its tests share this."""

from dataclasses import dataclass

import numpy as np

from game.textures import Crowd

TICK_S = 1 / 60


@dataclass(frozen=True)
class Score:
    reach_s: np.ndarray  # for each target; inf if it was never reached
    end_px: np.ndarray  # the distance when each target's time was up
    cuts_per_s: float
    roughness: np.ndarray
    slide: float
    largest_step_px: float
    frames_seen: int
    filmed_turns: (
        float  # the share of its changes of facing that happen between neighbouring frames, unflipped
    )

    def reached(self, within_s=np.inf):
        return float(np.mean(np.isfinite(self.reach_s) & (self.reach_s <= within_s)))


def trial(texture, controller, room, reach_px=40, targets=40, hold_s=10, seed=0, feel=None, scale=1.0):
    """A side view is sent to the left and the right in turn."""
    rng = np.random.default_rng(seed)
    crowd = Crowd(texture, 1, controller, seed, room=room, feel=feel, scale=scale)
    reach_s, end_px, rows = [], [], []
    for number in range(targets):
        target = crowd.positions[0].copy()
        while np.hypot(*(target - crowd.positions[0])) <= 120:
            target = rng.uniform((0, 0), room)
            if texture.side:
                target[0] = (target[0] + number % 2 * room[0]) / 2
        distances = []
        for _ in range(round(hold_s / TICK_S)):
            crowd.step(target, TICK_S)
            shown = crowd.frames[0], crowd.angles_deg[0], crowd.mirrored[0], scale * crowd.playback.sizes[0]
            rows.append((*crowd.positions[0], *shown))
            distances.append(np.hypot(*(target - crowd.positions[0])))
        near = np.flatnonzero(np.array(distances) <= reach_px)
        reach_s.append((near[0] + 1) * TICK_S if len(near) else np.inf)
        end_px.append(distances[-1])
    x, y, frames, angles_deg, mirrored, sizes = np.array(rows).T
    points, frames = x + 1j * y, frames.astype(int)
    cuts = np.flatnonzero(~np.isin(np.diff(frames), (0, 1)))
    mirrors = np.diff(mirrored) != 0
    turns = np.flatnonzero(np.diff((np.cos(texture.track.headings[frames]) > 0) != (mirrored > 0)))
    return Score(
        np.array(reach_s),
        np.array(end_px),
        len(cuts) / (len(rows) * TICK_S),
        _roughness(texture, frames[cuts], frames[cuts + 1], mirrors[cuts]),
        _slide(texture, points, frames, angles_deg, mirrored, sizes),
        float(np.abs(np.diff(points)).max()),
        len(set(frames)),
        float(np.mean(~np.isin(turns, cuts) & ~mirrors[turns])) if len(turns) else 0.0,
    )


def _slide(texture, points, frames, angles_deg, mirrored, sizes):
    """From the trace alone: over every three frames shown, the travel that their own steps leave unexplained."""
    starts = np.flatnonzero(np.diff(frames)) + 1
    steps = (texture.track.velocities @ np.array([1, 1j]) * texture.durations_s)[frames[starts]] * sizes[
        starts
    ]
    steps = np.where(mirrored[starts], -steps.conj(), steps) * np.exp(-1j * np.radians(angles_deg[starts]))
    own = np.diff(np.append(0, np.cumsum(steps))[: len(starts) : 3])
    travel = np.diff(points[starts[::3]])
    return float(np.abs(travel - own).sum() / np.abs(travel).sum())


def _roughness(texture, firsts, seconds, mirrors):
    """In the cut-outs' full-size pixels, not in the features that the engine chose its cuts by."""
    track = texture.track
    moving = np.flatnonzero(
        track.present[:-1]
        & track.present[1:]
        & (track.speeds_px_s[:-1] >= min(0.3 * track.cruise_px_s, track.speeds_px_s.max()))
    )
    unit = np.median([_difference(texture, at, at + 1) for at in moving[:: len(moving) // 150 + 1]])
    pairs = list(zip(firsts.tolist(), seconds.tolist(), mirrors.tolist(), strict=True))
    known = {pair: _difference(texture, *pair) for pair in set(pairs)}
    return np.array([known[pair] for pair in pairs]) / unit


def _difference(texture, first, second, mirrors=False):
    pictures = [texture.cutouts[frame].astype(np.float32) for frame in (first, second)]
    corners = np.rint(texture.cutouts.corners[[first, second]] / texture.cutouts.zoom).astype(int)
    if mirrors:
        pictures[1], corners[1, 0] = pictures[1][:, ::-1], -corners[1, 0] - pictures[1].shape[1]
    corners -= corners.min(axis=0)
    size = np.max(
        [corner[::-1] + picture.shape[:2] for corner, picture in zip(corners, pictures, strict=True)], axis=0
    )
    canvas = np.zeros((*size, 4), np.float32)
    for sign, picture, (left, top) in zip((1, -1), pictures, corners, strict=True):
        picture[..., :3] *= picture[..., 3:] / 255
        canvas[top : top + picture.shape[0], left : left + picture.shape[1]] += sign * picture
    return float(np.linalg.norm(canvas))


HEADER = "reached  median s  cuts/s  rough median  rough 95%  slide  largest step  end px  frames"


def row(score):
    roughness = score.roughness if len(score.roughness) else [0]
    return (
        f"{score.reached():7.0%}  {np.median(score.reach_s):8.2f}  {score.cuts_per_s:6.2f}"
        f"  {np.median(roughness):12.2f}  {np.percentile(roughness, 95):9.2f}  {score.slide:5.0%}"
        f"  {score.largest_step_px:12.1f}  {np.median(score.end_px):6.0f}  {score.frames_seen:6d}"
    )
