"""A user's 3-D model as a character, and as the body of a Reacher."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np
import pygame

from game.character.character import DRAWN_HEIGHT, Character, Picture
from game.character.patter import Patter
from game.clips.filming import Patch, Shot, Take
from game.clips.formats.model import own_take, steering_takes, take_of
from game.render.canvas import Canvas
from game.render.figure import Acting, View, draw_skeleton
from game.render.figure.painter import VisiblePoints
from game.render.figure.shadow import paint_shadow
from game.render.surfaces import to_surface
from inference.animation.curves import poser_for
from inference.animation.fitting import fitted_controls
from inference.animation.keys import Animation, ModelChoice, Project
from inference.gltf import MODEL_SUFFIXES
from inference.gltf.figure import Figure, open_figure
from inference.gltf.humanoid import HEIGHT_M
from inference.gltf.model import Stance
from inference.gltf.painting import covered_px, paint_patch
from inference.gltf.retargeting import stance_of
from inference.gltf.root_motion import Motion
from inference.gltf.sight import Sight
from inference.posing.body import STANDARD
from inference.posing.geometry import unit
from inference.posing.pose import Pose
from inference.posing.skeleton import NECK, Skeleton
from inference.raster.view import resized

# On the jetty a short body is enlarged toward the heroine's reach, but to no more than this many times her height.
_TALLEST = 1.15
# The pixels that a moving figure may cover, which is about what the heroine does in the studio.
_MOST_MOVING_PX = 30_000


class ModelCharacter(Character):
    def __init__(self, choice: ModelChoice) -> None:
        self.model, self.figure = replace(choice, path=choice.path.absolute()), open_figure(choice)
        self.front_deg = self.figure.front_deg

    def __reduce__(self) -> tuple:
        return type(self), (self.model,)

    def skeleton_for(self, project: Project) -> Skeleton:
        return self.figure.humanoid.skeleton

    def fitted(self, animation: Animation, made_for: Skeleton, skeleton: Skeleton) -> Animation:
        return self.figure.fitted(animation, made_for)

    def height_m(self, skeleton: Skeleton) -> float:
        return HEIGHT_M

    @cached_property
    def parts(self) -> dict[str, bool]:
        nodes = zip(self.figure.whole.nodes.names, self.figure.whole.file.all("nodes"), strict=True)
        return {name: name not in self.figure.choice.hidden for name, node in nodes if "mesh" in node}

    def picture(self, pose: Pose, view: View, acting: Acting, area: pygame.Rect, fine: bool) -> Picture:
        return _picture(self.figure, _stance(self.figure, pose, acting), view, area, fine)

    def patch(self, pose: Pose, view: View, acting: Acting, style: str) -> Patch:
        still = Motion([_stance(self.figure, pose, acting)], 1.0, False, 0.0)
        return next(iter(take_of(self.figure.model, still, style).draw(view)))

    def surface(self, pose: Pose, view: View, acting: Acting) -> VisiblePoints:
        model, stance = self.figure.model, _stance(self.figure, pose, acting)
        drawn = Sight(model, stance, view, (1, 1)).drawn
        return VisiblePoints(
            view.project(model.points(stance).T).T.astype(np.float32), model.mesh.triangles[:, drawn]
        )

    def performer(self) -> "ModelPerformer":
        return ModelPerformer(self.figure)

    @property
    def own_animations(self) -> Sequence[str]:
        return list(self.figure.model.animations)

    def project_of(self, names: Sequence[str] = (), yaw_deg: float = Shot.yaw_deg) -> Project:
        figure = self.figure
        steering = [name for role, name in figure.roles.items() if role != "jump"]
        animations = {}
        for name in names or steering or ("idle", "walk", "run"):
            if own := figure.model.animation_named(name):
                animations[own.name] = figure.own_keys(own.name)
            else:
                animations |= super().project_of([name], yaw_deg).animations
        return Project(animations, figure.humanoid.skeleton, self.model)

    def takes(self, project: Project, shot: Shot) -> dict[str, Take]:
        return {
            name: take_of(self.figure.model, self.figure.posed_motion(animation, shot.in_place), shot.style)
            for name, animation in project.animations.items()
        }

    def own_takes(self, names: Sequence[str], shot: Shot) -> dict[str, Take]:
        """Its own are played as the file has them, and not through keys."""
        figure = self.figure
        takes: dict[str, Take] = {}
        for name in names or self.own_animations:
            if figure.is_humanoid and not figure.model.animation_named(name):
                takes |= super().own_takes([name], shot)
            else:
                takes[figure.model.animation(name).name] = own_take(figure, name, shot)
        return takes or self.steering_takes(shot)

    def steering_takes(self, shot: Shot) -> dict[str, Take]:
        return steering_takes(self.figure, shot)

    def exported(self, project: Project, name: str, suffix: str) -> bytes:
        """As glTF it is the model itself, with every animation of the project."""
        if suffix in MODEL_SUFFIXES:
            return self.figure.exported(project, suffix)
        return super().exported(project, name, suffix)


# The studio shows one pose in three views.
_stance = lru_cache(maxsize=1)(Figure.stance)


def _picture(figure: Figure, stance: Stance, view: View, area: pygame.Rect, fine: bool) -> Picture:
    """Unless it is `fine`, a large figure is drawn smaller and enlarged."""
    share = 1.0 if fine else min((_MOST_MOVING_PX / covered_px(figure.model, stance, view)) ** 0.5, 1.0)
    size = int(area.right * share) + 1, int(area.bottom * share) + 1
    rgba, (left, top) = paint_patch(
        figure.model, stance, resized(view, share), size, "toon", 2 if fine else 1
    )
    picture = to_surface(rgba.take([2, 1, 0, 3], axis=2), bgra=True)
    if share < 1:
        picture = pygame.transform.smoothscale_by(picture, 1 / share)
    return picture, (round(left / share), round(top / share))


class ModelPerformer(Patter):
    """It keeps up on its own legs, and its arm stretches to the fingertips if it must."""

    def __init__(self, figure: Figure) -> None:
        self._figure, self._body = figure, figure.humanoid
        self._poser = poser_for(self._body.skeleton)
        own = self._body.skeleton
        to_her_reach = (STANDARD.rest[NECK, 1] + STANDARD.arm) / (own.rest[NECK, 1] + own.arm)
        self.size = float(np.clip(to_her_reach, 1, _TALLEST * DRAWN_HEIGHT))
        self._front_m = 1.5 * float(self._body.girths[:, 1:].sum(axis=1).max())
        super().__init__(self.size * own.leg / STANDARD.leg)

    def pose(self) -> Pose:
        skeleton, tips = self._body.skeleton, self.fingertips / self.size
        (controls,) = fitted_controls([self.controls()], STANDARD, skeleton, self._body.clear_wrists)
        pins = dict(controls.pins)
        for wrist, tip, effort in zip(("l_wrist", "r_wrist"), tips, self.reacher.efforts, strict=True):
            # The hand passes in front of a big head, and not through it.
            tip[2] = max(tip[2], pins["neck"][2] + self._front_m)
            reaching = tip - unit(tip - pins["neck"]) * skeleton.hand
            pins[wrist] = pins[wrist] + (reaching - pins[wrist]) * effort
        return self._poser.solve(pins, controls.facing, controls.orientations)

    def draw(self, canvas: Canvas, camera: View, exact: bool, with_skeleton: bool = False) -> None:
        pose, detail = self.pose(), canvas.detail
        camera = replace(
            camera, px_per_m=camera.px_per_m * self.size, target=tuple(np.divide(camera.target, self.size))
        )
        view, area = resized(camera, detail), pygame.Rect(0, 0, *np.multiply(canvas.rect.size, detail))
        stance = stance_of(self._body, pose, stretching=True)
        layers = paint_shadow(area, pose, view), _picture(self._figure, stance, view, area, fine=False)
        for picture, corner in layers:
            canvas.draw(picture, np.divide(corner, detail), scale=1 / detail)
        if with_skeleton:
            draw_skeleton(canvas, pose, camera)
