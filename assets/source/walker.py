"""Bakes the hero from above, in five directions: `python -m assets.source.walker` writes assets/sprites/walker.*."""

from dataclasses import replace

import numpy as np

from assets.source.hero import index_colours
from game.character.heroine import HEROINE
from game.clips import Clip, SheetOptions
from game.clips.exports import export_clip
from game.clips.filming import Shot
from game.render.figure import render_figure
from game.textures.feel import Feel, save_feel
from inference.animation.curves import Curves
from inference.animation.ready_animations import idle, walk, wave
from inference.posing.body import STANDARD
from inference.support.folders import ASSETS

# The other three are mirrored.
_YAWS_DEG = {"S": 0, "SE": -45, "E": -90, "NE": -135, "N": 180}
_SHOT = Shot(pitch_deg=28, height_px=104)
_SIZE, _FEET_PX = (112, 136), (56, 116)
# Of each animation, one frame in so many is kept.
_THINNING = {"walk": 2, "idle": 6, "wave": 2}


def walker() -> Clip:
    animations = {"walk": walk(), "idle": idle(), "wave": wave()}
    (camera,) = _SHOT.views(HEROINE.height_m(STANDARD)).values()
    frames: list[np.ndarray] = []
    durations_ms, tags = [], {}
    for action, step in _THINNING.items():
        curves = Curves(animations[action], STANDARD)
        poses, _ = curves.filmed(in_place=True)
        for point in ["S"] if action == "wave" else _YAWS_DEG:
            view = replace(camera, yaw_deg=_YAWS_DEG[point], anchor_px=_FEET_PX)
            kept = range(0, len(poses), step)
            tags[f"{action}_{point}"] = range(len(frames), len(frames) + len(kept))
            frames += [render_figure(poses[n], view, _SIZE, curves.acting_at(n)) for n in kept]
            durations_ms += [1000 / animations[action].fps * step] * len(kept)
    return Clip.from_frames(frames, durations_ms, tags, "walker")


if __name__ == "__main__":
    atlas, image = export_clip(walker(), ASSETS / "sprites" / "walker.json", force=True)
    index_colours(image)
    save_feel(
        atlas, Feel(speed=1.8, travel=1.2, transitions="fade", sheet=SheetOptions(marks=((86, "hit"),)))
    )
