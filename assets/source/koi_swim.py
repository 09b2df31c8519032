"""Choreographs the koi's swim: every gait and turn many times over, all around the stage.

A few times a second the fish tries some hundreds of short plans and begins the one that stays in frame,
visits water it has not seen, and keeps to the gait and the turn that it is in the mood for.
"""

from dataclasses import dataclass

import numpy as np

STAGE_PX = (1280, 720)
FPS = 30

_REST, _AMBLE, _CRUISE, _DART = range(4)
_SPEEDS_PX_S = np.array([0.0, 85.0, 190.0, 380.0])
# Few distinct rates, so that poses recur and the analysis finds clean cuts.
_TURNS_RAD_S = np.radians([0.0, 55.0, -55.0, 120.0, -120.0, 230.0, -230.0])
# The share of the way to the wanted speed and turn that is covered in a frame.
_SPEED_EASE, _TURN_EASE = 0.16, 0.22
_MOVE_FRAMES, _MOVES_AHEAD, _PLANS = 9, 5, 700
_CELL_PX = 16
# Water within this distance of the path counts as seen.
_SEEN_PX = 40.0
# Nose, fin tips and tail tips, forward and sideways of the centre.
_OUTLINE_PX = np.array([53, 18 + 36j, 18 - 36j, -76 + 26j, -76 - 26j])


@dataclass(frozen=True)
class Swim:
    """One value a frame. `centres` is x + iy in stage pixels; a heading of 0 faces right."""

    centres: np.ndarray
    headings_rad: np.ndarray
    speeds_px_s: np.ndarray
    turns_rad_s: np.ndarray


def choreograph(frame_count: int, seed: int) -> Swim:
    rng = np.random.default_rng(seed)
    width, height = STAGE_PX
    cells = (
        np.arange(width // _CELL_PX) + 1j * np.arange(height // _CELL_PX)[:, None] + 0.5 + 0.5j
    ) * _CELL_PX
    gaps_px = np.full(cells.shape, 200.0)
    passes = np.zeros((8, *cells.shape))
    states = [(complex(width / 2, height / 2), 0.0, 0.0, 0.0)]
    rests = [states[0][0]]
    gait, turn, moves_left, moves_since_rest = _REST, 0, 6, 0
    plan = np.zeros((2, _MOVES_AHEAD), int)
    while len(states) < frame_count:
        here = states[-1][0]
        if moves_left == 0:
            may_rest = moves_since_rest > 16 and np.abs(np.array(rests) - here).min() > 170
            gait, turn, moves_left = _next_mood(rng, gait, may_rest)
            if gait == _REST:
                rests.append(here)
                moves_since_rest = 0
        plans = _candidate_plans(rng, plan, gait, turn)
        centres, headings, speeds, turns = _roll_out(states[-1], plans)
        held = np.arange(_MOVES_AHEAD) < moves_left
        worth = _novelty(centres, headings, speeds, gaps_px, passes) - 5 * _overhang_px(centres, headings)
        worth -= (30 if gait == _REST else 7) * (np.abs(plans[0] - gait) * held).sum(1)
        worth -= 25 * (plans[0] == _REST).sum(1) * (gait != _REST)
        worth -= 4 * (np.abs(plans[0] - _CRUISE) * ~held).sum(1)
        worth -= (12 if gait == _REST else 3) * ((plans[1] != turn) * held).sum(1)
        worth -= 1.5 * (np.diff(plans[1], prepend=plan[1, 0]) != 0).sum(1)
        widest_gap = cells.flat[np.argmax(_inland(gaps_px) - 0.04 * np.abs(cells - here))]
        worth -= 0.1 * np.abs(centres - widest_gap).min(0)
        best = int(np.argmax(worth))
        plan = plans[:, best]
        for step in range(_MOVE_FRAMES):
            states.append((centres[step, best], headings[step, best], speeds[step, best], turns[step, best]))
            away_px = np.abs(cells - centres[step, best])
            np.minimum(gaps_px, away_px, out=gaps_px)
            passes[_octant(headings[step, best])][away_px < 60] = 1
        moves_left -= 1
        moves_since_rest += 1
    return Swim(*(np.array(column) for column in zip(*states[:frame_count], strict=True)))


def _next_mood(rng: np.random.Generator, gait: int, may_rest: bool) -> tuple[int, int, int]:
    """A gait, a turn, and the number of moves to hold them for."""
    if may_rest:
        return _REST, 0, int(rng.integers(5, 9))
    gait = int(rng.choice([_AMBLE, _CRUISE, _DART], p=[0.3, 0.7, 0] if gait == _DART else [0.16, 0.6, 0.24]))
    turn = int(rng.choice(len(_TURNS_RAD_S), p=[0.48, 0.12, 0.12, 0.08, 0.08, 0.06, 0.06]))
    return gait, turn, int(rng.integers(2, 4) if gait == _DART else rng.integers(3, 7))


def _candidate_plans(rng: np.random.Generator, last: np.ndarray, gait: int, turn: int) -> np.ndarray:
    """Indices [gait or turn, plan, move]: the last plan and the mood, each with random changes."""
    plans = np.empty((2, _PLANS, _MOVES_AHEAD), int)
    plans[:, ::2] = np.append(last[:, 1:], last[:, -1:], axis=1)[:, None]
    plans[:, 1::2] = np.array([gait, turn])[:, None, None]
    moves = np.arange(_MOVES_AHEAD)
    for row, choices, chance in ((0, len(_SPEEDS_PX_S), 0.35), (1, len(_TURNS_RAD_S), 0.7)):
        for _ in range(2):
            first = rng.integers(0, _MOVES_AHEAD, (_PLANS, 1))
            span = (moves >= first) & (moves <= first + rng.integers(0, _MOVES_AHEAD, (_PLANS, 1)))
            changed = span & (rng.random((_PLANS, 1)) < chance)
            plans[row] = np.where(changed, rng.integers(0, choices, (_PLANS, 1)), plans[row])
    return plans


def _roll_out(state: tuple[complex, float, float, float], plans: np.ndarray) -> tuple[np.ndarray, ...]:
    """Centres, headings, speeds and turns, each [frame, plan]."""
    centre, heading, speed, turn = (np.full(_PLANS, value) for value in state)
    steps = []
    for gaits, turns in plans.transpose(2, 0, 1):
        for _ in range(_MOVE_FRAMES):
            speed = speed + _SPEED_EASE * (_SPEEDS_PX_S[gaits] - speed)
            turn = turn + _TURN_EASE * (_TURNS_RAD_S[turns] - turn)
            heading = heading + turn / FPS
            centre = centre + speed / FPS * np.exp(1j * heading)
            steps.append((centre, heading, speed, turn))
    return tuple(np.array(column) for column in zip(*steps, strict=True))


def _novelty(
    centres: np.ndarray, headings: np.ndarray, speeds: np.ndarray, gaps_px: np.ndarray, passes: np.ndarray
) -> np.ndarray:
    """What each plan earns for passing unseen water, or seen water in a new direction."""
    forward = np.exp(1j * headings)
    earned = np.zeros(centres.shape)
    for side_px in (-40, 0, 40):
        points = centres + 1j * side_px * forward
        rows = np.clip(points.imag // _CELL_PX, 0, gaps_px.shape[0] - 1).astype(int)
        columns = np.clip(points.real // _CELL_PX, 0, gaps_px.shape[1] - 1).astype(int)
        earned += np.clip(gaps_px[rows, columns] - _SEEN_PX, 0, 24) / 14
        earned += 0.08 * (1 - passes[_octant(headings), rows, columns])
    return np.asarray((earned * np.minimum(speeds / _SPEEDS_PX_S[_AMBLE], 1)).sum(0))


def _overhang_px(centres: np.ndarray, headings: np.ndarray) -> np.ndarray:
    outline = centres[..., None] + np.exp(1j * headings)[..., None] * _OUTLINE_PX
    width, height = STAGE_PX
    beyond = np.maximum(
        np.abs(outline.real - width / 2) - width / 2, np.abs(outline.imag - height / 2) - height / 2
    )
    return np.asarray(np.maximum(beyond.max(-1), 0).sum(0))


def _inland(gaps_px: np.ndarray) -> np.ndarray:
    """The gaps without the rim of the stage, where a whole fish cannot put its centre."""
    return np.pad(gaps_px[3:-3, 3:-3], 3)


def _octant(heading_rad: np.ndarray) -> np.ndarray:
    return np.round(heading_rad / (np.pi / 4)).astype(int) % 8
