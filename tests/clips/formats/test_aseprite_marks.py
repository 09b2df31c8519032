import json

import numpy as np
import pytest

from game.clips import SheetOptions, load_clip
from game.clips.exports import export_clip
from game.render import SteeredSprite
from tests.clips.formats import aseprite_bytes as ase
from tests.textures.characters import character_clip

BODY = np.full((20, 12, 4), 255)


@pytest.fixture
def hero(tmp_path):
    slices = [
        ase.slice_of("Hitbox", (0, 6, 4, 6, 16), pivoted=True),
        ase.user_data("of the slice, not of a cel"),
        ase.slice_of("blade", (2, 0, 0, 5, 5), (3, 1, 0, 5, 5)),
        ase.slice_of("portrait", (0, 0, 0, 5, 5)),
    ]
    frames = [
        [ase.layer(), ase.user_data("of the layer"), *slices, ase.cel(0, BODY)],
        [ase.cel(0, BODY), ase.user_data("step, dust")],
        [ase.linked_cel(0, 1)],
        [ase.cel(0, BODY)],
        [ase.linked_cel(0, 1)],
    ]
    (tmp_path / "hero.aseprite").write_bytes(ase.sprite((24, 20), [(100, chunks) for chunks in frames]))
    return tmp_path / "hero.aseprite"


def test_cel_user_data_and_passing_slices_are_marks(hero):
    assert load_clip(hero).marks == ((1, "dust"), (1, "step"), (2, "blade"), (4, "dust"), (4, "step"))


def test_the_labs_marks_replace_those_of_their_frames(hero):
    edits = SheetOptions(marks=((1, ""), (4, "hit"), (99, "deleted since")))
    assert load_clip(hero, edits).marks == ((2, "blade"), (4, "hit"))


def test_the_hitbox_lies_on_the_art_where_its_slice_does(hero):
    sprite = SteeredSprite(load_clip(hero), (100, 100))
    assert sprite.hitbox.move(-sprite.rect.x, -sprite.rect.y) == (6, 4, 6, 16)


def test_an_exported_sheet_gives_them_too(tmp_path):
    path = export_clip(character_clip({"run": 3}), tmp_path / "hero.json")[0]
    fields = json.loads(path.read_text())
    fields["meta"]["layers"] = [{"name": "a"}, {"name": "b", "cels": [{"frame": 2, "data": "hit"}]}]
    fields["meta"]["slices"] = [
        {"name": "body", "keys": [{"frame": 0, "bounds": {"x": 1, "y": 2, "w": 3, "h": 4}}]}
    ]
    path.write_text(json.dumps(fields))
    assert (load_clip(path).marks, load_clip(path).hitbox) == (((2, "hit"),), (1, 2, 3, 4))
