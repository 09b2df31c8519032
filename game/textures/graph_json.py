"""The transition graph with its velocities, as JSON for another engine. docs/formats.md describes it."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from game.clips.tag_ranges import repeats_of
from game.textures.drawn.gaits import Gaits, find_gaits
from game.textures.drawn.rates import tag_rates
from game.textures.drawn.roles import IDLE, ROLE_NAMES, RUN, WALK
from game.textures.feel import Feel
from game.textures.footage.graph_walk import without_banned
from game.textures.locomotion.body import body_of
from game.textures.locomotion.jumps import Arc
from game.textures.texture import Texture
from inference.support.atomic import atomic_path

GRAPH_SUFFIX = ".graph.json"
_VERSION = 1


def write_graph(path: Path, texture: Texture, feel: Feel) -> None:
    body = body_of(texture, feel)
    header: dict[str, Any] = {
        "format": "gazeling-graph",
        "version": _VERSION,
        "name": texture.name,
        "kind": texture.kind,
        "view": texture.view,
        "size": texture.size,
        "cutout_scale": texture.cutouts.zoom,
        "pivot": feel.pivot_px,
        "tags": texture.tags,
        "repeats": {tag: repeats_of(order) for tag, order in texture.tags.items() if repeats_of(order)},
        "rates": tag_rates(texture, feel),
        "hitbox": body.boxes(np.zeros(1, complex))[0].round(2).tolist(),
        "marks": [{"frame": frame, "name": name} for frame, name in texture.marks],
        "feel": feel.to_fields(),
    }
    velocities = texture.track.velocities
    if texture.kind == "cycle":
        gaits = find_gaits(texture, feel)
        header["idle_tag"] = gaits.tags[IDLE] if gaits.has(IDLE) else None
        header["run_tag"] = gaits.tags[RUN] or None
        header |= {"directions": gaits.points, "animations": _animations(gaits)}
        velocities = np.zeros_like(velocities)
        for gait in (WALK, RUN):
            for way, drawn in zip(gaits.ways, gaits.drawn[gait], strict=True):
                stride = way * gaits.speeds_px_s[gait]
                velocities[[] if drawn.mirrored else drawn.frames] = stride.real, stride.imag
        header["travel_px_s"] = round(float(gaits.speeds_px_s[RUN]) * feel.speed * feel.travel, 2)
    if texture.side:
        side = texture.side
        header |= {"moves": side.moves, "ground_px": round(side.sole_px, 1), "rests": side.rests.tolist()}
    if feel.motion == "ground":
        arc = Arc.of(feel, body.height)
        header["jump"] = {name: round(value, 4) for name, value in arc._asdict().items()}
    # One line a frame keeps thousands of frames both small and readable.
    lines = [f' "{name}": {json.dumps(value)},' for name, value in header.items()]
    frames = ",\n".join("  " + json.dumps(frame) for frame in _frames(texture, feel, velocities))
    with atomic_path(path) as scratch:
        scratch.write_text("\n".join(["{", *lines, ' "frames": [', frames, " ]", "}\n"]), encoding="utf-8")


def _animations(gaits: Gaits) -> dict[str, list[dict[str, Any]]]:
    """What each role shows, in each direction."""
    return {
        role: [each._asdict() for each in gaits.drawn[gait]]
        for gait, role in enumerate(ROLE_NAMES)
        if gait in (IDLE, RUN) or gaits.has(gait)
    }


def _frames(texture: Texture, feel: Feel, velocities: np.ndarray) -> list[dict[str, Any]]:
    graph, track = texture.graph, texture.track
    options = without_banned(graph.options, feel.banned)
    weights = np.where(options >= 0, np.maximum(graph.probabilities, 1e-12), 0).astype(float)
    chances = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)
    return [
        {
            "duration_ms": round(1000 * float(texture.durations_s[frame]), 2),
            "position": track.positions[frame].astype(float).round(2).tolist(),
            "velocity": (velocities[frame].astype(float).round(2) + 0.0).tolist(),
            "heading_deg": round(float(np.degrees(track.headings[frame])), 1),
            "playable": bool(graph.alive[frame]),
            "next": [
                {
                    "to": int(options[frame, column]),
                    "cut": bool(column),
                    "mirror": bool(graph.mirrors[frame, column]),
                    "jump": round(float(graph.roughness[frame, column]), 2),
                    "probability": round(float(chances[frame, column]), 5),
                }
                for column in np.flatnonzero(options[frame] >= 0)
            ],
        }
        for frame in range(len(texture))
    ]
