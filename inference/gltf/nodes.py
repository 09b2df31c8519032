"""The tree of nodes, and where each one is."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from inference.gltf.file import GltfFile, Json, check_limit

MAX_NODES, _DEEPEST = 20_000, 500
# A node's transform is ten numbers: a translation, a quaternion (x, y, z, w) and a scale.
TRANSLATION, ROTATION, SCALE = slice(0, 3), slice(3, 7), slice(7, 10)
PATHS = {"translation": TRANSLATION, "rotation": ROTATION, "scale": SCALE}


@dataclass(frozen=True)
class Nodes:
    names: tuple[str, ...]
    parents: np.ndarray  # (N,), -1 for a root
    generations: tuple[np.ndarray, ...]  # the roots, then their children, and so on
    rest: np.ndarray  # (N, 10)
    facing: np.ndarray  # (4, 4): turns the whole model to face +Z

    def world(self, transforms: np.ndarray) -> np.ndarray:
        """Transforms (..., N, 10) to matrices (..., N, 4, 4)."""
        matrices = local_matrices(transforms)
        for depth, nodes in enumerate(self.generations):
            above = matrices[..., self.parents[nodes], :, :] if depth else self.facing
            matrices[..., nodes, :, :] = above @ matrices[..., nodes, :, :]
        return matrices

    def local(self, matrices: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        """The inverse of `world`, for the chosen nodes: (..., chosen, 10)."""
        parents = self.parents[chosen]
        above = np.where((parents < 0)[:, None, None], self.facing, matrices[..., parents, :, :])
        local = np.linalg.pinv(above) @ matrices[..., chosen, :, :]
        return decomposed(local.reshape(-1, 4, 4)).reshape(*local.shape[:-2], 10)

    def above(self, node: int) -> list[int]:
        """Its parent, and so on up to its root."""
        parent = int(self.parents[node])
        return [parent, *self.above(parent)] if parent >= 0 else []

    def below(self, chosen: np.ndarray) -> np.ndarray:
        """A mask (N,) of nodes, widened to all that hangs from them."""
        chosen = chosen.copy()
        for nodes in self.generations[1:]:
            chosen[nodes] |= chosen[self.parents[nodes]]
        return chosen


def local_matrices(transforms: np.ndarray) -> np.ndarray:
    turns = Rotation.from_quat(transforms[..., ROTATION].reshape(-1, 4)).as_matrix()
    matrices = np.zeros((*transforms.shape[:-1], 4, 4))
    matrices[..., :3, :3] = turns.reshape(*transforms.shape[:-1], 3, 3) * transforms[..., None, SCALE]
    matrices[..., :3, 3] = transforms[..., TRANSLATION]
    matrices[..., 3, 3] = 1
    return matrices


def decomposed(matrices: np.ndarray) -> np.ndarray:
    """Matrices (M, 4, 4) to transforms (M, 10). A mirror goes into the scale, and a shear is lost."""
    linear = matrices[:, :3, :3]
    volume = np.linalg.det(linear)
    scale = np.linalg.norm(linear, axis=1) * np.where(volume < 0, -1, 1)[:, None]
    turns = np.where((volume == 0)[:, None, None], np.eye(3), linear / np.where(scale, scale, 1)[:, None])
    return np.column_stack([matrices[:, :3, 3], Rotation.from_matrix(turns).as_quat(), scale])


def read_nodes(file: GltfFile) -> Nodes:
    nodes = file.all("nodes")
    check_limit(file.path, len(nodes), MAX_NODES, "nodes")
    parents = np.full(len(nodes), -1)
    for index, node in enumerate(nodes):
        parents[node.get("children", [])] = index
    generations, children = [], np.flatnonzero(parents < 0)
    while len(children):
        generations.append(children)
        children = np.flatnonzero(np.isin(parents, children))
        check_limit(file.path, len(generations), _DEEPEST, "nodes below one another")
    if sum(map(len, generations)) != len(nodes):
        raise ValueError("a node is its own ancestor")
    rest = np.array([transform_of(node) for node in nodes], float).reshape(len(nodes), 10)
    if not np.isfinite(rest).all():
        raise ValueError("a node's place is not a number")
    # VRM 0 alone faces -Z.
    facing = np.diag([-1.0, 1, -1, 1]) if "VRM" in file.document.get("extensions", {}) else np.eye(4)
    names = tuple(str(node.get("name") or f"node_{index}") for index, node in enumerate(nodes))
    return Nodes(names, parents, tuple(generations), rest, facing)


def transform_of(node: Json) -> list[float]:
    if "matrix" in node:
        return decomposed(np.array(node["matrix"], float).reshape(4, 4).T[None])[0].tolist()
    return [
        *node.get("translation", (0, 0, 0)),
        *node.get("rotation", (0, 0, 0, 1)),
        *node.get("scale", (1, 1, 1)),
    ]
