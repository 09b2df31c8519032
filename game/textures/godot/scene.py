"""Writes the scene, its sheet and its scripts. docs/godot.md describes them."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from game.clips.clip import Clip
from game.clips.formats.godot import Animation, animations_line, quoted, sheet_blocks
from game.clips.formats.packing import pack
from game.clips.images import encode_image
from game.clips.tag_ranges import played_once, repeats_of
from game.textures.context import Context
from game.textures.cutout_clip import CentredPictures, cutout
from game.textures.drawn.animation_state import gait_rates, landing_s
from game.textures.drawn.gaits import Drawn
from game.textures.drawn.roles import FALL, FIRST_ACTION, IDLE, JUMP, ROLE_NAMES, RUN, WALK
from game.textures.feel import Feel
from game.textures.godot.as_cycle import as_cycle
from game.textures.inbetweens.generated import Picture
from game.textures.locomotion.steering import turn_s
from game.textures.pixel_art import is_pixel_art
from game.textures.texture import Texture
from inference.support.errors import InputError
from inference.support.outputs import writing

SCENE_SUFFIX = ".tscn"
_SCRIPTS = Path(__file__).parent
_NEAREST_FILTER = 1
# Characters are on a layer of their own, so that they pass each other as they do in the lab.
_BODY = {"collision_layer": 2, "safe_margin": 0.01}


def scene_paths(path: Path) -> list[Path]:
    """The scene, its sheet, its node's script and the steering. The sheet never has the clip's own name."""
    if path.suffix.lower() != SCENE_SUFFIX:
        raise InputError(f"{path}: a scene's name must end in {SCENE_SUFFIX}")
    return [path, *(path.with_name(path.stem + ending) for ending in ("_frames.png", ".gd", "_steering.gd"))]


def write_scene(path: Path, texture: Texture, feel: Feel, force: bool = False) -> list[Path]:
    """Returns what was written."""
    paths, forward = scene_paths(path), None
    if texture.kind != "cycle":
        texture, forward = as_cycle(texture)
    context = Context(texture, feel, np.random.default_rng(0))
    gathered = _Animations(texture)
    body = context.body
    size = complex(2 * body.half_width, body.height)
    values = _steering(context) | _art(context, gathered)
    if forward:
        values["ways"] = np.array([forward])
    count, zoom = len(gathered.pictures), texture.cutouts.zoom
    pictures = CentredPictures(gathered.pictures.__getitem__, count, range(count), zoom, feel.pivot_px)
    clip = Clip(pictures, [0] * count, {}, pictures.width, pictures.height)
    sheet, placements = pack(clip, path)
    image, *frames = sheet_blocks(clip, placements, paths[1].name)
    shown = {"scale": complex(zoom, zoom), "texture_filter": _NEAREST_FILTER if is_pixel_art(texture) else 0}
    name = re.sub(r'[.:@/"%\\\s]', "_", path.stem)
    blocks = [
        f"[gd_scene load_steps={len(placements) + 5} format=3]",
        image,
        f'[ext_resource type="Script" path={quoted(paths[2].name)} id="2"]',
        *frames,
        f'[sub_resource type="SpriteFrames" id="frames"]\n{animations_line(gathered.animations.values())}',
        f'[sub_resource type="RectangleShape2D" id="body"]\nsize = {_literal(size)}',
        f'[node name={quoted(name)} type="CharacterBody2D"]\n{_properties(_BODY)}script = ExtResource("2")\n'
        f"{_properties(values)}",
        f'[node name="Hitbox" type="CollisionShape2D" parent="."]\n'
        f'position = {_literal(0.5j * (body.top + body.bottom))}\nshape = SubResource("body")',
        f'[node name="Frames" type="AnimatedSprite2D" parent="."]\n{_properties(shown)}'
        f'sprite_frames = SubResource("frames")\nanimation = &{quoted(values["gaits"]["idle"][0][0])}',
    ]
    contents = [("\n\n".join(blocks) + "\n").encode(), encode_image(sheet, "PNG")]
    script, steering = ((_SCRIPTS / each).read_text("utf-8") for each in ("sprite.gd", "steering.gd"))
    contents += [script.replace('"steering.gd"', quoted(paths[3].name), 1).encode(), steering.encode()]
    with writing(path, force) as scratch:
        for each, content in zip(paths, contents, strict=True):
            scratch.with_name(each.name).write_bytes(content)
    return paths


class _Animations:
    """Gathers the animations, and the pictures that they show."""

    def __init__(self, texture: Texture) -> None:
        self.animations: dict[str, Animation] = {}
        self.pictures: list[Picture] = []
        self.timing: dict[str, list[object]] = {}
        self._texture = texture
        self._numbers: dict[tuple[int, ...], int] = {}

    def add(self, drawn: Drawn, loops: bool) -> str:
        """Returns the animation's name: the tag's, unless only one of its frames is held."""
        order = self._texture.tags.get(drawn.tag) or range(len(self._texture))
        name = drawn.tag or "default"
        if drawn.frames not in (list(order), played_once(order)):
            name += f" (frame {drawn.frames[0]})"
        elif name in self.animations and repeats_of(order) and self.animations[name].loops != loops:
            name += " (once)"
        if name not in self.animations:
            numbers, durations_ms, starts = [], [], [0]
            following = drawn.frames[1:] + [drawn.frames[0] if loops else -1]
            seconds = self._texture.durations_s[drawn.frames].tolist()
            for first, last, shown_s in zip(drawn.frames, following, seconds, strict=True):
                between = self._texture.accepted.pictures.get((first, last), ())
                numbers.append(self._number((first,), None))
                numbers += [self._number((first, last, n), picture) for n, picture in enumerate(between)]
                durations_ms += [1000 * shown_s / (1 + len(between))] * (1 + len(between))
                starts.append(len(numbers))
            self.animations[name] = Animation(name, numbers, durations_ms, loops)
            self.timing[name] = [starts, seconds, drawn.frames]
        return name

    def _number(self, key: tuple[int, ...], picture: Picture | None) -> int:
        if key not in self._numbers:
            self._numbers[key] = len(self.pictures)
            self.pictures.append(picture or cutout(self._texture, key[0]))
        return self._numbers[key]


def _steering(context: Context) -> dict[str, Any]:
    texture, feel, gaits = context.texture, context.feel, context.gaits
    body, speeds = context.body, gaits.speeds_px_s * feel.speed * feel.travel
    numbers = {
        "responsiveness": feel.responsiveness,
        "run_speed": speeds[RUN],
        "walk_speed": speeds[WALK],
        "turn_rate": feel.turn_deg_s,
        "turn_time": turn_s(context),
        "brake_time": feel.brake_s,
        "jump_height": feel.jump_height,
        "rise_time": feel.rise_s,
        "fall_speed": feel.fall_speed,
        "air_control": feel.air_control,
        "accelerate_time": feel.accelerate_s,
        "tap_height": feel.tap_height,
        "coyote_time": feel.coyote_s,
        "buffer_time": feel.buffer_s,
        "top_fall_speed": feel.top_fall_speed,
        "knockback_time": feel.knockback_s,
        "length": texture.length_px,
    }
    return {
        "controller": context.controller.approach.value,
        "on_ground": feel.motion == "ground",
        **{name: float(number) for name, number in numbers.items()},
        "air_jumps": feel.air_jumps,
        "ways": gaits.ways,
        "rotates": texture.view == "top",
        "body": (-body.half_width, body.top, 2 * body.half_width, body.height),
    }


def _art(context: Context, gathered: _Animations) -> dict[str, Any]:
    gaits, rates = context.gaits, gait_rates(context)

    def shown(gait: int) -> list[list[object]]:
        loops = bool(gaits.loops[gait])
        return [[gathered.add(each, loops), each.mirrored, float(rates[gait])] for each in gaits.drawn[gait]]

    roles = [role for role in range(FIRST_ACTION) if role in (IDLE, RUN, JUMP, FALL) or gaits.has(role)]
    # Those that loop come first, so that an animation which is shared with them loops.
    roles.sort(key=lambda role: not gaits.loops[role])
    return {
        "gaits": {ROLE_NAMES[role]: shown(role) for role in roles},
        "actions": {gaits.tags[gait]: shown(gait) for gait in range(FIRST_ACTION, len(gaits.tags))},
        "strides": {
            ROLE_NAMES[role]: float(gaits.speeds_px_s[role] * context.feel.travel) for role in (WALK, RUN)
        },
        "timing": gathered.timing,
        "marks": context.marks,
        "entries": {ROLE_NAMES[role]: gaits.entries[role].tolist() for role in (IDLE, WALK, RUN)},
        "has_fall": gaits.has(FALL),
        "landing_time": landing_s(context),
    }


def _properties(values: dict[str, Any]) -> str:
    return "".join(f"{name} = {_literal(value)}\n" for name, value in values.items())


def _literal(value: Any) -> str:
    match value:
        case str():
            return quoted(value)
        case dict():
            return (
                "{" + ",".join(f"\n{_literal(key)}: {_literal(each)}" for key, each in value.items()) + "\n}"
            )
        case list():
            return f"[{', '.join(map(_literal, value))}]"
        case tuple():
            return f"Rect2({', '.join(_literal(float(each)) for each in value)})"
        case complex():
            return f"Vector2({_literal(value.real)}, {_literal(value.imag)})"
        case np.ndarray():
            return f"PackedVector2Array({', '.join(map(_literal, value.view(float).tolist()))})"
    return json.dumps(round(value, 9) if isinstance(value, float) else value)
