"""Footage as one loop that travels at its own pace, since a short script cannot plan through a graph."""

from dataclasses import replace

import numpy as np

from game.textures.texture import SideView, Stride, Texture
from inference.support.loops import Loops

_LOOP_RANGE_S = (0.5, 4.0)
# With no travel of its own, a loop goes this many of its lengths a second.
_LENGTHS_PER_S = 1.5


def as_cycle(texture: Texture) -> tuple[Texture, complex]:
    """The smoothest loop that goes straight at about the cruising speed, and the way that it goes."""
    graph, track = texture.graph, texture.track
    if texture.side and "idle" in texture.tags:
        return _by_its_tags(texture, texture.side)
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


def _by_its_tags(texture: Texture, side: SideView) -> tuple[Texture, complex]:
    """A side view has its walk, its idle and its actions as tags."""
    track, durations_s = texture.track, texture.durations_s.copy()
    walk = texture.tags.get("walk", texture.tags["idle"])
    px_s, way = track.cruise_px_s, np.cos(track.headings[walk]).mean()
    if side.moves == "walks":
        durations_s[walk] /= side.hurry
        px_s, way = track.speeds_px_s[walk].mean() * side.hurry, track.velocities[walk, 0].mean()
    strides = dict.fromkeys([*texture.tags, ""], Stride(float(px_s), "left" if way < 0 else "right"))
    cycle = replace(texture, kind="cycle", durations_s=durations_s, strides=strides, side=None)
    return cycle, complex(np.sign(way) or 1)
