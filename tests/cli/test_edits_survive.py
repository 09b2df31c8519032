"""Export in every format, edit each file that came out, and export again."""

import shutil
from pathlib import Path

import pygame
import pytest

from game.cli import main
from game.cli.window import run_window
from game.clips import Clip, load_clip
from game.clips.exports import export_clip
from game.textures.feel import Feel, save_feel
from game.ui.file_dialog import ask_file
from game.window import Scene
from game.window.options import WindowOptions
from inference.support import atomic
from inference.support.errors import InputError
from inference.support.folders import cache_dir
from inference.support.outputs import one_run
from tests.cli.test_nothing_is_lost import BRIEFLY, contents, refusal
from tests.clips.samples import walker
from tests.tools.lab.conftest import lab, sheet  # noqa: F401
from tests.tools.lab.driving import click

pytestmark = pytest.mark.windows

EXPORTS = {
    "Sheet + JSON": "a.json",
    "Godot scene": "a.tscn",
    "Godot frames": "a.tres",
    "PNG folder": "a",
    "GIF": "a.gif",
    "APNG": "a.png",
    "WebP": "a.webp",
    "MP4": "a.mp4",
    "WebM": "a.webm",
    "Graph JSON": "a.graph.json",
}


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, frames in (("long.gif", walker(6)), ("short.gif", walker(4, lean=1))):
        export_clip(Clip.from_frames(frames, 100), Path(name))
        save_feel(Path(name), Feel(transitions="fade"))
    Path("out").mkdir()
    return Path("out")


def files(folder):
    return {path: data for path, data in contents(folder).items() if data is not False}


def edit_everything(folder):
    for path, data in files(folder).items():
        path.write_bytes(data + f"\nedited {path.name}".encode())
    return files(folder)


def assert_set_aside(edits, named):
    kept = {path.with_name(path.name + ".kept-1"): data for path, data in edits.items() if path != named}
    now = files(Path("out"))
    assert {path: data for path, data in now.items() if ".kept-" in path.name} == kept
    assert not any(b"\nedited " in data for path, data in now.items() if path not in kept)
    return kept


@pytest.mark.parametrize("name", EXPORTS.values())
def test_edits_survive_the_command_line(out, name, capsys, caplog):
    assert main(f"convert long.gif out/{name}".split()) == 0
    edits = edit_everything(out)
    message = refusal(f"convert short.gif out/{name}", out, capsys)
    assert all(str(path) in message for path in edits)
    assert main(f"convert short.gif out/{name} --force".split()) == 0
    assert all(str(path) in caplog.text for path in assert_set_aside(edits, out / name))


@pytest.mark.parametrize(("label", "name"), EXPORTS.items())
def test_edits_survive_the_lab(lab, out, label, name, monkeypatch):  # noqa: F811
    def export(answer=None):
        lab.exports.export_to((out / name).absolute())
        if answer:
            click(lab, answer)
        lab.app.step(2)

    notices = []
    monkeypatch.setattr(lab.app, "notify", lambda text, *_, **__: notices.append(text))
    click(lab, label, "Export")
    export()
    edits = edit_everything(out)
    export("Cancel")
    assert edits and files(out) == edits
    export("Replace")
    assert all(path.name in notices[-1] for path in sorted(assert_set_aside(edits, out / name))[:5])


@pytest.mark.parametrize("name", ["a.json", "a.tscn", "a"])
def test_an_export_that_nobody_edited_is_replaced_without_leftovers(out, name):
    for clip in ("long.gif", "short.gif"):
        assert main(f"convert {clip} out/{name} --force".split()) == 0
    assert not list(out.rglob("*.kept-*")) and not list(out.rglob("frame_004.png"))


def test_an_export_with_no_recorded_hashes_loses_nothing(out):
    export_clip(load_clip("long.gif"), out)
    before = files(out)
    shutil.rmtree(cache_dir())
    export_clip(load_clip("short.gif"), out, force=True)
    assert_set_aside(before, None)


@pytest.mark.parametrize(("name", "theirs"), [("a.json", "a.png"), ("player.tscn", "player.gd")])
def test_a_strangers_file_is_named_and_set_aside_each_time(out, name, theirs, capsys):
    for count in (1, 2):
        (out / theirs).write_text(f"mine {count}")
        assert theirs in refusal(f"convert long.gif out/{name}", out, capsys)
        assert main(f"convert long.gif out/{name} --force".split()) == 0
    assert [(out / f"{theirs}.kept-{count}").read_text() for count in (1, 2)] == ["mine 1", "mine 2"]


@pytest.mark.parametrize("name", ["a.gif", "a.json", "a"])
def test_the_second_of_two_exports_to_one_name_is_refused(out, name):
    def overtake(fraction):
        if not (out / name).exists():
            export_clip(load_clip("short.gif"), out / name)

    with pytest.raises(InputError, match="already exists"):
        export_clip(load_clip("long.gif"), out / name, progress=overtake)
    assert len(load_clip(out / name).frames) == 4


def test_force_sets_aside_a_target_that_appears_while_it_works(out):
    path = out / "a.gif"
    export_clip(load_clip("long.gif"), path, force=True, progress=lambda _: path.write_text("mine"))
    assert (out / "a.gif.kept-1").read_text() == "mine" and len(load_clip(path).frames) == 6


@pytest.mark.parametrize("held", ["a.json", "a.png"])
def test_a_file_held_open_is_waited_for_and_then_nothing_changes(out, held, monkeypatch):
    def replace_as_windows_does(source, target):
        if out / held in (source, target) and next(refusals, None):
            raise PermissionError(13, "Access is denied", str(source))
        replace(source, target)

    export_clip(load_clip("long.gif"), out / "a.json")
    before, replace, refusals = contents(out), Path.replace, iter([True] * 5)
    monkeypatch.setattr(atomic, "_RETRIES_S", (0, 0))
    monkeypatch.setattr(Path, "replace", replace_as_windows_does)
    with pytest.raises(InputError, match=f"{held}: .*has it open"):
        export_clip(load_clip("short.gif"), out / "a.json", force=True)
    assert contents(out) == before
    export_clip(load_clip("short.gif"), out / "a.json", force=True)
    assert len(load_clip(out / "a.json").frames) == 4


@pytest.mark.parametrize("held", ["a.json", "a.png"])
def test_a_viewer_never_leaves_half_of_each_export(out, held):
    export_clip(load_clip("long.gif"), out / "a.json")
    before = contents(out)
    with (out / held).open("rb"):
        code = main(["convert", "short.gif", "out/a.json", "--force"])
    unchanged = [contents(out)[path] == data for path, data in before.items()]
    assert (code, unchanged) in ((0, [False, False]), (2, [True, True]))


@pytest.mark.parametrize("option", ["--screenshot out/a.png", "--record out/a.gif", "--trace out/a.csv"])
def test_a_windows_outputs_need_force(out, option, capsys):
    path, command = Path(option.split()[1]), f"play --transitions cut {BRIEFLY} {option}"
    path.write_text("mine")
    assert "--force" in refusal(command, out, capsys)
    assert main([*command.split(), "--force"]) == 0
    assert list(files(out)) == [path] and path.read_bytes() != b"mine"


@pytest.mark.parametrize(("option", "name"), [("screenshot", "a.png"), ("record", "a.gif")])
@pytest.mark.parametrize("dropped", [True, False], ids=["dropped", "chosen"])
def test_a_file_opened_in_the_window_is_an_input(out, option, name, dropped):
    def opening_it(app):
        scene = Scene(app)
        if dropped:
            app.post(pygame.Event(pygame.DROPFILE, file=str(out / name)))
        else:
            ask_file(scene.ui, "Open", lambda path: None, out)
            app.post(pygame.Event(pygame.TEXTINPUT, text=name))
            app.press(pygame.K_RETURN)
        return scene

    export_clip(load_clip("long.gif"), out / name)
    before = contents(out)
    options = WindowOptions((320, 240), headless=True, seconds=0.1, force=True, **{option: out / name})
    with pytest.raises(InputError, match="it is an input"), one_run():
        run_window(options, opening_it)
    assert contents(out) == before


def test_painted_keys_are_set_aside_and_a_joint_map_is_an_input(out, capsys):
    Path("pins.json").write_text('{"head": [0, 1.5, 0]}')
    assert main(["pose", "pins.json", "--export", "d.bvh"]) == 0
    Path("d.joints.json").write_text("{}")
    assert "it is an input" in refusal("pose d.bvh --save d.joints.json --force", Path(), capsys)
    command = "pose d.bvh --height 64 --export-keys out"
    assert main(command.split()) == 0
    key = out / "key-000.png"
    key.write_text("painted")
    assert str(key) in refusal(command, out, capsys)
    assert main([*command.split(), "--force", "--yaw", "0"]) == 0
    assert [path.read_text() for path in out.rglob("*.kept-*")] == ["painted"]
