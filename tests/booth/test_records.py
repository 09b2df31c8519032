import csv
import errno
import logging
import subprocess
import sys
from contextlib import closing
from datetime import date
from unittest import mock

import pytest

from game.booth.logs import rotating_log
from game.booth.records import Records, Score
from game.cli import main
from tests.shared_data import ROOT

pytestmark = pytest.mark.windows

FULL = OSError(errno.ENOSPC, "No space left on device")


def points(folder, **more):
    with closing(Records(folder, **more)) as records:
        return [score.points for score in records.leaders("pond")]


def test_each_day_has_its_own_board_and_row_of_totals(tmp_path):
    today = date(2030, 5, 1)
    with closing(Records(tmp_path, lambda: today)) as records:
        records.count("visitors")
        for game, name, score in (("pond", "a", 5), ("reach", "b", 50), ("pond", "c", 9), ("pond", "d", 5)):
            records.add(Score(game, name, score))
        assert [score.nickname for score in records.leaders("pond")] == ["c", "a", "d"]
        today = date(2030, 5, 2)
        assert records.leaders("pond") == []
        records.add(Score("pond", "e", 1))
    assert points(tmp_path, today=lambda: date(2030, 5, 1)) == [9, 5, 5]
    with (tmp_path / "totals.csv").open() as file:
        rows = [(r["date"], r["visitors"], r["rounds"], r["best_points"]) for r in csv.DictReader(file)]
    assert rows == [("2030-05-01", "1", "4", "50"), ("2030-05-02", "0", "1", "1")]


def test_a_full_disk_loses_neither_old_scores_nor_new(tmp_path):
    with closing(Records(tmp_path)) as records:
        records.add(Score("pond", "a", 1))
        assert records.save()
        with mock.patch("os.fsync", side_effect=FULL):
            records.add(Score("pond", "b", 2))
            assert not records.save() and "No space" in records.problem
            assert points(tmp_path) == [1] and len(records.leaders("pond")) == 2
        assert records.save() and records.problem is None
    assert points(tmp_path) == [2, 1]


def test_dying_in_the_middle_of_a_save_loses_no_saved_score(tmp_path):
    script = (
        "import os, pathlib, sys; from game.booth.records import Records, Score\n"
        "records = Records(pathlib.Path(sys.argv[1])); records.add(Score('pond', 'a', 1)); records.save()\n"
        "os.fsync = lambda file: (os.ftruncate(file, 9), os._exit(9))\n"
        "records.add(Score('pond', 'b', 2)); records.save()"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path], cwd=ROOT).returncode == 9
    assert points(tmp_path) == [1]


def test_a_damaged_day_is_set_aside(tmp_path):
    day = tmp_path / "days" / f"{date.today()}.json"
    day.parent.mkdir()
    day.write_text("{")
    assert points(tmp_path) == []
    assert day.with_name(f"{day.name}.unreadable-1").read_text() == "{"


def test_two_booths_keep_each_others_scores_and_totals(tmp_path):
    with closing(Records(tmp_path)) as first, closing(Records(tmp_path)) as second:
        for number in range(40):
            booth = (first, second)[number % 2]
            booth.count("visitors")
            booth.add(Score("pond", "a", number))
        assert first.save() and second.save()
        first.count("walked_off")
        assert first.save() and first.total("rounds") == 40
    assert points(tmp_path) == list(range(39, -1, -1))
    with (tmp_path / "totals.csv").open() as file:
        assert [(row["visitors"], row["rounds"]) for row in csv.DictReader(file)] == [("40", "40")]


def test_totals_keep_a_day_that_only_the_other_booth_ran(tmp_path):
    with closing(Records(tmp_path, lambda: date(2030, 5, 2))) as first:
        with closing(Records(tmp_path, lambda: date(2030, 5, 1))) as second:
            second.count("visitors")
        first.count("visitors")
    assert len((tmp_path / "totals.csv").read_text().splitlines()) == 3


def test_a_score_counts_once_when_only_the_totals_failed(tmp_path):
    with closing(Records(tmp_path)) as records:
        with mock.patch("game.booth.records._write_totals", side_effect=FULL):
            records.add(Score("pond", "a", 1))
            assert not records.save()
        assert records.save() and records.total("rounds") == 1
    assert points(tmp_path) == [1] and (tmp_path / "totals.csv").exists()


def test_a_second_booth_has_its_own_log(tmp_path):
    with rotating_log(tmp_path / "booth.log"), rotating_log(tmp_path / "booth.log"):
        logging.getLogger("gazeling").info("open")
    assert sorted(path.name for path in tmp_path.glob("*.log")) == ["booth-2.log", "booth.log"]


def test_the_check_fails_a_folder_that_cannot_be_written(tmp_path, capsys):
    (tmp_path / "b.toml").write_text("records = 'kept'")
    check = ["booth", "--check", str(tmp_path / "b.toml")]
    assert main(check) == 0 and [path.name for path in tmp_path.iterdir()] == ["b.toml"]
    # Permissions do not stop root.
    with mock.patch("pathlib.Path.touch", side_effect=PermissionError(errno.EACCES, "Permission denied")):
        assert main(check) == 2
    assert "kept: records cannot be saved here (Permission denied)" in capsys.readouterr().err


def test_the_log_rotates_and_shrugs_off_a_full_disk(tmp_path, capsys):
    log = logging.getLogger("gazeling")
    with rotating_log(tmp_path / "new" / "booth.log", file_bytes=200):
        with mock.patch("logging.FileHandler.flush", side_effect=FULL):
            log.info("lost")
        for number in range(100):
            log.info("line %d", number)
    assert len(list((tmp_path / "new").glob("booth*"))) == 5
    assert "line 99" in (tmp_path / "new" / "booth.log").read_text()
    assert capsys.readouterr().err == ""
