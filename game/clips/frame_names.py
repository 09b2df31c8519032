"""Order and tags from frame names such as hero_run_01.png."""

import re
from collections.abc import Sequence

_SEPARATORS = " _-./\\"
# A number at the end, perhaps in brackets as Windows puts it; failing that, one at the start.
_TRAILING = re.compile(r"\(?(\d{1,18})\)?\Z")
_LEADING = re.compile(r"(\d{1,18})[\s_.-]+(.*)", re.DOTALL)
# Online GIF splitters name their frames frame_03_delay-0.1s.
_DELAY = re.compile(r"_delay-(\d{1,4}(?:\.\d+)?)s$")
_DENSITY = re.compile(r"@\d(?:\.\d+)?x$")  # run_01@2x
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W_a-zA-Z]+")


def split_number(stem: str) -> tuple[str, int | None]:
    """'hero_run_01' gives ('hero_run', 1)."""
    stem = _DENSITY.sub("", _DELAY.sub("", stem))
    if match := _TRAILING.search(stem):
        return stem[: match.start()].rstrip().rstrip(_SEPARATORS), int(match[1])
    if match := _LEADING.fullmatch(stem):
        return match[2], int(match[1])
    return stem, None


def delay_in_name_ms(stem: str) -> int:
    match = _DELAY.search(stem)
    return round(float(match[1]) * 1000) if match else 0


def natural_key(name: str) -> list[tuple[str, int]]:
    """Sorts walk2 before walk10."""
    return [(text.casefold(), int(digits or -1)) for text, digits in re.findall(r"(\D*)(\d{0,18})", name)]


def playing_key(stem: str) -> tuple[object, ...]:
    """Sorts frames by their group, then by their number."""
    group, number = split_number(stem)
    return natural_key(group), -1 if number is None else number, stem


def shared_words(groups: Sequence[str]) -> int:
    """How many leading words all the names have in common, leaving each at least one of its own."""
    words = [[word.casefold() for word in _WORD.findall(group)] for group in groups]
    count = 0
    while all(len(each) > count + 1 and each[count] == words[0][count] for each in words):
        count += 1
    return count


def short_names(groups: Sequence[str]) -> list[str]:
    """Each without the leading words that all share."""
    shared = shared_words(groups)
    starts = ([word.start() for word in _WORD.finditer(group)] for group in groups)
    return [
        (group[at[shared] :] if at else group) or "frames" for group, at in zip(groups, starts, strict=True)
    ]


def tags_from_names(stems: Sequence[str]) -> dict[str, list[int]]:
    """Groups names that differ only in their number, and calls each group by what sets it apart."""
    groups: dict[str, list[int]] = {}
    spelling: dict[str, str] = {}
    numbers = []
    for index, stem in enumerate(stems):
        group, number = split_number(stem)
        groups.setdefault(spelling.setdefault(group.casefold(), group), []).append(index)
        numbers.append(-1 if number is None else number)
    if len(groups) == len(stems):
        return {}
    if len(groups) == 1 and not _names_an_action(next(iter(groups))):
        return {}
    tags: dict[str, list[int]] = {}
    for (group, members), name in zip(groups.items(), short_names(list(groups)), strict=True):
        tags[group if name in tags else name] = sorted(members, key=numbers.__getitem__)
    return tags


def _names_an_action(group: str) -> bool:
    """'hero_run' does; 'frame', 'IMG' and 'shot_frame' do not."""
    words = _WORD.findall(group)
    generic = ("frame", "frames", "img", "image", "png", "sprite")
    actions = ("idle", "run", "walk", "jump", "fly", "swim", "attack")
    last = words[-1].casefold() if words else ""
    return last in actions or (len(words) > 1 and last.isalpha() and last not in generic)
