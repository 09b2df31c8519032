"""What a drawn clip's tags are for, by their names: which of them runs or jumps, and which way each faces."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from game.clips.clip import Clip
from game.clips.compass import COMPASS, mirror_of, split_direction
from game.textures.feel import Feel, is_same_name
from game.textures.texture import Texture

IDLE, WALK, RUN, TURN, JUMP, FALL, LAND = range(7)
FIRST_ACTION = LAND + 1
ROLE_NAMES = ("idle", "walk", "run", "turn", "jump", "fall", "land")
_WORDS = {
    IDLE: ("idle", "stand", "rest", "wait", "breath"),
    WALK: ("walk",),
    RUN: ("run", "gallop", "walk", "move", "sprint", "fly", "swim", "loop"),
    TURN: ("turn",),
    JUMP: ("jump", "leap", "hop"),
    FALL: ("fall", "jump.?down"),
    LAND: ("land",),
}
# An action's tags by the point of the compass that each faces. None is a tag that does not say.
Facings = dict[str | None, str]


@dataclass(frozen=True)
class Roles:
    """An action is a tag's name less its direction: `walk_up` and `walk_left` are the action `walk`."""

    actions: dict[str, Facings]
    names: tuple[str | None, ...]  # the action of each role from IDLE to LAND. The run "" is the whole clip
    points: tuple[str, ...]  # the ways that the run is drawn or mirrored in; none for a side or a top view


def find_roles(clip: Clip | Texture, feel: Feel) -> Roles:
    """Goes by the designer's choice, and otherwise by the tags' names."""
    actions = _grouped(clip.tags, COMPASS)
    directed = [name for name, facings in actions.items() if _is_directed(facings)]
    run = _chosen(actions, feel.run_tag) or _named(directed, RUN) or _likeliest_run(clip, actions, None)
    points: tuple[str, ...] = ()
    if run in directed:
        drawn = _with_plain(actions[run])
        points = tuple(point for point in COMPASS if point in drawn or mirror_of(point) in drawn)
        actions = _grouped(clip.tags, points) | {run: drawn}
    else:
        actions = _grouped(clip.tags, ())
    names = {role: _named(actions, role) for role in _WORDS}
    names[IDLE] = _chosen(actions, feel.idle_tag) or names[IDLE]
    names[JUMP] = _named((name for name in actions if name not in (names[FALL], names[LAND])), JUMP)
    if not points:
        run = _chosen(actions, feel.run_tag) or _likeliest_run(clip, actions, names[IDLE])
    unused = (TURN,) if points else ()
    others = {role: None if name == run or role in unused else name for role, name in names.items()}
    return Roles(actions, tuple((others | {RUN: run}).values()), points)


def _grouped(tags: Iterable[str], points: tuple[str, ...]) -> dict[str, Facings]:
    """Only these points count as directions, so a side view's `jump_up` is an action of its own."""
    parts = {tag: split_direction(tag) for tag in tags}
    moves = _named((action for action, point in parts.values() if point), RUN)
    actions: dict[str, Facings] = {}
    for tag, (action, point) in parts.items():
        # A tag that is only a direction walks, unless others do.
        action = action or ("idle" if moves else "walk")
        if point not in points or point in actions.get(action, ()):
            action, point = tag, None
        actions.setdefault(action, {})[point] = tag
    return actions


def _is_directed(facings: Facings) -> bool:
    """`walk` with `walk_back` is a side view that can step backward."""
    return len(facings) > 1 and set(facings) not in ({None, "N"}, {None, "S"})


def _with_plain(facings: Facings) -> Facings:
    """Beside `run_up` or `run_left`, a plain `run` faces the usual way that is left."""
    directed: Facings = {point: tag for point, tag in facings.items() if point}
    free = [point for point in ("E", "S", "W") if point not in facings]
    if set(directed) == {"E"}:
        free = ["W"]
    return directed | ({free[0]: facings[None]} if None in facings and free else {})


def _chosen(actions: dict[str, Facings], choice: str | None) -> str | None:
    if choice is None:
        return None
    for name, facings in actions.items():
        if any(is_same_name(choice, tag) for tag in (name, *facings.values())):
            return name
    return None


def _likeliest_run(clip: Clip | Texture, actions: dict[str, Facings], idle: str | None) -> str:
    others = [_named(actions, role) for role in (TURN, JUMP, FALL, LAND)]
    idle = idle or _named(actions, IDLE)
    return _named(actions, RUN) or max(
        (name for name in actions if name != idle or len(actions[name]) > 1 and len(actions) == 1),
        key=lambda name: (name not in others, max(len(clip.tags[tag]) for tag in actions[name].values())),
        default="",
    )


def _named(names: Iterable[str], role: int) -> str | None:
    names = list(names)
    for word in _WORDS[role]:
        starts_a_word = re.compile(rf"(?<![a-z]){word}|{word.title()}|{word.upper()}")
        found = [name for name in names if starts_a_word.search(name)]
        if found:
            # Of `jump`, `jump_right` and `jump_left`, the plainest or the side view is the one to mirror.
            return min(
                found,
                key=lambda name: (name.lower() != word, not re.search("right|side", name.lower()), len(name)),
            )
    return None
