"""The texture of a subject that the model cut out: steadied, and played as one cycle of its gait."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import cv2
import numpy as np

from game.clips import Clip
from game.clips.images import overlap
from game.clips.subject.choice import SubjectChoice
from game.clips.subject.cutter import Cutter, NoSubject
from game.textures.analysis import extraction, tracking
from game.textures.analysis.builder import assemble_texture
from game.textures.analysis.mattes import Foreground, cropped
from game.textures.analysis.strides import measure_stride
from game.textures.cutouts import Cutouts, pack, unpack
from game.textures.frame_distance import FrameDistance, frame_distance_of
from game.textures.texture import Stride, Texture, Track
from inference.subject.gait import STANDING_SIZES_S, Cycle, cycle_of, find_cycle, find_rest
from inference.subject.masks import Mask
from inference.subject.matting import matte
from inference.subject.seam import morph
from inference.subject.travel import Travel, measure_travel, smoothed

Progress = Callable[[float, str], None]

# Cut-outs are stored smaller if they would be longer, or take more memory, than this.
_LONGEST_PX, _MOST_BYTES = 900, 250e6
# The sprite's centre follows the body this slowly, so that the sway of a step stays in the picture.
_SWAY_S = 0.3
# With fewer clear frames in a row than this, those that are partly hidden or cut off must be played too.
_LEAST_RUN = 5
# From a tripod and with this much to choose among, a subject may be seen from above and played as footage.
_AMPLE_S, _TRIPOD_SIZES = 5.0, 0.5
# A walk is hurried to this many of the subject's sizes a second, but to no more than this many times its own pace.
_BRISK_SIZES_S, _MOST_HURRY = 0.6, 2.5
_NETWORK_SHARE = 0.88


@dataclass(frozen=True, eq=False)
class _Sprites:
    """The kept frames' pictures. Their corners are from the body's centre, in stored pixels."""

    packed: list[bytes]
    shapes: extraction.Silhouettes
    zoom: float

    def thumbnails(self, corners: np.ndarray, size_px: float) -> np.ndarray:
        return extraction.thumbnails(tuple(self.packed), corners, 0.62 * size_px / self.zoom, lambda _: None)[
            0
        ]


@dataclass(frozen=True, eq=False)
class _Motion:
    """How the kept frames are played."""

    view: str
    origins: np.ndarray  # complex: the sprite's centre along the subject's path
    root_motion: Track | None = None
    cycle: Cycle | None = None
    tags: dict[str, list[int]] = field(default_factory=dict)


def filmed_texture(
    clip: Clip,
    key: str,
    choice: SubjectChoice,
    view: str,
    progress: Progress,
    watch: Callable[[np.ndarray], None] | None = None,
) -> Texture:
    """It has a frame for each of the clip's, and those outside the trim are empty."""
    count, kept = len(clip.frames), choice.frames(len(clip.frames))
    durations_s = np.maximum(clip.playback_ms, 1) / 1000
    travel, sprites = _cut_out(clip, choice, float(np.median(durations_s)), progress, watch)
    usable, shortfall = _usable(travel, sprites.shapes.areas > 0)
    if not usable.any():
        raise NoSubject(f"{clip.source or clip.name}: the subject is too small to cut out; draw a larger box")
    progress(0.98, "Finding its gait")
    own_tags = {name: [at - kept.start for at in members] for name, members in clip.tags.items()}
    motion = _motion(travel, sprites, usable, durations_s[kept.start : kept.stop], view, own_tags)
    corners = sprites.shapes.boxes[:, :2] + _pairs(travel.path - motion.origins) / sprites.zoom
    if motion.cycle:
        _close(sprites.packed, corners, motion.cycle)

    def placed(rows: np.ndarray) -> Any:
        return np.pad(rows, [(kept.start, count - kept.stop)] + [(0, 0)] * (rows.ndim - 1))

    pictures = sprites.thumbnails(corners, travel.size_px).reshape(len(kept), -1)
    frame_distance = FrameDistance(placed(frame_distance_of(pictures, usable).features))
    empty = (pack(extraction.NOTHING),)
    packed = empty * kept.start + tuple(sprites.packed) + empty * (count - kept.stop)
    cutouts = Cutouts(packed, placed(corners * sprites.zoom), sprites.zoom)
    tags = {name: [kept.start + at for at in members] for name, members in motion.tags.items()} | clip.tags
    track = tracking.stand(np.array([clip.width, clip.height]) / 2, placed(usable))
    if motion.root_motion:
        rows = vars(motion.root_motion)
        track = replace(
            motion.root_motion, **{name: placed(rows[name]) for name in rows if np.ndim(rows[name])}
        )
    strides: dict[str, Stride] = {}
    if tags:
        steps_px = placed(np.diff(np.pad(motion.origins.real, (0, 1), "reflect", reflect_type="odd")))
        strides, durations_s = _strides(tags, steps_px, cutouts, durations_s, travel.size_px)
    texture = assemble_texture(
        clip,
        key,
        kind="cycle" if tags else "footage" if motion.root_motion else "loop",
        view=motion.view,
        cutout="subject",
        length_px=travel.size_px,
        durations_s=durations_s,
        tags=tags,
        cutouts=cutouts,
        track=track,
        frame_distance=frame_distance,
        strides=strides,
        shortfall=shortfall or ("" if tags or motion.root_motion else "no_gait"),
    )
    progress(1.0, "Ready")
    return texture


def _cut_out(
    clip: Clip,
    choice: SubjectChoice,
    frame_s: float,
    progress: Progress,
    watch: Callable[[np.ndarray], None] | None,
) -> tuple[Travel, _Sprites]:
    found = dict(Cutter(clip, watch).masks(choice, lambda done, text: progress(_NETWORK_SHARE * done, text)))
    kept = sorted(found)
    masks = [found[at] for at in kept]

    def frames(start: float, text: str) -> Iterator[np.ndarray]:
        for done, at in enumerate(kept):
            progress(start + 0.05 * done / len(kept), text)
            yield clip.frames[at]

    travel = measure_travel(frames(_NETWORK_SHARE, "Measuring its travel"), masks, frame_s)
    return travel, _steadied(frames(_NETWORK_SHARE + 0.05, "Cutting it out"), masks, travel)


def _motion(
    travel: Travel,
    sprites: _Sprites,
    usable: np.ndarray,
    durations_s: np.ndarray,
    view: str,
    own_tags: dict[str, list[int]],
) -> _Motion:
    frame_s = float(np.median(durations_s))
    walked = replace(sprites.shapes, centroids=_pairs(travel.path) / sprites.zoom)
    track = tracking.follow(walked, usable, durations_s, sprites.zoom)
    if view == "auto":
        ample = usable.sum() * frame_s >= _AMPLE_S and travel.camera_px < _TRIPOD_SIZES * travel.size_px
        view = tracking.guess_view(walked, track) if ample and tracking.travels(walked) else "side"
    if not own_tags and view == "top" and tracking.travels(walked):
        return _Motion(view, track.positions @ np.array([1, 1j]), root_motion=track)
    origins = smoothed(travel.path.real, _SWAY_S / frame_s) + 1j * smoothed(
        travel.path.imag, _SWAY_S / frame_s
    )
    pictures, path = (
        sprites.thumbnails(sprites.shapes.boxes[:, :2], travel.size_px),
        travel.path / travel.size_px,
    )
    cycle = cycle_of(own_tags.get("walk", []), usable, frame_s) or find_cycle(pictures, path, usable, frame_s)
    if cycle is None:
        return _Motion(view, origins)
    _keep_pace(origins, travel.path, cycle, durations_s)
    tags = {
        "walk": list(range(cycle.start, cycle.stop)),
        "idle": find_rest(pictures, path, usable, cycle, frame_s),
    }
    return _Motion(view, origins, cycle=cycle, tags=tags)


def _steadied(frames: Iterator[np.ndarray], masks: list[Mask], travel: Travel) -> _Sprites:
    stored_bytes = 5 * sum(
        mask.area_px * abs(turn) ** 2 for mask, turn in zip(masks, travel.steadying, strict=True)
    )
    zoom = max(1.0, travel.size_px / _LONGEST_PX, (stored_bytes / _MOST_BYTES) ** 0.5)
    packed, rows = [], []
    for frame, mask, centre, turn in zip(frames, masks, travel.centres, travel.steadying, strict=True):
        found = matte(frame, mask)
        foreground = _turned(found[0], complex(*found[1]) - centre, turn / zoom) if found else None
        packed.append(pack(foreground.rgba if foreground else extraction.NOTHING))
        rows.append(extraction.measured(foreground))
    return _Sprites(packed, extraction.gather(rows), zoom)


def _turned(rgba: np.ndarray, corner: complex, turn: complex) -> Foreground | None:
    """Scaled and turned about the point from which `corner` is measured."""
    height, width = rgba.shape[:2]
    ends = _pairs((corner + np.array([0, width, 1j * height, width + 1j * height])) * turn)
    start, stop = np.floor(ends.min(axis=0)) - 1, np.ceil(ends.max(axis=0)) + 1
    shift = (corner + 0.5 + 0.5j) * turn - 0.5 - 0.5j - complex(*start)
    matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    picture = cv2.cvtColor(rgba, cv2.COLOR_RGBA2mRGBA)
    if abs(turn) < 0.7:
        picture = cv2.GaussianBlur(picture, (0, 0), 0.35 / abs(turn))
    # Linear sampling blurs by an amount that changes from frame to frame, which shimmers.
    picture = cv2.warpAffine(picture, matrix, (stop - start).astype(int).tolist(), flags=cv2.INTER_CUBIC)
    foreground = cropped(cv2.cvtColor(np.minimum(picture, picture[..., 3:]), cv2.COLOR_mRGBA2RGBA))
    return foreground and Foreground(
        foreground.rgba, (foreground.corner[0] + int(start[0]), foreground.corner[1] + int(start[1]))
    )


def _usable(travel: Travel, shows: np.ndarray) -> tuple[np.ndarray, str]:
    clear = shows & ~travel.hidden
    for usable, shortfall in ((clear & ~travel.cut_off, ""), (clear, "cut_off")):
        if max((run.stop - run.start for run in tracking.runs(usable)), default=0) >= min(
            _LEAST_RUN, len(shows)
        ):
            return usable, shortfall
    return shows, "hidden"


def _keep_pace(origins: np.ndarray, path: np.ndarray, cycle: Cycle, durations_s: np.ndarray) -> None:
    """Through the cycle the centre moves evenly over the ground, as the sprite will, so that feet stay planted."""
    length, span = cycle.stop - cycle.start, slice(cycle.start, cycle.stop + cycle.seam)
    times_s, body = np.cumsum(durations_s[span]) - durations_s[span], path[span]
    velocity = (body[length:] - body[: cycle.seam]).sum() / (times_s[length:] - times_s[: cycle.seam]).sum()
    origins[span] = velocity * times_s + (body - velocity * times_s).mean()


def _close(packed: list[bytes], corners: np.ndarray, cycle: Cycle) -> None:
    for step in range(cycle.seam):
        pair = [cycle.stop + step, cycle.start + step]
        pictures = [unpack(packed[at]) for at in pair]
        margin = max(pictures[0].shape) // 16 + 1
        start = corners[pair].min(axis=0) - margin
        places = np.rint(corners[pair] - start).astype(int)
        width, height = (places + [each.shape[1::-1] for each in pictures]).max(axis=0) + margin
        canvases = np.zeros((2, height, width, 4), np.uint8)
        for canvas, picture, place in zip(canvases, pictures, places, strict=True):
            target, pixels = overlap(canvas, picture, *place)
            target[...] = pixels
        foreground = cropped(morph(canvases[0], canvases[1], (step + 1) / (cycle.seam + 1)))
        if foreground:
            packed[pair[1]], corners[pair[1]] = pack(foreground.rgba), start + foreground.corner


def _strides(
    tags: dict[str, list[int]],
    steps_px: np.ndarray,
    cutouts: Cutouts,
    durations_s: np.ndarray,
    size_px: float,
) -> tuple[dict[str, Stride], np.ndarray]:
    """Each tag's speed over the ground, and the durations, shortened where a real walk is too slow to steer."""
    strides, hurried_s = {}, durations_s.copy()
    for tag, frames in tags.items():
        px_s = float(np.sum(steps_px[frames]) / durations_s[frames].sum())
        if len(frames) < 2 or abs(px_s) < STANDING_SIZES_S * size_px / 2:
            strides[tag] = measure_stride(cutouts, frames, durations_s)
            continue
        hurry = float(np.clip(_BRISK_SIZES_S * size_px / abs(px_s), 1, _MOST_HURRY))
        hurried_s[frames] = durations_s[frames] / hurry
    for tag, frames in tags.items():
        px_s = float(np.sum(steps_px[frames]) / hurried_s[frames].sum())
        strides.setdefault(tag, Stride(abs(px_s), "right" if px_s > 0 else "left"))
    return {"": next(iter(strides.values())), **strides}, hurried_s


def _pairs(points: np.ndarray) -> np.ndarray:
    return np.column_stack([points.real, points.imag])
