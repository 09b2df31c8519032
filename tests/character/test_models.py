import json
import shutil

import numpy as np
import pygame
import pytest

from game.character.opening import load_character
from game.character.paint_over import paint_between
from game.character.project_file import load_project, save_project
from game.character.reaching import Reacher
from game.cli import main
from game.clips import load_clip
from game.games.character_cast import cast_character
from game.games.meadow.game import LEAD
from game.menu import tools
from game.textures import Crowd
from game.textures.feel import Feel, load_feel, save_feel
from game.window import App
from game.window.options import WindowOptions
from inference.gltf.model import load_model
from inference.gltf.retargeting import stance_of
from inference.posing.body import STANDARD
from tests.gltf.samples import animated, jump_kick, person, saved, square
from tests.gltf.test_figure import STUBBY


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(person(STUBBY, travels=True), tmp_path / "hero.glb")
    saved(animated(square(), "scale", [0, 0.25], [(1, 1, 1), (1, 2, 1)]), tmp_path / "flag.glb")
    save_project(tmp_path / "kick.json", jump_kick())


def pose(words):
    return main(["pose", *words.split()])


def test_pixel_art_in_eight_directions_has_one_palette_and_hard_edges():
    assert (
        pose("--character hero.glb --bake out.json --directions 8 --pitch 30 --style pixel --height 32") == 0
    )
    clip = load_clip("out.json")
    assert list(clip.tags) == [f"Walk_{point}" for point in ("S", "SE", "E", "NE", "N", "NW", "W", "SW")]
    colours = np.unique(np.array(clip.frames).reshape(-1, 4), axis=0)
    assert set(colours[:, 3]) == {0, 255} and len(colours) <= 5
    middles = [np.nonzero(clip.frames[at][..., 3])[1].mean() for at in clip.tags["Walk_E"]]
    assert middles == pytest.approx([clip.width / 2] * len(middles), abs=2)


def test_a_baked_walk_travels_at_its_root_motion_and_earlier_tuning_stays(tmp_path):
    save_feel(tmp_path / "out.json", Feel(transitions="cut"))
    assert pose("--character hero.glb --bake out.json --yaw -90 --height 48") == 0
    feel, crowd = load_feel(tmp_path / "out.json"), Crowd("out.json")
    model = load_model(tmp_path / "hero.glb")
    expected = 1.25 * STUBBY.leg / STANDARD.leg * 48 / np.ptp(model.points(model.rest)[1])
    assert feel.transitions == "cut" and dict(feel.strides) == {"Walk": pytest.approx(expected, rel=0.01)}
    places = [
        crowd.step((10_000, crowd.positions[0, 1]), 1 / 60) or crowd.positions[0, 0] for _ in range(121)
    ]
    assert places[120] - places[60] == pytest.approx(expected, rel=0.03)


def test_a_project_the_models_own_and_the_ready_animations_bake_together():
    words = "--animation jump-kick --animation Armature|Walk --animation wave --height 32 --style toon"
    assert pose(f"kick.json --character hero.glb --bake out.json {words}") == 0
    assert list(load_clip("out.json").tags) == ["jump-kick", "Walk", "wave"]


def test_a_model_opens_as_a_clip_and_need_not_be_a_person():
    clip = load_clip("flag.glb")
    assert len(clip.tags) == 8 and clip.frames[clip.tags["move_S"][-1]][..., 3].sum() > 0


def test_a_model_is_drawn_again_only_once_it_has_changed(tmp_path, monkeypatch):
    drawn = load_clip("flag.glb")
    with monkeypatch.context() as patch:
        patch.setattr("game.clips.formats.model.film", None)
        assert load_clip("flag.glb").content_key() == drawn.content_key()
    saved(square(), tmp_path / "flag.glb")
    assert "idle_S" in load_clip("flag.glb").tags


def test_a_saved_project_remembers_its_model_when_both_are_moved(tmp_path):
    assert pose("kick.json --character hero.glb --save mine.json") == 0
    (tmp_path / "far").mkdir()
    for name in ("hero.glb", "mine.json"):
        shutil.move(name, "far")
    assert pose("far/mine.json --export out.glb") == 0
    assert list(load_model(tmp_path / "out.glb").animations) == ["Walk", "jump-kick"]
    assert load_project(tmp_path / "far/mine.json").animations["jump-kick"].keys[1].timing == "ease_in"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("kick.json --character hero.glb --export hero.glb --force", "an input"),
        ("kick.json --character flag.glb --export out.glb", "cannot be posed"),
        ("--character hero.glb --bake out.json --hide Hat", "no part called Hat"),
        ("--character hero.glb --bake out.json --animation Swim", "choose from Walk, idle"),
        ("kick.json --bake out.json --style pixel", "for a 3-D model"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(words, cause, capsys, tmp_path):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert pose(words) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and before == {path: path.read_bytes() for path in tmp_path.iterdir()}


def test_paint_on_a_models_keys_is_carried_to_the_frames_between(tmp_path):
    assert pose("kick.json --character hero.glb --frames 0-2 --export-keys keys --every 2 --height 64") == 0
    assert pose("kick.json --character hero.glb --frames 0-2 --export-keys all --every 1 --height 64") == 0
    painted, true = paint_between(tmp_path / "keys").frames[1], load_clip("all/key-001.png").frames[0]
    one, other = painted[..., 3] > 127, true[..., 3] > 127
    assert (one & other).sum() / (one | other).sum() > 0.9


def test_a_short_model_reaches_the_point_on_the_jetty(tmp_path):
    character, reacher = load_character(tmp_path / "hero.glb"), Reacher()
    performer, body = character.performer(), character.figure.humanoid
    for _ in range(150):
        reacher.step((1.5, 2.0), 1 / 60)
        performer.update(reacher, 1 / 60)
    wrist = stance_of(body, performer.pose(), stretching=True).matrices[body.limbs.chains[0, 2], :3, 3]
    assert wrist[:2] * performer.size == pytest.approx((1.5, 2.0), abs=0.2)


def test_a_model_runs_in_meadow(tmp_path):
    cast = cast_character(load_character(tmp_path / "hero.glb"), LEAD)
    assert list(cast.texture.tags) == ["Walk"] and cast.pace > 100


def test_the_studio_fits_the_work_to_a_dropped_model_and_reopens_with_it(tmp_path):
    with App(WindowOptions(headless=True, size=(640, 360), seed=0)) as app:
        app.push(studio := tools.studio(app, tmp_path / "kick.json"))
        app.step()
        top = studio.editor.curves.poses().rig_points.max(axis=(0, 1)) * (0, 1, 0)
        for viewport in studio.viewports.viewports:
            assert studio.viewports.view(viewport).project(top + (0, 0.25, 0))[1] > viewport.rect.top
        studio.drop(tmp_path / "hero.glb")
        app.step()
        assert studio.editor.project.skeleton.leg < 0.5 and not studio.editor.unreachable
        app.press(pygame.K_z, pygame.KMOD_CTRL)
        app.step()
        assert studio.editor.project.skeleton == STANDARD and not studio.casting.character.model
        studio.editor.history.redo()
    with App(WindowOptions(headless=True, size=(640, 360), seed=0)) as app:
        app.push(studio := tools.studio(app))
        assert studio.casting.character.model.path.name == "hero.glb"


def test_a_project_whose_model_is_gone_opens_on_the_heroine(tmp_path):
    fields = json.loads((tmp_path / "kick.json").read_text()) | {"model": {"file": "gone.glb"}}
    (tmp_path / "kick.json").write_text(json.dumps(fields))
    with App(WindowOptions(headless=True, size=(640, 360), seed=0)) as app:
        app.push(studio := tools.studio(app, tmp_path / "kick.json"))
        assert studio.editor.project.model is None and "jump-kick" in studio.editor.project.animations


def test_a_bake_with_no_height_is_made_to_fit_its_sheet(monkeypatch):
    monkeypatch.setattr("game.character.baking.MAX_IMAGE_PIXELS", 100_000)
    assert pose("--character hero.glb --bake out.json") == 0
    clip = load_clip("out.json")
    assert len(clip.frames) * clip.height**2 < 100_000
