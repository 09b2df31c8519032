import errno
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from unittest import mock

import pytest

from game.core.documents import read_document, read_or_set_aside, write_document
from game.core.locks import locked
from game.core.settings import Settings, load_settings, save_settings
from inference.support.atomic import atomic_path
from inference.support.errors import InputError

pytestmark = pytest.mark.windows
HELD = PermissionError(errno.EACCES, "Permission denied")


def level(fields):
    return fields["level"]


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "scores.json"
    path.write_text("old")
    with pytest.raises(OSError, match="scores.json"), atomic_path(path) as scratch:
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_newer_format_is_refused(tmp_path):
    write_document(tmp_path / "a.json", "test", 2, {"level": 3})
    assert read_document(tmp_path / "a.json", "test", 2, level) == 3
    with pytest.raises(InputError, match="newer Gazeling"):
        read_document(tmp_path / "a.json", "test", 1, level)


def test_unreadable_files_are_set_aside_without_overwriting_each_other(tmp_path):
    for text in ("{", "[]"):
        (tmp_path / "a.json").write_text(text)
        assert read_or_set_aside(tmp_path / "a.json", "test", 1, level) is None
    assert sorted(each.read_text() for each in tmp_path.glob("a.json*")) == ["[]", "{"]


def test_a_read_waits_for_a_save(tmp_path):
    path = tmp_path / "a.json"
    path.write_text("half")
    with ThreadPoolExecutor(1) as pool, locked(path):
        read = pool.submit(read_or_set_aside, path, "test", 1, level)
        wait([read], 0.1)
        write_document(path, "test", 1, {"level": 3})
    assert read.result() == 3


def test_a_passing_read_error_is_waited_out(tmp_path):
    path = tmp_path / "a.json"
    write_document(path, "test", 1, {"level": 3})
    with mock.patch.object(Path, "read_bytes", side_effect=[HELD, HELD, path.read_bytes()]):
        assert read_or_set_aside(path, "test", 1, level) == 3


def test_a_file_that_will_not_open_is_neither_moved_nor_saved_over():
    save_settings(dwell_s=2.0)
    with mock.patch.object(Path, "read_bytes", side_effect=HELD):
        assert load_settings() == Settings()
        with pytest.raises(OSError, match="left as it is.*settings.json"):
            save_settings(muted=True)
    save_settings(muted=True)
    assert load_settings() == Settings(dwell_s=2.0, muted=True)


@pytest.mark.parametrize("word", ["ÅÄÖ", "Бег", "歩く"])
@pytest.mark.parametrize("resaved", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_stored_word_is_never_guessed_at(tmp_path, word, resaved):
    path = tmp_path / "progress.json"
    write_document(path, "progress", 1, {"level": word})
    path.write_text(path.read_text("utf-8"), resaved)
    assert read_document(path, "progress", 1, level) == word


def test_a_document_saved_in_a_code_page_is_refused_with_the_cure(tmp_path):
    path = tmp_path / "progress.json"
    write_document(path, "progress", 1, {"level": "été"})
    path.write_text(path.read_text("utf-8"), "cp1252")
    with pytest.raises(InputError, match="progress.json: .* save the file as UTF-8"):
        read_document(path, "progress", 1, level)
