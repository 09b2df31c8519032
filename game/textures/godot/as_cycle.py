"""Footage as one loop that travels at its own pace, since a short script cannot plan through a graph."""

from dataclasses import replace

import numpy as np

from game.textures.texture import Stride, Texture

_LOOP_RANGE_S = (0.5, 4.0)
# With no travel of its own, a loop goes this many of its lengths a second.
_LENGTHS_PER_S = 1.5


def as_cycle(texture: Texture) -> tuple[Texture, complex]:
    """The smoothest loop that goes straight at about the cruising speed, and the way that it goes."""
    graph, track = texture.graph, texture.track
    lasts, columns = np.nonzero((graph.options >= 0) & (graph.options <= np.arange(len(texture))[:, None]))
    firsts = graph.options[lasts, columns]

    def over_loops(values: np.ndarray) -> np.ndarray:
        totals = np.append(0, np.cumsum(values))
        return totals[lasts + 1] - totals[firsts]

    seconds = over_loops(texture.durations_s)
    courses = over_loops(track.velocities @ np.array([1, 1j]) * texture.durations_s) / seconds
    costs = graph.roughness[lasts, columns] + 10 * np.abs(np.log(seconds / np.clip(seconds, *_LOOP_RANGE_S)))
    costs += 100 * over_loops(~track.present)
    if texture.kind == "footage":
        costs += 10 * np.abs(np.abs(courses) / track.cruise_px_s - 1)
    best = int(costs.argmin())
    course = complex(courses[best]) or complex(_LENGTHS_PER_S * texture.length_px)
    stride = Stride(abs(course), "left" if course.real < 0 else "right")
    tags = {"run": list(range(firsts[best], lasts[best] + 1))}
    cycle = replace(texture, kind="cycle", tags=tags, strides={"run": stride, "": stride})
    return cycle, course / abs(course) if texture.view == "top" else complex(np.sign(course.real) or 1)
