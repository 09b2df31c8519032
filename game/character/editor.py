"""The project being edited: where the playhead is, the pose there, and undo."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

from game.character.opening import character_in
from game.character.project_file import project_fields
from game.core.undo import History
from inference.animation.acting import Acting
from inference.animation.control_edits import mirrored
from inference.animation.curves import Curves, acting_of, poser_for
from inference.animation.keys import Animation, Key, Project, unused_name
from inference.animation.ready_poses import READY_POSES
from inference.posing.controls import Controls
from inference.posing.pose import Pose
from inference.posing.skeleton import Skeleton
from inference.support.errors import InputError

_UNDO_STEPS = 300
_BETWEEN_SLACK_M = 0.03


@dataclass(frozen=True)
class _State:
    project: Project
    name: str
    frame: int


def new_project() -> Project:
    return Project({"idle": Animation((READY_POSES["Stand"],))})


def is_untouched(project: Project) -> bool:
    one_key = [len(animation.keys) for animation in project.animations.values()] == [1]
    return one_key and project_fields(project) == project_fields(new_project())


@lru_cache(maxsize=2)
def _curves(animation: Animation, skeleton: Skeleton) -> Curves:
    return Curves(animation, skeleton)


@lru_cache(maxsize=16)
def _between(animation: Animation, skeleton: Skeleton, frame: int) -> Key:
    return _curves(animation, skeleton).key_at(frame)


@lru_cache(maxsize=16)
def _solved(controls: Controls, skeleton: Skeleton) -> Pose:
    return poser_for(skeleton).solve(controls.pins, controls.facing, controls.orientations)


class Editor:
    """Edits that name the same `gesture`, such as the steps of one drag, undo together."""

    def __init__(self, project: Project) -> None:
        self._copied: tuple[Key, Skeleton] | None = None
        self.history = History(self._restore, _UNDO_STEPS)
        self.restart(project)

    def restart(self, project: Project) -> None:
        """Takes up other work. The copied pose stays, so that it can be carried between projects."""
        self.project, self.name, self.frame = project, next(iter(project.animations)), 0
        self.joint: str | None = None
        self.playing = False
        self.history.clear()
        self._part_frame = 0.0

    @property
    def animation(self) -> Animation:
        return self.project.animations[self.name]

    @property
    def curves(self) -> Curves:
        return _curves(self.animation, self.project.skeleton)

    @property
    def key(self) -> Key:
        """The key under the playhead, or the one that an edit would put there."""
        return self.animation.key_at(self.frame) or _between(
            self.animation, self.project.skeleton, self.frame
        )

    @property
    def on_key(self) -> bool:
        return self.animation.key_at(self.frame) is not None

    @property
    def pose(self) -> Pose:
        return self.pose_of(self.key)

    @property
    def unreachable(self) -> list[str]:
        """Between keys a pin cuts the corner of its limb's arc, and that small miss is nobody's mistake."""
        pose, slack_m = self.pose, 0 if self.on_key else _BETWEEN_SLACK_M
        return [
            name for name in pose.unreachable if math.dist(pose.positions[name], pose.rig[name]) > slack_m
        ]

    @property
    def acting(self) -> Acting:
        """At rest there is only the head wind, which spares a drag from solving every other key."""
        if self.playing:
            return self.curves.acting_at(self.frame)
        x, z = -self.pose.facing * self.animation.speed_m_s
        return acting_of(self.key, (x, 0.0, z))

    def pose_of(self, key: Key) -> Pose:
        return _solved(key.controls, self.project.skeleton)

    def go_to(self, frame: int, name: str | None = None) -> None:
        self.name = self.name if name is None else name
        self.frame = min(max(frame, 0), self.animation.frames - 1)
        self.playing = False

    def advance(self, dt_s: float) -> None:
        if self.playing:
            whole, self._part_frame = divmod(self._part_frame + dt_s * self.animation.fps, 1)
            self.frame = (self.frame + int(whole)) % self.animation.frames

    def edit(self, project: Project, gesture: str | None = None, name: str | None = None) -> None:
        self.history.record(_State(self.project, self.name, self.frame), gesture)
        self.project = project
        if name is not None:
            self.go_to(0, name)
        self.frame = min(self.frame, self.animation.frames - 1)

    def end_gesture(self) -> None:
        self.history.gesture = None

    def _restore(self, state: _State) -> _State:
        replaced, self.project = _State(self.project, self.name, self.frame), state.project
        self.go_to(state.frame, state.name)
        return replaced

    def set_animation(self, animation: Animation, gesture: str | None = None) -> None:
        self.edit(self.project.with_animation(self.name, animation), gesture)

    def set_key(self, key: Key, gesture: str | None = None) -> None:
        self.playing = False
        self.set_animation(self.animation.with_key(replace(key, frame=self.frame)), gesture)

    def set_controls(self, controls: Controls, gesture: str | None = None) -> None:
        self.set_key(replace(self.key, controls=controls), gesture)

    def toggle_key(self) -> None:
        if self.on_key:
            self.set_animation(self.animation.without_key(self.frame))
        else:
            self.set_key(self.key)

    def move_key(self, frame: int) -> None:
        """Carries the key under the playhead to a free frame."""
        if self.on_key and 0 <= frame < self.animation.frames and not self.animation.key_at(frame):
            keys = [
                replace(key, frame=frame) if key.frame == self.frame else key for key in self.animation.keys
            ]
            self.set_animation(self.animation.with_keys(keys), "move key")
            self.go_to(frame)

    def mirror(self) -> None:
        self.set_key(mirrored(self.key, self.pose))

    def copy(self) -> None:
        self._copied = self.key, self.project.skeleton

    def paste(self) -> None:
        if self._copied is None:
            raise InputError("There is no pose to paste; copy one first")
        self.set_key(self._fitted_key(*self._copied))

    def use_ready_pose(self, name: str) -> None:
        self.set_key(self._fitted_key(READY_POSES[name], Skeleton()))

    def add_animation(self, wanted_name: str, animation: Animation) -> None:
        name = unused_name(wanted_name, self.project.animations)
        self.edit(self.project.with_animation(name, animation), name=name)

    def bring_in(self, name: str, animation: Animation) -> None:
        """Adds a whole animation, in place of the one that a new project starts with if that is untouched."""
        if is_untouched(self.project):
            self.edit(replace(self.project, animations={name: animation}), name=name)
        else:
            self.add_animation(name, animation)

    def add_ready_animation(self, name: str, animation: Animation) -> None:
        self.bring_in(name, self._fitted(animation, Skeleton()))

    def rename_animation(self, name: str) -> None:
        name = name.strip()
        if not name or (name != self.name and name in self.project.animations):
            raise InputError(f"'{name}' cannot name this animation; choose a name that is not in use")
        renamed = {name if old == self.name else old: value for old, value in self.project.animations.items()}
        self.edit(replace(self.project, animations=renamed), name=name)

    def delete_animation(self) -> None:
        others = {name: value for name, value in self.project.animations.items() if name != self.name}
        if not others:
            raise InputError("A project needs one animation; add another before deleting this one")
        self.edit(replace(self.project, animations=others), name=next(iter(others)))

    def _fitted(self, animation: Animation, made_for: Skeleton) -> Animation:
        return character_in(self.project).fitted(animation, made_for, self.project.skeleton)

    def _fitted_key(self, key: Key, made_for: Skeleton) -> Key:
        return replace(self._fitted(Animation((key,)), made_for).keys[0], secondary=self.key.secondary)
