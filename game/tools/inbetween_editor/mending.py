"""The hand tools, as functions from a draft to a mended one. Points are x + iy in the art's pixels."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageDraw

from game.clips.clip import Frame
from game.clips.review import Draft

# Pixel art's cell, and the y and x at which the first one starts.
Grid = tuple[int, tuple[int, int]] | None
# Small art is sketched at a whole multiple of its size, so that the pen is finer than its pixels.
_SHORTEST_SKETCH_PX, _LONGEST_SKETCH_PX = 480, 1024
# Radii as shares of the sketch's longest side.
_PEN_RADIUS, _RUBBER_RADIUS = 0.004, 0.03
# Where a part was cut from the body, the frame stays under this share of the part, so that no seam opens as it turns.
_SEAM_SHARE = 0.08


def blank_of(picture: Frame) -> np.ndarray:
    """(4,): the colour where nothing is drawn. Opaque art has it in its corner."""
    return picture[0, 0] if picture[..., 3].min() == 255 else np.zeros(4, np.uint8)


def figure_of(picture: Frame, blank: np.ndarray) -> Image.Image:
    return Image.fromarray(np.where((picture == blank).all(2, keepdims=True), 0, picture))


def sketch_size(picture: Frame) -> tuple[int, int]:
    longest = max(picture.shape[:2])
    zoom = min(-(-_SHORTEST_SKETCH_PX // longest), _LONGEST_SKETCH_PX / longest)
    return max(1, round(picture.shape[1] * zoom)), max(1, round(picture.shape[0] * zoom))


def sketched(draft: Draft, start: complex, end: complex, rubs: bool) -> Draft:
    size = sketch_size(draft.picture)
    strokes = np.zeros(size[::-1], np.uint8) if draft.sketch is None else draft.sketch.copy()
    zoom, radius_px = size[0] / draft.picture.shape[1], max(size) * (_RUBBER_RADIUS if rubs else _PEN_RADIUS)
    box, cover = _stroke(strokes, start * zoom, end * zoom, radius_px, (1, (0, 0)))
    strokes[box][cover > 0] = 0 if rubs else 255
    return replace(draft, sketch=strokes if strokes.any() else None)


def brushed(
    draft: Draft, start: complex, end: complex, radius_px: float, colour: np.ndarray, grid: Grid
) -> Draft:
    """A clear colour erases. On pixel art it fills whole cells."""
    picture = draft.picture.copy()
    box, cover = _stroke(picture, start, end, radius_px, grid)
    # Each colour counts by its alpha, or a soft edge would take on the colour of clear pixels.
    old, new = picture[box][..., 3:] * (1 - cover[..., None]), colour[3] * cover[..., None]
    mixed = (picture[box][..., :3] * old + colour[:3] * new) / np.maximum(old + new, 1e-6)
    picture[box][cover > 0] = np.rint(np.dstack([mixed, old + new]))[cover > 0]
    return _touched(draft, picture)


@dataclass(frozen=True)
class LiftedPart:
    """A piece of a key, afloat over a draft. It replaces what the lasso went round, unless it is put behind."""

    under: Draft
    cleared: Frame  # the draft's picture, less what the lasso went round
    pixels: Image.Image  # RGBA, of the whole canvas
    joint: complex  # where it was cut from the body, about which it turns
    shift: complex = 0
    angle: float = 0  # radians, clockwise
    behind: bool = False

    @staticmethod
    def lassoed(key: Frame, loop: list[complex], under: Draft, grid: Grid) -> "LiftedPart | None":
        figure = np.asarray(figure_of(key, blank_of(key)))
        corners = [(point.real - 0.5, point.imag - 0.5) for point in loop]
        marks = Image.new("L", key.shape[1::-1])
        seam_px = max(1, round(_SEAM_SHARE * np.ptp(corners, 0).max()))
        ImageDraw.Draw(marks).polygon(corners, fill=1, outline=2, width=seam_px)
        inside = _on_grid(np.asarray(marks), grid)
        part = (inside > 0) & (figure[..., 3] > 0)
        if not part.any():
            return None
        seam = part & (inside == 2)
        y, x = np.argwhere(seam if seam.any() else part).mean(0) + 0.5
        cleared = np.where(((inside > 0) & ~seam)[..., None], blank_of(key), under.picture)
        return LiftedPart(
            under, cleared, Image.fromarray(np.where(part[..., None], figure, 0)), complex(x, y)
        )

    def placed(self, grid: Grid) -> Draft:
        shift = np.rint(np.array([self.shift.real, self.shift.imag]) / (grid[0] if grid else 1))
        moved = self.pixels.rotate(
            -np.degrees(self.angle),
            Image.Resampling.NEAREST if grid else Image.Resampling.BICUBIC,
            center=(self.joint.real, self.joint.imag),
            translate=tuple(shift * (grid[0] if grid else 1)),
        )
        part, under = _on_grid(np.asarray(moved), grid), self.under.picture if self.behind else self.cleared
        blank = blank_of(under)
        layers = [figure_of(under, blank), Image.fromarray(part)]
        picture = Image.new("RGBA", moved.size, tuple(blank))
        for layer in layers[::-1] if self.behind else layers:
            if grid:
                picture.paste(layer, mask=layer.getchannel("A").point(lambda alpha: 255 if alpha else 0))
            else:
                picture.alpha_composite(layer)
        return _touched(self.under, np.asarray(picture))


def _touched(draft: Draft, picture: Frame) -> Draft:
    shows = (picture[..., 3] | draft.picture[..., 3]) > 0
    changed = np.where(shows & (picture != draft.picture).any(2), np.uint8(255), np.uint8(0))
    return replace(
        draft, picture=picture, touched=changed if draft.touched is None else changed | draft.touched
    )


def _centres(places: np.ndarray, cell_px: int, offset_px: int) -> np.ndarray:
    """The middle of the cell that each place lies in."""
    return (places - offset_px) // cell_px * cell_px + offset_px + cell_px / 2


def _on_grid(picture: Frame, grid: Grid) -> Frame:
    cell_px, offsets_px = grid or (1, (0, 0))
    for axis, (length, offset_px) in enumerate(zip(picture.shape, offsets_px, strict=False)):
        picture = picture.take(_centres(np.arange(length), cell_px, offset_px).astype(int), axis, mode="clip")
    return picture


def _stroke(
    canvas: np.ndarray, start: complex, end: complex, radius_px: float, grid: Grid
) -> tuple[tuple[slice, slice], np.ndarray]:
    """The box that a stroke crosses, and how far it covers each pixel there: wholly or not at all, on a grid."""
    cell_px, offsets_px = grid or (1, (0, 0))
    ends = np.array([[start.imag, end.imag], [start.real, end.real]])
    if grid:
        ends = _centres(ends, cell_px, np.array(offsets_px)[:, None])  # type: ignore[arg-type]
    low = np.clip(ends.min(1) - radius_px - cell_px, 0, canvas.shape[:2]).astype(int)
    high = np.clip(ends.max(1) + radius_px + cell_px + 1, 0, canvas.shape[:2]).astype(int)
    ys, xs = (_centres(np.arange(low[axis], high[axis]), cell_px, offsets_px[axis]) for axis in (0, 1))
    start, end = ends[1] + 1j * ends[0]
    offsets, step = xs + 1j * ys[:, None] - start, end - start
    along = np.clip((offsets * step.conjugate()).real / max(abs(step) ** 2, 1e-9), 0, 1)
    cover = np.clip(radius_px + 0.5 - np.abs(offsets - along * step), 0, 1)
    return np.s_[low[0] : high[0], low[1] : high[1]], np.rint(cover + 1e-3) if grid else cover
