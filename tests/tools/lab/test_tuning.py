import pytest

from game.core.documents import write_document
from game.textures.feel import Feel, feel_path, load_feel
from game.tools.lab.presets import load_presets, save_preset
from game.tools.lab.tuning import Tuning
from inference.support.errors import InputError


def test_motion_belongs_to_one_pane_and_the_art_to_all():
    tuning = Tuning(Feel())
    tuning.change(1, speed=2.0, faces="left")
    assert [feel.speed for feel in tuning.feels[:3]] == [1, 2, 1]
    assert {feel.faces for feel in tuning.feels} == {"left"}


def test_a_drag_is_undone_as_one_step():
    tuning = Tuning(Feel())
    for speed in (1.1, 1.2, 1.3):
        tuning.change(0, speed=speed)
    tuning.update(1.0)
    tuning.change(0, speed=2.0)
    speeds = []
    for move in (tuning.history.undo, tuning.history.undo, tuning.history.undo, tuning.history.redo):
        move()
        speeds.append(tuning.feels[0].speed)
    assert speeds == [1.3, 1, 1, 1.3]
    tuning.change(0, blend_s=0.3)
    assert not bool(tuning.history.future)


def test_presets_are_kept_by_name_and_hold_only_motion():
    save_preset("тихо", Feel(speed=0.5, faces="left"))
    save_preset("gone", Feel())
    save_preset("gone", None)
    (name, motion), *others = load_presets().items()
    assert (name, motion["speed"], "faces" in motion, others) == ("тихо", 0.5, False, [])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"banned": [[1.5, 2]]}, "two frame numbers"),
        ({"banned": [[10**30, 2]]}, "two frame numbers"),
        ({"pivot_px": [1e300, 0]}, "pivot_px"),
        ({"sheet": "32x32"}, "sheet must be"),
        ({"sheet": {"tags": ["run"]}}, "sheet must be"),
        ({"version": "1"}, "version must be a whole number such as 2, without quotes"),
        ({"sped": 2}, "sped: no such setting; did you mean speed"),
    ],
)
def test_a_wrong_setting_is_named_with_its_file(tmp_path, fields, cause):
    write_document(feel_path(tmp_path / "hero.png"), "feel", 1, fields)
    with pytest.raises(InputError, match=f"hero.png.gazeling.json: .*{cause}"):
        load_feel(tmp_path / "hero.png")


def test_a_typed_file_may_have_stray_capitals_and_spaces_and_a_decimal_version(tmp_path):
    write_document(feel_path(tmp_path / "hero.png"), "feel", 1.0, {"Controller ": " Angle"})
    assert load_feel(tmp_path / "hero.png") == Feel(controller="angle")
