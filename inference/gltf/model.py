"""A model that is ready to pose: its nodes, its mesh and its own animations."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from inference.gltf.animation import Animation, animation_names
from inference.gltf.file import GltfFile, check_limit, read_gltf, reporting_damage
from inference.gltf.mesh import Mesh, default_morph_weights, read_mesh
from inference.gltf.nodes import Nodes, read_nodes
from inference.support.errors import InputError

_MOST_MATRICES, _FARTHEST = 4_000_000, 1e9


@dataclass(frozen=True, eq=False)
class Stance:
    """A model at one moment."""

    matrices: np.ndarray  # (N, 4, 4): each node in the world
    morph_changes: np.ndarray  # the animated morph weights, less their defaults
    scale: float = 1.0  # of the whole model

    def moved(self, matrix: np.ndarray) -> "Stance":
        scale = self.scale * float(np.linalg.norm(matrix[:3, 0]))
        return Stance(matrix @ self.matrices, self.morph_changes, scale)


@dataclass(frozen=True, eq=False)
class Model:
    file: GltfFile
    nodes: Nodes
    mesh: Mesh
    animations: dict[str, Animation]
    morph_defaults: np.ndarray

    @cached_property
    def rest(self) -> Stance:
        return Stance(self.nodes.world(self.nodes.rest), np.zeros_like(self.morph_defaults))

    @cached_property
    def size(self) -> float:
        """Its longest side at rest. Few models keep to metres, so lengths are judged against this."""
        return float(np.ptp(self.points(self.rest), axis=1).max()) or 1.0

    @cached_property
    def areas(self) -> np.ndarray:
        """(T,): each triangle's, at rest."""
        a, b, c = self.points(self.rest).T[self.mesh.triangles].astype(float)
        return np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2

    def animation_named(self, name: str) -> Animation | None:
        """By its short or its full name, in any case."""
        short = name.split("|")[-1].strip()
        folded = {known.casefold(): animation for known, animation in self.animations.items()}
        full = {str(animation.source.get("name")): animation for animation in self.animations.values()}
        return full.get(name) or self.animations.get(short) or folded.get(short.casefold())

    def animation(self, name: str) -> Animation:
        if found := self.animation_named(name):
            return found
        known = ", ".join(self.animations) or "none"
        raise InputError(f"{self.file.path}: it has no animation called {name}; it has {known}")

    def stances(self, animation: Animation, times_s: ArrayLike) -> list[Stance]:
        times_s = np.atleast_1d(np.asarray(times_s, float))
        check_limit(self.file.path, len(times_s) * len(self.nodes.rest), _MOST_MATRICES, "frames times nodes")
        states = np.tile(np.concatenate([self.nodes.rest.ravel(), self.morph_defaults]), (len(times_s), 1))
        animation.apply(states, times_s)
        transforms, weights = np.split(states, [self.nodes.rest.size], axis=1)
        matrices = self.nodes.world(transforms.reshape(len(times_s), -1, 10))
        return list(map(Stance, matrices, weights - self.morph_defaults))

    def bones(self, stance: Stance) -> np.ndarray:
        """(B, 4, 4), from the mesh's own space to the world."""
        return stance.matrices[self.mesh.bone_nodes] @ self.mesh.inverse_binds

    def points(self, stance: Stance) -> np.ndarray:
        """(3, P) in the world. A point has the same index in every stance."""
        points = self.mesh.skinned(self.bones(stance)[:, :3], stance.morph_changes)
        if not np.abs(points).max() < _FARTHEST:
            raise InputError(f"{self.file.path}: a part of it lies impossibly far away; export it again")
        return points


def load_model(path: Path, hidden: Sequence[str] = ()) -> Model:
    """`hidden` names nodes or meshes that are left out, with all that hangs from them."""
    return model_of(read_gltf(path), hidden)


def model_of(file: GltfFile, hidden: Sequence[str] = ()) -> Model:
    with reporting_damage(file.path):
        nodes, sources = read_nodes(file), file.all("animations")
        shown = _shown(file, nodes, hidden)
        morphing = {node for node, path in file.animated if path == "weights"}
        defaults: list[float] = []
        places = {}
        for node in sorted(morphing.intersection(shown)):
            weights = default_morph_weights(file, node)
            places[node] = len(defaults) + np.arange(len(weights))
            defaults.extend(weights)
        mesh = read_mesh(file, shown, nodes.world(nodes.rest), places)
        columns = {node: nodes.rest.size + place for node, place in places.items() if len(place)}
        animations = {
            name: Animation(name, file, source, nodes, columns)
            for name, source in zip(animation_names(sources), sources, strict=True)
        }
        return Model(file, nodes, mesh, animations, np.array(defaults))


def _shown(file: GltfFile, nodes: Nodes, hidden: Sequence[str]) -> list[int]:
    """The nodes of the default scene that have a mesh."""
    sources = file.all("nodes")
    roots = nodes.parents < 0
    if scenes := file.all("scenes"):
        roots = np.isin(np.arange(len(sources)), scenes[file.document.get("scene", 0)].get("nodes", []))
    meshes = {at: file.all("meshes")[node["mesh"]] for at, node in enumerate(sources) if "mesh" in node}
    shown = nodes.below(roots)
    for name in hidden:
        named = np.array(
            [name in (own, meshes.get(at, {}).get("name")) for at, own in enumerate(nodes.names)]
        )
        if not named.any():
            parts = ", ".join(nodes.names[at] for at in meshes)
            raise InputError(f"{file.path}: it has no part called {name} to hide; it has {parts}")
        shown &= ~nodes.below(named)
    return [at for at in meshes if shown[at]]
