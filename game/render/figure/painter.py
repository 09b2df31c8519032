"""Paints the posed mesh: skin it, rasterise it, shade it, add the face and ink it."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from game.render.figure.armature import BONES, HEAD_CENTRE, bone_matrices
from game.render.figure.costume import body_lofts
from game.render.figure.face import paint_face
from game.render.figure.head import head_lofts
from game.render.figure.loft import Skin, build_mesh
from game.render.figure.palette import LIGHT_STEPS, TONE_TABLE, Material
from inference.animation.acting import Acting
from inference.posing.pose import Pose
from inference.raster.ink import INK, ink_lines, lay_ink, line_width_px, pen_reach_px
from inference.raster.patches import reduced
from inference.raster.triangles import Coverage, begin_raster, planes
from inference.raster.view import LIGHT, View, resized

Box = tuple[int, int, int, int]  # left, top, right, bottom

_MODELLED_HEIGHT_M = 1.72
# A pixel lies in a cast shadow when the one this far toward the light is much nearer the camera.
_CAST_REACH_M, _CAST_STEP_M = 0.022, 0.03
_INK_PIXEL = np.array([*INK[::-1], 0], np.uint8).view(np.uint32)[0]
_HEAD = BONES.index("head")


@dataclass(frozen=True)
class VisiblePoints:
    """The posed mesh as the camera sees it. A point has the same index in every pose."""

    points: np.ndarray  # (3, V): pixel x, pixel y and metres toward the camera
    triangles: np.ndarray  # (3, T): those that face the camera


@cache
def _mesh(subdivisions: int) -> Skin:
    return build_mesh([*body_lofts(), *head_lofts()], subdivisions)


def build_meshes() -> None:
    """Spares the first pictures that work."""
    _mesh(0)
    _mesh(1)


class Painting:
    """The part of the figure within `bounds`. Making one does about half the work, and `finish` does the rest.

    Oversampling also rounds the mesh, and is much slower.
    """

    def __init__(self, pose: Pose, view: View, acting: Acting, bounds: Box, oversample: int = 1) -> None:
        bones, view, self._acting = _modelled(pose, view, acting)
        self._oversample, self._line_px = oversample, line_width_px(view.px_per_m) * oversample
        view, mesh = resized(view, oversample), _mesh(min(oversample - 1, 1))
        to_screen = _to_screen(bones, view)
        points, light = _skin(mesh, to_screen, _light_in_bones(bones, view))

        margin = pen_reach_px(self._line_px) + 1
        low = np.maximum(points[:2].min(axis=1), np.multiply(bounds[:2], oversample)) - margin
        high = np.minimum(points[:2].max(axis=1), np.multiply(bounds[2:], oversample)) + margin
        corner = (low // oversample).astype(int)
        size = np.maximum(np.ceil(high / oversample).astype(int) - corner, margin) * oversample
        points[:2] -= (corner * oversample)[:, None]
        to_screen[:, :2, 3] -= corner * oversample

        self._facing, corners, self._materials = _front_triangles(mesh, points)
        x, y, depth_m = points.take(corners, 1)
        self._cover = begin_raster(x, y, depth_m, size.tolist())
        self._light = planes(x, y, (light.take(corners) + 1) * np.float32(LIGHT_STEPS / 2))
        self._corner, self._px_per_m = (int(corner[0]), int(corner[1])), view.px_per_m
        self._edges, self._points = mesh.edges, points
        self._head, self._head_to_screen = bones[_HEAD], to_screen[_HEAD]

    def finish(self) -> tuple[np.ndarray, tuple[int, int]]:
        """BGRA with straight alpha, and its corner."""
        coverage, px_per_m = self._cover(), self._px_per_m
        height, width = coverage.keys.shape
        pixels = np.flatnonzero(coverage.keys.ravel() > 0)
        keys = coverage.keys.take(pixels)
        triangle = coverage.triangle(keys).astype(np.intp)
        row = pixels // width
        column, row = (pixels - row * width).astype(np.float32), row.astype(np.float32)

        a, b, c = (plane.take(triangle) for plane in self._light)
        level = (a * column + b * row + c).clip(0, LIGHT_STEPS - 1)
        level *= _lit(coverage, pixels, keys, px_per_m)
        material = self._materials.take(triangle)
        colours = TONE_TABLE.take(material * LIGHT_STEPS + level.astype(np.intp))

        face = np.flatnonzero(material == Material.FACE)
        shown = np.stack([column.take(face) + 0.5, row.take(face) + 0.5, coverage.depth_m(keys.take(face))])
        to_head = np.linalg.inv(self._head_to_screen[:, :3])
        on_head = (to_head @ (shown - self._head_to_screen[:, 3:])).astype(np.float32)
        features, gaze = colours.take(face), _gaze(self._head, self._acting)
        paint_face(features.view(np.uint8).reshape(-1, 4), on_head, gaze, self._acting, px_per_m)
        colours[face] = features

        canvas = np.full(width * height, _INK_PIXEL)
        canvas[pixels] = colours
        _soften_joins(canvas, pixels, material, width)
        ink = ink_lines(self._edges, self._points, self._facing, coverage, px_per_m, self._line_px)
        lay_ink(canvas, ink.ravel(), INK[::-1])
        return reduced(canvas.view(np.uint8).reshape(height, width, 4), self._oversample), self._corner


def survey(pose: Pose, view: View, acting: Acting) -> VisiblePoints:
    bones, view, acting = _modelled(pose, view, acting)
    points, _ = _skin(_mesh(1), _to_screen(bones, view), _light_in_bones(bones, view))
    return VisiblePoints(points, _front_triangles(_mesh(1), points)[1])


def _modelled(pose: Pose, view: View, acting: Acting) -> tuple[np.ndarray, View, Acting]:
    """A taller or shorter body is the modelled one seen from nearer or farther, so all of it stays in proportion."""
    size = pose.skeleton.height / _MODELLED_HEIGHT_M
    view = replace(view, px_per_m=view.px_per_m * size, target=tuple(np.divide(view.target, size)))
    if acting.look_at is not None:
        acting = replace(acting, look_at=tuple(np.divide(acting.look_at, size)))
    positions = {name: point / size for name, point in pose.rig.items()}
    return bone_matrices(positions, pose.rotations, acting), view, acting


def _to_screen(bones: np.ndarray, view: View) -> np.ndarray:
    to_screen = view.matrix[:, :3] @ bones
    to_screen[:, :, 3] += view.matrix[:, 3]
    return to_screen


def _light_in_bones(bones: np.ndarray, view: View) -> np.ndarray:
    light = (LIGHT @ view.axes) @ bones[:, :, :3]
    return light / np.linalg.norm(light, axis=1, keepdims=True)


def _skin(mesh: Skin, to_screen: np.ndarray, light_in_bone: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Screen points (3, V), and how squarely each faces the light."""
    per_bone = np.column_stack([to_screen.reshape(-1, 12), light_in_bone]).astype(np.float32)
    per_point = (mesh.blends @ per_bone).T.take(mesh.blend_of_point, 1)
    matrix, (x, y, z) = per_point[:12].reshape(3, 4, -1), mesh.points.T
    points = matrix[:, 0] * x + matrix[:, 1] * y + matrix[:, 2] * z + matrix[:, 3]
    return points, (per_point[12:] * mesh.normals.T).sum(axis=0)


def _front_triangles(mesh: Skin, points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Whether each quad faces the camera; the corners (3, T) and materials of the triangles that do."""
    x, y = points[:2].take(mesh.quads, 1)
    x, y = x[1:] - x[0], y[1:] - y[0]
    first, second = x[1] * y[0] - x[0] * y[1], x[2] * y[1] - x[1] * y[2]
    smallest_px2 = 0.02
    one, other = np.flatnonzero(first > smallest_px2), np.flatnonzero(second > smallest_px2)
    corners = np.concatenate([mesh.quads[:3].take(one, 1), mesh.quads.take(other, 1)[[0, 2, 3]]], axis=1)
    return first + second > 0, corners, mesh.materials.take(np.concatenate([one, other]))


def _lit(coverage: Coverage, pixels: np.ndarray, keys: np.ndarray, px_per_m: float) -> np.ndarray:
    right, up = (round(float(reach)) for reach in LIGHT[:2] / LIGHT[1] * _CAST_REACH_M * px_per_m)
    toward_light = coverage.keys.take(pixels + (right - up * coverage.keys.shape[1]), mode="clip")
    return toward_light - keys < int(_CAST_STEP_M * coverage.keys_per_m)


def _gaze(head: np.ndarray, acting: Acting) -> tuple[float, float]:
    if acting.look_at is None:
        return (0.0, 0.0)
    left, up, ahead = np.linalg.solve(head[:, :3], acting.look_at - head[:, 3]) - HEAD_CENTRE
    reach = max(float(np.linalg.norm([left, up, ahead])), 1e-6) / 1.6
    return (min(max(left / reach, -1), 1), min(max(up / reach, -1), 1))


def _soften_joins(canvas: np.ndarray, pixels: np.ndarray, material: np.ndarray, width: int) -> None:
    """Where one part sinks into another no line is inked, so the step in colour is darkened and blurred."""
    parts = np.zeros(len(canvas), np.uint8)
    parts[pixels] = np.maximum(material, Material.FACE)
    here, right, below = parts[width:-width], parts[width + 1 : 1 - width], parts[2 * width :]
    joins = (
        np.flatnonzero(((here != right) | (here != below)) & (here > 0) & (right > 0) & (below > 0)) + width
    )
    # Shifting and masking divides all four channels of a packed pixel at once.
    quarters = (canvas.take(joins + np.array([[0], [1], [width], [width + 1]]), mode="clip") >> 2) & 0x3F3F3F
    blurred = quarters.sum(axis=0, dtype=np.uint32)
    canvas[joins] = (blurred - ((blurred >> 2) & 0x3F3F3F)) | np.uint32(0xFF000000)
