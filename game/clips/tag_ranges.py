"""Tags as Aseprite keeps them: a first frame, a last frame and a direction."""

from collections.abc import Iterable, Sequence

DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")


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
