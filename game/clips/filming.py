"""Films a character's animations from one or more sides, into a tagged clip with one canvas and a steady pivot."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PIL import Image

from game.clips.clip import Clip, Frame, MadeWhenRead, whole_ms
from game.clips.limits import MAX_HELD_PIXELS
from inference.raster.patches import placed
from inference.raster.view import View
from inference.support.errors import InputError

Progress = Callable[[float, str], None]
# An RGBA picture, and its corner from where the world's origin is shown.
Patch = tuple[np.ndarray, tuple[int, int]]

HEIGHT_RANGE_PX = (32, 1024)
PIXEL_HEIGHT_PX = 64  # pixel art is small, unless a height is asked for
DIRECTIONS = (1, 4, 8)
STYLES = ("shaded", "toon", "pixel")
_YAWS_DEG = {"S": 0, "SE": -45, "E": -90, "NE": -135, "N": 180, "NW": 135, "W": 90, "SW": 45}
_BORDER_PX = 2


@dataclass(frozen=True)
class Shot:
    """`height_px` is the character's height when standing, and `in_place` takes out its travel.

    With several directions, `yaw_deg` is that of `S`.
    """

    yaw_deg: float = -70.0
    pitch_deg: float = 0.0
    height_px: int = 200
    in_place: bool = True
    directions: int = 1
    style: str = "shaded"  # of a model
    fps: float = 24.0  # of a model's own animations, which pixel art shows on twos

    def side_on(self, front_deg: float = 0.0) -> float:
        """The share of forward travel that crosses the picture, in the view that is most from the side."""
        return float(abs(np.sin(np.radians(self.yaw_deg - front_deg)))) if self.directions == 1 else 1.0

    def views(self, height_m: float) -> dict[str, View]:
        """By the ending that each gives a tag."""
        view = View(self.yaw_deg, self.pitch_deg, self.height_px / height_m)
        if self.directions == 1:
            return {"": view}
        points = list(_YAWS_DEG)[:: len(_YAWS_DEG) // self.directions]
        return {f"_{point}": replace(view, yaw_deg=self.yaw_deg + _YAWS_DEG[point]) for point in points}


@dataclass(frozen=True)
class Take:
    """One animation, ready to be drawn from any side."""

    frames: int
    fps: float
    speed_m_s: float
    draw: Callable[[View], Iterable[Patch]]
    front_deg: float = 0.0  # the yaw that sees it from ahead


def film(
    takes: dict[str, Take], shot: Shot, height_m: float, name: str, progress: Progress | None = None
) -> Clip:
    """A take that has several names is drawn once."""
    views = shot.views(height_m)
    names: dict[Take, list[str]] = {}
    for action, take in takes.items():
        names.setdefault(take, []).append(action)
    count = len(views) * sum(take.frames for take in names)
    patches: list[Patch] = []
    durations_ms, strides = [], {}
    tags: dict[str, list[int]] = {}
    low, high = np.full(2, np.inf), np.full(2, -np.inf)
    for take, actions in names.items():
        for ending, view in views.items():
            tags |= {
                action + ending: list(range(len(patches), len(patches) + take.frames)) for action in actions
            }
            durations_ms += [1000 / take.fps] * take.frames
            if take.speed_m_s and shot.in_place and shot.side_on(take.front_deg) > 0.25:
                strides[actions[0] + ending] = round(
                    take.speed_m_s * view.px_per_m * shot.side_on(take.front_deg), 1
                )
            for patch in take.draw(view):
                if progress:
                    progress(len(patches) / count, f"Drawing frame {len(patches) + 1} of {count}")
                picture, corner = _trimmed(*patch)
                patches.append((picture, corner))
                if picture.size:
                    low, high = (
                        np.minimum(low, corner),
                        np.maximum(high, np.add(corner, picture.shape[1::-1])),
                    )
                    check_bake_size(count, *(high - low).astype(int))
    if not np.isfinite(low).all():
        raise InputError(f"{name}: nothing of the character shows from that side")
    if shot.in_place:
        # The origin stays in the middle, so that a mirrored sprite stays where it stood.
        high[0] = max(high[0], -low[0])
        low[0] = -high[0]
    width, height = (high - low + 2 * _BORDER_PX).astype(int).tolist()
    frames = MadeWhenRead(
        len(patches), partial(_on_canvas, patches, low.astype(int) - _BORDER_PX, (width, height))
    )
    return Clip(frames, whole_ms(durations_ms), tags, width, height, name, strides=strides)


def check_bake_size(count: int, width: int, height: int) -> None:
    """A larger bake could not be opened again."""
    if int(width) * int(height) * count > MAX_HELD_PIXELS:
        raise InputError(
            f"{count} frames of {width}x{height} are too many to draw; "
            "choose fewer animations or directions, or a smaller height"
        )


def _trimmed(picture: np.ndarray, corner: Sequence[int]) -> Patch:
    left, top, right, bottom = Image.fromarray(picture).getbbox() or (0, 0, 0, 0)
    picture = picture[top:bottom, left:right]
    return np.where(picture[..., 3:] > 0, picture, 0), (corner[0] + left, corner[1] + top)


def _on_canvas(patches: list[Patch], low: np.ndarray, size: tuple[int, int], index: int) -> Frame:
    """Most of the canvas is clear, so only the patches are held."""
    picture, corner = patches[index]
    return placed(picture, corner - low, size)
