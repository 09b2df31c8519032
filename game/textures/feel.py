"""Everything that a designer can tune about a steered clip, and the file beside the clip that keeps it."""

import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from game.clips import Clip, SheetOptions, load_clip
from game.clips.formats.sheet import likely_cuts
from game.clips.images import is_picture
from game.clips.limits import MAX_FRAMES, MAX_SIDE_PX
from game.clips.loading import files_of
from game.clips.subject.choice import SubjectChoice
from game.core.documents import Fields, read_document, read_or_set_aside, write_document
from game.core.locks import locked
from game.textures.controllers import CONTROLLERS
from game.textures.controllers.planning import DEFAULT_TURN_DEG_S
from inference.support import arguments
from inference.support.errors import InputError
from inference.support.folders import data_dir

CUTOUTS = ("auto", "alpha", "key", "background", "subject", "none")
VIEWS = ("auto", "top", "side")
TRANSITIONS = ("generated", "fade", "cut")
FACINGS = ("auto", "right", "left", "up", "down")
MOTIONS = ("free", "ground")
_CHOICES = {
    "controller": tuple(CONTROLLERS),
    "cutout": CUTOUTS,
    "view": VIEWS,
    "transitions": TRANSITIONS,
    "faces": FACINGS,
    "motion": MOTIONS,
}
_RANGES = {
    "speed": (0.05, 10),
    "responsiveness": (0, 1),
    "turn_deg_s": (0, 3600),
    "blend_s": (0, 2),
    "travel": (0.05, 10),
    "jump_height": (0.05, 20),
    "rise_s": (0.05, 5),
    "fall_speed": (0.1, 10),
    "air_control": (0, 1),
    "accelerate_s": (0.01, 5),
    "brake_s": (0.01, 5),
    "tap_height": (0.05, 1),
    "coyote_s": (0, 1),
    "buffer_s": (0, 1),
    "top_fall_speed": (1, 20_000),
    "knockback_s": (0.01, 5),
}
_RATE_RANGE, _STRIDE_RANGE = (0.05, 10), (0.05, 1e6)
_KIND, _VERSION = "feel", 2


@dataclass(frozen=True)
class Feel:
    controller: str = "lookahead"
    speed: float = 1.0  # times the clip's own
    responsiveness: float = 0.5  # 0 cuts seldom and smoothly, 1 cuts whenever it helps
    turn_deg_s: float = DEFAULT_TURN_DEG_S  # the most that a top view is rotated
    blend_s: float = 0.12
    transitions: str = "generated"
    cutout: str = "auto"  # this and `view` are options of analysis; all the rest apply at once
    view: str = "auto"
    pivot_px: tuple[float, float] = (0.0, 0.0)  # the point that is steered, from the sprite's centre
    idle_tag: str | None = None
    run_tag: str | None = None
    faces: str = "auto"
    banned: tuple[tuple[int, int], ...] = ()  # cuts, as (from, to)
    sheet: SheetOptions = field(default_factory=SheetOptions)  # how the clip is cut up and tagged
    travel: float = 1.0  # a cycle's speed over the ground, in times its stride; the legs go no faster for it
    rates: tuple[tuple[str, float], ...] = ()  # how fast each tag plays, in times its own rate
    strides: tuple[tuple[str, float], ...] = ()  # px/s that keep a tag's feet planted, where that is known
    motion: str = "free"
    jump_height: float = 1.3  # in the body's heights
    rise_s: float = 0.38  # to the top of a jump
    fall_speed: float = 1.2  # times as fast as it rose
    air_control: float = 0.7  # the share of its acceleration and braking that it has in the air
    accelerate_s: float = 0.18  # from standing to full speed
    brake_s: float = 0.14  # from full speed to standing
    tap_height: float = 0.25  # the share of its height that a jump has when the button is let go at once
    coyote_s: float = 0.1  # it can still jump this long after running off an edge
    buffer_s: float = 0.12  # a press this long before it lands is not lost
    air_jumps: int = 0
    top_fall_speed: float = 16  # in the body's heights a second
    knockback_s: float = 0.3  # for a push to fade, and control to return
    hitbox_px: tuple[float, float, float] | None = None  # its width, and its top and bottom from the centre
    subject: SubjectChoice = SubjectChoice()  # holds while `cutout` is "subject"

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            arguments.choice(name, getattr(self, name), choices)
        for name, (low, high) in _RANGES.items():
            arguments.number(name, getattr(self, name), low, high)
        arguments.whole_number("air_jumps", self.air_jumps, 0, 100)
        if self.hitbox_px is not None:
            wanted = "a width above 0, a top and a greater bottom"
            width, top, bottom = arguments.numbers("hitbox_px", self.hitbox_px, wanted, (3,))
            if width <= 0 or bottom <= top or max(width, -top, bottom) > MAX_SIDE_PX:
                raise arguments.refusal("hitbox_px", wanted, self.hitbox_px)
        arguments.point("pivot_px", self.pivot_px, MAX_SIDE_PX)
        for cut in arguments.items("banned", self.banned, "a list of cuts"):
            arguments.numbers("each cut in banned", cut, "two frame numbers", (2,))
            if not all(isinstance(frame, int) and 0 <= frame < MAX_FRAMES for frame in cut):
                raise arguments.refusal("each cut in banned", "two frame numbers", cut)
        for name, bounds in (("rates", _RATE_RANGE), ("strides", _STRIDE_RANGE)):
            by_tag = getattr(self, name)
            arguments.instance(name, by_tag, tuple, 'of the form {"attack": 1.5}')
            for pair in by_tag:
                if not (isinstance(pair, tuple) and len(pair) == 2 and isinstance(pair[0], str)):
                    raise arguments.refusal(name, 'of the form {"attack": 1.5}', by_tag)
                arguments.number(f"each of the {name}", pair[1], *bounds)
        for name in ("idle_tag", "run_tag"):
            arguments.instance(name, getattr(self, name), str | None, "a tag's name or null")

    def rate_of(self, tag: str) -> float:
        return next((rate for name, rate in reversed(self.rates) if is_same_name(name, tag)), 1.0)

    def to_fields(self) -> dict[str, Any]:
        nested = {"sheet": self.sheet.to_fields(), "subject": self.subject.to_fields()}
        return {**vars(self), "rates": dict(self.rates), "strides": dict(self.strides), **nested}

    @classmethod
    def from_fields(cls, saved: dict[str, Any]) -> "Feel":
        names = [each.name for each in fields(cls)]
        saved = {arguments.folded(name): value for name, value in saved.items()}
        given = {
            arguments.known(name, names, "setting"): arguments.folded(value)
            if name in _CHOICES
            else _frozen(value)
            for name, value in saved.items()
            if name not in ("format", "version")
        }
        for name in ("rates", "strides"):
            if isinstance(given.get(name), dict):
                given[name] = tuple(given[name].items())
        sheet = saved.get("sheet") or {}
        arguments.instance("sheet", sheet, dict, 'of the form {"cell": "32x48", "tags": {"run": "0-7"}}')
        given["subject"] = SubjectChoice.from_fields(saved.get("subject") or {})
        feel = cls(**{**given, "sheet": SheetOptions.from_fields(sheet)})
        # Unless it is given, the top falling speed is twice that at which a jump lands.
        landing_speed = 2 * feel.jump_height * feel.fall_speed / feel.rise_s
        return replace(feel, top_fall_speed=given.get("top_fall_speed", max(1, round(2 * landing_speed))))


def is_same_name(typed: str, tag: str) -> bool:
    """An accent may be saved as part of its letter, or after it."""
    return unicodedata.normalize("NFC", typed) == unicodedata.normalize("NFC", tag)


def feel_path(clip_path: Path) -> Path:
    whole = clip_path.resolve() if clip_path.name in ("", "..") else clip_path
    return whole.parent / f"{whole.name}.gazeling.json"


def load_feel(clip_path: Path) -> Feel:
    path = feel_path(clip_path)
    if not path.exists():
        return Feel()
    version, feel = read_document(
        path, _KIND, _VERSION, lambda saved: (saved["version"], Feel.from_fields(saved))
    )
    return _with_frames_of_version_1(clip_path, feel) if version == 1 else feel


def _with_frames_of_version_1(clip_path: Path, feel: Feel) -> Feel:
    """Version 1 always cut a plain sheet on a grid, and numbered its cells as only the user's own grid does now.

    It did not store that grid, so this pins the likeliest one that has all the frames that it names.
    """
    sheet, files = feel.sheet, files_of(clip_path)
    if sheet.cell or sheet.grid or sheet.layout or len(files) != 1 or not is_picture(files[0]):
        return feel
    names_tags = feel.idle_tag or feel.run_tag or feel.rates or feel.strides
    names_frames = sheet.tags or feel.banned or feel.subject != SubjectChoice()
    found = _cut_as(clip_path, sheet)
    if found and not (found.layout and (names_tags or names_frames)):
        return feel
    if found and found.layout and sheet.directions and not found.layout.boxes:
        return feel
    with suppress(InputError):
        for options in likely_cuts(files[0], sheet):
            given = _cut_as(clip_path, options)
            if given and all(max(cut) < len(given.frames) for cut in feel.banned):
                return (
                    feel if found and _numbering(found) == _numbering(given) else replace(feel, sheet=options)
                )
    return feel


def _numbering(clip: Clip) -> tuple[object, ...]:
    return clip.layout, len(clip.frames), clip.tags


def _cut_as(clip_path: Path, options: SheetOptions) -> Clip | None:
    with suppress(InputError):  # opening the clip will say why
        return load_clip(clip_path, options)
    return None


def save_feel(clip_path: Path, feel: Feel) -> None:
    write_document(feel_path(clip_path), _KIND, _VERSION, feel.to_fields())


def update_feel(clip_path: Path, before: Feel, after: Feel) -> Feel:
    """Saves only what changed, as the file may have been edited since. Returns all that it now holds."""
    # The lock is not beside the clip, where it would litter the user's folder.
    with locked(data_dir() / _KIND):
        path = feel_path(clip_path)
        try:
            stored = load_feel(clip_path) if path.exists() else None
        except InputError as error:
            if isinstance(error.__cause__, OSError) and not path.is_dir():
                raise error.__cause__ from None
            stored = read_or_set_aside(path, _KIND, _VERSION, Feel.from_fields)
        feel = merged(stored or before, before, after)
        save_feel(clip_path, feel)
    return feel


def merged(feel: Feel, before: Feel, after: Feel) -> Feel:
    """`feel` with the changes from `before` to `after`. Each tag, rate and banned cut counts by itself."""
    changed = _merged_fields(feel.to_fields(), before.to_fields(), after.to_fields())
    lifted = set(before.banned) - set(after.banned)
    added = [cut for cut in after.banned if cut not in before.banned and cut not in feel.banned]
    changed["banned"] = [cut for cut in feel.banned if cut not in lifted] + added
    changed["subject"] = (feel if before.subject == after.subject else after).subject.to_fields()
    return Feel.from_fields(changed)


def _merged_fields(base: Fields, before: Fields, after: Fields) -> Fields:
    result = dict(base)
    for name in before | after:
        old, new = before.get(name), after.get(name)
        if old == new:
            continue
        if name in ("sheet", "tags", "rates", "durations_ms", "marks") and isinstance(old or new, dict):
            result[name] = _merged_fields(base.get(name, {}), old or {}, new or {})
        elif name in after:
            result[name] = new
        else:
            result.pop(name, None)
    return result


def _frozen(value: Any) -> Any:
    """With tuples for lists, and 3 for 3.0."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
