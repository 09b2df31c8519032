"""The side panel's pages: the pose, the selected joint, the animation, and exports."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from game.character.editor import Editor
from game.clips.filming import DIRECTIONS, HEIGHT_RANGE_PX, PIXEL_HEIGHT_PX, STYLES, Shot
from game.tools.studio.casting import Casting
from game.tools.studio.files import Files
from game.tools.studio.handles import aim_axis, joint_label
from game.tools.studio.viewports import Viewports
from game.ui.containers import Row, Tabs
from game.ui.dialogs import ask_text, choose
from game.ui.root import Ui
from game.ui.widget import Widget
from game.ui.widgets import Button, Choice, Label, Slider, Toggle, attribute
from inference.animation import ready_animations
from inference.animation.control_edits import aimed, faced, pinned, unpinned
from inference.animation.keys import Animation
from inference.animation.ready_poses import READY_POSES
from inference.posing.geometry import from_rotation_vectors
from inference.posing.skeleton import CONTROLLERS, JOINTS

_TWIST_STEP_DEG = 15
_OVER_A_MAP_DEG = 30.0
_ANGLES = {"Side-on": (Shot.yaw_deg, Shot.pitch_deg), "Isometric": (-45.0, 30.0), "Overhead": (180.0, 85.0)}
_TIMINGS = {
    "smooth": "Smooth",
    "hold": "Hold",
    "ease_in": "Ease in",
    "ease_out": "Ease out",
    "ease_both": "Ease in and out",
}
_READY_ANIMATIONS = ("idle", "walk", "run", "turn", "wave")


def side_panel(ui: Ui, editor: Editor, viewports: Viewports, files: Files) -> Tabs:
    pages = {
        "Pose": _pose_page(editor, viewports, files.casting),
        "Joint": _joint_page(editor, viewports),
        "Animate": _animate_page(ui, editor, files.casting),
        "Export": _export_page(viewports, files),
    }
    return Tabs(pages)


def _heading(text: str) -> Label:
    return Label(text, 14, "muted", bold=True)


def _button(text: str, on_press: Callable[[], object], primary: bool = False) -> Button:
    return Button(text, on_press, primary, size=14)


def _slider(editor: Editor, *args: Any, **options: Any) -> Slider:
    """A slider whose whole drag is one step to undo."""
    slider = Slider(*args, **options)
    slider.on_release = lambda _: editor.end_gesture()
    return slider


def _pose_page(editor: Editor, viewports: Viewports, casting: Casting) -> list[Widget]:
    def share(label: str, read: Callable[[], float], fields: Callable[[float], dict[str, Any]]) -> Slider:
        def change(value: float) -> None:
            editor.set_key(replace(editor.key, **fields(value)), label)

        return _slider(editor, label, read, 0, 1, change, show=lambda value: f"{value:.0%}")

    smile = share("Smile", lambda: editor.key.smile, lambda to: {"smile": to})
    blink = share("Blink", lambda: editor.key.blink, lambda to: {"blink": to})
    left = share("Left fist", lambda: editor.key.grip[0], lambda to: {"grip": (to, editor.key.grip[1])})
    right = share("Right fist", lambda: editor.key.grip[1], lambda to: {"grip": (editor.key.grip[0], to)})
    ready = [_button(name, partial(editor.use_ready_pose, name)) for name in READY_POSES]
    return [
        _heading("Ready poses"),
        *(Row(*ready[first : first + 3]) for first in range(0, len(ready), 3)),
        _heading("This pose"),
        Row(_button("Mirror", editor.mirror), _button("Copy", editor.copy), _button("Paste", editor.paste)),
        Choice(
            "Timing",
            _TIMINGS,
            lambda: editor.key.timing,
            lambda how: editor.set_key(replace(editor.key, timing=how)),
        ),
        Row(smile, blink, gap=20).shown_if(lambda: casting.character.has_face),
        Row(left, right, gap=20).shown_if(lambda: not casting.character.is_painted),
        _heading("Show"),
        _button("Parts of the model", casting.ask_parts).shown_if(lambda: casting.character.parts),
        Toggle("Handles", **attribute(viewports, "show_handles")),
        Toggle("Skeleton", **attribute(viewports, "show_skeleton")),
        Toggle("Onion skin", **attribute(viewports, "show_onion")),
    ]


def _joint_page(editor: Editor, viewports: Viewports) -> list[Widget]:
    def joint() -> str:
        return editor.joint or JOINTS[0]

    def pin(on: bool) -> None:
        controls = editor.key.controls
        editor.set_controls(
            pinned(controls, joint(), editor.pose.positions[joint()]) if on else unpinned(controls, joint())
        )

    def coordinate(axis: int, label: str, low: float, high: float) -> Slider:
        def change(value: float) -> None:
            point = editor.pose.positions[joint()].copy()
            point[axis] = value + viewports.focus[axis]
            editor.set_controls(pinned(faced(editor.key.controls, editor.pose.facing), joint(), point), label)

        # The slider spans the stage where she now is, however far she has travelled, but reads in the world.
        def on_stage() -> float:
            return editor.pose.positions[joint()][axis] - viewports.focus[axis]

        def reading(value: float) -> str:
            return f"{value + viewports.focus[axis]:z.2f} m"

        return _slider(editor, label, on_stage, low, high, change, step=0.01, show=reading)

    def aim(on: bool) -> None:
        editor.set_controls(
            aimed(editor.key.controls, joint(), editor.pose.rotations[joint()] if on else None)
        )

    def twist(by_deg: float) -> None:
        turned = editor.pose.rotations[joint()] @ from_rotation_vectors(
            aim_axis(joint()) * np.radians(by_deg)
        )
        editor.set_controls(aimed(editor.key.controls, joint(), turned))

    def face(angle_deg: float) -> None:
        angle = np.radians(angle_deg)
        editor.set_controls(faced(editor.key.controls, (np.sin(angle), np.cos(angle))), "facing")

    def hold_facing(on: bool) -> None:
        editor.set_controls(faced(editor.key.controls, editor.pose.facing if on else None))

    aiming: list[Widget] = [
        Toggle("Aimed by its arrow", lambda: joint() in editor.key.controls.orientations, aim),
        Row(
            _button("Twist left", partial(twist, -_TWIST_STEP_DEG)),
            _button("Twist right", partial(twist, _TWIST_STEP_DEG)),
        ),
    ]
    return [
        Choice("", {name: joint_label(name) for name in JOINTS}, joint, partial(setattr, editor, "joint")),
        Toggle("Pinned", lambda: joint() in editor.key.controls.pins, pin),
        coordinate(0, "Across (x)", -1.5, 1.5),
        coordinate(1, "Up (y)", 0, 2.5),
        coordinate(2, "Forward (z)", -1.5, 1.5),
        *(widget.shown_if(lambda: joint() in CONTROLLERS) for widget in aiming),
        _heading("Whole body"),
        Toggle("Facing is set", lambda: editor.key.controls.facing is not None, hold_facing),
        _slider(
            editor, "Facing", lambda: np.degrees(np.arctan2(*editor.pose.facing)), -180, 180, face, "°", 1
        ),
    ]


def _animate_page(ui: Ui, editor: Editor, casting: Casting) -> list[Widget]:
    def change(name: str, value: Any) -> None:
        editor.set_animation(replace(editor.animation, **{name: value}), name)

    def number(label: str, name: str, low: float, high: float, unit: str, step: float) -> Slider:
        def read() -> float:
            return getattr(editor.animation, name)

        return _slider(editor, label, read, low, high, partial(change, name), unit, step)

    def rename() -> None:
        ask_text(ui, "Its name, and its tag when baked", editor.rename_animation, editor.name)

    def set_length(frames: float) -> None:
        change("frames", max(int(frames), editor.animation.keys[-1].frame + 1))

    def switch(label: str, name: str) -> Toggle:
        def flip(on: Any) -> None:
            editor.set_animation(replace(editor.animation, **{name: on}))

        return Toggle(label, lambda: getattr(editor.animation, name), flip)

    def add_own(name: str) -> None:
        editor.add_animation(name, casting.character.project_of([name]).animations[name])
        editor.playing = True

    def ask_own() -> None:
        answers = {name: partial(add_own, name) for name in casting.character.own_animations}
        choose(ui, "Open it as keys", answers)

    def add_ready(name: str) -> None:
        editor.add_ready_animation(name, getattr(ready_animations, name)())
        editor.playing = True

    def add() -> None:
        still = Animation((replace(editor.key, frame=0),))
        answers = {
            "From this pose": partial(editor.add_animation, "animation", still),
            "A copy of this animation": partial(editor.add_animation, editor.name, editor.animation),
        }
        choose(ui, "A new animation", answers)

    def trim(before: bool) -> None:
        first, last = (editor.frame, editor.animation.frames - 1) if before else (0, editor.frame)
        editor.set_animation(editor.curves.trimmed(first, last))
        editor.go_to(0 if before else last)

    return [
        Choice("", lambda: list(editor.project.animations), lambda: editor.name, partial(editor.go_to, 0)),
        Row(_button("New", add), _button("Rename", rename), _button("Delete", editor.delete_animation)),
        _slider(editor, "Length", lambda: editor.animation.frames, 1, 240, set_length, "frames", 1),
        number("Frame rate", "fps", 1, 60, "fps", 1),
        number("Ground speed", "speed_m_s", 0, 6, "m/s", 0.05),
        switch("Loops", "loop"),
        switch("Thrown arcs in the air", "arcs"),
        _heading("Cut away the frames"),
        Row(_button("Before here", partial(trim, True)), _button("After here", partial(trim, False))),
        _heading("Add a ready animation"),
        Row(*(_button(name.capitalize(), partial(add_ready, name)) for name in _READY_ANIMATIONS)),
        _button("One of the model's own", ask_own).shown_if(lambda: casting.character.own_animations),
    ]


def _export_page(viewports: Viewports, files: Files) -> list[Widget]:
    def camera(label: str, name: str, low: float, high: float) -> Slider:
        return Slider(label, low=low, high=high, unit="°", step=1, **attribute(viewports.orbit, name))

    def filmed(action: Callable[[], None]) -> None:
        # Of several directions, S faces the camera, unless the view is the isometric one.
        if files.shot.directions == 8 or (files.shot.directions == 4 and viewports.orbit.yaw_deg != -45):
            viewports.orbit.yaw_deg = 0.0
        files.change_shot(yaw_deg=viewports.orbit.yaw_deg, pitch_deg=viewports.orbit.pitch_deg)
        action()

    def look_from(yaw_deg: float, pitch_deg: float) -> None:
        viewports.orbit.yaw_deg, viewports.orbit.pitch_deg = yaw_deg, pitch_deg

    def set_height(height_px: float) -> None:
        files.change_shot(height_px=int(height_px))

    def set_directions(count: int) -> None:
        files.change_shot(directions=count)
        if count > 1:
            look_from(0.0, _OVER_A_MAP_DEG)

    def set_style(style: str) -> None:
        files.change_shot(style=style, height_px=PIXEL_HEIGHT_PX if style == "pixel" else Shot.height_px)

    def set_every(frames: float) -> None:
        files.every = int(frames)

    counts, styles = {count: str(count) for count in DIRECTIONS}, {name: name.capitalize() for name in STYLES}
    paint_over: list[Widget] = [
        _heading("Paint over them"),
        Slider("A key every", lambda: files.every, 1, 12, set_every, "frames", 1),
        Row(
            _button("Export keys", partial(filmed, files.export_keys)),
            _button("Paint between", files.ask_paint),
        ),
    ]
    style = Choice("Style", styles, lambda: files.shot.style, set_style)
    return [
        _heading("Motion"),
        Row(
            _button("BVH", partial(files.export_motion, ".bvh")),
            _button("glTF", partial(files.export_motion, ".glb")),
        ),
        _heading("Sprites, from the large view's angle"),
        Row(*(_button(name, partial(look_from, *angles)) for name, angles in _ANGLES.items())),
        Row(camera("Yaw", "yaw_deg", -180, 180), camera("Pitch", "pitch_deg", 0, 85), gap=20),
        Slider("Height", lambda: files.shot.height_px, *HEIGHT_RANGE_PX, set_height, "px", 8, log=True),
        Choice("Directions", counts, lambda: files.shot.directions, set_directions),
        style.shown_if(lambda: files.casting.character.model),
        Toggle("On the spot", lambda: files.shot.in_place, lambda on: files.change_shot(in_place=on)),
        _button("Bake all animations", partial(filmed, files.bake), primary=True),
        *(widget.shown_if(lambda: not files.casting.character.is_painted) for widget in paint_over),
    ]
