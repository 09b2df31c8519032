import numpy as np
import pytest

from game.clips import SheetOptions
from game.textures.feel import Feel, feel_path, load_feel, save_feel
from tests.clips.samples import save, sheet_of
from tests.tools.lab.driving import wait


@pytest.fixture
def knight(tmp_path):
    cells = np.zeros((4, 3, 32, 32, 4), np.uint8)
    cells[:, :, 6:28, 11:21] = (200, 120, 60, 255)
    cells[0, :, 10:14, 13:19:2, :3] = 0  # a face
    cells[1, :, 8:16, 5:11] = cells[2, :, 8:16, 21:27] = (250, 40, 40, 255)  # a nose, left and right
    return save(tmp_path / "knight.png", sheet_of(list(cells.reshape(12, 32, 32, 4)), 3))


def test_a_guess_of_directions_is_not_saved_until_it_is_kept(lab, knight):
    for _ in range(2):
        lab.drop(knight)
        wait(lab, 40)
        assert lab.session.feel.sheet.directions == "S,W,E,N" and not feel_path(knight).exists()
    lab.tabs.pages["Directions"].children[3].choose()
    assert load_feel(knight).sheet.directions == "S,W,E,N"


@pytest.mark.parametrize(("theirs", "kept"), [(None, "S,W,E,N"), ("N,E,W,S", "N,E,W,S")])
def test_a_guess_gives_way_to_directions_saved_meanwhile(lab, knight, theirs, kept):
    lab.drop(knight)
    wait(lab, 3)
    save_feel(knight, Feel(transitions="fade", sheet=SheetOptions(directions=theirs)))
    lab.session.change(speed=2)
    wait(lab, 40)
    assert (load_feel(knight).sheet.directions, load_feel(knight).speed) == (kept, 2)


def test_a_sheet_of_directions_is_noticed_and_a_click_swaps_two_rows(lab, knight, tmp_path):
    lab.drop(knight)
    wait(lab, 3)
    assert lab.tabs.current == "Directions" and lab.session.feel.sheet.directions == "S,W,E,N"
    cards = lab.tabs.pages["Directions"].children[2]
    cards.release(cards.part_rect((1, "E")).center)
    wait(lab, 40)
    assert load_feel(tmp_path / "knight.png").sheet.directions == "S,E,W,N"
    assert lab.session.source.texture.tags["walk_E"] == [3, 4, 5, 4]
