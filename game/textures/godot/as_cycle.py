"""Footage as one loop that travels at its own pace, since a short script cannot plan through a graph."""

from dataclasses import replace

import numpy as np

from game.textures.texture import Stride, Texture
from inference.support.loops import Loops

_LOOP_RANGE_S = (0.5, 4.0)
# With no travel of its own, a loop goes this many of its lengths a second.
_LENGTHS_PER_S = 1.5


def as_cycle(texture: Texture) -> tuple[Texture, complex]:
    """The smoothest loop that goes straight at about the cruising speed, and the way that it goes."""
    graph, track = texture.graph, texture.track
    lasts, columns = np.nonzero((graph.options >= 0) & (graph.options <= np.arange(len(texture))[:, None]))
    loops = Loops(graph.options[lasts, columns], lasts + 1)
    seconds = loops.totals(texture.durations_s)
    courses = loops.totals(track.velocities @ np.array([1, 1j]) * texture.durations_s) / seconds
    costs = graph.roughness[lasts, columns] + 10 * np.abs(np.log(seconds / np.clip(seconds, *_LOOP_RANGE_S)))
    costs += 100 * loops.totals(~track.present)
    if texture.kind == "footage":
        costs += 10 * np.abs(np.abs(courses) / track.cruise_px_s - 1)
    best = int(costs.argmin())
    course = complex(courses[best]) or complex(_LENGTHS_PER_S * texture.length_px)
    stride = Stride(abs(course), "left" if course.real < 0 else "right")
    tags = {"run": list(range(loops.firsts[best], loops.stops[best]))}
    cycle = replace(texture, kind="cycle", tags=tags, strides={"run": stride, "": stride})
    return cycle, course / abs(course) if texture.view == "top" else complex(np.sign(course.real) or 1)
