"""A recorded pointer path, and its CSV file as people and spreadsheets save it."""

import bisect
import csv
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from game.pointer.source import Point
from inference.support.atomic import atomic_path
from inference.support.errors import InputError
from inference.support.text import decode_text

_LARGEST_BYTES = 200_000_000  # more than a day at 60 points a second
_FARTHEST_PX = 1e6
_DELIMITERS = (",", ";", "\t", "|", " ")
_ROWS_SEARCHED = 50  # for the header, below any titles
_NAMES = (("times", "time", "t", "ts", "seconds", "timesec", "timeseconds"), ("x", "xpx"), ("y", "ypx"))
_NO_POINT = ("", "nan", "na", "n/a", "#n/a", "null", "none", "-")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_COMMENT = re.compile(r"```|#(?![A-Z/0]+[!?]$|N/A$)")  # but a spreadsheet's #VALUE! is no comment
_UNIT = re.compile(r"(?<![a-z])[(\[]?(px|pixels?|s|secs?|seconds?)[)\]]?$", re.IGNORECASE)
_GROUPED = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}
_SPACED_GROUP = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))|^'|(?<=^[+-]) ")  # or a spreadsheet's mark for text
_SLACK_S = 1e-4  # a time saved as 0.0167 is meant for tick 1

Row = tuple[int, list[str]]  # line number, cells


@dataclass(frozen=True)
class PointerPath:
    times_s: Sequence[float]  # rising
    points: Sequence[Point | None]  # None where the pointer was lost

    @property
    def duration_s(self) -> float:
        return self.times_s[-1]

    def at(self, time_s: float) -> Point | None:
        """Each point holds until the next, and the first also holds before its time."""
        return self.points[max(0, bisect.bisect_right(self.times_s, time_s + _SLACK_S) - 1)]


def write_path(file: Path, path: PointerPath) -> None:
    rows = (
        f"{time_s:.5f},{point[0]:.2f},{point[1]:.2f}\n" if point is not None else f"{time_s:.5f},,\n"
        for time_s, point in zip(path.times_s, path.points, strict=True)
    )
    with atomic_path(file) as scratch:
        scratch.write_text("time_s,x,y\n" + "".join(rows), encoding="utf-8")


def read_path(file: Path) -> PointerPath:
    try:
        if file.stat().st_size > _LARGEST_BYTES:
            raise ValueError(f"larger than {_LARGEST_BYTES // 10**6} MB, the limit for a pointer file")
        return parse_path(file.read_bytes())
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from error
    except ValueError as error:
        raise InputError(f"{file}: {error}") from error


def parse_path(data: bytes) -> PointerPath:
    """Raises ValueError, naming the line where there is one."""
    lines = _decode(data).splitlines()
    if not any(line.strip() for line in lines):
        raise ValueError("the file is empty; it needs rows of time_s,x,y")
    delimiter, rows = _table(lines)
    mark = _decimal_mark(rows, delimiter)
    samples = []
    for line, (time, x, y) in rows:
        time_s = _number(time, mark, line, "time_s")
        if time_s < 0:
            raise ValueError(f"line {line}: time_s is {time}; times start at 0")
        point = None
        if x.lower() not in _NO_POINT or y.lower() not in _NO_POINT:
            point = (_number(x, mark, line, "x"), _number(y, mark, line, "y"))
            if max(map(abs, point)) > _FARTHEST_PX:
                raise ValueError(f"line {line}: {x}, {y} is far outside any window")
        samples.append((time_s, point))
    if not any(point for _, point in samples):
        raise ValueError("there are no points below the header")
    samples.sort(key=lambda sample: sample[0])
    return PointerPath(*zip(*samples, strict=True))


def _decode(data: bytes) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError("this is a workbook; save the sheet as CSV")
    text = decode_text(data)
    if "\0" in text.rstrip("\0"):
        raise ValueError("not a text file; it needs rows of time_s,x,y")
    return unicodedata.normalize("NFKC", text).translate(
        {0xFEFF: "", 0x200B: "", 0x1A: "", 0: "", 0x2212: "-"}
    )


def _split(lines: Sequence[str], delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # A quoted note may run over several lines, but not over one that is a row of numbers.
            if any(_is_row(text, delimiter) for text in lines[line : reader.line_num]):
                raise csv.Error
            cells = [cell.strip() for cell in cells]
            if any(cells) and not _COMMENT.match(cells[0]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {line}: a quote is opened and not closed; remove it or close it") from error


def _is_row(text: str, delimiter: str) -> bool:
    cells = [cell.strip(' "') for cell in text.split(delimiter)]
    return len(cells) >= len(_NAMES) and sum(map(_is_numeric, cells)) >= (
        len(_NAMES) if delimiter == " " else 1
    )


def _is_numeric(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(_UNIT.sub("", cell).strip().replace(",", ".")))


def _columns(line: int, cells: Sequence[str]) -> list[int] | None:
    names = [re.sub(r"[^\w%]|[\d_]", "", cell.lower()) for cell in cells]
    found = [next((name for name in aliases if name in names), None) for aliases in _NAMES]
    if not all(found):
        return None
    if twice := [name for name in found if names.count(name or "") > 1]:
        raise ValueError(f"line {line}: two columns could be {twice[0]}; rename one")
    return [names.index(name or "") for name in found]


def _table(lines: Sequence[str]) -> tuple[str, list[Row]]:
    """The delimiter, and the time, x and y cells of each row of data."""
    top = lines[:_ROWS_SEARCHED]
    for delimiter in _DELIMITERS:
        for line, header in _split(top, delimiter):
            if columns := _columns(line, header):
                rows = [
                    (at, cells)
                    for at, cells in _split(lines, delimiter)
                    # Sorting a sheet can leave the header among its rows.
                    if (cells != header if at >= line else _has_numbers(cells, columns))
                ]
                return delimiter, _pick(rows, columns, len(header))
    for delimiter in (";", "\t", ",", " "):
        first = [cell for cell in next(_split(top, delimiter), (0, []))[1] if cell]
        if len(first) == len(_NAMES) and _has_numbers(first, range(len(_NAMES))):
            return delimiter, _pick(list(_split(lines, delimiter)), [0, 1, 2], len(_NAMES))
    raise ValueError("no header row names the columns time_s, x and y")


def _has_numbers(cells: Sequence[str], columns: Sequence[int]) -> bool:
    return len(cells) > max(columns) and all(_is_numeric(cells[column]) for column in columns)


def _pick(rows: Sequence[Row], columns: Sequence[int], width: int) -> list[Row]:
    for line, cells in rows:
        if any(cells[width:]):
            raise ValueError(
                f"line {line} has more than {width} values; with decimal commas, separate by ';'"
            )
        if len(cells) <= max(columns):
            raise ValueError(f"line {line} has only {len(cells)} of its {width} values")
    picked = ((line, [_UNIT.sub("", cells[column]).strip() for column in columns]) for line, cells in rows)
    return [(line, cells) for line, cells in picked if not all(cell in ("", "-") for cell in cells)]


def _decimal_mark(rows: Sequence[Row], delimiter: str) -> str:
    """Any number that cannot be a group of thousands settles whether 1,250 is more or less than 2."""
    doubtful = None
    for line, cells in rows:
        for cell in cells:
            if marks := re.findall(r"[.,]", cell):
                if not _GROUPED[marks[-1]].fullmatch(cell):
                    return marks[-1]
                doubtful = doubtful or (line, cell, marks[-1])
    if doubtful and (doubtful[2] == "," or delimiter != ","):
        line, cell, _ = doubtful
        raise ValueError(f"line {line}: {cell} may be thousands or a decimal; save without digit grouping")
    return "."


def _number(cell: str, mark: str, line: int, column: str) -> float:
    whole, _, fraction = _SPACED_GROUP.sub("", cell).partition(mark)
    grouping = "," if mark == "." else "."
    if _GROUPED[grouping].fullmatch(whole):
        whole = whole.replace(grouping, "")
    text = f"{whole}.{fraction}" if fraction else whole
    if grouping in whole or not _NUMBER.fullmatch(text) or not math.isfinite(float(text)):
        raise ValueError(f"line {line}: {column} is '{cell[:30]}', which is not a number")
    return float(text)
