"""Bakes painted frames for a texture's cuts, changes of animation and slow frames. Windows run it as a job."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from game.textures.feel import Feel
from game.textures.inbetweens import cache
from game.textures.inbetweens.generated import Generated, Picture
from game.textures.inbetweens.wanted import Gap, wanted_gaps
from game.textures.texture import Texture

if TYPE_CHECKING:
    from inference.inbetween import Inbetweener

# Budgets, in pictures of 128 px. A run that waits for baking gets the quick one.
QUICK, THOROUGH = 100, 1500
_MARGIN_PX = 4
# Each handing over makes the window rebuild its sprites, so the pause between them grows.
_FIRST_PAUSE_S, _PAUSE_GROWTH = 1.5, 1.6


def bake(
    texture: Texture,
    feel: Feel | None = None,
    budget: float = QUICK,
    progress: Callable[[float, str], None] | None = None,
    emit: Callable[[Generated], None] | None = None,
) -> Generated:
    """The same arguments give the same result, whatever the cache holds. `emit` gets it as it grows."""
    gaps = _affordable(texture, _unreviewed(texture, feel or Feel()), budget)
    baked = cache.recall(texture.key)
    missing = [gap for gap in gaps if gap not in baked]
    if missing:
        from inference.inbetween import Inbetweener

        inbetweener = Inbetweener()
        due_s, pause_s = time.monotonic(), _FIRST_PAUSE_S
        for done, gap in enumerate(missing):
            if progress:
                progress(done / len(missing), "Painting in-betweens")
            baked[gap] = paint_gap(texture, gap, inbetweener)
            if time.monotonic() >= due_s:
                cache.remember(texture.key, baked)
                if emit:
                    emit(_gathered(texture, gaps, baked))
                due_s, pause_s = time.monotonic() + pause_s, pause_s * _PAUSE_GROWTH
        cache.remember(texture.key, baked)
    return _gathered(texture, gaps, baked)


def baked_before(texture: Texture, feel: Feel) -> Generated | None:
    """Whatever the cache holds for these settings, if that is at least a quick bake. This loads no cv2."""
    gaps, baked = _unreviewed(texture, feel), cache.recall(texture.key)
    if any(gap not in baked for gap in _affordable(texture, gaps, QUICK)):
        return None
    return _gathered(texture, gaps, baked)


def _unreviewed(texture: Texture, feel: Feel) -> list[Gap]:
    reviewed = texture.reviewed.pictures
    return [gap for gap in wanted_gaps(texture, feel) if (gap.first, gap.last) not in reviewed]


def _gathered(texture: Texture, gaps: list[Gap], baked: cache.Baked) -> Generated:
    pictures = {(gap.first, gap.last): baked.get(gap, ()) for gap in gaps} | texture.reviewed.pictures
    return Generated({pair: between for pair, between in pictures.items() if between})


def paint_gap(texture: Texture, gap: Gap, inbetweener: "Inbetweener") -> tuple[Picture, ...]:
    """No pictures, where they would look worse than the cut."""
    from inference.inbetween.judge import fault

    first, last, origins = on_one_canvas(texture, gap)
    painted = inbetweener.between(first, last, gap.pictures)
    if fault(first, painted, last, glimpsed=bool(texture.side)):
        return ()
    pictures = []
    for number, rgba in enumerate(painted, 1):
        rows, columns = (np.flatnonzero(rgba[..., 3].any(axis)) for axis in (1, 0))
        if not len(rows):
            return ()
        origin = origins[0] + (origins[1] - origins[0]) * number / (len(painted) + 1)
        x, y = (origin + (columns[0], rows[0])) * texture.cutouts.zoom
        cropped = rgba[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()
        pictures.append(Picture(cropped, (float(x), float(y))))
    return tuple(pictures)


def on_one_canvas(texture: Texture, gap: Gap) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Both cut-outs as the player sees them, and for each the canvas's corner from the centre, in stored px."""
    cutouts = [texture.cutouts[gap.first], texture.cutouts[gap.last]]
    corners = texture.cutouts.corners[[gap.first, gap.last]] / texture.cutouts.zoom
    if texture.cut_mirrors(gap.first, gap.last):
        cutouts[0], corners[0, 0] = cutouts[0][:, ::-1], -corners[0, 0] - cutouts[0].shape[1]
    margin = 0 if texture.cutout == "none" else _MARGIN_PX
    places = np.rint(corners - corners.min(0)).astype(int) + margin
    width, height = (places + [cutout.shape[1::-1] for cutout in cutouts]).max(0) + margin
    canvases = np.zeros((2, height, width, 4), np.uint8)
    for canvas, cutout, (x, y) in zip(canvases, cutouts, places, strict=True):
        canvas[y : y + cutout.shape[0], x : x + cutout.shape[1]] = cutout
    return canvases[0], canvases[1], corners - places


def _affordable(texture: Texture, gaps: list[Gap], budget: float) -> list[Gap]:
    """Counts pictures rather than seconds, so that every machine bakes the same ones."""
    if not gaps:
        return gaps
    cost = max(1.0, texture.cutouts[gaps[0].first][..., 0].size / 150**2)
    spent = np.cumsum([gap.pictures * cost for gap in gaps])
    return gaps[: max(1, int(np.searchsorted(spent, budget, "right")))]
