"""Tags as Aseprite keeps them: a first frame, a last frame, a direction and a repeat count."""

from collections.abc import Iterable, Sequence

DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")
_MOST_REPEATS = 0xFFFF  # what an .aseprite file can hold
_LONGEST_PLAYED = 10_000


class _Repeated(list[int]):
    """A tag's frames, which play so many times and then stop."""

    times: int


def repeated(order: Iterable[int], times: object) -> list[int]:
    """A tag's frames with Aseprite's repeat count, a number or its digits. None and 0 loop for ever."""
    if times in (None, "", 0):
        return list(order)
    if not str(times).isdecimal() or len(str(times)) > 5 or int(str(times)) > _MOST_REPEATS:
        raise ValueError(f'a tag\'s repeat count must be a whole number up to {_MOST_REPEATS}, not "{times}"')
    counted = _Repeated(order)
    counted.times = int(str(times))
    return counted


def repeats_of(order: Sequence[int]) -> int:
    """0 for a tag that loops."""
    return order.times if isinstance(order, _Repeated) else 0


def played_once(order: Sequence[int]) -> list[int]:
    """Every frame that a tag shows before it stops. In a ping-pong, each way counts as one repeat."""
    length = repeats_of(order) * len(order)
    if not length:
        return list(order)
    if (direction_of(order) or "").startswith("pingpong"):
        length = length // 2 + 1
    return [order[step % len(order)] for step in range(min(length, max(_LONGEST_PLAYED, len(order))))]


def playing_order(first: int, last: int, direction: str) -> list[int]:
    """Ping-pong shows each end once a cycle: 0 1 2 1."""
    order = list(range(first, last + 1))
    if direction.endswith("reverse"):
        order.reverse()
    return order + order[-2:0:-1] if direction.startswith("pingpong") else order


def direction_of(order: Sequence[int]) -> str | None:
    """None if no range plays in this order."""
    first, last = min(order), max(order)
    return next((each for each in DIRECTIONS if playing_order(first, last, each) == list(order)), None)


def named_apart(tags: Iterable[tuple[str, list[int]]]) -> dict[str, list[int]]:
    """Aseprite lets tags share a name; the second becomes "name 2"."""
    named: dict[str, list[int]] = {}
    repeats: dict[str, int] = {}
    for name, order in tags:
        unique = name = name or "tag"
        while unique in named:
            repeats[name] = repeats.get(name, 1) + 1
            unique = f"{name} {repeats[name]}"
        named[unique] = order
    return named
