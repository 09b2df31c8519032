"""Small models, made with our own writer."""

from dataclasses import replace

import numpy as np

from game.clips.images import encode_image
from inference.animation.control_edits import moved
from inference.animation.curves import Curves
from inference.animation.fitting import fitted
from inference.animation.keys import Animation, Project
from inference.animation.ready_animations import walk
from inference.animation.ready_poses import READY_POSES
from inference.gltf.writing import GltfWriter
from inference.posing.body import STANDARD
from inference.posing.mannequin import mannequin_gltf

SQUARE = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], float)


def square(material=None, texture=None, sampler=None, uv_scale=1, **attributes):
    """Two triangles that face +Z, with the texture upright on them."""
    writer = GltfWriter({"asset": {"version": "2.0"}, "nodes": [{"name": "square", "mesh": 0}]})
    attributes = {
        "POSITION": SQUARE,
        "TEXCOORD_0": (SQUARE[:, :2] * (1, -1) + 1) / 2 * uv_scale,
        **attributes,
    }
    primitive = {"attributes": {name: writer.accessor(np.array(each)) for name, each in attributes.items()}}
    primitive |= {"indices": writer.accessor(np.array([0, 1, 2, 0, 2, 3]), "<u2"), "material": 0}
    writer.add("meshes", {"primitives": [primitive]})
    writer.add("materials", dict(material or {}))
    if texture is not None:
        writer.add("images", {"bufferView": writer._view(encode_image(np.array(texture, np.uint8), "PNG"))})
        writer.add("samplers", {"magFilter": 9728, **(sampler or {})})
        writer.add("textures", {"source": 0, "sampler": 0})
        writer.document["materials"][0].setdefault("pbrMetallicRoughness", {})["baseColorTexture"] = {
            "index": 0
        }
    return writer


def animated(writer, path, times_s, values, interpolation="LINEAR", name="move"):
    keys = np.array(values, float)
    sampler = {"input": writer.accessor(np.array(times_s)), "output": writer.accessor(keys)}
    channels = [{"sampler": 0, "target": {"node": 0, "path": path}}]
    writer.add(
        "animations",
        {"name": name, "samplers": [sampler | {"interpolation": interpolation}], "channels": channels},
    )
    return writer


def person(skeleton=STANDARD, travels=False):
    """The mannequin, with a walk called `Armature|Walk`."""
    animation = fitted(walk(), STANDARD, skeleton)
    poses = Curves(animation, skeleton).poses()[np.arange(animation.frames + 1) % animation.frames]
    if travels:
        ahead = np.outer(np.arange(len(poses)) / animation.fps * animation.speed_m_s, (0, 0, 1))[:, None]
        poses = replace(poses, rig_points=poses.rig_points + ahead)
    writer = mannequin_gltf(poses, animation.fps)
    writer.document["animations"][0]["name"] = "Armature|Walk"
    return writer


def node(writer, name):
    return next(at for at, each in enumerate(writer.document["nodes"]) if each.get("name") == name)


def saved(writer, path):
    path.write_bytes(writer.packed(path.suffix))
    return path


def jump_kick():
    stand, crouch, kick = (READY_POSES[name] for name in ("Stand", "Crouch", "Kick"))
    keys = (
        stand,
        replace(crouch, frame=5, timing="ease_in"),
        replace(kick, frame=12, controls=moved(kick.controls, shift=(0, 0.6, 0.4))),
        replace(crouch, frame=19, controls=moved(crouch.controls, shift=(0, 0, 0.8))),
        replace(stand, frame=25, controls=moved(stand.controls, shift=(0, 0, 0.8))),
    )
    return Project({"jump-kick": Animation(keys, 26, loop=False)})
