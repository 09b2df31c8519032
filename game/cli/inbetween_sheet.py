"""A sheet that sets the model beside simpler ways of getting from one keyframe to the other."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from inference.inbetween.evidence import Tracing
from inference.inbetween.guided_flow import flow_between
from inference.inbetween.ink import from_ink, to_ink
from inference.inbetween.lines import STYLES, trace
from inference.inbetween.request import Request, size_text
from inference.inbetween.sketches import likest, sketch_lines
from inference.support.errors import InputError

_LABEL_PX, _GAP_PX = 104, 6
_SHORTEST_CELL_PX = 128
# Dense flow cannot run on anything smaller.
_FLOW_PADDING_PX = 16
_SHEET, _CELL = "#ffffff", "#eceff1"
_ROWS = 5
_MOST_PIXELS = 120_000_000  # nine frames of 1920x1080 and their keys


def check_comparison(key: np.ndarray, count: int, name: str) -> None:
    if _ROWS * (count + 2) * key.shape[0] * key.shape[1] > _MOST_PIXELS:
        raise InputError(
            f"{name}: {_ROWS} rows of {count + 2} frames of {size_text(key)} are over the limit of "
            f"{_MOST_PIXELS:,} pixels a comparison; compare fewer frames, or smaller ones"
        )


def comparison_sheet(request: Request, painted: Sequence[np.ndarray]) -> np.ndarray:
    """RGBA, with rows of keys, sketches, cross-fade, flow and model."""
    first, last = request.first, request.first if request.last is None else request.last
    opaque = min(first[..., 3].min(), last[..., 3].min()) == 255
    inks = [to_ink(key, opaque) for key in (first, last)]
    lines = [sketch_lines(sketch, (first.shape[1], first.shape[0])) for sketch in request.sketches]
    faded = [inks[0] * np.float32(1 - time) + inks[1] * np.float32(time) for time in request.times]
    ends = (first, request.last)
    rows: dict[str, Sequence[np.ndarray | None]] = {
        "Keys": [ends[0], *[None] * len(painted), ends[1]],
        "Sketches": [None, *(None if drawn is None else 255 - drawn for drawn in lines), None],
        "Cross-fade": [ends[0], *(from_ink(ink, opaque) for ink in faded), ends[1]],
        "Flow": [ends[0], *(from_ink(ink, opaque) for ink in _flowed(inks, request.times, lines)), ends[1]],
        "Model": [ends[0], *painted, ends[1]],
    }
    zoom = -(-_SHORTEST_CELL_PX // max(first.shape[:2]))
    cell = (first.shape[1] * zoom, first.shape[0] * zoom)
    across, down = cell[0] + _GAP_PX, cell[1] + _GAP_PX
    sheet = Image.new("RGBA", (_LABEL_PX + across * (len(painted) + 2), down * len(rows) + _GAP_PX), _SHEET)
    pen = ImageDraw.Draw(sheet)
    for row, (name, pictures) in enumerate(rows.items()):
        top = _GAP_PX + row * down
        pen.text((10, top + cell[1] / 2), name, "#222222", ImageFont.load_default(16), "lm")
        for column, picture in enumerate(pictures):
            if picture is not None:
                large = Image.fromarray(picture).convert("RGBA").resize(cell, Image.Resampling.NEAREST)
                backed = Image.alpha_composite(Image.new("RGBA", cell, _CELL), large)
                sheet.paste(backed, (_LABEL_PX + column * across, top))
    return np.asarray(sheet)


def _flowed(
    inks: list[np.ndarray], times: Sequence[float], lines: list[np.ndarray | None]
) -> list[np.ndarray]:
    pad = _FLOW_PADDING_PX
    drawn = [each for each in lines if each is not None]
    tracings = [Tracing(style, trace(inks[0], style), trace(inks[1], style)) for style in STYLES]
    style = likest(drawn[0], tracings).style if drawn else "edges"
    keys = [np.pad(ink, ((pad, pad), (pad, pad), (0, 0))) for ink in inks]
    padded = [None if each is None else np.pad(each, pad) for each in lines]
    return [ink[pad:-pad, pad:-pad] for ink in flow_between(keys, times, padded, style)]
