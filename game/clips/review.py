"""What the user made of a clip's in-betweens. It is saved beside the clip, and only accepted frames are exported.

A gap is named by its keys' pixels, so a choice follows its frames to new numbers, and lapses when a key is redrawn.
"""

import base64
import hashlib
import io
import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image

from game.clips.clip import Clip, Frame
from game.clips.frame_rate import KeyGap, key_gaps, spliced
from game.clips.images import encode_image
from game.core.documents import Fields, read_document, write_document
from inference.support import arguments
from inference.support.errors import InputError

_KIND, _VERSION = "inbetweens", 1
CHOICES = ("waiting", "accepted", "rejected")
MOST_FRAMES = 7
_LAYERS = {"picture": "RGBA", "sketch": "L", "touched": "L"}


@dataclass(frozen=True, eq=False)
class Draft:
    """One new frame. It keeps its picture, so that what was accepted outlasts the model that painted it."""

    picture: Frame
    choice: str = "waiting"
    sketch: np.ndarray | None = None  # uint8 (H, W), 255 under the pen
    touched: np.ndarray | None = None  # uint8 (H, W), 255 where the picture was mended by hand

    @cached_property
    def fields(self) -> Fields:
        layers = {name: getattr(self, name) for name in _LAYERS}
        pngs = {name: encode_image(layer, "PNG") for name, layer in layers.items() if layer is not None}
        return {"choice": self.choice} | {name: base64.b64encode(png).decode() for name, png in pngs.items()}


# By gap, and then by time between its keys.
Review = dict[str, dict[Fraction, Draft]]


def gap_name(first: Frame, last: Frame) -> str:
    shown = (np.where(key[..., 3:] > 0, key, 0).tobytes() for key in (first, last))
    return "-".join(hashlib.sha256(repr(first.shape).encode() + key).hexdigest()[:16] for key in shown)


def review_path(clip_path: Path) -> Path:
    whole = clip_path.resolve() if clip_path.name in ("", "..") else clip_path
    return whole.parent / f"{whole.name}.inbetweens.json"


def load_review(clip: Clip) -> Review:
    if clip.source and review_path(clip.source).exists():
        return read_document(review_path(clip.source), _KIND, _VERSION, _parsed)
    return {}


def save_gap(clip: Clip, name: str, drafts: dict[Fraction, Draft]) -> None:
    """Leaves the other gaps as the file has them, since another window may have changed those."""
    if clip.source:
        path = review_path(clip.source)
        gaps = (
            read_document(path, _KIND, _VERSION, lambda fields: {**fields["gaps"]}) if path.exists() else {}
        )
        gaps[name] = {str(time): draft.fields for time, draft in sorted(drafts.items())}
        write_document(path, _KIND, _VERSION, {"gaps": {name: each for name, each in gaps.items() if each}})


def even_times(drafts: dict[Fraction, Draft], count: int = 1) -> list[Fraction]:
    """Those of `count` evenly spaced frames, or of more if the gap was reviewed with more."""
    parts = max([count + 1, *(time.denominator for time in drafts)])
    return [Fraction(part, parts) for part in range(1, parts)]


def latest(drafts: dict[Fraction, Draft], time: float, choices: tuple[str, ...]) -> Fraction | None:
    """The frame that shows at `time`. Until the first with one of the `choices`, the key is held."""
    return max(
        (at for at, draft in drafts.items() if at <= time + 1e-3 and draft.choice in choices), default=None
    )


def drafts_by_gap(clip: Clip, review: Review) -> dict[KeyGap, dict[Fraction, Draft]]:
    return {
        gap: review.get(gap_name(clip.frames[gap.first], clip.frames[gap.last]), {}) for gap in key_gaps(clip)
    }


def count_waiting(gaps: dict[KeyGap, dict[Fraction, Draft]]) -> int:
    return sum(
        time not in drafts or drafts[time].choice == "waiting"
        for drafts in gaps.values()
        for time in {*drafts, *even_times(drafts)}
    )


def with_accepted(clip: Clip, gaps: dict[KeyGap, dict[Fraction, Draft]]) -> tuple[Clip, list[int]]:
    """The clip with its accepted frames, and each old frame's new number, which end with the new count."""
    by_first = {gap.first: drafts for gap, drafts in gaps.items()}
    times = [time for drafts in gaps.values() for time, draft in drafts.items() if draft.choice == "accepted"]
    if not times:
        return clip, list(range(len(clip.frames) + 1))

    def shown(gap: KeyGap, time: float) -> Frame | None:
        at = latest(by_first[gap.first], time, ("accepted",))
        return None if at is None else by_first[gap.first][at].picture

    return spliced(clip, math.lcm(*(time.denominator for time in times)), shown)


def _parsed(fields: Fields) -> Review:
    return {
        name: {_time(at): _draft(each) for at, each in gap.items()} for name, gap in fields["gaps"].items()
    }


def _time(text: str) -> Fraction:
    part, _, parts = text.partition("/")
    if not (part.isdecimal() and parts.isdecimal() and 0 < int(part) < int(parts) <= MOST_FRAMES + 1):
        raise InputError(f"{text[:20]!r} is not a time between two keys, such as 1/2")
    return Fraction(int(part), int(parts))


def _draft(fields: Fields) -> Draft:
    try:
        layers = {
            name: np.asarray(
                Image.open(io.BytesIO(base64.b64decode(fields[name])), formats=["PNG"]).convert(mode)
            )
            for name, mode in _LAYERS.items()
            if name in fields or name == "picture"
        }
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError("one of its pictures is damaged") from error
    return Draft(choice=arguments.choice("choice", fields["choice"], CHOICES), **layers)
