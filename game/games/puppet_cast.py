"""Bakes a puppet for the hero's part, in a worker. Nothing of it is cached, since it may be a visitor's."""

from dataclasses import replace

from game.character.baking import Progress, Shot
from game.character.puppets.actor import Actor
from game.character.puppets.baking import bake_figure, repertoire
from game.games.cast import Cast, LeadPart, cast_texture
from game.textures.feel import Feel
from game.textures.texture import Stride
from inference.puppet.marionette import Marionette

_SHOT = Shot(height_px=256)
# Short legs step faster, up to this many times the heroine's rate, so that they can keep up.
_MOST_PATTER = 2.0


def cast_puppet(marionette: Marionette, part: LeadPart, progress: Progress | None = None) -> Cast:
    from game.textures.analysis.pipeline import build_texture  # loads cv2

    project, stride = repertoire(_SHOT.yaw_deg), Actor(marionette).stride
    patter = min(max(0.6 / stride, 1), _MOST_PATTER)
    animations = {
        name: replace(each, fps=each.fps * patter) if each.speed_m_s else each
        for name, each in project.animations.items()
        if name != "wave"
    }
    clip = bake_figure(marionette, replace(project, animations=animations), _SHOT, "puppet", progress)
    texture = build_texture(clip, "", "alpha", "side", lambda fraction, text: None)
    px_per_m = stride * patter * _SHOT.px_per_m(project) * _SHOT.side_on
    known = {
        name: Stride(each.speed_m_s * px_per_m, "right")
        for name, each in animations.items()
        if each.speed_m_s
    }
    texture = replace(texture, strides=texture.strides | known)
    return cast_texture(texture, part, Feel(transitions="fade", blend_s=0.05, faces="right"))
