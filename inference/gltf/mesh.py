"""All of a model's primitives as one skinned mesh. A part that hangs on a node is skinned to that node alone."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from inference.gltf.file import GltfFile, Json, check_limit
from inference.gltf.materials import Materials, read_materials, texture_coordinates
from inference.raster.ink import shared_edges
from inference.support.errors import InputError

MAX_TRIANGLES = 1_000_000
MAX_PRIMITIVES = 20_000
_TRIANGLES, _STRIP, _FAN = 4, 5, 6


@dataclass(frozen=True)
class Mesh:
    """A vertex has a normal and a colour. Vertices that always coincide share one point."""

    points: np.ndarray  # (P, 3) before skinning, with the default morph weights applied
    morphs: sparse.csr_array  # (3 P, animated morph targets)
    weights: sparse.csr_array  # (P, bones)
    bone_nodes: np.ndarray  # (bones,)
    inverse_binds: np.ndarray  # (bones, 4, 4)
    point_of_vertex: np.ndarray  # (V,)
    normals: np.ndarray  # (V, 3)
    uv: np.ndarray  # (2, V)
    colours: np.ndarray  # (4, V), linear
    corners: np.ndarray  # (3, T) vertices, counter-clockwise from the front
    material_of: np.ndarray  # (T,)
    materials: Materials
    on_skin: np.ndarray  # (T,): whether each is skinned, and not merely hung on a node

    @cached_property
    def triangles(self) -> np.ndarray:
        """(3, T) points."""
        return self.point_of_vertex[self.corners]

    @cached_property
    def edges(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return shared_edges(self.triangles)

    @cached_property
    def two_sided(self) -> np.ndarray:
        """(T,): those whose backs are drawn. A closed shell's can never be seen, which halves the work."""
        return self.materials.two_sided.take(self.material_of) & ~self._is_closed

    @cached_property
    def in_open_shell(self) -> np.ndarray:
        """(T,): the one-sided skin that can be seen from behind, as a fin that was modelled as half a shell can."""
        return self.on_skin & ~self._is_closed & ~self.two_sided

    @cached_property
    def _is_closed(self) -> np.ndarray:
        """(T,): whether each is part of a shell with no rim and no hole, that faces outward throughout."""
        ends, faces, rims = self.edges
        joins = sparse.coo_array((np.ones(len(rims)), tuple(faces)), shape=(len(self.on_skin),) * 2)
        shell_of = connected_components(joins, directed=False)[1]
        second = self.triangles[:, faces[1]]
        agrees = ((second == ends[1]) & (np.roll(second, -1, axis=0) == ends[0])).any(axis=0)
        has_holes = self.materials.cutoffs.take(self.material_of) > 0
        flawed = np.concatenate([shell_of[faces[0, rims | ~agrees]], shell_of[has_holes]])
        a, b, c = self.points[self.triangles]
        outward = np.bincount(shell_of, np.vecdot(a, np.cross(b, c))) > 0
        return outward[shell_of] & ~np.isin(shell_of, flawed)

    @cached_property
    def tinted(self) -> bool:
        return bool((self.colours < 0.998).any())

    def skinned(self, bones: np.ndarray, morph_changes: np.ndarray) -> np.ndarray:
        """Points (3, P), moved by bones (B, 3, 4) and by morph weights less their defaults."""
        spread = self._spread_points
        if morph_changes.any():
            spread = _spread(
                self.weights, _homogeneous(self.points + (self.morphs @ morph_changes).reshape(-1, 3))
            )
        return np.ascontiguousarray((spread @ bones.transpose(0, 2, 1).reshape(-1, 3).astype(np.float32)).T)

    def turned_normals(self, linear: np.ndarray) -> np.ndarray:
        """Unit normals (3, V), under the bones' linear parts (B, 3, 3)."""
        columns = linear.transpose(0, 2, 1)
        cofactors = np.cross(columns[:, [1, 2, 0]], columns[:, [2, 0, 1]])
        volume = np.vecdot(cofactors[:, 0], columns[:, 0])
        size = np.copysign(np.linalg.norm(cofactors, axis=(1, 2)) + 1e-30, volume)
        per_bone = (cofactors / size[:, None, None]).reshape(-1, 3).astype(np.float32)
        x, y, z = normals = np.ascontiguousarray((self._spread_normals @ per_bone).T)
        return normals / np.sqrt(x * x + y * y + z * z + np.float32(1e-20))

    @cached_property
    def _spread_points(self) -> sparse.csr_array:
        return _spread(self.weights, _homogeneous(self.points))

    @cached_property
    def _spread_normals(self) -> sparse.csr_array:
        return _spread(self.weights[self.point_of_vertex], self.normals)


def _homogeneous(points: np.ndarray) -> np.ndarray:
    return np.column_stack([points, np.ones(len(points))])


def _spread(weights: sparse.csr_array, vectors: np.ndarray) -> sparse.csr_array:
    """Skinning is linear in the bones' matrices, so it is one product of this with their stacked columns."""
    width = vectors.shape[1]
    values = weights.data[:, None] * np.repeat(vectors, np.diff(weights.indptr), axis=0)
    columns = weights.indices[:, None] * width + np.arange(width, dtype=weights.indices.dtype)
    parts = (values.ravel().astype(np.float32), columns.ravel(), weights.indptr * width)
    return sparse.csr_array(parts, shape=(weights.shape[0], weights.shape[1] * width))


@dataclass(frozen=True)
class _Part:
    positions: np.ndarray
    normals: np.ndarray
    uv: np.ndarray
    colours: np.ndarray
    weights: sparse.csr_array
    morphs: sparse.csr_array
    corners: np.ndarray  # (T, 3)


def default_morph_weights(file: GltfFile, node: int) -> np.ndarray:
    source = file.document["nodes"][node]
    mesh = file.document["meshes"][source["mesh"]]
    count = max(len(primitive.get("targets", ())) for primitive in mesh["primitives"])
    return np.array([*source.get("weights", mesh.get("weights", ())), *[0.0] * count][:count], float)


def read_mesh(
    file: GltfFile, shown: list[int], rest: np.ndarray, morph_places: dict[int, np.ndarray]
) -> Mesh:
    """The meshes of the `shown` nodes. `morph_places` numbers the targets of those whose weights are animated."""
    nodes = file.document["nodes"]
    bone_nodes, inverse_binds, first_bones = _bones(file, shown)
    primitives = [
        (node, primitive)
        for node in shown
        for primitive in file.document["meshes"][nodes[node]["mesh"]]["primitives"]
        if primitive.get("mode", _TRIANGLES) >= _TRIANGLES and "POSITION" in primitive["attributes"]
    ]
    check_limit(file.path, len(primitives), MAX_PRIMITIVES, "parts")
    mirrors = np.linalg.det(rest[bone_nodes] @ inverse_binds) < 0
    used = sorted({primitive.get("material", -1) for _, primitive in primitives})
    materials: list[Json] = [file.document["materials"][index] if index >= 0 else {} for index in used]
    parts, material_of, on_skin = [], [], []
    for node, primitive in primitives:
        material = used.index(primitive.get("material", -1))
        part = _part(
            file, node, primitive, materials[material], first_bones[node], len(bone_nodes), morph_places
        )
        if len(part.corners):
            mirrored = mirrors[part.weights.indices[0]]
            parts.append(replace(part, corners=part.corners[:, ::-1]) if mirrored else part)
            material_of += [material] * len(part.corners)
            on_skin += ["skin" in nodes[node]] * len(part.corners)
            check_limit(file.path, len(material_of), MAX_TRIANGLES, "triangles")
    if not parts:
        raise InputError(f"{file.path}: it has no mesh to show; export the character with its skin")

    positions = np.concatenate([part.positions for part in parts])
    weights = sparse.vstack([part.weights for part in parts], format="csr")
    morphs = sparse.vstack([part.morphs for part in parts], format="csr")
    example, point_of_vertex = _welded(positions, weights, morphs)
    firsts = np.cumsum([0, *(len(part.positions) for part in parts)])
    return Mesh(
        positions[example],
        morphs[(example[:, None] * 3 + np.arange(3)).ravel()],
        weights[example],
        bone_nodes,
        inverse_binds,
        point_of_vertex,
        np.concatenate([part.normals for part in parts]),
        np.concatenate([part.uv for part in parts]).T.astype(np.float32, order="C"),
        np.concatenate([part.colours for part in parts]).T.astype(np.float32, order="C"),
        np.concatenate([part.corners + first for part, first in zip(parts, firsts, strict=False)]).T.copy(),
        np.array(material_of),
        read_materials(file, materials),
        np.array(on_skin),
    )


def _bones(file: GltfFile, shown: list[int]) -> tuple[np.ndarray, np.ndarray, dict[int, tuple[int, int]]]:
    """Each bone's node and inverse bind matrix; and for each shown node, its own bone and its skin's first."""
    bone_nodes, binds = list(shown), [np.tile(np.eye(4), (len(shown), 1, 1))]
    skin_starts: dict[int | None, int] = {None: -1}
    first_bones = {}
    for own, node in enumerate(shown):
        index = file.document["nodes"][node].get("skin")
        if index not in skin_starts:
            skin, skin_starts[index] = file.document["skins"][index], len(bone_nodes)
            count = len(skin["joints"])
            bone_nodes += skin["joints"]
            stored = file.array(skin["inverseBindMatrices"]) if "inverseBindMatrices" in skin else None
            columns = np.tile(np.eye(4), (count, 1)) if stored is None else stored[:count]
            binds.append(columns.reshape(count, 4, 4).transpose(0, 2, 1))
        first_bones[node] = (own, skin_starts[index])
    return np.array(bone_nodes, int), np.concatenate(binds), first_bones


def _part(
    file: GltfFile,
    node: int,
    primitive: Json,
    material: Json,
    first_bones: tuple[int, int],
    bone_count: int,
    morph_places: dict[int, np.ndarray],
) -> _Part:
    attributes = primitive["attributes"]
    corners = _corners(file, primitive)
    if "NORMAL" in attributes:
        kept, corners = np.unique(corners.ravel(), return_inverse=True)
    else:  # the specification asks for flat normals, so no vertex is shared
        kept, corners = corners.ravel(), np.arange(corners.size)
    corners, count = corners.reshape(-1, 3), len(kept)

    def read(source: Json, name: str) -> np.ndarray:
        return file.array(source[name])[kept].astype(float) if name in source else np.zeros((count, 3))

    positions, normals = read(attributes, "POSITION").reshape(count, 3), read(attributes, "NORMAL")
    morphs = sparse.lil_array((sum(map(len, morph_places.values())), 3 * count))
    defaults = default_morph_weights(file, node)
    for index, target in enumerate(primitive.get("targets", ())):
        if defaults[index]:
            positions += defaults[index] * read(target, "POSITION")
            normals += defaults[index] * read(target, "NORMAL")
        if node in morph_places:
            morphs[[morph_places[node][index]]] = read(target, "POSITION").reshape(1, -1)
    if "NORMAL" not in attributes:
        a, b, c = positions[corners.T]
        normals = np.repeat(np.cross(b - a, c - a), 3, axis=0)
    normals = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)

    colours = np.ones((count, 4))
    if "COLOR_0" in attributes:
        stored = read(attributes, "COLOR_0")
        colours[:, : stored.shape[1]] = stored
    uv = texture_coordinates(file, material, attributes)
    uv = np.zeros((count, 2)) if uv is None else uv[kept]
    weights = _weights(file, attributes, kept, first_bones, bone_count)
    return _Part(positions, normals.reshape(count, 3), uv, colours, weights, morphs.tocsr().T, corners)


def _corners(file: GltfFile, primitive: Json) -> np.ndarray:
    listed = file.array(primitive.get("indices", primitive["attributes"]["POSITION"]))
    indices = listed[:, 0].astype(np.intp) if "indices" in primitive else np.arange(len(listed))
    check_limit(file.path, len(indices) // 3, MAX_TRIANGLES, "triangles")
    at = np.arange(max(len(indices) - 2, 0))
    if primitive.get("mode") == _STRIP:
        return indices[np.column_stack([at, at + 1 + at % 2, at + 2 - at % 2])]
    if primitive.get("mode") == _FAN:
        return indices[np.column_stack([at + 1, at + 2, np.zeros_like(at)])]
    return indices[: len(indices) // 3 * 3].reshape(-1, 3)


def _weights(
    file: GltfFile, attributes: Json, kept: np.ndarray, first_bones: tuple[int, int], bone_count: int
) -> sparse.csr_array:
    own, skin_start = first_bones
    sets = [name[7:] for name in attributes if name.startswith("JOINTS_") and skin_start >= 0]
    joints = [file.array(attributes[f"JOINTS_{n}"])[kept].astype(int) + skin_start for n in sets]
    shares = [file.array(attributes[f"WEIGHTS_{n}"])[kept].astype(float) for n in sets]
    # A vertex that no joint holds goes with its own node.
    loose = sum((share.sum(axis=1) for share in shares), np.zeros(len(kept))) <= 0
    bones, weights = np.column_stack([*joints, np.full(len(kept), own)]), np.column_stack([*shares, loose])
    weights = weights / weights.sum(axis=1, keepdims=True)
    vertex, slot = np.nonzero(weights)
    return sparse.csr_array(
        (weights[vertex, slot], (vertex, bones[vertex, slot])), shape=(len(kept), bone_count)
    )


def _welded(
    positions: np.ndarray, weights: sparse.csr_array, morphs: sparse.csr_array
) -> tuple[np.ndarray, np.ndarray]:
    """One vertex of each point, and each vertex's point. A random projection tells rows apart quickly."""
    random = np.random.default_rng(0).random
    moved = positions + (morphs @ random(morphs.shape[1])).reshape(-1, 3)
    marks = (moved * random(3)).sum(axis=1) + 1j * (weights @ random(weights.shape[1]))
    return np.unique(marks, return_index=True, return_inverse=True)[1:]
