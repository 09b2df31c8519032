"""What a camera sees of a posed model: at each pixel its triangle, depth, colour and light."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from inference.gltf.materials import CLAMP, MIRROR, REPEAT, to_linear, to_srgb
from inference.gltf.model import Model, Stance
from inference.raster.triangles import Coverage, begin_raster, planes
from inference.raster.view import LIGHT, View, resized

# Depths are scaled as though every model were this big, so that the ink's distances suit them all.
FIGURE_M = 1.7
_BEHIND_M = 0.01
_SMALLEST_AREA_PX2 = 1e-4
_LINEAR = to_linear(np.linspace(0, 1, 256)).astype(np.float32)
_SRGB_STEPS = 4095
_SRGB = np.rint(to_srgb(np.linspace(0, 1, _SRGB_STEPS + 1)) * 255).astype(np.uint8)


@dataclass(frozen=True)
class Fragments:
    """Pixels of the canvas, each on one of the drawn triangles."""

    pixels: np.ndarray  # in the flattened canvas
    triangle: np.ndarray  # among `Sight.drawn`
    column: np.ndarray
    row: np.ndarray


class Sight:
    """Its canvas is the part of the picture that the model covers, `oversample` times finer.

    `corner` and `size` place that part in the picture, in the picture's own pixels.
    """

    def __init__(
        self,
        model: Model,
        stance: Stance,
        view: View,
        picture_size: tuple[int, int],
        oversample: int = 1,
        margin_px: int = 1,
    ) -> None:
        self.model, self.mesh, self.oversample = model, model.mesh, oversample
        self._view, (world, self._normals) = resized(view, oversample), _skinned(model, stance)
        to_screen = self._view.matrix.astype(np.float32)
        self.points = to_screen[:, :3] @ world + to_screen[:, 3:]  # (3, P): x, y and depth
        self.points[2] -= self.points[2].mean()
        self.points[2] *= FIGURE_M / (model.size * stance.scale)
        self._px_per_unit = self._view.px_per_m * stance.scale
        self.px_per_m = self._px_per_unit * model.size / FIGURE_M

        low = (self.points[:2].min(axis=1) // oversample).clip(0, picture_size).astype(int) - margin_px
        high = (self.points[:2].max(axis=1) // oversample).clip(0, picture_size).astype(int) + 1 + margin_px
        self.corner: tuple[int, int] = tuple(low.tolist())
        self.size: tuple[int, int] = tuple((high - low).tolist())
        self.points[:2] -= (low * oversample).astype(np.float32)[:, None]

        x, y = self.points[:2].take(self.mesh.triangles, 1)
        area = (x[2] - x[0]) * (y[1] - y[0]) - (x[1] - x[0]) * (y[2] - y[0])
        self.facing = area > 0  # (T,)
        # A sprite must not lose a fin as it turns, so an open shell's back fills what would be left empty.
        two_sided = self.mesh.two_sided | self.mesh.in_open_shell if oversample > 1 else self.mesh.two_sided
        shown = (area > _SMALLEST_AREA_PX2) | (two_sided & (area < -_SMALLEST_AREA_PX2))
        # In a small picture most triangles fall between the pixels' centres.
        for corners in np.rint(x), np.rint(y):
            shown &= (corners[0] != corners[1]) | (corners[0] != corners[2])
        self.drawn = np.flatnonzero(shown)

    @cached_property
    def coverage(self) -> Coverage:
        size = (self.size[0] * self.oversample, self.size[1] * self.oversample)
        x, y, depth_m = self._corners
        fill = begin_raster(x, y, depth_m, size)
        return fill(self._alpha_test if self.mesh.materials.cutoffs.any() else None)

    @cached_property
    def visible(self) -> Fragments:
        pixels = np.flatnonzero(self.coverage.keys.ravel() > 0)
        return self._fragments(self.coverage.triangle(self.coverage.keys.take(pixels)), pixels)

    def interpolated(self, values: np.ndarray, fragments: Fragments) -> np.ndarray:
        """Values (3, drawn) at the triangles' corners, at each fragment."""
        a, b, c = planes(self._corners[0], self._corners[1], values)
        triangle = fragments.triangle
        return a.take(triangle) * fragments.column + b.take(triangle) * fragments.row + c.take(triangle)

    def light(self) -> np.ndarray:
        """How squarely each visible pixel faces the light, from -1 to 1."""
        at_vertices = (LIGHT @ self._view.axes).astype(np.float32) @ self._normals
        side = np.where(self.facing.take(self.drawn), np.float32(1), np.float32(-1))
        return self.interpolated(at_vertices.take(self._vertices) * side, self.visible).clip(-1, 1)

    def colours(self, fragments: Fragments) -> np.ndarray:
        """Base colours (n, 4), as sRGB and alpha."""
        colours = self._texels(fragments).view(np.uint8).reshape(-1, 4)
        if self.mesh.tinted:
            tints = [
                self.interpolated(of.take(self._vertices), fragments).clip(0, 1) for of in self.mesh.colours
            ]
            for channel in range(3):
                linear = _LINEAR.take(colours[:, channel]) * tints[channel]
                colours[:, channel] = _SRGB.take((linear * _SRGB_STEPS + 0.5).astype(np.intp))
            colours[:, 3] = colours[:, 3] * tints[3] + 0.5
        return colours

    @cached_property
    def _corners(self) -> np.ndarray:
        """(3, 3, drawn): x, y and depth."""
        corners = self.points.take(self.mesh.triangles.take(self.drawn, 1), 1)
        only_fills = ~(self.facing | self.mesh.two_sided).take(self.drawn)
        corners[2, :, only_fills] = self.points[2].min() - _BEHIND_M
        return corners

    @cached_property
    def _vertices(self) -> np.ndarray:
        return self.mesh.corners.take(self.drawn, 1)

    def _fragments(self, triangle: np.ndarray, pixels: np.ndarray) -> Fragments:
        width = self.size[0] * self.oversample
        row = pixels // width
        column = (pixels - row * width).astype(np.float32)
        return Fragments(pixels, triangle.astype(np.intp), column, row.astype(np.float32))

    def _alpha_test(self, triangle: np.ndarray, pixels: np.ndarray) -> np.ndarray:
        cutoffs = self.mesh.materials.cutoffs.take(self.mesh.material_of.take(self.drawn)).take(triangle)
        shown = cutoffs == 0
        tested = np.flatnonzero(~shown)
        alpha = self.colours(self._fragments(triangle.take(tested), pixels.take(tested)))[:, 3]
        shown[tested] = alpha >= cutoffs.take(tested)
        return shown

    def _texels(self, fragments: Fragments) -> np.ndarray:
        materials, material = self.mesh.materials, self.mesh.material_of.take(self.drawn)
        if (materials.levels[1:] == 1).all():
            return materials.texels.take(materials.levels[0, material, 0]).take(fragments.triangle)
        detail = _detail(self.model).take(self.drawn) - np.log2(self._px_per_unit)
        level = np.rint(detail).clip(0, materials.levels.shape[2] - 1).astype(np.intp)
        first, *sides = materials.levels[:, material, level].take(fragments.triangle, 1)
        places = []
        for coordinate, wraps, side in zip(self.mesh.uv, materials.wraps, sides, strict=True):
            along = self.interpolated(coordinate.take(self._vertices), fragments)
            wrapped = along - np.floor(along)
            if (wraps != REPEAT).any():
                wrap = wraps.take(material).take(fragments.triangle)
                wrapped = np.where((wrap == MIRROR) & (np.floor(along) % 2 == 1), 1 - wrapped, wrapped)
                wrapped = np.where(wrap == CLAMP, along.clip(0, 1), wrapped)
            places.append(np.minimum((wrapped * side.astype(np.float32)).astype(np.int32), side - 1))
        return materials.texels.take(first + places[1] * sides[0] + places[0], mode="clip")


@lru_cache(maxsize=1)
def _skinned(model: Model, stance: Stance) -> tuple[np.ndarray, np.ndarray]:
    """Points and normals in the world. The studio shows one stance in three views."""
    return model.points(stance), model.mesh.turned_normals(model.bones(stance)[:, :3, :3])


@lru_cache(maxsize=4)
def _detail(model: Model) -> np.ndarray:
    """log2 of each triangle's texels to a unit of length. It is taken at rest, so no mipmap flickers."""
    mesh = model.mesh
    u, v = mesh.uv[:, mesh.corners[1:]] - mesh.uv[:, None, mesh.corners[0]]
    texels = np.abs(u[0] * v[1] - u[1] * v[0]) * mesh.materials.levels[1:, mesh.material_of, 0].prod(axis=0)
    return np.log2(texels / (2 * model.areas + 1e-30) + 1e-30) / 2


@dataclass(frozen=True)
class Surface:
    """Which point of the mesh each pixel of a picture shows."""

    triangle: np.ndarray  # (height, width), -1 where there is none
    weights: np.ndarray  # (3, height, width), barycentric, of the points `model.mesh.triangles[:, triangle]`
    depth: np.ndarray  # (height, width): as `view.project` gives it, and -inf where there is none


def surface(model: Model, stance: Stance, view: View, size: tuple[int, int]) -> Surface:
    sight = Sight(model, stance, view, size, margin_px=0)
    seen = sight.visible
    # The canvas may end one pixel past the picture.
    shape = (size[1] + 1, size[0] + 1)
    triangle, weights, depth = np.full(shape, -1), np.zeros((3, *shape), np.float32), np.full(shape, -np.inf)
    rows, columns = seen.row.astype(int) + sight.corner[1], seen.column.astype(int) + sight.corner[0]
    shares = np.stack([sight.interpolated(one[:, None], seen).clip(1e-9, 1) for one in np.eye(3)])
    shares /= shares.sum(axis=0)
    triangle[rows, columns], weights[:, rows, columns] = sight.drawn.take(seen.triangle), shares
    depths = view.project(model.points(stance).T)[:, 2]
    depth[rows, columns] = (depths[model.mesh.triangles[:, triangle[rows, columns]]] * shares).sum(axis=0)
    return Surface(triangle[:-1, :-1], weights[:, :-1, :-1], depth[:-1, :-1])
