"""A user's model as a character: stood on the stage, moved by its own animations or by ours, and written back."""

import re
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from inference.animation.acting import Acting
from inference.animation.curves import Curves, poser_for
from inference.animation.fitting import fitted
from inference.animation.keying import KEYED_FPS, keyed
from inference.animation.keys import Animation, ModelChoice, Project, unused_name
from inference.gltf.file import read_gltf, reporting_damage, side_files
from inference.gltf.humanoid import HEIGHT_M, Humanoid, humanoid_of
from inference.gltf.model import Stance, model_of
from inference.gltf.nodes import PATHS
from inference.gltf.retargeting import controls_of, stance_of, transforms_of
from inference.gltf.root_motion import Motion, sampled
from inference.gltf.writing import GltfWriter
from inference.posing.anatomy.choice import NotABody
from inference.posing.anatomy.joint_map import map_path, map_paths
from inference.posing.anatomy.names import meaning
from inference.posing.pose import Pose
from inference.posing.skeleton import Skeleton
from inference.support.errors import InputError
from inference.support.outputs import reading

# What an animation may be called, for each thing that a steered sprite does.
_ROLES = {
    "idle": "idle|stand",
    "walk": "walk",
    "run": "run(?![b-mo-z])|gallop|sprint|fly|swim|move",
    "jump": "jump",
}
# Something flat, such as a fish, is sized as though it were this share of its length tall.
_FLATTEST = 0.25
# A head this share of the length from the middle shows which way an animal faces.
_HEAD_AHEAD = 0.15


class Figure:
    """`model` lacks the hidden parts. The body is measured with them, so hiding a hat changes no pose."""

    def __init__(self, choice: ModelChoice) -> None:
        self.choice, self.whole = choice, model_of(read_gltf(choice.path))
        self.model = model_of(self.whole.file, choice.hidden) if choice.hidden else self.whole
        self.files = [choice.path, *side_files(self.whole.file), *map_paths(choice.path)]
        self._humanoid: Humanoid | None = None
        try:
            with reporting_damage(choice.path):
                self._humanoid = humanoid_of(self.whole)
        except NotABody as error:
            self._why_not = str(error).partition(":")[0]

    @property
    def is_humanoid(self) -> bool:
        return self._humanoid is not None

    @property
    def humanoid(self) -> Humanoid:
        if self._humanoid is None:
            path = self.choice.path
            raise InputError(
                f"{path}: it cannot be posed, as {self._why_not}; --bake draws its own animations, "
                f"or name its joints in {map_path(path).name}"
            )
        return self._humanoid

    @cached_property
    def stage(self) -> np.ndarray:
        """(4, 4), from its own world to where it is 1.72 m tall."""
        if self._humanoid:
            return self._humanoid.stage
        points = self.whole.points(self.whole.rest)
        low, high = points.min(axis=1), points.max(axis=1)
        stage = np.diag([*[HEIGHT_M / max(high[1] - low[1], _FLATTEST * self.whole.size)] * 3, 1])
        stage[:3, 3] = -stage[0, 0] * np.array([(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2])
        return stage

    @cached_property
    def front_deg(self) -> float:
        """The yaw that sees its front. A person is turned to face +Z, but an animal's head may lie any way."""
        heads = [at for at, name in enumerate(self.whole.nodes.names) if meaning(name) == ("head", "")]
        if self.is_humanoid or not heads:
            return 0.0
        x, _, z, _ = self.stage @ self.whole.rest.matrices[heads[0], :, 3]
        is_clear = np.hypot(x, z) > _HEAD_AHEAD * self.whole.size * self.stage[0, 0]
        return 90.0 * round(np.degrees(np.arctan2(x, z)) / 90) if is_clear else 0.0

    @cached_property
    def roles(self) -> dict[str, str]:
        """For each role that it has, the animation with the plainest name."""
        names = sorted(self.model.animations, key=len)
        found = {
            role: next((name for name in names if re.search(rf"(?<![a-z])(?i:{words})", name)), None)
            for role, words in _ROLES.items()
        }
        return {role: name for role, name in found.items() if name}

    def own_motion(self, name: str, fps: float, in_place: bool = True) -> Motion:
        return sampled(self.model, self.model.animation(name), self.stage, fps, in_place)

    def stance(self, pose: Pose, acting: Acting) -> Stance:
        body, stance = self.humanoid, stance_of(self.humanoid, pose, acting.grip)
        if acting.secondary and acting.secondary[0] in self.model.animations:
            animation, share = self.model.animations[acting.secondary[0]], acting.secondary[1]
            own = self.model.stances(animation, share * animation.duration_s)[0].matrices
            nodes, leaders = body.secondary, body.leaders[body.secondary]
            stance.matrices[nodes] = stance.matrices[leaders] @ np.linalg.pinv(own[leaders]) @ own[nodes]
        return stance

    def posed_motion(self, animation: Animation, in_place: bool) -> Motion:
        """`animation` is on its own skeleton."""
        curves = Curves(animation, self.humanoid.skeleton)
        poses, speed_m_s = curves.filmed(in_place)
        stances = [self.stance(pose, curves.acting_at(frame)) for frame, pose in enumerate(poses)]
        return Motion(stances, animation.fps, animation.loop, speed_m_s)

    def own_keys(self, name: str) -> Animation:
        body, motion = self.humanoid, self.own_motion(name, KEYED_FPS)
        stances = motion.stances + motion.stances[:1] if motion.loops else motion.stances
        poses = poser_for(body.skeleton).solve_many([controls_of(body, stance) for stance in stances])
        animation = keyed(replace(poses, points=poses.rig_points), motion.fps)
        keys = tuple(
            replace(key, secondary=(name, key.frame / max(len(stances) - 1, 1)))
            for key in animation.keys
            if key.frame < len(motion.stances)
        )
        speed_m_s = motion.speed_m_s if motion.loops else 0.0
        return replace(
            animation, keys=keys, frames=len(motion.stances), loop=motion.loops, speed_m_s=speed_m_s
        )

    def fitted(self, animation: Animation, made_for: Skeleton) -> Animation:
        return fitted(animation, made_for, self.humanoid.skeleton, self.humanoid.clear_wrists)

    def exported(self, project: Project, suffix: str) -> bytes:
        """The model as it was, with the project's animations. One whose name is taken gets a number."""
        body, nodes, file = self.humanoid, self.whole.nodes, self.whole.file
        with reporting_damage(file.path):
            writer = GltfWriter.continuing(file)
        # What its own animations move is set too, or an engine would leave it where the last of them did.
        own = {(node, path) for node, path in file.animated if path in PATHS}
        taken = {str(each.get("name")) for each in file.all("animations")} | set(self.whole.animations)
        for name, animation in project.animations.items():
            stances = self.posed_motion(self.fitted(animation, project.skeleton), in_place=False).stances
            transforms = transforms_of(body, self.whole, stances + stances[:1] if animation.loop else stances)
            noise = 1e-5 * np.abs(nodes.rest).max(axis=0)
            changed = ~np.isclose(transforms, nodes.rest, 1e-4, noise).all(axis=0)
            moved = {(int(node), path) for path, at in PATHS.items() for node in changed[:, at].nonzero()[0]}
            name = unused_name(name, taken)
            taken.add(name)
            writer.animate(name, animation.fps, transforms, sorted(own | moved))
        return writer.packed(suffix)


def open_figure(choice: ModelChoice) -> Figure:
    """It is read again only once it, or its joint map, has changed."""
    watched = [path for path in (choice.path, *map_paths(choice.path)) if path.is_file()]
    figure = _cached_figure(choice, tuple((path.absolute(), path.stat().st_mtime_ns) for path in watched))
    reading(*figure.files)
    return figure


@lru_cache(maxsize=2)
def _cached_figure(choice: ModelChoice, _versions: tuple) -> Figure:
    return Figure(choice)
