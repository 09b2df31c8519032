import numpy as np
import pytest
from PIL import Image, ImageDraw

from game.clips import Clip, load_clip
from game.clips.direction_guess import Guess
from game.textures import analyse
from game.textures.advice import advise
from game.textures.drawn.gaits import find_gaits
from game.textures.feel import Feel
from tests.shared_data import DATA, needs_shared
from tests.textures.characters import FOUR_WAYS, SIDE_VIEW, character


def said(texture, guess=None, **feel):
    return " ".join(advise(texture, Feel(**feel), guess))


def test_tags_that_are_never_shown_are_named():
    hero = character(SIDE_VIEW)
    assert 'never shows "attack";' in said(hero) and 'to use "jump", "fall", "land"' in said(hero)
    assert '"jump"' not in said(hero, motion="ground")


def test_a_run_tag_that_matches_nothing_comes_first():
    hero = character(FOUR_WAYS)
    assert said(hero, run_tag="sprint").startswith(
        'The run_tag "sprint" matches no tag. The clip has "walk_up"'
    )
    assert "matches no" not in said(hero, run_tag="walk") + said(hero, run_tag="walk_up")


def test_a_sheet_of_directions_is_named():
    assert "rows seem to face S,W,E,N" in said(character({"run": 2}), Guess("S,W,E,N", "rows"))


def test_a_gap_in_a_line_does_not_let_the_backdrop_into_the_figure():
    frames = []
    for gap_deg in (0, 2):
        paper = Image.new("RGB", (320, 320), "white")
        ImageDraw.Draw(paper).arc((30, 30, 290, 290), gap_deg, 360, "black", 3)
        frames.append(np.array(paper))
    cutouts = analyse(Clip.from_frames(frames)).cutouts
    assert [(cutouts[n][130, 130, 3], cutouts[n][5, 5, 3]) for n in (0, 1)] == [(255, 0)] * 2


@needs_shared
def test_the_pencil_run_faces_left_and_stays_solid():
    texture = analyse(load_clip(DATA / "clips" / "pencil_run"))
    areas = [texture.cutouts[frame][..., 3].sum() for frame in range(6)]
    assert find_gaits(texture, Feel()).forward == -1
    assert min(areas) == pytest.approx(max(areas), rel=0.15)
