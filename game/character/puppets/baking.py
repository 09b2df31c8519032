"""Draws a puppet's animations into one tagged sprite clip."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pygame

from game.character import ready_animations
from game.character.baking import Progress, Shot, check_bake_size, cropped, framing
from game.character.keys import Project
from game.character.puppets.actor import Actor
from game.character.puppets.swimmer import SWIM_FPS, Swimmer, koi_spine
from game.clips import Clip
from game.render.puppet import to_rgba
from inference.puppet.marionette import Marionette

Patch = tuple[pygame.Surface, tuple[int, int]]


def repertoire(yaw_deg: float = Shot.yaw_deg) -> Project:
    """What a puppet does when it is given no motion."""
    ready = ready_animations
    return Project(
        {
            "idle": ready.idle(),
            "walk": ready.walk(),
            "run": ready.run(),
            "turn": ready.turn(2 * yaw_deg),
            "jump": ready.jump(),
            "fall": ready.fall(),
            "land": ready.land(),
            "wave": ready.wave(),
        }
    )


def bake_puppet(
    marionette: Marionette,
    project: Project,
    shot: Shot,
    name: str = "baked",
    progress: Progress | None = None,
) -> Clip:
    """A creature swims under every tag, and `shot.height_px` is then its length."""
    if marionette.puppet.kind == "creature":
        return bake_swim(marionette, shot.height_px, name, [*project.animations, "swim"])
    return bake_figure(marionette, project, shot, name, progress)


def bake_figure(
    marionette: Marionette, project: Project, shot: Shot, name: str, progress: Progress | None = None
) -> Clip:
    staged, actor = framing(project, shot), Actor(marionette)
    view, count = replace(staged.view, anchor_px=(0, 0)), len(staged.frames)

    def patches() -> Iterator[Patch]:
        for tag, frames in staged.tags.items():
            pinned = {joint for key in project.animations[tag].keys for joint in key.controls.pins}
            for frame in frames:
                if progress:
                    progress(frame / count, f"Drawing frame {frame + 1} of {count}")
                shown = actor.show(staged.frames[frame][0], view, pinned=pinned)
                yield shown.picture, shown.corner

    return Clip.from_frames(_aligned(patches(), count, shot.in_place), staged.durations_ms, staged.tags, name)


def bake_swim(marionette: Marionette, length_px: int, name: str, tags: list[str]) -> Clip:
    swimmer, beat = Swimmer(marionette), koi_spine("beat")
    frames = _aligned((swimmer.paint(spine, 0j, 0.0, length_px) for spine in beat), len(beat), True)
    return Clip.from_frames(
        frames, [1000 / SWIM_FPS] * len(beat), {tag: list(range(len(beat))) for tag in tags}, name
    )


def _aligned(patches: Iterable[Patch], count: int, centred: bool) -> list[np.ndarray]:
    """Frames of one size, from pictures whose corners are counted from one origin.

    A drawing may be any shape, so the size of its frames is known only as they are drawn.
    """
    drawn: list[tuple[pygame.Surface, pygame.Rect]] = []
    whole = pygame.Rect()
    for picture, corner in patches:
        box = picture.get_rect(topleft=corner)
        whole = whole.union(box) if drawn else box
        check_bake_size(count, *whole.size)
        drawn.append((picture, box))
    frames = []
    while drawn:
        picture, box = drawn.pop(0)
        box = box.move(-whole.x, -whole.y)
        rgba, frame = to_rgba(picture), np.zeros((whole.height, whole.width, 4), np.uint8)
        frame[box.top : box.bottom, box.left : box.right] = rgba * (rgba[..., 3:] > 0)
        frames.append(frame)
    return cropped(frames, -whole.x if centred else None)
