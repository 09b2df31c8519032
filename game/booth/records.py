"""Each day's leaderboard and anonymous totals. A thread saves them, and keeps trying while the disk is full.

Booths may share a folder, so each adds only its own news to what the files hold.
"""

import csv
import dataclasses
import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from game.core.documents import Fields, read_or_set_aside, write_document
from game.core.locks import locked
from inference.support.atomic import atomic_path

_log = logging.getLogger("gazeling")
_KIND, _VERSION = "booth-day", 1
_RETRY_S = 5.0
TOTALS = (
    "visitors",
    "good_calibrations",
    "poor_calibrations",
    "walked_off",
    "camera_faults",
    "scene_crashes",
)
# These columns come last, so that a spreadsheet that counts the others' places still works.
_LATER_TOTALS = ("one_look_starts", "head_turns", "unsteered_rounds")


@dataclass(frozen=True)
class Score:
    game: str
    nickname: str
    points: int


@dataclass(frozen=True)
class _Day:
    scores: tuple[Score, ...] = ()
    totals: dict[str, int] = field(default_factory=dict)

    def __add__(self, more: "_Day") -> "_Day":
        totals = {name: self.totals.get(name, 0) + count for name, count in more.totals.items()}
        return _Day(self.scores + more.scores, self.totals | totals)


class Records:
    def __init__(self, folder: Path, today: Callable[[], date] = date.today) -> None:
        self.folder = folder
        self.problem: str | None = None
        self._today = today
        self._stored: dict[date, _Day] = {}
        self._stamps: dict[date, tuple[int, ...]] = {}
        self._read_changed_days()
        self._days = dict(self._stored)
        self._news: dict[date, list[_Day]] = {}
        self._closing, self._wake = False, threading.Event()
        self._change, self._saving = threading.Lock(), threading.Lock()
        self._saver = threading.Thread(target=self._keep_saving, daemon=True)
        self._saver.start()

    def total(self, name: str) -> int:
        day = self._day(self._today())
        return len(day.scores) if name == "rounds" else day.totals.get(name, 0)

    def leaders(self, game: str) -> list[Score]:
        """Today's scores, best first. Whoever got there first wins a tie."""
        scores = self._day(self._today()).scores
        return sorted((score for score in scores if score.game == game), key=lambda score: -score.points)

    def count(self, name: str) -> None:
        self._add_today(_Day(totals={name: 1}))

    def add(self, score: Score) -> None:
        self._add_today(_Day((score,)))

    def save(self) -> bool:
        """Writes what is unsaved, and says whether that worked."""
        with self._saving:
            with self._change:
                taken = {when: list(news) for when, news in self._news.items() if news}
            if not (taken or self.problem):
                return True
            try:
                with locked(self.folder / "totals.csv"):
                    self._merge(taken)
                    _write_totals(self.folder / "totals.csv", self._stored)
            except OSError as error:
                if self.problem is None:
                    _log.error("Records are kept in memory until they can be saved: %s", error)
                self.problem = f"{Path(error.filename or self.folder).name}: {error.strerror}"
                return False
            self.problem = None
            return True

    def close(self) -> None:
        self._closing = True
        self._wake.set()
        self._saver.join()
        self.save()

    def _day(self, when: date) -> _Day:
        return self._days.get(when, _Day())

    def _merge(self, taken: dict[date, list[_Day]]) -> None:
        """Adds the news to the days' files. What is written stops being news, so a retry never adds it twice."""
        # A file's stamp can miss a change on a disk with a coarse clock.
        self._stamps = {when: stamp for when, stamp in self._stamps.items() if when not in taken}
        self._read_changed_days()
        for when, news in taken.items():
            day = sum(news, self._stored.get(when, _Day()))
            write_document(self.folder / "days" / f"{when}.json", _KIND, _VERSION, dataclasses.asdict(day))
            self._stored[when] = day
            with self._change:
                del self._news[when][: len(news)]
                self._days[when] = sum(self._news[when], day)

    def _read_changed_days(self) -> None:
        for path in (self.folder / "days").glob("????-??-??.json"):
            try:
                when, status = date.fromisoformat(path.stem), path.stat()
            except (ValueError, FileNotFoundError):
                continue
            stamp = status.st_mtime_ns, status.st_size
            if self._stamps.get(when) == stamp:
                continue
            if day := read_or_set_aside(path, _KIND, _VERSION, _parse):
                self._stored[when], self._stamps[when] = day, stamp

    def _add_today(self, news: _Day) -> None:
        when = self._today()
        with self._change:
            self._days[when] = self._day(when) + news
            self._news.setdefault(when, []).append(news)
        self._wake.set()

    def _keep_saving(self) -> None:
        while not self._closing:
            self._wake.wait(_RETRY_S if self.problem else None)
            self._wake.clear()
            self.save()


def _parse(fields: Fields) -> _Day:
    scores = (Score(str(s["game"]), str(s["nickname"]), int(s["points"])) for s in fields["scores"])
    return _Day(tuple(scores), {str(name): int(count) for name, count in fields["totals"].items()})


def _write_totals(path: Path, days: dict[date, _Day]) -> None:
    with atomic_path(path) as scratch, scratch.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(
            ["date", *TOTALS, "rounds", "total_points", "best_points", "format_version", *_LATER_TOTALS]
        )
        for when, day in sorted(days.items()):
            points = [score.points for score in day.scores]
            counts = [day.totals.get(name, 0) for name in TOTALS]
            later = [day.totals.get(name, 0) for name in _LATER_TOTALS]
            table.writerow(
                [when, *counts, len(points), sum(points), max(points, default=0), _VERSION, *later]
            )
