"""Films rigged 3-D characters as training art, and knows where each pixel goes and whether it is hidden there."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from inference.gltf.model import Model, Stance, load_model
from inference.gltf.painting import model_ink, paint_model, placed
from inference.gltf.pixel_art import paint_pixel_art
from inference.gltf.sight import Sight, surface
from inference.raster.view import View, resized
from inference.support.errors import InputError

_STYLE_SHARES = {"shaded": 0.42, "toon": 0.24, "inked": 0.14, "pixel": 0.2}
# Limbs cross most in these animations, so together they are drawn this often.
_GAITS, _GAIT_SHARE = ("walk", "run", "gallop"), 0.7
_KEYS_A_CYCLE = (6, 12)
# Any other animation has keys this far apart.
_KEY_GAP_S = (0.06, 0.2)
# A point is hidden behind what stands this share of the model's size nearer.
_HIDING_GAP = 0.03


def read_models(folder: Path) -> list[Model]:
    models = [model for model in map(load_model, sorted(folder.glob("*.glb"))) if model.animations]
    if not models:
        raise InputError(f"{folder}: it holds no .glb file with an animation")
    return models


class Take:
    """One of the models, in a new build, colouring and style, seen from a new side.

    `moments` are counted in keys. The figure's size is a share of the side within the range `fill`.
    """

    def __init__(
        self,
        random: np.random.Generator,
        models: Sequence[Model],
        moments: Sequence[float],
        side_px: int,
        fill: tuple[float, float],
    ) -> None:
        self._model, stances = _acted(random, models, np.array(moments))
        self._stances, self._size = _rebuilt(random, self._model, stances), (side_px, side_px)
        self._style = random.choice(list(_STYLE_SHARES), p=list(_STYLE_SHARES.values()))
        self._line_px, self._cell_px = random.uniform(1.6, 4), int(random.choice([1, 2, 2, 2, 4]))
        self._curves = cv2.resize(random.uniform(0, 255, (4, 1, 3)), (1, 256))
        self._curves += random.uniform(0, 1) ** 0.5 * (np.arange(256)[:, None, None] - self._curves)
        side_on = random.choice([-90, 90]) + random.normal(0, 22)
        angles = (side_on if random.random() < 0.75 else random.uniform(0, 360), random.normal(6, 12))
        points = np.stack([View(*angles, 1).project(self._model.points(s).T) for s in self._stances])
        low, high = points[..., :2].min((0, 1)), points[..., :2].max((0, 1))
        zoom = random.uniform(*fill) * side_px / (high - low).max()
        anchor_px = side_px / 2 - zoom * (low + high) / 2 + random.uniform(-3, 3, 2)
        self._view = View(*angles, float(zoom), tuple(anchor_px))
        self._points = points * (zoom, zoom, 1) + (*anchor_px, 0)
        self._surfaces = [surface(self._model, s, self._view, self._size) for s in self._stances[:3]]

    def frame(self, at: int) -> np.ndarray:
        """Straight RGBA."""
        model, stance, side_px, cell_px = self._model, self._stances[at], self._size[0], self._cell_px
        if self._style == "inked":
            sight = Sight(model, stance, resized(self._view, 2), (2 * side_px,) * 2, margin_px=6)
            ink = placed(model_ink(sight, self._line_px), sight.corner, (2 * side_px,) * 2)
            cover = cv2.resize(ink, self._size, interpolation=cv2.INTER_AREA)
            return np.dstack([np.full((*self._size, 3), self._curves[0] / 2, np.uint8), cover])
        if self._style == "pixel":
            view, cells = resized(self._view, 1 / cell_px), (side_px // cell_px,) * 2
            frame = paint_pixel_art(model, [stance], view, cells)[0].repeat(cell_px, 0).repeat(cell_px, 1)
        else:
            frame = paint_model(model, stance, self._view, self._size, self._style)
        return np.dstack([cv2.LUT(frame[..., :3], self._curves.astype(np.uint8)), frame[..., 3]])

    def flows(self, at: int, toward: int, cell_px: int) -> np.ndarray:
        """(h, w, 4): each cell's move in pixels; 1 on the figure; and 1 if it shows there, or -1 if it is hidden.

        Both poses are among the first three.
        """
        cells = np.s_[cell_px // 2 :: cell_px]
        triangle, weights = (
            self._surfaces[at].triangle[cells, cells],
            self._surfaces[at].weights[:, cells, cells],
        )
        corners = self._model.mesh.triangles[:, triangle]
        here, there = ((self._points[pose][corners] * weights[..., None]).sum(0) for pose in (at, toward))
        xs, ys = np.moveaxis(there[..., :2].astype(int).clip(0, self._size[0] - 1), -1, 0)
        hidden = self._surfaces[toward].depth[ys, xs] > there[..., 2] + _HIDING_GAP * self._model.size
        known = np.dstack([(there - here)[..., :2], np.ones(hidden.shape), np.where(hidden, -1, 1)])
        return np.where(triangle[..., None] >= 0, known, 0)


def _acted(
    random: np.random.Generator, models: Sequence[Model], moments: np.ndarray
) -> tuple[Model, list[Stance]]:
    gait = random.random() < _GAIT_SHARE
    acts = [
        (model, animation)
        for model in models
        for name, animation in model.animations.items()
        if animation.duration_s > 2 * _KEY_GAP_S[1] and any(word in name.lower() for word in _GAITS) == gait
    ] or [(model, animation) for model in models for animation in model.animations.values()]
    model, animation = acts[random.integers(len(acts))]
    length_s = animation.duration_s or 1.0
    gap_s = length_s / random.uniform(*_KEYS_A_CYCLE) if gait else random.uniform(*_KEY_GAP_S)
    start_s = random.random() * (length_s - gap_s)
    return model, model.stances(animation, (start_s + gap_s * moments) % length_s)


def _rebuilt(random: np.random.Generator, model: Model, stances: list[Stance]) -> list[Stance]:
    """Few models make many builds: each bone, which lies along its y, gets a new girth, and the whole a new height."""
    girths = random.uniform(0.45, 1.1) * np.exp(random.normal(0, 0.15, len(stances[0].matrices)))
    slimming = np.ones((len(girths), 1, 4))
    slimming[:, 0, [0, 2]] = girths[:, None]
    # A character may hold all of its props at once, which would hide its legs.
    props = np.array(["mesh" in node and "skin" not in node for node in model.file.all("nodes")])
    if model.file.all("skins"):
        slimming[props & (random.random(len(props)) < 0.85), 0, :3] = 1e-3
    stretch = np.diag([1, random.uniform(0.85, 1.35), 1, 1])
    return [Stance(stretch @ stance.matrices * slimming, stance.morph_changes) for stance in stances]
