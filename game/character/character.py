"""Whoever is posed: the heroine, a puppet or a model. The studio, bakes, paint-over and the games ask only this."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Protocol

import pygame

from game.character.reaching import Reacher
from game.clips.filming import Patch, Shot, Take
from game.render.canvas import Canvas
from game.render.figure import Acting, View, draw_shadow, draw_skeleton
from game.render.figure.painter import VisiblePoints
from inference.animation.curves import Curves
from inference.animation.fitting import fitted
from inference.animation.keys import Animation, ModelChoice, Project
from inference.animation.ready_animations import repertoire
from inference.posing.body import STANDARD
from inference.posing.export import motion_bytes
from inference.posing.pose import Pose
from inference.posing.skeleton import Skeleton
from inference.support.errors import InputError

# From the heroine's soles to the top of her ponytail, in heights of her skeleton.
DRAWN_HEIGHT = 1.19
Picture = tuple[pygame.Surface, tuple[int, int]]


class Performer(Protocol):
    """The body of a Reacher."""

    def cheer(self) -> None: ...
    def wince(self) -> None: ...
    def update(self, reacher: Reacher, dt_s: float) -> None: ...
    def draw(self, canvas: Canvas, camera: View, exact: bool, with_skeleton: bool = False) -> None: ...


class Character(ABC):
    """It can be pickled, to go to a job. What is given here suits a character with no body or motion of its own."""

    model: ModelChoice | None = None
    has_face = False  # whether it smiles and blinks
    is_painted = False  # whether it is somebody's own painting, with nothing to paint over
    front_deg = 0.0  # the yaw that sees its front
    stride = 1.0  # the length of its steps, as a share of those of the skeleton that it is posed on

    # Its skeleton

    def skeleton_for(self, project: Project) -> Skeleton:
        return STANDARD if project.model else project.skeleton

    def fitted(self, animation: Animation, made_for: Skeleton, skeleton: Skeleton) -> Animation:
        return fitted(animation, made_for, skeleton)

    def adopt(self, project: Project) -> Project:
        """The project as this character's. It is the same object if it is so already."""
        skeleton = self.skeleton_for(project)
        if (skeleton, self.model) == (project.skeleton, project.model):
            return project
        animations = {
            name: self.fitted(each, project.skeleton, skeleton) for name, each in project.animations.items()
        }
        return Project(animations, skeleton, self.model)

    def height_m(self, skeleton: Skeleton) -> float:
        """As it is drawn."""
        return DRAWN_HEIGHT * skeleton.height

    # Its picture

    @property
    def parts(self) -> dict[str, bool]:
        """Those that can be hidden, and whether each is shown."""
        return {}

    @abstractmethod
    def picture(self, pose: Pose, view: View, acting: Acting, area: pygame.Rect, fine: bool) -> Picture:
        """What of it lies in `area`, and the corner."""

    @abstractmethod
    def patch(self, pose: Pose, view: View, acting: Acting, style: str) -> Patch:
        """All of it, at its best, for a bake."""

    def draw(
        self, surface: pygame.Surface, pose: Pose, view: View, acting: Acting, fine: bool, with_skeleton: bool
    ) -> dict[str, complex]:
        """With its shadow. Returns where it shows any joint that is not where the pose has it, as x + iy."""
        draw_shadow(surface, pose, view)
        surface.blit(*self.picture(pose, view, acting, surface.get_clip(), fine))
        if with_skeleton:
            draw_skeleton(surface, pose, view)
        return {}

    @abstractmethod
    def surface(self, pose: Pose, view: View, acting: Acting) -> VisiblePoints:
        """For paint-over, which carries paint from frame to frame on it."""

    @abstractmethod
    def performer(self) -> Performer: ...

    # Its motion

    @property
    def own_animations(self) -> Sequence[str]:
        return ()

    def project_of(self, names: Sequence[str] = (), yaw_deg: float = Shot.yaw_deg) -> Project:
        """These of its own or the ready animations, as keys. With no names, those that it starts with."""
        ready = repertoire(yaw_deg)
        if unknown := [name for name in names if name not in ready.animations]:
            known = ", ".join([*self.own_animations, *ready.animations])
            raise InputError(f"there is no animation '{unknown[0]}'; choose from {known}")
        return self.adopt(Project({name: ready.animations[name] for name in names or ready.animations}))

    def takes(self, project: Project, shot: Shot) -> dict[str, Take]:
        """`project` is its own."""

        def take(animation: Animation) -> Take:
            curves = Curves(animation, project.skeleton)
            poses, speed_m_s = curves.filmed(shot.in_place)

            def draw(view: View) -> Iterator[Patch]:
                for frame, pose in enumerate(poses):
                    yield self.patch(pose, view, curves.acting_at(frame), shot.style)

            return Take(animation.frames, animation.fps, speed_m_s * self.stride, draw)

        return {name: take(animation) for name, animation in project.animations.items()}

    def own_takes(self, names: Sequence[str], shot: Shot) -> dict[str, Take]:
        """As `project_of`, but to film. With no names, all that it has."""
        takes = self.takes(self.project_of(names, shot.yaw_deg), shot)
        # The turn is from one side view to its mirror image.
        return {name: take for name, take in takes.items() if names or shot.directions == 1 or name != "turn"}

    def steering_takes(self, shot: Shot) -> dict[str, Take]:
        """What a game needs of it."""
        return self.own_takes(("idle", "walk", "run", "turn", "jump", "fall", "land"), shot)

    def exported(self, project: Project, name: str, suffix: str) -> bytes:
        """A file of the animation of that name."""
        animation = project.animations[name]
        return motion_bytes(Curves(animation, project.skeleton).poses(), animation.fps, suffix)
