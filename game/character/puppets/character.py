"""A puppet as a character. It is posed on the project's skeleton, and shows that pose in its own flat way."""

from collections.abc import Iterator

import pygame

from game.character.character import Character, Picture
from game.character.puppets.actor import Actor
from game.character.puppets.performer import PuppetPerformer
from game.character.puppets.swimmer import SWIM_FPS, Swimmer, koi_spine
from game.clips.filming import Patch, Shot, Take
from game.render.figure import Acting, View
from game.render.figure.painter import VisiblePoints
from game.render.puppet import draw_bones, draw_puppet_shadow, to_rgba
from game.render.software import SoftwareCanvas
from inference.animation.keys import Project
from inference.posing import Pose
from inference.puppet.marionette import Marionette
from inference.support.errors import InputError


class PuppetCharacter(Character):
    is_painted = True

    def __init__(self, marionette: Marionette) -> None:
        self.marionette, self._actor = marionette, Actor(marionette)
        self.stride = self._actor.stride

    def __reduce__(self) -> tuple:
        return type(self), (self.marionette,)

    def picture(self, pose: Pose, view: View, acting: Acting, area: pygame.Rect, fine: bool) -> Picture:
        shown = self._actor.show(pose, view, area, acting.pinned)
        return shown.picture, shown.corner

    def patch(self, pose: Pose, view: View, acting: Acting, style: str) -> Patch:
        shown = self._actor.show(pose, view, pinned=acting.pinned)
        return to_rgba(shown.picture), shown.corner

    def draw(
        self, surface: pygame.Surface, pose: Pose, view: View, acting: Acting, fine: bool, with_skeleton: bool
    ) -> dict[str, complex]:
        canvas = SoftwareCanvas(surface)
        shown = self._actor.show(pose, view, surface.get_rect(), acting.pinned)
        draw_puppet_shadow(canvas, shown.shadow)
        canvas.draw(shown.picture, shown.corner)
        if with_skeleton:
            draw_bones(canvas, shown.joints)
        return shown.joints

    def surface(self, pose: Pose, view: View, acting: Acting) -> VisiblePoints:
        raise InputError("a drawing is painted already; bake it instead")

    def performer(self) -> PuppetPerformer:
        return PuppetPerformer(self._actor)

    def takes(self, project: Project, shot: Shot) -> dict[str, Take]:
        """A creature swims under every tag, and the shot's height is then its length."""
        if self.marionette.puppet.kind != "creature":
            return super().takes(project, shot)
        swimmer, beat = Swimmer(self.marionette), koi_spine("beat")

        def draw(view: View) -> Iterator[Patch]:
            for spine in beat:
                picture, corner = swimmer.paint(spine, 0j, 0.0, shot.height_px)
                yield to_rgba(picture), corner

        return dict.fromkeys([*project.animations, "swim"], Take(len(beat), SWIM_FPS, 0.0, draw))
