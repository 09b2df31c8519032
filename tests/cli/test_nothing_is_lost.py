import itertools
import json
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from game.cli import main
from game.clips import Clip, load_clip
from game.clips.exports import export_clip
from game.core.jobs import Jobs
from game.textures.feel import Feel, save_feel
from inference.support.errors import InputError
from inference.support.outputs import guard_outputs, one_run, reading, writing
from tests.clips.samples import walker
from tests.core.work import write_slowly

pytestmark = pytest.mark.windows

ROOT = Path(__file__).parents[2]
BRIEFLY = "--headless --seconds 0.05 --size 320x240"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, signals and resource limits")


@pytest.fixture
def art(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clip = Clip.from_frames(walker(4), 100)
    for name in ("ball.gif", "s.json", "frames", "packed/p.json", "face.mp4"):
        export_clip(clip, Path(name))
    for folder in ("own", "renders"):
        Path(folder).mkdir()
        for index, frame in enumerate(clip.frames):
            Image.fromarray(frame).save(f"{folder}/frame_{index:04}.png")
    Image.fromarray(clip.frames[0]).save("logo.png")
    Path("booth.toml").write_text("logo = 'logo.png'\ncamera = 'face.mp4'\ntracker = 'classic'\n")
    Path("keys/outlines").mkdir(parents=True)
    for name in ("key-000.png", "outlines/outline-001.png", "paint-over.json"):
        Path("keys", name).write_text("painted")
    save_feel(Path("ball.gif"), Feel())
    return tmp_path


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def refusal(command, folder, capsys):
    before = contents(folder)
    assert main(command.split()) == 2
    assert contents(folder) == before
    return capsys.readouterr().err


@pytest.mark.parametrize(
    "command",
    [
        "convert own/frame_000*.png own --force",
        "convert frames/frame_00[01].png frames --force",
        "convert frames/frames.json frames --force",
        "convert frames frames/frame_001.png --force",
        "convert s.json s.tres --force",
        "convert s.png s.json --force",
        "convert packed packed/p.png --force",
        "convert ball.gif new/../ball.gif --force",
        "convert ball.gif ball.gif.gazeling.json --force",
        "inbetween own/*.png -o own --force",
        "inbetween s.json -o out.gif --compare s.png --force",
        "inbetween own/*.png -o out.gif --compare own/frame_0001.png --force",
        "gaze logo.png --annotate logo.png --force",
        "pose --paint keys --bake keys/key-000.png --force",
        "pose --paint keys --bake keys/key-000.json --force",
        "pose --paint keys --bake keys/paint-over.json --force",
        f"pose --paint keys --screenshot keys/outlines/outline-001.png {BRIEFLY}",
        f"play s.json --screenshot s.png {BRIEFLY}",
        f"play s.png --trace s.json {BRIEFLY}",
        f"play packed --screenshot packed/p.png {BRIEFLY}",
        f"play frames/frames.json --screenshot frames/frame_002.png {BRIEFLY}",
        f"play ball.gif --trace ball.gif.gazeling.json {BRIEFLY}",
        f"lab own/*.png --screenshot own/frame_0002.png {BRIEFLY}",
        f"game pond --clip own --screenshot own/frame_0002.png {BRIEFLY}",
        f"booth booth.toml --screenshot logo.png {BRIEFLY}",
        f"booth booth.toml --record face.mp4 {BRIEFLY}",
        f"booth booth.toml --trace booth.toml {BRIEFLY}",
    ],
)
def test_an_output_that_the_run_reads_is_refused(art, capsys, command):
    assert "it is an input" in refusal(command, art, capsys)


@posix
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_another_name_for_an_input_is_refused(art, capsys, link):
    link("s.png", "alias.png")
    assert "(as s.png)" in refusal(f"play s.json --screenshot alias.png {BRIEFLY}", art, capsys)


def test_new_outputs_that_differ_only_in_case_are_one_file(tmp_path):
    with pytest.raises(InputError, match="two outputs"):
        guard_outputs([tmp_path / "Out.png", tmp_path / "out.png"], force=True)


def test_inputs_are_forgotten_when_the_run_ends(art):
    with one_run():
        reading(Path("logo.png"))
        with pytest.raises(InputError, match="it is an input"):
            guard_outputs([art / "logo.png"], force=True)
    guard_outputs([art / "logo.png"], force=True)


@pytest.mark.parametrize("stranger", ["renders/frame_0000.png", "frames/frame_004.png", "empty/frames.json"])
def test_force_stops_at_a_file_that_no_manifest_of_ours_lists(art, capsys, stranger):
    Path(stranger).parent.mkdir(exist_ok=True)
    Path(stranger).write_text('{"frames": []}')
    message = refusal(f"convert ball.gif {Path(stranger).parent} --force", art, capsys)
    assert f"{Path(stranger)}: it is in the way" in message


def test_force_replaces_an_earlier_export_and_trusts_no_other_name_in_its_manifest(art):
    manifest = json.loads(Path("frames/frames.json").read_text())
    manifest["frames"] += [{"file": "../logo.png"}, {"file": "notes.txt"}]
    Path("frames/frames.json").write_text(json.dumps(manifest))
    Path("frames/notes.txt").write_text("mine")
    assert main(["convert", "own/frame_000[01].png", "frames", "--force"]) == 0
    assert len(load_clip("frames").frames) == 2
    assert Path("logo.png").exists() and Path("frames/notes.txt").read_text() == "mine"


@pytest.mark.parametrize("moves", [1, 2, 3])
def test_an_interrupt_while_files_move_in_leaves_all_the_old_or_all_the_new(tmp_path, monkeypatch, moves):
    replace, count = Path.replace, itertools.count(1)

    def interrupted(source, target):
        replace(source, target)
        if next(count) == moves:
            raise KeyboardInterrupt

    for name in "ab":
        (tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt), writing(tmp_path / "a", force=True) as scratch:
        for name in "ab":
            scratch.with_name(name).write_text("new")
        monkeypatch.setattr(Path, "replace", interrupted)
    expected = {"a": b"new", "b": b"new", "b.kept-1": b"old"} if moves == 3 else {"a": b"old", "b": b"old"}
    assert {path.name: data for path, data in contents(tmp_path).items()} == expected


@posix
@pytest.mark.parametrize("name", ["shot.png", "shot.jpg"])
def test_a_screenshot_that_does_not_fit_keeps_the_old_one(tmp_path, name):
    (tmp_path / name).write_text("old")
    script = (
        "import resource, sys; from game.cli import main\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)); sys.exit(main())"
    )
    words = ["pose", "--live", *BRIEFLY.split(), "--force", "--screenshot", tmp_path / name]
    done = subprocess.run([sys.executable, "-Bc", script, *words], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 2 and f"{name}: File too large" in done.stderr
    assert contents(tmp_path) == {tmp_path / name: b"old"}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@posix
@pytest.mark.parametrize(("name", "stop"), [("out", "SIGTERM"), ("out.webm", "SIGHUP")])
def test_a_terminated_export_leaves_nothing(tmp_path, name, stop):
    noise = np.random.default_rng(0).integers(0, 255, (512, 512, 3), np.uint8)
    source, target = tmp_path / "in", tmp_path / "to"
    source.mkdir()
    target.mkdir()
    Image.fromarray(noise).save(source / "0.png")
    for index in range(1, 400):
        os.link(source / "0.png", source / f"{index}.png")
    with subprocess.Popen([sys.executable, ROOT / "main.py", "convert", source, target / name]) as process:
        wait_until(lambda: list(target.glob(".part-*/*")))
        process.send_signal(getattr(signal, stop))
    assert process.returncode == 128 + getattr(signal, stop)
    assert contents(target) == {}


def test_a_job_that_is_killed_outright_leaves_nothing(tmp_path):
    job = Jobs(print).start(partial(write_slowly, tmp_path / "out.txt"))
    wait_until(lambda: job.partials)
    os.kill(job.partials[0], getattr(signal, "SIGKILL", signal.SIGTERM))
    job.wait()
    assert contents(tmp_path) == {}
