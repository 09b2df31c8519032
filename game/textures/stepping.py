"""Moves a playback's sprites on by one step of time, among whatever surrounds them."""

import math
from dataclasses import dataclass

import numpy as np

from game.textures.context import Context
from game.textures.drawn.animation_state import DrawnPlayback
from game.textures.footage.loop import LoopPlayback
from game.textures.footage.root_motion import FootagePlayback
from game.textures.footage.side_view import SideViewPlayback
from game.textures.locomotion import school
from game.textures.locomotion.terrain import Collisions
from game.textures.playback import Playback

NO_GOAL = complex(math.nan)
# A longer step is taken in parts, so that steering is the same at any frame rate.
_LONGEST_STEP_S = 1 / 50
# After a longer stall, a sprite carries on from where it was.
_LONGEST_STALL_S = 1.0
# A stick leads its sprite by the body's length, or at least this.
_AHEAD_PX = 60.0
_KINDS: dict[str, type[Playback]] = {"footage": FootagePlayback, "cycle": DrawnPlayback, "loop": LoopPlayback}


@dataclass(frozen=True)
class Surroundings:
    terrain: Collisions | None = None
    keeps_apart: bool = True  # whether sprites that are off the ground push each other away
    schools: bool = False  # whether they gather round one target


def start_playback(context: Context, points: np.ndarray) -> Playback:
    """Of the texture's own kind, with a sprite at each complex point."""
    playback = (SideViewPlayback if context.texture.side else _KINDS[context.texture.kind])(context)
    playback.tune()
    playback.add(points)
    return playback


def advance(playback: Playback, goals: np.ndarray, dt_s: float, around: Surroundings) -> None:
    """`goals` (n,) is complex. A sprite with `NO_GOAL` follows its stick, which is a target just ahead of it."""
    moving, jumps, count = playback.locomotion, playback.jumps, len(playback.locomotion.points)
    playback.marks, jumps.landed[:] = [], False
    if not count or not dt_s:
        return
    dt_s = min(dt_s, _LONGEST_STALL_S)
    parts = math.ceil(dt_s / _LONGEST_STEP_S)
    aimless, pressed = np.isnan(goals), moving.stick != 0
    ahead = np.sign(moving.stick) * max(playback.context.length_px, _AHEAD_PX)
    playback.cursor.cut[:] = False
    landed, root_motion = np.zeros(count, bool), np.zeros(count, complex)
    for _ in range(parts):
        moving.braking = playback.acting | (aimless & ~pressed)
        moving.by_hand = aimless & ~moving.braking
        _tick(playback, np.where(aimless, moving.points + ahead, goals), dt_s / parts, around)
        landed |= jumps.landed
        root_motion += moving.root_motion
    jumps.landed, moving.root_motion, moving.stick[:] = landed, root_motion, 0


def _tick(playback: Playback, goals: np.ndarray, dt_s: float, around: Surroundings) -> None:
    moving = playback.locomotion
    before = moving.points.copy()
    playback.cursor.since_cut_s += dt_s
    moving.advance_flips(dt_s)
    move = _move_on_ground if playback.context.feel.motion == "ground" else _move_freely
    move(playback, goals, before, dt_s, around)
    moving.velocities = (moving.points - before) / dt_s
    playback.animate(dt_s)


def _move_on_ground(
    playback: Playback, goals: np.ndarray, before: np.ndarray, dt_s: float, around: Surroundings
) -> None:
    """Sprites pass in front of each other here, so they are not pushed apart."""
    context, moving = playback.context, playback.locomotion
    dropping = playback.jumps.take_off(context, moving, goals, playback.acting, dt_s)
    playback.travel(goals.real + 1j * before.imag, dt_s)
    wanted = moving.with_knockback(moving.points - before, dt_s / context.feel.knockback_s, dt_s)
    across = (school.inside(before + wanted, context.length_px, context.room) - before).real
    steps = playback.jumps.fall(context, before, across, dropping, around.terrain, dt_s)
    moving.points[:] = before + steps
    moving.stop_where_blocked(wanted - steps)
    moving.root_motion = moving.root_motion.real + 1j * steps.imag


def _move_freely(
    playback: Playback, goals: np.ndarray, before: np.ndarray, dt_s: float, around: Surroundings
) -> None:
    context, moving, count = playback.context, playback.locomotion, len(before)
    playback.travel(goals, dt_s)
    if around.schools and context.room:
        moving.points += moving.root_motion * school.hurry(goals - before, context.length_px, context.room)
    if count > 1 and around.keeps_apart:
        spacing_px = school.lattice(count, context.length_px, context.room)[1]
        moving.points += school.pushes(moving.points, spacing_px, dt_s, context.rng)
    wanted = moving.with_knockback(moving.points - before, dt_s / context.feel.knockback_s, dt_s)
    steps = school.inside(before + wanted, context.length_px, context.room) - before
    if around.terrain:
        steps = around.terrain(context.body.boxes(before), steps, np.ones(count, bool))
    moving.points[:] = before + steps
    moving.stop_where_blocked(wanted - steps)
