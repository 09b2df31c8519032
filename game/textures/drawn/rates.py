"""The rates that the lab gave a clip's tags, as timing that any format can hold."""

from dataclasses import replace

from game.clips.clip import Clip, whole_ms
from game.clips.excerpts import excerpt
from game.clips.tag_ranges import repeated, repeats_of
from game.textures.drawn.roles import find_roles
from game.textures.feel import Feel
from game.textures.texture import Texture


def tag_rates(clip: Clip | Texture, feel: Feel) -> dict[str, float]:
    """Of the tags that are tuned. An action's rate holds for its tag in every direction."""
    actions = find_roles(clip, feel).actions
    rates = {tag: feel.rate_of(action) for action, facings in actions.items() for tag in facings.values()}
    return {tag: rate for tag, rate in rates.items() if rate != 1}


def at_tuned_rates(clip: Clip, feel: Feel) -> Clip:
    """A frame has one duration, so a tag that shares frames with one of another rate gets copies, at the end."""
    rates = tag_rates(clip, feel) if feel.rates else {}
    if not rates:
        return clip
    sources, tags = list(range(len(clip.frames))), dict(clip.tags)
    frame_rates: dict[int, float] = {}
    for tag in sorted(tags, key=lambda tag: tag in rates):
        order, rate = tags[tag], rates.get(tag, 1.0)
        if any(frame_rates.get(frame, rate) != rate for frame in order):
            copies = {frame: copy for copy, frame in enumerate(sorted(set(order)), len(sources))}
            sources += copies
            tags[tag] = repeated((copies[frame] for frame in order), repeats_of(order))
        frame_rates |= dict.fromkeys(tags[tag], rate)
    durations_ms = whole_ms(
        max(1, clip.playback_ms[source] / frame_rates.get(frame, 1.0)) for frame, source in enumerate(sources)
    )
    return replace(excerpt(clip, sources), durations_ms=durations_ms, tags=tags)
