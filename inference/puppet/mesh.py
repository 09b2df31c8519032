"""A puppet's mesh: a layer of square cells for each part, bound to bones and bent by them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import ndimage

from inference.puppet.arap import Arap
from inference.puppet.masks import at, box_around, box_of, dilated, eroded, grown, span
from inference.puppet.parts import Limb, Parts
from inference.puppet.puppet import Puppet

# The bones are the torso, the head, and then these three of each limb.
TORSO, HEAD, LIMB_BONES = 0, 1, 3
CREATURE_BONES = 10
_CELLS_ALONG = 36
# The white edge, and how far layers overlap at a seam, as shares of the figure's size.
_RIM, _OVERLAP = 0.009, 0.01
_SHOULDER_PX = 20  # this near its pivot an arm only crosses the body's outline
_HELD, _LOOSE = 60.0, 1e-4


@dataclass(frozen=True)
class PartPicture:
    """One part's picture. It is RGBA, and `rim` is the alpha of the white edge beneath it."""

    picture: np.ndarray
    rim: np.ndarray | None
    corner: complex
    cells: slice
    is_solid: np.ndarray  # whether each of its cells is opaque, with a margin


@dataclass(frozen=True)
class Bones:
    """Each bone's start, its turn from the way that it was drawn, and its length over its drawn length."""

    starts: np.ndarray
    angles: np.ndarray
    stretches: np.ndarray


@dataclass(frozen=True, eq=False)
class Mesh:
    points: np.ndarray  # (V,), as drawn
    cells: np.ndarray  # (C, 4)
    layers: list[PartPicture]
    starts: np.ndarray  # (B,), as drawn
    spans: np.ndarray  # (B,): from each bone's start to its end
    owners: np.ndarray  # (V,): the bone that each point follows
    pins: np.ndarray  # (V,): how firmly
    blends: np.ndarray  # (C, B): the share of each bone's turn that a cell takes

    def __getstate__(self) -> dict[str, Any]:
        """A factorisation cannot be sent to another process, which makes its own."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    @cached_property
    def _arap(self) -> Arap:
        return Arap(self.points, self.cells, self.pins)

    @cached_property
    def _offsets(self) -> tuple[np.ndarray, np.ndarray]:
        """Each point from its bone's start, and the part of that which stretches with the bone."""
        offsets, spans = self.points - self.starts[self.owners], self.spans[self.owners]
        return offsets, spans * (offsets / spans).real.clip(0, 1)

    def bent(self, bones: Bones) -> np.ndarray:
        offsets, stretching = self._offsets
        own = self.owners
        targets = (offsets + stretching * (bones.stretches - 1)[own]) * np.exp(1j * bones.angles)[own]
        return self._arap.solve(targets + bones.starts[own], np.exp(1j * (self.blends @ bones.angles)))


def figure_mesh(puppet: Puppet, parts: Parts) -> Mesh:
    size_px = span(box_of(puppet.mask))
    grid = _Grid(puppet)
    joints = puppet.joints
    neck = joints["chest"] if parts.neck is None else parts.neck
    starts, spans = [joints["pelvis"], neck], [-1j, joints["head"] - neck + 1e-6]
    own = [parts.labels == label for label in range(len(parts.limbs) + 1)]
    for label, limb in enumerate(parts.limbs, 1):
        box = box_around(limb.joints[0], 1.5 * limb.radius + 2 * _OVERLAP * size_px)
        near = np.abs(grid.pixels[box] - limb.joints[0])
        for layer, other in ((0, label), (label, 0)):
            seam = grown(parts.labels[box] == layer, _OVERLAP * size_px) & (near < 1.5 * limb.radius + 3)
            own[layer][box] |= (seam | (near < 0.9 * limb.radius)) & (parts.labels[box] == other)
    pictures = [puppet.picture] * len(own)
    if parts.behind is not None and parts.without_arms is not None:
        for label in range(len(own)):
            if label and parts.limbs[label - 1].name.endswith("arm"):
                # An arm that lies against the body shares a line with it, and takes a copy.
                limb = parts.limbs[label - 1]
                shared = dilated(own[label] & puppet.mask, 5) & (parts.labels == 0)
                shared[box_around(limb.joints[0], limb.radius + _SHOULDER_PX)] = False
                own[label] |= shared
            else:
                own[label] |= parts.behind == label
                pictures[label] = parts.without_arms

    body = grid.add(pictures[0], own[0])
    above = ((grid.places(body) - neck) * np.conj(spans[HEAD])).real / abs(spans[HEAD])
    in_head = (above > 0) & (parts.neck is not None)
    owners = [np.where(in_head, HEAD, TORSO)]
    pins = [np.where(in_head, np.where(above > 2 * grid.cell_px, 1.0, _LOOSE), _HELD)]
    for label, limb in enumerate(parts.limbs, 1):
        first = len(starts)
        starts += list(limb.joints)
        spans += [*np.diff(limb.joints), limb.joints[2] - limb.joints[1]]
        # A stroke just turns on its pivot. A thick limb shares points with the body, so its outline goes on.
        is_thick = limb.radius > 0.6 * grid.cell_px
        welded = body[np.abs(grid.places(body) - limb.joints[0]) < 1.3 * limb.radius + 0.5 * grid.cell_px]
        added = grid.add(pictures[label], own[label], welded if is_thick else ())
        bone, firmness = _bound(limb, grid.places(added), grid.cell_px, is_thick)
        if parts.is_hand is not None and limb.name.endswith("arm"):
            hand, places = (
                dilated(parts.is_hand & own[label] & puppet.mask, 2 * grid.cell_px + 1),
                grid.places(added),
            )
            pivot, _, wrist = limb.joints
            is_held = at(hand, places) & (np.abs(places - pivot) > 0.6 * abs(wrist - pivot))
            bone, firmness = np.where(is_held, LIMB_BONES - 1, bone), np.where(is_held, _HELD, firmness)
        owners.append(first + bone)
        pins.append(firmness)
    return grid.mesh(np.array(starts), np.array(spans), np.concatenate(owners), np.concatenate(pins))


def creature_mesh(puppet: Puppet) -> Mesh:
    grid = _Grid(puppet)
    head, tail = puppet.ends
    length = tail - head if abs(tail - head) > 1 else 1
    local = (grid.places(grid.add(puppet.picture, np.ones(puppet.mask.shape, bool))) - head) / length
    owners = (local.real * CREATURE_BONES).astype(int).clip(0, CREATURE_BONES - 1)
    pins = np.where(np.abs(local.imag * length) < grid.cell_px, 1.0, 0.01)
    starts = head + length * np.arange(CREATURE_BONES) / CREATURE_BONES
    return grid.mesh(starts, np.full(CREATURE_BONES, length / CREATURE_BONES), owners, pins)


def _bound(limb: Limb, points: np.ndarray, cell_px: float, is_thick: bool) -> tuple[np.ndarray, np.ndarray]:
    """Each point's bone, and its pin. Points round a joint are left loose, for the solver to place."""
    spans = np.diff(limb.joints)
    lengths = np.abs(spans)
    shares = ((points[:, None] - limb.joints[:2]) / spans).real
    nearer = np.abs(points[:, None] - limb.joints[:2] - spans * shares.clip(0, 1)).argmin(axis=1)
    gone = np.where(nearer, lengths[0] + shares[:, 1] * lengths[1], shares[:, 0] * lengths[0])
    play = min(max(limb.radius, 0.6 * cell_px), 0.3 * limb.length)
    is_loose = (np.abs(gone - lengths[0]) < play) | (is_thick & (gone < 1.4 * play))
    # A shoe lies about its ankle, and turns by itself.
    is_end = (shares[:, 1] > 1 - 0.5 * play / lengths[1]) & (nearer == 1)
    return nearer + is_end, np.where(is_loose & ~is_end, _LOOSE, 2.0)


class _Grid:
    """Gathers the layers. Each has points of its own on one lattice, but for those welded to the body."""

    def __init__(self, puppet: Puppet) -> None:
        size_px = span(box_of(puppet.mask))
        self.cell_px = max(round(size_px / _CELLS_ALONG), 3)
        self._rim_px = _RIM * size_px * puppet.paper_edge
        height, width = puppet.mask.shape
        self.pixels = np.arange(width) + 0.5 + 1j * (np.arange(height)[:, None] + 0.5)
        self._points = np.zeros(0, complex)
        self._cells = np.zeros((0, 4), int)
        self._layers: list[PartPicture] = []

    def places(self, numbers: np.ndarray) -> np.ndarray:
        return self._points[numbers]

    def add(self, source: np.ndarray, own: np.ndarray, welded: Iterable[int] = ()) -> np.ndarray:
        """A layer of the pixels that are its `own`. Returns the numbers of its new points."""
        cell, alpha = self.cell_px, source[..., 3] * own
        rows, columns = box_of(alpha > 0) if alpha.any() else (slice(0, 1), slice(0, 1))
        pads = [(cell + side.start % cell, cell + -side.stop % cell) for side in (rows, columns)]
        picture = np.pad(source[rows, columns], [*pads, (0, 0)], mode="edge")
        picture[..., 3] = np.pad(alpha[rows, columns], pads)
        corner = complex(columns.start - pads[1][0], rows.start - pads[0][0])
        gaps = np.full(picture.shape[:2], np.inf)
        if alpha.any():
            gaps = ndimage.distance_transform_edt(picture[..., 3] < 64)
        rim = ((self._rim_px + 1 - gaps).clip(0, 1) * 255).astype(np.uint8) if self._rim_px else None
        shown = (gaps <= self._rim_px + 3) | (picture[..., 3] > 0)
        down, across = np.nonzero(shown.reshape(len(gaps) // cell, cell, -1, cell).any(axis=(1, 3)))
        opaque = eroded(picture[..., 3] > 250, 9)
        is_solid = opaque.reshape(len(gaps) // cell, cell, -1, cell).min(axis=(1, 3))[down, across]
        corners = corner + cell * ((across + 1j * down)[:, None] + [0, 1, 1 + 1j, 1j])
        places, cells = np.unique(corners, return_inverse=True)
        shared = {complex(self._points[number]): number for number in welded}
        numbers = np.array([shared.get(place, -1) for place in places.tolist()], int)
        is_new = numbers < 0
        numbers[is_new] = len(self._points) + np.arange(is_new.sum())
        own_cells = slice(len(self._cells), len(self._cells) + len(corners))
        self._layers.append(PartPicture(picture, rim, corner, own_cells, is_solid))
        self._points = np.concatenate([self._points, places[is_new]])
        self._cells = np.concatenate([self._cells, numbers[cells].reshape(-1, 4)])
        return numbers[is_new]

    def mesh(self, starts: np.ndarray, spans: np.ndarray, owners: np.ndarray, pins: np.ndarray) -> Mesh:
        """A loose point takes its share of each bone's turn from the held points about it."""
        cells, shares = self._cells, np.eye(len(starts))[owners]
        counts = np.maximum(np.bincount(cells.ravel(), minlength=len(shares)), 1)[:, None]
        for _ in range(12):
            sums = np.zeros_like(shares)
            np.add.at(sums, cells, shares[cells].mean(axis=1, keepdims=True))
            shares = np.where(pins[:, None] > _LOOSE, shares, sums / counts)
        blends = shares[cells].mean(axis=1)
        return Mesh(self._points, cells, self._layers, starts, spans, owners, pins, blends)
