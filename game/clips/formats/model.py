"""A 3-D model's animations as takes to film, and a model opened as a clip."""

import hashlib
import itertools
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from game.clips.clip import Clip, Frame, MadeWhenRead
from game.clips.filming import Patch, Shot, Take, check_bake_size, film
from inference.animation.keys import ModelChoice
from inference.animation.ready_animations import repertoire
from inference.gltf.figure import Figure, open_figure
from inference.gltf.file import read_gltf, side_files
from inference.gltf.humanoid import HEIGHT_M
from inference.gltf.model import Model
from inference.gltf.painting import paint_patch
from inference.gltf.pixel_art import paint_pixel_art
from inference.gltf.root_motion import Motion
from inference.posing.anatomy.joint_map import map_paths
from inference.raster.view import View
from inference.support.atomic import atomic_path
from inference.support.caches import trim_cache
from inference.support.folders import cache_dir
from inference.support.outputs import reading

_AS_A_CLIP = Shot(0, 30, 128, directions=8, style="toon", fps=15)
# A model that is opened as a clip gets actions, beyond those that steer it, until it has this many frames a side.
_MOST_FRAMES = 80
# Room for the ink, or for a pixel's outline.
_MARGIN_PX = 8
# Part of the cache's key. Raise it when a model is drawn or posed differently.
_VERSION = 1
_MOST_CACHED_BYTES = 5e8


def read_model(path: Path) -> Clip:
    """Drawing takes many seconds, so the frames are cached."""
    digest = hashlib.sha256(repr((_VERSION, _AS_A_CLIP)).encode())
    for file in filter(Path.is_file, (path, *side_files(read_gltf(path)), *map_paths(path))):
        reading(file)
        digest.update(file.read_bytes())
    cached = cache_dir() / "model-clips" / f"{digest.hexdigest()[:32]}.zip"
    try:
        clip = _recalled(cached)
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        clip = _drawn(path)
        with suppress(OSError):
            _remember(clip, cached)
    return replace(clip, name=path.stem, source=path, kind="model", notes=tuple(clip.notes))


def _recalled(cached: Path) -> Clip:
    with zipfile.ZipFile(cached) as archive:
        facts = json.loads(archive.read("facts"))
        packed = [archive.read(str(index)) for index in range(len(facts["durations_ms"]))]
    return Clip(MadeWhenRead(len(packed), partial(_unpacked, packed, facts["width"])), **facts)


def _unpacked(packed: list[bytes], width: int, index: int) -> Frame:
    return np.frombuffer(zlib.decompress(packed[index]), np.uint8).reshape(-1, width, 4)


def _remember(clip: Clip, cached: Path) -> None:
    facts = ("durations_ms", "tags", "width", "height", "notes", "strides")
    with atomic_path(cached) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr("facts", json.dumps({name: getattr(clip, name) for name in facts}))
        for index, frame in enumerate(clip.frames):
            archive.writestr(str(index), zlib.compress(frame.tobytes(), 1))
    trim_cache(cached, _MOST_CACHED_BYTES)


def _drawn(path: Path) -> Clip:
    figure = open_figure(ModelChoice(path))
    takes = steering_takes(figure, _AS_A_CLIP)
    others = sorted((name for name in figure.model.animations if name not in takes), key=len)
    while others and sum(take.frames for take in takes.values()) < _MOST_FRAMES:
        takes[others[0]] = own_take(figure, others.pop(0), _AS_A_CLIP)
    notes = [f"{len(others)} more animations are left out; `pose --bake` draws any of them"] if others else []
    clip = film(takes, replace(_AS_A_CLIP, yaw_deg=figure.front_deg), HEIGHT_M, path.stem)
    return replace(clip, notes=tuple(notes))


def steering_takes(figure: Figure, shot: Shot) -> dict[str, Take]:
    """Its own idle, walk, run and jump. A person who has no way to get about gets the ready ones."""
    if figure.is_humanoid and not figure.roles.keys() & {"walk", "run"}:
        ready = repertoire(shot.yaw_deg)
        names = [name for name in ready.animations if name != "turn" or shot.directions == 1]
        fitted = {name: figure.fitted(ready.animations[name], ready.skeleton) for name in names}
        return {
            name: take_of(figure.model, figure.posed_motion(each, shot.in_place), shot.style)
            for name, each in fitted.items()
        }
    names = list(figure.roles.values()) or list(itertools.islice(figure.model.animations, 1))
    still = Motion([figure.model.rest.moved(figure.stage)], shot.fps, True, 0.0)
    return {name: own_take(figure, name, shot) for name in names} or {
        "idle": take_of(figure.model, still, shot.style)
    }


def own_take(figure: Figure, name: str, shot: Shot) -> Take:
    motion = figure.own_motion(name, shot.fps / 2 if shot.style == "pixel" else shot.fps, shot.in_place)
    return replace(take_of(figure.model, motion, shot.style), front_deg=figure.front_deg)


def take_of(model: Model, motion: Motion, style: str) -> Take:
    def draw(view: View) -> Iterator[Patch]:
        # Whatever the side, the canvas holds the box that the whole animation fits in.
        corners = view.project(list(itertools.product(*bounds.T)))[:, :2]
        left, top = low = np.floor(corners.min(axis=0)).astype(int) - _MARGIN_PX
        width, height = (np.ceil(corners.max(axis=0)).astype(int) + _MARGIN_PX - low).tolist()
        check_bake_size(max(len(motion.stances), 16), width, height)
        view = replace(view, anchor_px=(view.anchor_px[0] - left, view.anchor_px[1] - top))
        if style == "pixel":
            frames = paint_pixel_art(model, motion.stances, view, (width, height), motion.loops)
            yield from ((frame, (left, top)) for frame in frames)
            return
        for stance in motion.stances:
            picture, (x, y) = paint_patch(model, stance, view, (width, height), style)
            yield picture, (left + x, top + y)

    extents = np.array([(at.min(axis=1), at.max(axis=1)) for at in map(model.points, motion.stances)])
    bounds = np.array([extents[:, 0].min(axis=0), extents[:, 1].max(axis=0)])
    return Take(len(motion.stances), motion.fps, motion.speed_m_s, draw)
