"""Bakes a character for the hero's part, in a worker. Nothing of it is cached, since it may be a visitor's."""

from dataclasses import replace

from game.character.character import Character
from game.character.opening import character_of
from game.clips.filming import Progress, Shot, film
from game.games.cast import Cast, LeadPart, cast_texture
from game.textures.feel import Feel
from inference.posing.body import STANDARD
from inference.puppet.marionette import Marionette

_SHOT = Shot(height_px=256, style="toon")
# Short legs step faster, up to this many times their own rate, so that they can keep up.
_MOST_PATTER = 2.0
# They do so if they run slower than this. The heroine runs at 3.4.
_SLOW_M_S = 2.04


def cast_character(lead: Character | Marionette, part: LeadPart, progress: Progress | None = None) -> Cast:
    from game.textures.analysis.pipeline import build_texture  # loads cv2

    character = character_of(lead)
    takes = dict(character.steering_takes(_SHOT))
    fastest_m_s = max(take.speed_m_s for take in takes.values()) or _SLOW_M_S
    patter = min(max(_SLOW_M_S / fastest_m_s, 1), _MOST_PATTER)
    for name, take in takes.items():
        if take.speed_m_s:
            takes[name] = replace(take, fps=take.fps * patter, speed_m_s=take.speed_m_s * patter)
    shot = replace(_SHOT, yaw_deg=_SHOT.yaw_deg + character.front_deg)
    clip = film(takes, shot, character.height_m(STANDARD), "character", progress)
    texture = build_texture(clip, "", "alpha", "side", lambda fraction, text: None)
    feel = Feel(transitions="fade", blend_s=0.05, faces="right", strides=tuple(clip.strides.items()))
    return cast_texture(texture, part, feel)
