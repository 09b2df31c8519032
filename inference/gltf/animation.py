"""A model's own animations, sampled as the specification's appendix C says."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from inference.animation.keys import unused_name
from inference.gltf.file import GltfFile, Json, check_limit, reporting_damage
from inference.gltf.nodes import PATHS, Nodes

MAX_DURATION_S = 600


@dataclass(frozen=True)
class _Track:
    """Channels that share their times and their kind, and so are sampled together."""

    times_s: np.ndarray  # (K,)
    values: np.ndarray  # (K, 1 or 3, channels, width); a spline's key is in-tangent, value and out-tangent
    columns: np.ndarray  # (channels, width) in the model's state
    interpolation: str
    turns: bool

    def at(self, times_s: np.ndarray) -> np.ndarray:
        last = len(self.times_s) - 1
        # Times are stored as float32, and a frame that falls on a step must show that step.
        key = (np.searchsorted(self.times_s, times_s + 1e-6, side="right") - 1).clip(0, last)
        following = np.minimum(key + 1, last)
        span_s = np.maximum(self.times_s[following] - self.times_s[key], 1e-9)[:, None, None]
        t = ((times_s - self.times_s[key])[:, None, None] / span_s).clip(0, 1)
        one, other = self.values[key], self.values[following]
        if self.interpolation == "STEP":
            return one[:, 0]
        if self.interpolation == "CUBICSPLINE":
            eased = t * t * (3 - 2 * t)
            bend = span_s * t * (1 - t) * ((1 - t) * one[:, 2] - t * other[:, 0])
            return one[:, 1] + eased * (other[:, 1] - one[:, 1]) + bend
        if self.turns:
            return _slerp(one[:, 0], other[:, 0], t)
        return one[:, 0] + t * (other[:, 0] - one[:, 0])


def _slerp(one: np.ndarray, other: np.ndarray, t: np.ndarray) -> np.ndarray:
    cosine = (one * other).sum(axis=-1, keepdims=True)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-4)
    nearer = np.where(cosine < 0, -other, other)
    return (np.sin((1 - t) * angle) * one + np.sin(t * angle) * nearer) / np.sin(angle)


@dataclass(frozen=True)
class Animation:
    """Its keys are read when first needed, since a file may hold thousands of channels."""

    name: str
    file: GltfFile
    source: Json
    nodes: Nodes
    morph_columns: dict[int, np.ndarray]  # for a node, its morph targets' places in the state

    @cached_property
    def duration_s(self) -> float:
        duration_s = max((float(track.times_s[-1]) for track in self._tracks), default=0.0)
        check_limit(self.file.path, int(duration_s), MAX_DURATION_S, "seconds in an animation")
        return duration_s

    def apply(self, states: np.ndarray, times_s: np.ndarray) -> None:
        """Writes what it animates into states (F, S): ten numbers a node, then the morph weights."""
        for track in self._tracks:
            values = track.at(times_s)
            if track.turns:
                values[~values.any(axis=-1)] = (0, 0, 0, 1)
            states[:, track.columns] = values

    @cached_property
    def _tracks(self) -> list[_Track]:
        array = cache(self.file.array)
        groups: dict[tuple, list[tuple[np.ndarray, np.ndarray]]] = {}
        with reporting_damage(self.file.path):
            for channel in self.source["channels"]:
                node, path = channel["target"].get("node"), channel["target"]["path"]
                if node is not None and path in PATHS:
                    columns = range(len(self.nodes.names))[node] * 10 + np.arange(10)[PATHS[path]]
                elif path == "weights" and node in self.morph_columns:
                    columns = self.morph_columns[node]
                else:
                    continue
                sampler = self.source["samplers"][channel["sampler"]]
                times_s = array(sampler["input"]).astype(float)
                interpolation = sampler.get("interpolation", "LINEAR")
                shape = (len(times_s), 3 if interpolation == "CUBICSPLINE" else 1, len(columns))
                if len(times_s):
                    kind = (times_s.tobytes(), interpolation, path == "rotation", len(columns))
                    groups.setdefault(kind, []).append((array(sampler["output"]).reshape(shape), columns))
        return [
            _Track(
                np.frombuffer(times),
                np.stack([values for values, _ in channels], axis=2).astype(float),
                np.stack([columns for _, columns in channels]),
                interpolation,
                turns,
            )
            for (times, interpolation, turns, _), channels in groups.items()
        ]


def animation_names(sources: list[Json]) -> list[str]:
    """`Armature|Run` is `Run`. Names that would be the same are numbered."""
    names: dict[str, None] = {}
    for index, source in enumerate(sources):
        name = str(source.get("name", "")).split("|")[-1].strip() or f"animation{index + 1}"
        names[unused_name(name, names, separator="")] = None
    return list(names)
