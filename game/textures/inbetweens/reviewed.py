"""Brings the user's review of a clip's in-betweens into its texture."""

import hashlib
from collections.abc import Callable
from dataclasses import replace

from game.clips.clip import Clip, Frame, MadeWhenRead
from game.clips.frame_rate import successors
from game.clips.review import Draft, drafts_by_gap, even_times, latest, load_review
from game.textures.cutout_clip import cutout
from game.textures.inbetweens.generated import Generated, Picture
from game.textures.texture import Texture


def with_review(texture: Texture, clip: Clip, analyse: Callable[[Clip], Texture]) -> Texture:
    """`analyse` cuts the new frames out as the clip's own were. A filmed subject's cannot be."""
    review = load_review(clip) if texture.cutout != "subject" else {}
    gaps = {gap: drafts for gap, drafts in drafts_by_gap(clip, review).items() if drafts} if review else {}
    if not gaps:
        return texture
    count, following = len(clip.frames), successors(clip, None)
    new = [draft for drafts in gaps.values() for draft in drafts.values()]

    def frame(number: int) -> Frame:
        return clip.frames[number] if number < count else new[number - count].picture

    frames, durations_ms = MadeWhenRead(count + len(new), frame), clip.durations_ms + [0] * len(new)
    longer = analyse(replace(clip, frames=frames, durations_ms=durations_ms, source=None, kind="frames"))

    def picture(draft: Draft, pair: tuple[int, int], time: float) -> Picture:
        number, (start, end) = count + new.index(draft), texture.track.positions[list(pair)]
        x, y = longer.cutouts.corners[number] + longer.track.positions[number] - start - time * (end - start)
        return Picture(longer.cutouts[number], (float(x), float(y)))

    def chosen(choices: tuple[str, ...]) -> Generated:
        pictures: dict[tuple[int, int], tuple[Picture, ...]] = {}
        for gap, drafts in gaps.items():
            # The engine steps to the next drawing from the last repeat of this one.
            first = next((n for n in (gap.first, *range(count)) if following[n] == gap.last), gap.first)
            times = [latest(drafts, float(time), choices) for time in even_times(drafts)]
            shown = [
                picture(drafts[at], (first, gap.last), float(at)) if at else cutout(texture, first)
                for at in times
            ]
            pictures[first, gap.last] = tuple(shown) if any(times) else ()
        return Generated({pair[::-1]: shown[::-1] for pair, shown in pictures.items()} | pictures)

    digest = hashlib.sha256(repr([longer.key, *(draft.choice for draft in new)]).encode()).hexdigest()[:32]
    return replace(
        texture, key=digest, accepted=chosen(("accepted",)), reviewed=chosen(("accepted", "waiting"))
    )
