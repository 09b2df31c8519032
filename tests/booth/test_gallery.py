import tracemalloc

import numpy as np
import pygame
import pytest
from PIL import Image

from game.booth.config import BoothConfig, read_config
from game.booth.keepsakes import save_keepsakes
from game.booth.screens.attract import _logo
from game.booth.screens.booth import Booth
from game.games.home.making import flipbook_of_drawing
from game.menu.living_pond import LivingPond
from game.render.scenery import load_piece
from tests.booth.stand import CHORD, Paper
from tests.camera.simulated import willing_look
from tests.puppet.samples import sample


@pytest.fixture
def booth(stand, tmp_path, monkeypatch):
    monkeypatch.setattr("game.booth.screens.gallery.LivingPond", LivingPond)
    config = BoothConfig(
        games=("pond",), round_seconds=1, drawings=True, gallery=True, keepsakes=tmp_path / "kept"
    )
    stand.booth, stand.link.look = Booth(stand.app, config, stand.records), None
    stand.app.push(stand.booth.attract())
    return stand.booth


def until(stand, state):
    for _ in range(200):
        if stand.booth.state != state:
            stand.app._frame(20)
    assert stand.booth.state == state


def play_as_a_fish(stand):
    paper = Paper(stand.link)
    paper.is_up, paper.puppet = True, sample("fish").puppet
    until(stand, "drawing")
    stand.link.look = lambda: willing_look(stand.app)
    until(stand, "position")
    paper.is_up = False
    until(stand, "score")


def test_a_drawing_is_neither_shown_nor_saved_unless_its_maker_chooses(stand, booth, tmp_path):
    play_as_a_fish(stand)
    stand.link.look = (0.5, 0.5)
    stand.app._frame(60 * 7)
    stand.link.look = None
    until(stand, "attract")
    assert not booth.gallery.drawings and not (tmp_path / "kept").exists()


def test_a_drawing_is_set_free_and_its_keepsakes_lie_beside_a_namesakes(stand, booth, tmp_path):
    play_as_a_fish(stand)
    name, kept = booth.visitor.nickname, tmp_path / "kept"
    kept.mkdir()
    (kept / f"{name}.gif").write_bytes(b"earlier")
    for tile in booth.drawings.offers:
        tile.choose()
    stand.app.step()
    assert [each.name for each in booth.gallery.drawings] == [name]
    assert sorted(path.name for path in kept.iterdir()) == [f"{name} 2.gif", f"{name} 2.png", f"{name}.gif"]
    with Image.open(kept / f"{name} 2.gif") as gif:
        assert gif.n_frames > 5 and (kept / f"{name} 2.gif").stat().st_size < 500_000


def test_a_saved_card_does_not_stay_in_memory(tmp_path):
    book, card = flipbook_of_drawing(sample("fish")), load_piece("pond/bed.jpg")
    save_keepsakes(tmp_path, "Calm Koi", card, book)
    tracemalloc.start()
    save_keepsakes(tmp_path, "Calm Koi", card, book)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < (tmp_path / "Calm Koi.png").stat().st_size / 2


def test_a_keepsake_that_cannot_be_saved_is_reported_and_the_booth_goes_on(stand, booth, tmp_path):
    (tmp_path / "kept").write_text("a file is in the folder's place")
    booth.gallery.make_keepsakes(sample("fish"), "Calm Koi", pytest.fail)
    stand.app.step()
    assert "NOT SAVED" in booth.operator.health()["Keepsakes"] and not stand.records.total("scene_crashes")


def test_the_latest_forty_stay_and_the_operator_removes_any_in_one_step(stand, booth):
    book = flipbook_of_drawing(sample("fish"))
    for number in range(42):
        booth.gallery.welcome(book, str(number))
    stand.app.press(pygame.K_x, CHORD)
    stand.app.press(pygame.K_o, CHORD)
    stand.app.click(booth.operator.drawing_cells()[1].center)
    stand.app.step()
    assert [int(each.name) for each in booth.gallery.drawings] == [2, *range(4, 41)]


def test_a_gallery_turns_drawings_on_and_keepsakes_lie_beside_the_file(tmp_path):
    (tmp_path / "booth.toml").write_text("gallery = true\nkeepsakes = 'cards'\n")
    config = read_config(tmp_path / "booth.toml")
    assert config.drawings and config.keepsakes == tmp_path / "cards"


@pytest.mark.parametrize(("ink", "backed"), [(10, True), (240, False)])
def test_only_a_dark_logo_gets_a_backing(tmp_path, ink, backed):
    logo = np.zeros((40, 80, 4), np.uint8)
    logo[10:30, 10:70] = ink, ink, ink, 255
    Image.fromarray(logo).save(tmp_path / "logo.png")
    shown = _logo(tmp_path / "logo.png", (80, 40))
    assert (shown.get_at((shown.width // 2, 3)).a == 255) == backed
