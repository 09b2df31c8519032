"""Bakes the side-view hero: `python -m assets.source.hero` writes assets/sprites/hero.json and hero.png."""

from pathlib import Path

import numpy as np
from PIL import Image

from game.character.baking import bake
from game.character.heroine import HEROINE
from game.clips.exports import export_clip
from game.clips.filming import Shot
from game.textures.feel import Feel, save_feel
from inference.animation.keys import Project
from inference.animation.ready_animations import fall, idle, jump, land, run, turn, walk
from inference.raster.ink import INK
from inference.support.folders import ASSETS

# A little short of a profile, so that both eyes show. The camera is level, so both feet share a ground line.
SHOT = Shot(yaw_deg=-70, pitch_deg=0, height_px=200)
_EDGE_LEVELS = 16


def project() -> Project:
    on_foot = {"idle": idle(), "walk": walk(), "run": run(), "turn": turn(2 * SHOT.yaw_deg)}
    return Project(on_foot | {"jump": jump(), "fall": fall(), "land": land()})


def speed_px_s(tag: str) -> float:
    """How fast the planted foot moves backward in the frames."""
    hero = project()
    return hero.animations[tag].speed_m_s * SHOT.height_px / HEROINE.height_m(hero.skeleton) * SHOT.side_on()


def index_colours(path: Path) -> None:
    """Makes the sheet a quarter of its size. Partly clear pixels are all outline, so one colour serves them."""
    rgba = np.asarray(Image.open(path))
    solid = rgba[..., 3] > 247
    colours = 256 - _EDGE_LEVELS
    indexed = Image.fromarray(rgba[solid][None, :, :3]).quantize(
        colours, Image.Quantize.MAXCOVERAGE, kmeans=2000
    )
    indices = (rgba[..., 3] / 255 * _EDGE_LEVELS).round().clip(0, _EDGE_LEVELS - 1).astype(np.uint8)
    indices[solid] = np.asarray(indexed)[0] + _EDGE_LEVELS
    sheet = Image.fromarray(indices)
    sheet.putpalette([*INK * _EDGE_LEVELS, *(indexed.getpalette() or [])[: 3 * colours]])
    sheet.save(
        path, transparency=bytes(255 * level // _EDGE_LEVELS for level in range(_EDGE_LEVELS)), optimize=True
    )


if __name__ == "__main__":
    atlas, image = export_clip(bake(project(), SHOT, "hero"), ASSETS / "sprites" / "hero.json", force=True)
    index_colours(image)
    save_feel(atlas, Feel(speed=1.5))
    print(f"{atlas}: walk {speed_px_s('walk'):.1f} px/s, run {speed_px_s('run'):.1f} px/s")
