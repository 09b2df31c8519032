"""Where a clip falls short as a steered sprite, in plain words that say what to draw or film."""

from collections.abc import Iterable, Iterator

import numpy as np

from game.clips.compass import split_direction
from game.clips.direction_guess import Guess
from game.textures.drawn.gaits import Gaits, find_gaits
from game.textures.drawn.roles import FALL, FIRST_ACTION, IDLE, JUMP, LAND, RUN, TURN, WALK
from game.textures.feel import Feel, is_same_name
from game.textures.shortfalls import shortfall_text
from game.textures.texture import Texture

# A behaviour is there to be used once the clip has this much of it.
_ENOUGH_S = 0.5
_TURNING_RAD_S = np.radians(40)
# Shares of the cruising speed.
_MOVING, _RESTING = 0.4, 0.2
# A cut shows from about this many ordinary steps.
_ROUGH = 3.0
_FEW_POSES = 6
_CHOPPY_FPS = 8
_MOST_NAMED = 6
_WAYS = {"right": (1, 0), "left": (-1, 0), "up": (0, -1), "down": (0, 1)}


def advise(texture: Texture, feel: Feel, guess: Guess | None = None) -> list[str]:
    """The most important first. Each begins with the fault, as a short sentence."""
    if guess:
        return [
            f"This looks like a sheet of directions. Its {guess.directions_in} seem to face {guess.directions}, "
            "and now all play as one run; say so under Directions."
        ]
    advice = list(
        {"cycle": _for_cycle, "footage": _for_footage, "loop": _for_loop}[texture.kind](texture, feel)
    )
    if texture.shortfall:
        advice.insert(0, shortfall_text(texture))
    elif texture.cutout == "none":
        advice.append(
            "Nothing is cut out. Give the frames transparency or a flat key colour to steer the subject."
        )
    return [*unmatched_tags(texture, feel), *advice]


def unmatched_tags(texture: Texture, feel: Feel) -> Iterator[str]:
    """The settings that name a tag which the clip does not have, as after the artist renamed it."""
    known = {*texture.tags, *(split_direction(tag)[0] or "walk" for tag in texture.tags)}
    there = f"The clip has {_listed(texture.tags)}" if texture.tags else "The clip has no tags"
    named = [
        ("run_tag", feel.run_tag),
        ("idle_tag", feel.idle_tag),
        *(("rate of", tag) for tag, _ in feel.rates),
    ]
    for setting, tag in named:
        if tag is not None and not any(is_same_name(tag, each) for each in known):
            yield f'The {setting} "{tag}" matches no tag. {there}, so the setting has no effect; choose again.'


def _listed(names: Iterable[str]) -> str:
    quoted = [f'"{name}"' for name in names]
    more = f" and {len(quoted) - _MOST_NAMED} more" if len(quoted) > _MOST_NAMED else ""
    return ", ".join(quoted[:_MOST_NAMED]) + more


def _about_tags(gaits: Gaits, feel: Feel) -> Iterator[str]:
    in_the_air = [gaits.tags[gait] for gait in (JUMP, FALL, LAND) if gaits.has(gait)]
    if feel.motion == "free" and in_the_air:
        yield f"It never jumps. Set it to move on the ground, under Move, to use {_listed(in_the_air)}."
    if feel.motion == "ground" and not gaits.has(JUMP):
        yield 'No tag is the jump. It jumps on one held frame; tags named "jump", "fall" and "land" would be used.'
    unused = [name for name in gaits.actions if name not in gaits.tags[:FIRST_ACTION]]
    if unused:
        yield f"Some tags are unused. Steering never shows {_listed(unused)}; play them under Actions, or from code."


def _for_cycle(texture: Texture, feel: Feel) -> Iterator[str]:
    gaits = find_gaits(texture, feel)
    run = gaits.cycle(RUN)
    name = f'"{gaits.tags[RUN]}"' if gaits.tags[RUN] else "the cycle"
    if len(texture) == 1:
        yield "There is only one frame. Open the whole folder, or give the sheet's cell size."
        return
    if not texture.tags:
        yield "No frames are tagged. All of them play as the run; drag over the timeline to name its frames."
    yield from _about_tags(gaits, feel)
    if not gaits.has(IDLE) and not gaits.points:
        yield "No tag is the idle. The sprite marks time when it arrives; choose or name frames for standing."
    steps = texture.frame_distance.between(run, np.roll(run, -1))
    # Art drawn on twos holds each pose for two frames, so only the steps to a new pose count.
    poses = steps > 0.05 * steps.mean()
    usual = float(np.median(steps[poses])) if poses.any() else 0.0
    if len(run) > 2:
        if not poses[-1] and poses[:-1].all():
            yield f"The loop stutters. Frame {run[-1]} repeats frame {run[0]}; leave it out of {name}."
        elif steps[-1] > max(2 * usual, 1.2 * steps[:-1].max()):
            yield f"The loop pops. Frame {run[-1]} is far from frame {run[0]}; draw one between, or trim {name}."
    count = max(1, int(poses.sum()))
    rate = count / texture.durations_s[run].sum()
    if count < _FEW_POSES or rate < _CHOPPY_FPS:
        yield f"The run is choppy. It has {count} poses, {rate:.0f} a second; add some in the in-between editor."
    if gaits.has(IDLE) and not gaits.points:
        idle = gaits.cycle(IDLE)
        if len(idle) == 1:
            yield "The idle is one frame. The sprite freezes when it arrives; draw a breath or a blink."
        elif (
            min(texture.frame_distance.between(gaits.cycle(WALK), frame).min() for frame in idle)
            > 1.5 * usual
        ):
            yield "Stopping pops. No frame of the run is close to the idle; draw a passing pose, or blend longer."
    if texture.view == "side" and not gaits.has(TURN) and not gaits.points:
        yield 'No frames turn round. The sprite is mirrored instead; a few frames tagged "turn" would be used.'


def _for_footage(texture: Texture, feel: Feel) -> Iterator[str]:
    if texture.side:
        if texture.side.moves == "walks" and not texture.side.turns:
            yield "No frames turn round. The sprite is mirrored; film the subject turning."
        if texture.side.moves == "walks" and len(texture.side.rests):
            yield "No standing comes round again. The sprite rests to and fro; film the subject standing for longer."
        yield from _about_cuts(texture)
        return
    track, alive = texture.track, texture.graph.alive
    pace = track.speeds_px_s / track.cruise_px_s
    moving = alive & (pace > _MOVING)

    def lacks(frames: np.ndarray) -> bool:
        return bool(texture.durations_s[frames].sum() < _ENOUGH_S)

    missing = 1 - track.present.mean()
    if missing > 0.2:
        yield f"The subject is lost in {missing:.0%} of the frames. Keep it in view, or try another cut-out."
    for way, sign in (("left", -1), ("right", 1)):
        if lacks(moving & (sign * track.turn_rates > _TURNING_RAD_S)):
            yield f"No frames turn {way}. The sprite is rotated instead, which looks stiff; film some turns."
    courses = track.velocities / np.maximum(track.speeds_px_s, 1e-9)[:, None]
    unseen = [way for way in _WAYS if lacks(moving & (courses @ _WAYS[way] > 0.7))]
    if unseen:
        yield f"No frames travel {' or '.join(unseen)}. Angle cannot steer that way; look-ahead can."
    if lacks(alive & (pace < _RESTING)):
        yield "No frames rest. The sprite circles its target; film the subject standing still."
    yield from _about_cuts(texture)
    seconds = texture.durations_s[alive].sum()
    if seconds < 15:
        yield f"Only {seconds:.0f} s are usable. Moves will repeat; a minute of footage gives much more choice."


def _for_loop(texture: Texture, feel: Feel) -> Iterator[str]:
    yield "No frames travel. The clip plays as an endless texture; film the subject moving about to steer it."
    yield from _about_cuts(texture)


def _about_cuts(texture: Texture) -> Iterator[str]:
    graph = texture.graph
    cuts = graph.roughness[:, 1:][graph.options[:, 1:] >= 0]
    if len(cuts) and np.median(cuts) > _ROUGH:
        yield "Cuts will show. The subject seldom repeats a pose; film for longer, or blend longer."
    dead = 1 - graph.alive.sum() / texture.track.present.sum()
    if dead > 0.3:
        yield f"{dead:.0%} of the frames are dead ends. Nothing like them comes again, so they are never played."
