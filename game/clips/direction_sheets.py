"""Sheets that draw a character in several directions. Their cells become tags such as `walk_N`."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from game.clips.compass import SKIPPED
from game.clips.sheet_layout import Layout, SheetOptions
from inference.support.errors import InputError

Tags = dict[str, list[int]]

ORDERS = {
    "lpc": "N,W,S,E",
    "rpgmaker": "S,W,E,N",
    "rpgmaker2000": "N,E,S,W",
    "flare": "W,NW,N,NE,E,SE,S,SW",
}
_SHAPES = {
    "lpc": "9x4 cells, or 13x21 or more of 64 px",
    "rpgmaker": "3x4 or 12x8 cells",
    "rpgmaker2000": "3x4 or 12x8 cells",
    "flare": "8 rows of 12 or more square cells",
}
_LPC_PX = 64
# The blocks of a whole LPC sheet: the first row, how many rows, and how many frames. Newer sheets have the rest.
_LPC_BLOCKS = {
    "spellcast": (0, 4, 7),
    "thrust": (4, 4, 8),
    "walk": (8, 4, 9),
    "slash": (12, 4, 6),
    "shoot": (16, 4, 13),
    "hurt": (20, 1, 6),
}
_LPC_NEWER_BLOCKS = {
    "climb": (21, 1, 6),
    "idle": (22, 4, 2),
    "jump": (26, 4, 5),
    "sit": (30, 4, 3),
    "emote": (34, 4, 3),
    "run": (38, 4, 8),
    "combat": (42, 4, 2),
    "backslash": (46, 4, 13),
    "halfslash": (50, 4, 6),
}
# A walk of stand, step, stand, step is frantic at the 12 frames a second of other untimed art.
FOUR_BEAT_MS = 150
# The share of a figure's height, from the ground up, in which a walk moves most.
_LEGS = 0.25
# Two frames are one pose when they differ by less than this share of a step.
_RETOUCHED = 0.15


@dataclass(frozen=True)
class _Cells:
    pixels: np.ndarray  # (cells, height, width, 4), row by row
    numbers: np.ndarray  # (lines, length): the cells of each row, or of each column

    def drawn(self, numbers: np.ndarray) -> list[int]:
        return [number for number in numbers.tolist() if self.pixels[number, ..., 3].any()]


def is_whole_lpc(art: np.ndarray) -> bool:
    """By its size, its whole walk, and the blank cells that end its rows."""
    rows, columns = (side // _LPC_PX for side in art.shape)
    if art.shape != (rows * _LPC_PX, columns * _LPC_PX) or rows < 21 or columns < 13:
        return False
    drawn = art.reshape(rows, _LPC_PX, columns, _LPC_PX).mean(axis=(1, 3)) > 0.02
    overruns = sum(drawn[row : row + lines, count:].any() for row, lines, count in _LPC_BLOCKS.values())
    return bool(drawn[8:12, :9].all() and overruns <= 1)


def cut_for_layout(path: Path, art: np.ndarray, options: SheetOptions) -> SheetOptions:
    """The options with the grid that their layout calls for. `art` is where the sheet is drawn on."""
    if not options.layout or options.cell or options.grid or options.margin or options.spacing:
        return options
    height, width = art.shape
    if options.layout == "lpc":
        grid = (9, 4) if 4 * width == 9 * height else (width // _LPC_PX, height // _LPC_PX)
    elif options.layout == "flare":
        grid = (8 * width // height, 8)
    else:
        grid = (12, 8) if "$" not in path.name[:2] and _has_slots(art) else (3, 4)
    divides = 0 not in grid and not width % grid[0] and not height % grid[1]
    fits = divides and _shape(grid) == options.layout.removesuffix("2000")
    if not fits or not (_is_one_figure_a_cell(art, grid) or is_whole_lpc(art)):
        raise _not_laid_out(path, options.layout, f"{width}x{height} px")
    return replace(options, grid=grid, margin=0, spacing=0)


def mended_grid(found: Layout, size: tuple[int, int], options: SheetOptions) -> Layout:
    """What the directions tell about a detected grid."""
    if not options.directions or options.grid or options.cell:
        return found
    # Detection leaves out the blank slots of an RPG Maker sheet, which tell that it is one.
    if size == (12 * found.cell[0], 8 * found.cell[1]):
        return replace(found, grid=(12, 8))
    # Figures that touch are taken for one. They fill their cells, which are then square.
    count, axis = options.directions.count(",") + 1, int(options.directions_in != "columns")
    side, rest = divmod(size[axis], count)
    lines, length = found.grid[axis], found.grid[1 - axis]
    fits = (lines >= count and length > 1) or (not options.directions_in and not found.grid[0] % count)
    if fits or rest or not side or size[1 - axis] % side:
        return found
    return Layout((side, side), (size[0] // side, size[1] // side))


def direction_tags(path: Path, cells: np.ndarray, options: SheetOptions) -> Tags:
    """`cells` is (rows, columns, height, width, 4), and a tag counts them row by row, blank ones too."""
    rows, columns = cells.shape[:2]
    order = (options.directions or ORDERS[str(options.layout)]).split(",")
    sheet = _Cells(cells.reshape(-1, *cells.shape[2:]), np.arange(rows * columns).reshape(rows, columns))
    shape = _shape((columns, rows))
    if options.layout:
        if (
            shape != options.layout.removesuffix("2000")
            or len(order) != ORDERS[options.layout].count(",") + 1
        ):
            raise _not_laid_out(path, options.layout, f"{columns}x{rows} cells in {len(order)} directions")
    elif not _is_standard(shape, sheet, order) or options.directions_in == "columns":
        shape = None
    if options.slot and (shape != "rpgmaker" or (options.slot > 1 and rows == 4)):
        raise InputError(f"{path}: only a 12x8 RPG Maker sheet has a choice of character; leave out the slot")
    if shape:
        named = {
            f"{action}_{point}" if len(block) > 1 else action: sheet.drawn(line)
            for action, block in _blocks(path, sheet, shape, options.slot).items()
            for point, line in zip(order, block, strict=False)
            if point != SKIPPED
        }
    else:
        named = _by_order(_lines(path, sheet, len(order), options.directions_in), order)
    if not any(named.values()):
        raise InputError(f"{path}: the cells of those directions are all blank")
    return {name: frames for name, frames in named.items() if frames}


def is_four_beat(tags: Tags) -> bool:
    return {len(frames) for name, frames in tags.items() if name.startswith("walk")} == {4}


def _shape(grid: tuple[int, int]) -> str | None:
    columns, rows = grid
    if grid in ((3, 4), (12, 8)):
        return "rpgmaker"
    if grid == (9, 4) or (columns >= 13 and rows >= 21):
        return "lpc"
    return "flare" if rows == 8 and columns > 12 else None


def _is_standard(shape: str | None, sheet: _Cells, order: list[str]) -> bool:
    """Whether a sheet that was given only an order has a layout's very measures, and so its columns too."""
    if len(set(order)) != len(order) or len(order) != (8 if shape == "flare" else 4):
        return False
    side = sheet.pixels.shape[1]
    if shape == "flare":
        return side == 128 and sheet.numbers.shape[1] == 32
    return shape == "rpgmaker" or side == _LPC_PX


def _not_laid_out(path: Path, layout: str, found: str) -> InputError:
    return InputError(
        f"{path}: at {found}, it is not laid out as {layout}, which has {_SHAPES[layout]}; "
        "give the way that each row faces instead (--directions S,W,E,N)"
    )


def _has_slots(art: np.ndarray) -> bool:
    """Whether the middles of three columns lie between figures, as they do on a sheet of twelve."""
    covered, step = art.mean(axis=0), art.shape[1] / 12
    middles = np.minimum(*(covered[(np.array([2, 6, 10]) * step).astype(int) + shift] for shift in (-1, 0)))
    return bool(middles.max() < 0.6 * covered[((np.arange(12) + 0.5) * step).astype(int)].max())


def _is_one_figure_a_cell(art: np.ndarray, grid: tuple[int, int]) -> bool:
    covered, step = art.mean(axis=0), art.shape[1] // grid[0]
    on_lines = np.minimum(covered[step::step], covered[step - 1 : -1 : step]).mean()
    figures = np.count_nonzero(np.diff(covered > 0)) / 2
    return bool((on_lines <= 0.7 * covered.max() or covered.min() > 0) and figures <= 2.5 * grid[0])


def _rpgmaker(path: Path, sheet: _Cells, slot: int | None) -> dict[str, np.ndarray]:
    rows, columns = sheet.numbers.shape
    slots = [sheet.numbers[y : y + 4, x : x + 3] for y in range(0, rows, 4) for x in range(0, columns, 3)]
    filled = [number for number, block in enumerate(slots, 1) if sheet.drawn(block.ravel())]
    if slot and slot not in filled:
        raise InputError(f"{path}: slot {slot} is blank; choose from {', '.join(map(str, filled))}")
    block = slots[(slot or filled[0]) - 1]
    return {"walk": block[:, [0, 1, 2, 1]], "idle": block[:, [1]]}


def _lpc(sheet: _Cells) -> dict[str, np.ndarray]:
    numbers = sheet.numbers
    known = {"walk": (0, 4, 9)} if len(numbers) == 4 else dict(_LPC_BLOCKS)
    # Below an older sheet there may be larger frames, for long weapons. The newer rows end where they should.
    if len(numbers) >= 46 and not sheet.drawn(numbers[22:26, 2:].ravel()):
        known |= _LPC_NEWER_BLOCKS
    blocks = {name: numbers[row : row + lines, :count] for name, (row, lines, count) in known.items()}
    walk = blocks.pop("walk")
    drawn = {name: block for name, block in blocks.items() if sheet.drawn(block.ravel())}
    return {"walk": walk[:, 1:], "idle": walk[:, :1], **drawn}


def _blocks(path: Path, sheet: _Cells, shape: str, slot: int | None) -> dict[str, np.ndarray]:
    """For each action of a usual layout, its cells as (directions, frames)."""
    if shape == "flare":
        return {
            "run": sheet.numbers[:, 4:12],
            "idle": sheet.numbers[:, :4],
            "attack": sheet.numbers[:, 12:16],
        }
    return _lpc(sheet) if shape == "lpc" else _rpgmaker(path, sheet, slot)


def _lines(path: Path, sheet: _Cells, count: int, lying_in: str | None) -> _Cells:
    rows, columns = sheet.numbers.shape
    if lying_in == "columns" or (lying_in is None and rows % count and columns == count):
        sheet, lying_in = replace(sheet, numbers=sheet.numbers.T), "columns"
    elif rows == 1 and not columns % count:
        sheet = replace(sheet, numbers=sheet.numbers.reshape(count, -1))
    if len(sheet.numbers) < count:
        raise InputError(
            f"{path}: {count} directions were given, but it has {len(sheet.numbers)} {lying_in or 'rows'}; "
            "correct them, or the frame size (--cell WxH)"
        )
    return sheet


def _by_order(sheet: _Cells, order: list[str]) -> Tags:
    """Where each direction has several lines, the one that moves the legs walks and the stillest idles."""
    lines = [sheet.drawn(line) for line in sheet.numbers]
    if len(set(order)) == len(order) and not len(lines) % len(order):
        order = _spread(sheet, lines, order)
    own: dict[str, list[list[int]]] = {}
    for point, line in zip(order, lines, strict=False):
        if point != SKIPPED and line:
            own.setdefault(point, []).append(line)
    sets = [
        {point: each[n] for point, each in own.items() if n < len(each)}
        for n in range(max(map(len, own.values()), default=0))
    ]
    if not sets:
        return {}
    legs, whole = np.array([np.mean([_motion(sheet, line) for line in each.values()], 0) for each in sets]).T
    idle = int(whole.argmin())
    walk = int(np.where(np.arange(len(sets)) == idle, -1, legs / (whole + 1e-9)).argmax())
    actions = _walk_and_rest(sheet, sets[walk])
    for n, each in enumerate(sets):
        if n != walk:
            actions["idle" if n == idle else f"action{n + 1}"] = each
    return {f"{action}_{point}": line for action, each in actions.items() for point, line in each.items()}


def _spread(sheet: _Cells, lines: list[list[int]], order: list[str]) -> list[str]:
    """The order for every line: each direction's lines lie together, or the whole order comes again."""
    times = len(lines) // len(order)
    looks = np.array([premultiplied(sheet.pixels[line or [0]]).mean(axis=0).ravel() for line in lines])
    together = looks.reshape(len(order), times, -1).var(axis=1).sum()
    apart = looks.reshape(times, len(order), -1).var(axis=0).sum()
    return [point for point in order for _ in range(times)] if together < apart else order * times


def _walk_and_rest(sheet: _Cells, lines: Tags) -> dict[str, Tags]:
    """Three frames are step, stand, step. Stand, step, stand, step is a whole walk, whatever follows it."""
    if all(len(line) == 3 for line in lines.values()):
        return {
            "walk": {point: [*line, line[1]] for point, line in lines.items()},
            "idle": {point: line[1:2] for point, line in lines.items()},
        }
    if not _stands_twice(sheet, list(lines.values())):
        return {"walk": lines}
    longest = max(map(len, lines.values()))
    parts = {"walk": slice(4), "idle": slice(1)} | {
        f"pose{n + 1}": slice(n, n + 1) for n in range(4, longest)
    }
    return {action: {point: line[part] for point, line in lines.items()} for action, part in parts.items()}


def _stands_twice(sheet: _Cells, lines: list[list[int]]) -> bool:
    length = min(5, *map(len, lines))
    frames = np.array([premultiplied(sheet.pixels[line[:length]]) for line in lines])
    changes = np.abs(frames[:, 1:] - frames[:, :1]).sum(axis=(0, 2, 3, 4))
    alike = (changes <= _RETOUCHED * changes[:1].sum()).tolist()
    return alike in ([False, True, False], [False, True, False, False])


def _motion(sheet: _Cells, line: list[int]) -> tuple[float, float]:
    """How much the legs, and the whole figure, change from one frame to the next."""
    frames = premultiplied(sheet.pixels[line])
    change = np.abs(frames - np.roll(frames, 1, axis=0)).mean(axis=(0, 2, 3))
    rows = np.flatnonzero((frames[..., 3].min(axis=0) > 0).any(axis=1))
    top, bottom = rows[[0, -1]] if len(rows) else (0, len(change))
    return float(change[round(bottom - _LEGS * (bottom - top)) :].sum()), float(change.sum())


def premultiplied(rgba: np.ndarray) -> np.ndarray:
    shown = rgba / np.float32(255)
    shown[..., :3] *= shown[..., 3:]
    return shown
