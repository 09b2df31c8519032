"""Run by a Python that has `bpy`: does the jobs in a JSON file, and writes the answers beside it."""

import json
import math
import sys
import time
from pathlib import Path

import bpy
from mathutils import Euler, Vector

FPS = 24


def from_gltf(point):
    return Vector((point[0], -point[2], point[1]))


def load(job):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FPS
    bpy.ops.import_scene.gltf(filepath=job["file"], disable_bone_shape=True)
    for thing in (*bpy.data.objects, *bpy.data.shape_keys):
        if job["animation"] is not None and (data := thing.animation_data):
            strips = [track.strips[0] for track in data.nla_tracks if track.name == job["animation"]]
            data.use_nla, data.action = False, strips[0].action if strips else None
            if strips:
                data.action_slot = strips[0].action_slot
    return bpy.context.scene


def go_to(scene, time_s):
    frame = time_s * FPS
    scene.frame_set(int(frame), subframe=frame % 1)


def pictures(job, folder):
    scene = load(job)
    scene.camera = camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.collection.objects.link(camera)
    render, lens = scene.render, camera.data
    render.engine, render.film_transparent = "BLENDER_WORKBENCH", True
    render.resolution_x = render.resolution_y = job["side_px"]
    scene.display.shading.color_type = "TEXTURE"
    lens.type, lens.ortho_scale = "ORTHO", job["across"]
    lens.clip_start, lens.clip_end = job["across"], 9 * job["across"]
    spent_s = []
    for index, shot in enumerate(job["shots"]):
        camera.rotation_euler = turn = Euler((math.radians(90 - shot["pitch"]), 0, math.radians(shot["yaw"])))
        camera.location = from_gltf(shot["target"]) + turn.to_matrix() @ Vector((0, 0, 5 * job["across"]))
        start_s = time.process_time()
        go_to(scene, shot["time_s"])
        bpy.ops.render.render()
        spent_s.append(time.process_time() - start_s)
        bpy.data.images["Render Result"].save_render(str(folder / f"{job['name']}-{index}.png"))
    return spent_s


def joints(job, folder):
    scene = load(job)
    rig = next(
        each for each in bpy.data.objects if each.type == "ARMATURE" and job["joints"][0] in each.pose.bones
    )
    places = []
    for time_s in job["times_s"]:
        go_to(scene, time_s)
        heads = (rig.matrix_world @ rig.pose.bones[name].head for name in job["joints"])
        places.append([(x, z, -y) for x, y, z in heads])
    return places


if __name__ == "__main__":
    path = Path(sys.argv[1])
    answers = [
        (joints if "joints" in job else pictures)(job, path.parent) for job in json.loads(path.read_text())
    ]
    path.with_name("answers.json").write_text(json.dumps(answers))
