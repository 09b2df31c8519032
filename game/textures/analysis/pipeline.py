"""The steps of analysis, in order."""

from collections.abc import Callable

import numpy as np

from game.clips import Clip
from game.clips.subject.choice import SubjectChoice, TooLong
from game.clips.subject.cutter import Cutter, NoSubject
from game.textures.analysis import extraction, tracking
from game.textures.analysis.background import BackgroundMatte
from game.textures.analysis.builder import Sightings, tracked_texture
from game.textures.analysis.filmed import filmed_texture
from game.textures.analysis.matte_choice import choose_matte, no_subject
from game.textures.analysis.mattes import Matte, WholeMatte
from game.textures.analysis.reel import Reel
from game.textures.analysis.side_view import side_texture
from game.textures.analysis.triage import why_the_model
from game.textures.texture import Texture
from inference.subject.camera import CameraMotion
from inference.subject.weights import ModelMissing

# Cut-outs that would take more memory than this are stored smaller.
_MOST_BYTES = 700e6
_JPEG_BYTES_PER_PIXEL = 0.4
# Untagged and longer than this, a cut-out that stays in place was filmed, not drawn as a cycle.
_LONGEST_CYCLE = 120
# A subject is only glimpsed if it is whole for less than this long, and in less than this share of the frames.
_GLIMPSED_S, _GLIMPSED_SHARE = 1.0, 0.5
_SHORTFALLS = {ModelMissing: "no_model", TooLong: "too_long", NoSubject: "unfound"}


def build_texture(
    clip: Clip,
    key: str,
    cutout: str,
    view: str,
    progress: Callable[[float, str], None],
    subject: SubjectChoice | None = None,
    watch: Callable[[np.ndarray], None] | None = None,
    on_growth: Callable[[Texture], None] | None = None,
) -> Texture:
    subject, cutter = subject or SubjectChoice(), Cutter(clip, watch)
    if cutout == "subject":
        return filmed_texture(cutter, key, subject, view, progress, on_growth)
    count, name = len(clip.frames), str(clip.source or clip.name)

    def stage(start: float, end: float, text: str, steps: int) -> Callable[[float], None]:
        return lambda done: progress(start + (end - start) * done / steps, text)

    shortfall, why = "", why_the_model(cutter) if cutout == "auto" else ""
    if why:
        try:
            texture = filmed_texture(cutter, key, subject, view, progress, on_growth)
            if why == "camera" or not _is_fixture(texture):
                return texture
            shortfall = "unfound"
        except (ModelMissing, TooLong, NoSubject) as error:
            shortfall = _SHORTFALLS[type(error)]
    # Under a moving camera a plain cut-out would take a piece of the wall.
    cutout = "none" if why == "camera" else cutout
    reel, matte = _prepare(clip, cutout, stage(0, 0.3, "Looking for the subject", 1))
    if cutout == "auto" and matte.name == "none":
        shortfall = shortfall or "unparted"
    packed, shapes = extraction.extract(reel, matte, stage(0.3, 0.8, "Cutting it out", count))
    if not shapes.areas.any():
        raise no_subject(name)
    kind = _kind(clip, matte, shapes)
    clear = shapes.areas > 0 if kind == "cycle" else tracking.whole_frames(shapes, reel.size)
    if not clear.any():
        raise no_subject(name)
    plate = matte.plate[..., :3].copy() if isinstance(matte, BackgroundMatte) else None
    camera = CameraMotion.fixed(count)
    seen = Sightings(clip, key, matte.name, packed, shapes, clear, camera, reel.zoom, shortfall, plate)
    if view == "auto":
        view = tracking.guess_view(shapes, clear, seen.durations_s) if kind == "footage" else "side"
    progress(0.8, "Comparing frames")
    texture = side_texture(seen) if (kind, view) == ("footage", "side") else tracked_texture(seen, kind, view)
    progress(1.0, "Ready")
    return texture


def plain_matte(clip: Clip, reel: Reel, cutout: str, report: Callable[[float], None]) -> tuple[Matte, float]:
    """The best that needs no model, and the mean area of what it cuts out."""
    samples = reel.samples(report)
    matte = choose_matte(str(clip.source or clip.name), samples, cutout)
    shapes = extraction.measure([matte.foreground(frame) for frame in (samples.moved + samples.even)])
    if matte.name == "background" and cutout == "auto" and not tracking.is_whole_subject(shapes):
        matte = WholeMatte()
    return matte, float(shapes.areas.mean())


def _is_fixture(texture: Texture) -> bool:
    """It goes nowhere and is seldom seen whole, like a pendulum in its case, so the whole scene plays better."""
    shown = texture.track.present
    brief = texture.durations_s[shown].sum() < _GLIMPSED_S and shown.mean() < _GLIMPSED_SHARE
    return bool(brief and texture.side and texture.side.moves == "sits")


def _prepare(clip: Clip, cutout: str, report: Callable[[float], None]) -> tuple[Reel, Matte]:
    """The matte, and a reel small enough for its cut-outs to fit in memory."""
    reel = Reel(clip)
    while True:
        matte, area_px = plain_matte(clip, reel, cutout, report)
        whole_bytes = _JPEG_BYTES_PER_PIXEL * reel.size[0] * reel.size[1]
        needed = len(clip.frames) * (whole_bytes if matte.name == "none" else 4.5 * area_px)
        if needed <= _MOST_BYTES:
            return reel, matte
        reel = Reel(clip, 0.9 * max(reel.size) * (_MOST_BYTES / needed) ** 0.5)


def _kind(clip: Clip, matte: Matte, shapes: extraction.Silhouettes) -> str:
    if matte.name == "none":
        return "cycle" if clip.tags else "loop"
    if not clip.tags and tracking.travels(shapes):
        return "footage"
    drawn = clip.tags or clip.kind in ("sheet", "atlas", "aseprite") or len(clip.frames) <= _LONGEST_CYCLE
    return "cycle" if drawn and matte.name != "background" else "loop"
