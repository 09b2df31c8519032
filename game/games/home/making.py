"""Makes a flipbook of a drawing, by posing it, or of a video or sheet, by steering it and filming that."""

from pathlib import Path

import numpy as np

from game.character.puppets.character import PuppetCharacter
from game.character.puppets.file import is_character, open_character
from game.clips import load_clip
from game.clips.filming import Patch, Progress, Shot, film
from game.clips.images import encode_image
from game.games.cast import LeadPart, cast_clip
from game.games.home.flipbook import FPS, SIZE_PX, Flipbook
from game.render.crowd_view import CrowdView
from game.render.puppet import to_rgba
from game.textures.drawn.roles import find_roles
from game.textures.feel import load_feel
from game.textures.opening import open_texture
from inference.posing.body import STANDARD
from inference.puppet.marionette import Marionette
from inference.raster.patches import placed
from inference.subject.weights import ModelMissing
from inference.support.loops import Loops, frame_distances

_STROLL_PX_S = 130
# A clip is filmed for this many frames, once it has had the first to get going or to stop.
_SETTLING, _FILMED = 2 * FPS, 5 * FPS
_LOOP_LENGTHS = range(FPS // 2, 2 * FPS)


def flipbook_of_file(path: Path, is_drawing: bool = False, progress: Progress | None = None) -> Flipbook:
    """A picture is a drawing unless it has frames. This loads cv2."""
    if not is_drawing and is_character(path):
        is_drawing = path.suffix.lower() == ".json" or len(load_clip(path).frames) == 1
    if is_drawing:
        return flipbook_of_drawing(open_character(path))
    if open_texture(path, load_feel(path), progress).shortfall == "no_model":
        raise ModelMissing(
            f"{path}: its subject must be cut out; 'gazeling models subject' fetches the model"
        )
    cast = cast_clip(path, LeadPart(SIZE_PX, _STROLL_PX_S))
    crowd, view, texture = cast.crowd(seed=0), CrowdView(cast.texture), cast.texture

    def steered(goes: bool) -> tuple[list[Patch], float]:
        patches, start_px = [], 0.0
        for frame in range(-_SETTLING, _FILMED):
            start_px = crowd.positions[0, 0] if frame <= 0 else start_px
            crowd.step(crowd.positions[0] + (SIZE_PX, 0) if goes else None, 1 / FPS)
            picture, corner = view.images(crowd)[0]
            patches.append((to_rgba(picture), (round(corner.real), round(corner.imag))))
        return patches[_SETTLING:], float(crowd.positions[0, 0] - start_px) * FPS / _FILMED

    (going, speed_px_s), (stopped, _) = steered(True), steered(False)
    low = np.min([corner for _, corner in going + stopped], axis=0)
    size = np.max([np.add(corner, rgba.shape[1::-1]) for rgba, corner in going + stopped], axis=0) - low
    reels = (np.array([placed(rgba, at - low, size) for rgba, at in reel]) for reel in (going, stopped))
    has_directions = texture.kind == "cycle" and bool(find_roles(texture, cast.feel).points)
    from_above = texture.view == "top" and not has_directions
    travel, rest = map(_best_loop, reels)
    return _bound(travel, rest, max(speed_px_s, _STROLL_PX_S / 3), from_above, from_above)


def flipbook_of_drawing(marionette: Marionette) -> Flipbook:
    character, shot = PuppetCharacter(marionette), Shot(yaw_deg=-55, height_px=SIZE_PX)
    takes = character.own_takes(("walk", "wave"), shot)
    clip = film(takes, shot, character.height_m(STANDARD), "creature")

    def reel(name: str) -> np.ndarray:
        frames = clip.tags[name]
        shown = np.linspace(0, len(frames), round(len(frames) * FPS / takes[name].fps), endpoint=False)
        return np.array([clip.frames[frames[int(at)]] for at in shown])

    speed_px_s = max(clip.strides.get("walk", _STROLL_PX_S), _STROLL_PX_S / 3)
    return _bound(reel("walk"), reel("wave"), speed_px_s, marionette.puppet.kind == "creature", False)


def _best_loop(frames: np.ndarray) -> np.ndarray:
    small = frames[:, ::6, ::6].astype(np.float32)
    features = (small * small[..., 3:] / 255).reshape(len(frames), -1)
    loops = Loops.every(range(len(frames)), _LOOP_LENGTHS, len(frames))
    best = loops.seams(frame_distances(features, features), (1, 2, 1), lead=1).argmin()
    return frames[loops.firsts[best] : loops.stops[best]]


def _bound(
    going: np.ndarray, stopped: np.ndarray, speed_px_s: float, swims: bool, from_above: bool
) -> Flipbook:
    frames = np.concatenate([going, stopped])
    rows, columns = (np.flatnonzero(frames[..., 3].any(axis=(0, axis))) for axis in (2, 1))
    sheet = np.vstack(list(frames[:, rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]))
    png = encode_image(sheet, "PNG", compress_level=3)
    return Flipbook(png, len(frames), len(going), float(speed_px_s), swims, from_above)
