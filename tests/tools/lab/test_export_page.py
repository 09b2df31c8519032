import pytest

from game.clips import load_clip
from game.clips.exports import export_paths
from inference.support.errors import InputError
from tests.clips.samples import same_frames
from tests.tools.lab.driving import FRAMES, click, enter


def test_an_export_asks_before_it_replaces_anything(lab, tmp_path):
    (tmp_path / "out.webp").write_text("mine")
    click(lab, "WebP", "Export")
    for answer in ("Cancel", "Replace"):
        assert (tmp_path / "out.webp").read_bytes() == b"mine"
        click(lab, "Export…")
        enter(lab, "out")
        click(lab, answer)
    assert same_frames(load_clip(tmp_path / "out.webp"), FRAMES)


def test_proposed_export_names_spare_the_clip_and_each_other(lab, sheet):
    written = [sheet]
    for format in ("sheet", "godot", "folder", "gif", "apng", "webp"):
        lab.exports.format = format
        lab.exports.ask()
        written += export_paths(lab.ui.dialog.folder / lab.ui.dialog.name.text, format)
        lab.ui.dialog.dismiss()
    assert len(set(written)) == len(written) and sheet.with_suffix(".gif") in written


@pytest.mark.parametrize("name", ["hero.json", "hero.png.gazeling.json"])
def test_an_export_never_replaces_the_sheet_or_its_settings(lab, tmp_path, name):
    lab.exports.format = "sheet"
    with pytest.raises(InputError, match="it is an input"):
        lab.exports.export_to(tmp_path / name)
