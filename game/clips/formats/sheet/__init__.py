"""Plain sheets and strips: one image that is cut into frames, with nothing beside it to say how."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from game.clips.clip import Clip, Frame
from game.clips.direction_sheets import (
    FOUR_BEAT_MS,
    cut_for_layout,
    direction_tags,
    is_four_beat,
    is_whole_lpc,
    mended_grid,
)
from game.clips.formats.sheet.art import Pieces, art_of, backdrop_of, captions, keyed, noise_of, usual_key
from game.clips.formats.sheet.loose import LooseSprites
from game.clips.formats.sheet.search import Explanation, clear_explanation, ranked_explanations
from game.clips.images import open_image, read_image
from game.clips.limits import check_count, check_held
from game.clips.sheet_layout import Colour, Layout, SheetOptions
from inference.support.errors import InputError

_STRAY_SHARE = 0.03  # a cell with less than this of what the one before or after it holds is no frame


class UnclearSheet(InputError):
    """The image is sound, but only the user can say how to cut it."""


def read_sheet(path: Path, options: SheetOptions) -> Clip:
    sheet, backdrop, noise, art = _opened(path, options)
    size, notes = (sheet.shape[1], sheet.shape[0]), []
    if not replace(options, key=None).cuts and is_whole_lpc(art):
        options, notes = replace(options, layout="lpc"), ["it is an LPC sheet, so --layout lpc applies"]
    options = cut_for_layout(path, art, options)
    is_detected = not (options.cell or options.grid)
    found = Explanation(0, {})
    if is_detected or (options.margin is None and options.spacing is None):
        pieces = Pieces.of(art)
        lettering = captions(sheet, pieces)
        pieces = Pieces.of(art & ~lettering) if lettering.any() else pieces
        ranked = ranked_explanations(sheet, art & ~lettering, pieces)
        found = clear_explanation(ranked) if is_detected else next(each for each in ranked if each.grid)
        if is_detected and found.frames > 1 and lettering.any():
            blank = np.array((*backdrop, 255) if backdrop else (0, 0, 0, 0), np.uint8)
            sheet, notes = np.where(lettering[..., None], blank, sheet), ["its captions are left out"]
    if options.directions and not (found.grid or found.loose):
        found = Explanation(1, {}, Layout(size, (1, 1)))  # the directions may yet tell its grid
    if found.loose and is_detected:
        key = _chosen_key(options, backdrop)
        layout, cells = _lined_up(path, found.loose, keyed(sheet, key, noise), pieces, options, noise)
    else:
        layout = mended_grid(_layout(path, size, found, options), size, options)
        key = _chosen_key(options, usual_key([cell for row in _cut(sheet, layout) for cell in row], noise))
        cells = _cut(keyed(sheet, key, noise), layout)
    layout = replace(layout, key=key)
    frames, tags = _in_order(path, cells, options, bool(layout.boxes))
    duration_ms = FOUR_BEAT_MS if is_four_beat(tags) else 0
    kind = "image" if layout.grid == (1, 1) else "sheet"
    notes = [f"cut as {layout}", *notes] if kind == "sheet" or layout.key else []
    clip = Clip.from_frames(frames, duration_ms, tags, path.stem, source=path, kind=kind, notes=notes)
    return replace(clip, layout=layout)


def likely_cuts(path: Path, options: SheetOptions) -> Iterator[SheetOptions]:
    """The options with each grid that the sheet might have, the likeliest first."""
    sheet, _, _, art = _opened(path, options)
    for each in ranked_explanations(sheet, art, Pieces.of(art)):
        if each.grid and options.margin is None and options.spacing is None:
            margin, spacing = each.grid.margin or None, each.grid.spacing or None
            yield replace(options, cell=each.grid.cell, margin=margin, spacing=spacing)
        elif each.grid:
            yield replace(options, grid=each.grid.grid)


def _opened(path: Path, options: SheetOptions) -> tuple[Frame, Colour | None, int, np.ndarray]:
    """The sheet, its backdrop, the levels by which that varies, and where it is drawn on."""
    sheet = read_image(path)
    if not sheet[..., 3].any():
        raise InputError(f"{path}: the image is wholly transparent")
    with open_image(path) as image:
        noise = noise_of(sheet, image.format == "JPEG")
    backdrop = backdrop_of(sheet, options.key, noise)
    art = _art(keyed(sheet, backdrop, noise), options)
    return sheet, backdrop, noise, art if art.any() else art_of(sheet)


def _art(pixels: Frame, options: SheetOptions) -> np.ndarray:
    """On the user's own grid, even the faint end of a fade is a frame."""
    return pixels[..., 3] > 0 if options.cell or options.grid else art_of(pixels)


def _chosen_key(options: SheetOptions, found: Colour | None) -> Colour | None:
    return None if isinstance(options.key, str) else options.key or found


def _layout(path: Path, size: tuple[int, int], found: Explanation, options: SheetOptions) -> Layout:
    """The grid that was found, with the user's corrections."""
    margin, spacing, cell, grid = options.margin, options.spacing, options.cell, options.grid
    if found.grid and cell in (None, found.grid.cell) and grid in (None, found.grid.grid):
        if margin is None and spacing is None:
            return found.grid
        margin = found.grid.margin if margin is None else margin
        spacing = found.grid.spacing if spacing is None else spacing
        grid = found.grid.grid
    margin, spacing = margin or 0, spacing or 0
    if cell is None and grid is None:
        raise UnclearSheet(
            f"{path}: it holds about {found.frames} sprites on no regular grid; put its JSON, XML, .atlas or "
            ".plist beside it, give the frame size (--cell WxH), or take it as one picture (--grid 1x1)"
        )
    if cell is None:
        assert grid
        across, down = (
            (side - 2 * margin + spacing) // n - spacing for side, n in zip(size, grid, strict=True)
        )
        cell = (max(across, 1), max(down, 1))
    columns, rows = ((side - margin + spacing) // (px + spacing) for side, px in zip(size, cell, strict=True))
    layout = Layout(cell, grid or (max(columns, 1), max(rows, 1)), margin, spacing)
    if layout.grid[0] > columns or layout.grid[1] > rows:
        raise InputError(f"{path}: {layout} do not fit in its {size[0]}x{size[1]} px")
    check_count(path, layout.grid[0] * layout.grid[1])
    return layout


def _lined_up(
    path: Path, loose: LooseSprites, sheet: Frame, pieces: Pieces, options: SheetOptions, noise: int
) -> tuple[Layout, np.ndarray]:
    """Loose sprites, set in the cells of a grid with the same rows."""
    sprites = loose.cut_out(sheet, pieces)
    # Each may lie on a card of a second colour.
    card = usual_key(sprites, noise) if options.key is None else None
    sprites = [keyed(sprite, card, noise) for sprite in sprites]
    corners = loose.corners(sprites)
    width, height = (corners + loose.boxes[:, 2:] - loose.boxes[:, :2]).max(0).tolist()
    columns = np.arange(len(sprites)) - np.searchsorted(loose.rows, loose.rows)
    grid = (int(columns.max()) + 1, int(loose.rows.max()) + 1)
    check_held(path, grid[0] * grid[1], width, height)
    cells = np.zeros((grid[1], grid[0], height, width, 4), np.uint8)
    for sprite, row, column, (x, y) in zip(sprites, loose.rows, columns, corners, strict=True):
        cells[row, column, y : y + len(sprite), x : x + sprite.shape[1]] = sprite
    return Layout((width, height), grid, boxes=tuple(map(tuple, loose.boxes.tolist()))), cells


def _cut(sheet: Frame, layout: Layout) -> np.ndarray:
    """(rows, columns, height, width, 4)"""
    (width, height), (columns, rows) = layout.cell, layout.grid
    # The last cells may have been cropped to their art.
    sheet = np.pad(sheet[layout.margin :, layout.margin :], ((0, height // 4), (0, width // 4), (0, 0)))
    windows = np.lib.stride_tricks.sliding_window_view(sheet, (height, width, 4))
    return windows[:: height + layout.spacing, :: width + layout.spacing, 0][:rows, :columns]


def _in_order(
    path: Path, cells: np.ndarray, options: SheetOptions, are_loose: bool
) -> tuple[list[Frame], dict[str, list[int]]]:
    """With tags for directions, or for rows of different lengths. Tiles and the user's own grid keep their gaps."""
    every = list(cells.reshape(-1, *cells.shape[2:]))
    masses = np.count_nonzero(_art(cells, options), axis=(2, 3))
    if not masses.any():
        raise InputError(f"{path}: the image is wholly transparent")
    count = options.frames or np.flatnonzero(masses)[-1] + 1
    if count > len(every):
        raise InputError(f"{path}: {count} frames were asked for, but it has {len(every)} cells")
    if options.layout or options.directions:
        cells = cells * (np.arange(masses.size) < count).reshape(*masses.shape, 1, 1, 1)
        return every[:count], direction_tags(path, cells, options)
    if options.slot or options.directions_in:
        raise InputError(f"{path}: also give its directions (--directions S,W,E,N) or its layout (--layout)")
    drawn, is_own = masses > 0, bool(options.cell or options.grid)
    if not is_own:
        # Between two frames, a cell that is nearly empty is a blink.
        before, after = (np.roll(masses, step) for step in (1, -1))
        beside = np.pad(masses[drawn], 1, "reflect")
        is_speck = masses[drawn] < _STRAY_SHARE * np.minimum(beside[:-2], beside[2:])
        drawn[masses > 0] = ~is_speck | (np.minimum(before, after)[drawn] > 0)
    lengths = drawn.sum(1)
    has_gaps = (drawn[:, 1:] > drawn[:, :-1]).any()
    are_tiles = not are_loose and (masses == cells[0, 0, ..., 3].size).any()
    if options.frames or are_tiles or (is_own and has_gaps):
        return every[:count], {}
    ends = np.cumsum(lengths)
    tags = {f"row {n + 1}": list(range(ends[n] - lengths[n], ends[n])) for n in np.flatnonzero(lengths)}
    is_one_run = not (np.trim_zeros(lengths, "b")[:-1] < drawn.shape[1]).any()
    return list(cells[drawn]), {} if is_one_run else tags
