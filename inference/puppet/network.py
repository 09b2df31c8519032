"""Asks the network what a picture shows. `assets/models/drawing.md` is its card. Points are x + iy."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from PIL import Image
from scipy.special import expit, softmax

from inference.puppet.masks import box_of, dilated, middle_of, pieces, points_of, resized, span
from inference.puppet.puppet import JOINTS_OF, LIMBS
from inference.support.folders import ASSETS
from inference.support.sessions import open_session

MODEL = ASSETS / "models" / "drawing.onnx"
SIDE_PX = 160
JOINTS = (*JOINTS_OF["figure"], "tail")
OTHER_SIDE = [JOINTS.index({"l_": "r_", "r_": "l_"}.get(name[:2], name[:2]) + name[2:]) for name in JOINTS]
KINDS = ("nothing", "figure", "creature")
# Parts lie in two planes: the first four of these, and over them the arms, and the hands with what they hold.
BODY, HEAD, L_LEG, R_LEG, L_ARM, R_ARM, L_HAND, R_HAND = range(1, 9)
LEG_PARTS, ARM_PARTS, HAND_PARTS = (L_LEG, R_LEG), (L_ARM, R_ARM), (L_HAND, R_HAND)
PLANE_LABELS = 5
# How many logits tell the kind, the quarter turns, the facing, and which limbs are drawn.
FACTS = (len(KINDS), 4, 3, 4)
_MIRRORED_PARTS = [[0], [1]], [[0, 1, 2, 4, 3], [0, 2, 1, 4, 3]]  # each plane, and its labels
_MIRRORED_FACTS = [0, 1, 2, 3, 6, 5, 4, 9, 8, 7, 11, 10, 13, 12]
# A close look has this much room for the figure's size, within what the training examples had.
_ROOM = 1.33
_CREATURE_ODDS = 0.15
_PEAK_CELLS = 2.5  # a joint's heat within this distance of its peak places it


@dataclass(frozen=True)
class Sight:
    """What was seen in one square of a picture. All but the first two are chances."""

    corner: complex
    side_px: float
    parts: np.ndarray  # (2, PLANE_LABELS, SIDE_PX, SIDE_PX)
    heat: np.ndarray  # (len(JOINTS), SIDE_PX / 4, SIDE_PX / 4)
    kinds: np.ndarray
    turns: np.ndarray  # that it lies 0 to 3 quarter turns clockwise
    facings: np.ndarray  # left, front, right
    limbs: np.ndarray

    @property
    def cover(self) -> np.ndarray:
        """The chance that each pixel is the figure's."""
        return 1 - self.parts[0, 0] * self.parts[1, 0]

    @property
    def clarity(self) -> float:
        """How sure it is of the pixels that may be the figure's."""
        cover = self.cover
        return float(cover[cover >= min(0.2, cover.max())].mean())

    @property
    def likeness(self) -> float:
        """How sure it is of a figure's pixels, head and two surest limbs."""
        ends = sorted(self.joint(names[-1])[1] for names in LIMBS.values())
        return (self.clarity + self.joint("head")[1] + (ends[2] + ends[3]) / 2) / 3

    @property
    def is_creature(self) -> bool:
        """Fins pass for arms and legs, but figures are seldom taken for creatures at all."""
        _, figure, creature = self.kinds
        return bool(creature > _CREATURE_ODDS * figure)

    def joint(self, name: str) -> tuple[complex, float]:
        """Where it is in the picture, and the chance that it is thereabouts."""
        heat = self.heat[JOINTS.index(name)].ravel()
        cells = points_of(np.ones(self.heat.shape[1:], bool))
        near = np.where(np.abs(cells - cells[heat.argmax()]) <= _PEAK_CELLS, heat, 0)
        place = near @ cells / near.sum() / self.heat.shape[-1]
        return complex(self.corner + self.side_px * place), float(near.sum())

    def within(self, corner: complex, zoom: float) -> "Sight":
        """For a cutting whose pixel p is at `corner + zoom * p` in the picture."""
        return replace(self, corner=(self.corner - corner) / zoom, side_px=self.side_px / zoom)

    def over(self, planes: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
        """Its (..., SIDE_PX, SIDE_PX) planes on the pixels of a picture of that shape."""
        step = SIDE_PX / self.side_px
        return _tent(self.corner.imag, step, shape[0]) @ planes @ _tent(self.corner.real, step, shape[1]).T

    def bounds(self) -> tuple[complex, float]:
        """The middle and the size, in the picture, of the likeliest figure."""
        cover = self.cover
        likely = cover >= min(0.3, 0.5 * cover.max())
        labels, _ = pieces(dilated(likely, 9))
        worth = cover * np.sqrt(resized(self.heat.sum(axis=0), cover.shape))
        box = box_of(likely & (labels == np.bincount(labels[likely], worth[likely]).argmax()))
        scale = self.side_px / SIDE_PX
        return self.corner + scale * middle_of(box), scale * max(span(box), 12)


def _tent(start: float, step: float, count: int) -> np.ndarray:
    """(count, SIDE_PX): the weights of linear interpolation at evenly spaced pixels."""
    places = step * (np.arange(count)[:, None] + 0.5 - start) - 0.5
    return np.maximum(1 - np.abs(places - np.arange(SIDE_PX)), 0).astype(np.float32)


@cache
def _session() -> Any:
    return open_session(MODEL)


def _ask(rgb: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The chances of the parts and of the joints' places, and the logits of the facts."""
    parts, heat, facts = _session().run(None, {"rgb": rgb.transpose(2, 0, 1)[None] / np.float32(255)})
    parts = softmax(parts.reshape(2, PLANE_LABELS, SIDE_PX, SIDE_PX), axis=1)
    return parts, softmax(heat[0], axis=(1, 2)), facts[0]


def look(image: Image.Image, middle: complex, size_px: float, twice: bool = False) -> Sight:
    """At a figure of about that size, in an RGB picture. Looking `twice` averages with the mirror image."""
    side_px = _ROOM * size_px
    corner, scale = middle - side_px * (0.5 + 0.5j), SIDE_PX / side_px
    starts, limits = np.array([corner.real, corner.imag]), np.array(image.size)
    low = np.ceil(-starts * scale).clip(0, SIDE_PX - 1).astype(int)
    high = np.floor((limits - starts) * scale).clip(low + 1, SIDE_PX).astype(int)
    box = (np.array([low, high]) / scale + starts).clip(0, limits).ravel()
    seen = np.asarray(image.resize(tuple(high - low), Image.Resampling.HAMMING, tuple(box), reducing_gap=3))
    rgb = np.full((SIDE_PX, SIDE_PX, 3), np.median(seen[::4, ::4], axis=(0, 1)), np.uint8)
    rgb[low[1] : high[1], low[0] : high[0]] = seen
    parts, heat, facts = _ask(rgb)
    if twice:
        other_parts, other_heat, other_facts = _ask(rgb[:, ::-1])
        parts = (parts + other_parts[_MIRRORED_PARTS][..., ::-1]) / 2
        heat = (heat + other_heat[OTHER_SIDE, :, ::-1]) / 2
        facts = (facts + other_facts[_MIRRORED_FACTS]) / 2
    kinds, turns, facings, limbs = np.split(facts, np.cumsum(FACTS)[:-1])
    return Sight(corner, side_px, parts, heat, softmax(kinds), softmax(turns), softmax(facings), expit(limbs))


def search(image: Image.Image) -> tuple[Sight, int]:
    """A close look at the main figure, once the picture is given that many quarter turns anticlockwise."""
    size = complex(*image.size)
    page = look(image, size / 2, max(image.size) / _ROOM * 1.04)
    near = look(image, *page.bounds())
    middle, size_px = near.bounds()
    sight = look(image, middle, size_px, twice=True)
    turns = int((near.turns + 2 * sight.turns).argmax())
    if not turns or sight.is_creature:
        return sight, 0
    turned = image.rotate(90 * turns, expand=True)
    middle = (middle - size / 2) / 1j**turns + complex(*turned.size) / 2
    other = look(turned, middle, size_px, twice=True)
    if other.is_creature:
        return replace(sight, kinds=other.kinds), 0
    # Most pictures are upright, so one is turned only if it then looks clearly so.
    return (other, turns) if other.turns[0] > max(0.8, 4 * sight.turns[0]) else (sight, 0)
