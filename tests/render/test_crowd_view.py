import gc
import itertools
from dataclasses import replace

import numpy as np
import pygame
import pytest

from game.games.pond.koi_colours import MATRICES
from game.render import SteeredSprite, stamps
from game.render.crowd_view import CrowdView
from game.render.gpu import sprites as gpu_sprites
from game.render.software import SoftwareCanvas
from game.render.stamps import Stamp
from game.textures import Crowd, analyse, shipped
from game.textures.cutouts import Cutouts, pack
from game.textures.feel import Feel
from game.textures.inbetweens.generated import Generated, Picture
from tests.render.conftest import pixels
from tests.textures.footage import walker

COLOURS = np.array([(255, 0, 0), (0, 255, 0), (0, 0, 255)])


def drawn(canvas, view, crowd, backdrop=(0, 0, 0), numbers=None):
    canvas.fill(backdrop)
    view.draw(canvas, crowd, numbers=numbers)
    return pixels(canvas.snapshot())


def centre_of(weights):
    return complex(*np.array([weights.sum(axis=0), weights.sum(axis=1)]) @ np.arange(400)) / weights.sum()


def arrows(count=1):
    """A crowd of bars, in a grid from (20, 20) unless there is one. Each frame has a colour, and a white right end."""
    texture = analyse(walker())
    rgba = np.full((len(texture), 8, 24, 4), 255, np.uint8)
    rgba[:, :, :18, :3] = np.resize(COLOURS, (len(texture), 3))[:, None, None]
    cutouts = Cutouts(tuple(map(pack, rgba)), np.tile((-12.0, -4.0), (len(texture), 1)), 1.0)
    crowd = Crowd(replace(texture, cutouts=cutouts), count, feel=Feel(transitions="fade", blend_s=0.1))
    row, column = np.divmod(np.arange(count), 14)
    crowd.positions[:] = np.column_stack([20 + 27 * column, 20 + 24 * row]) if count > 1 else 200
    crowd.cursor.frames[:] = 0
    return crowd, CrowdView(crowd.texture, crisp=False)


def under(picture, crowd, offset=(0, 0)):
    x, y = (crowd.positions + offset).astype(int).T
    return picture[y, x]


@pytest.mark.parametrize("count", [1, 200])
def test_sprites_turn_anticlockwise_after_they_are_mirrored(canvas, count):
    for angle_deg, flip, white_end in (
        (90, 1, (0, -9)),
        (90, -1, (0, 9)),
        (-45, 1, (6, 6)),
        (0, -1, (-9, 0)),
    ):
        crowd, view = arrows(count)
        crowd.locomotion.angles[:], crowd.locomotion.flip[:] = -np.radians(angle_deg), flip
        assert crowd.angles_deg == pytest.approx(angle_deg)
        assert under(drawn(canvas, view, crowd), crowd, white_end).min() > 200


@pytest.mark.parametrize("count", [1, 200])
def test_each_sprite_shows_its_own_frame_as_that_changes(canvas, count):
    crowd, view = arrows(count)
    for tick in range(4):
        crowd.cursor.frames[:] = (np.arange(count) + tick) % 3
        assert (under(drawn(canvas, view, crowd), crowd) == COLOURS[crowd.frames]).all()


def test_a_sprite_is_drawn_on_its_position_however_it_is_turned(canvas):
    crowd = Crowd(shipped.koi(), room=(400, 400), scale=1.5)
    view = CrowdView(crowd.texture, [np.zeros((3, 3))])
    for angle, flip in itertools.product([0, 0.7, -2.5], [1, -1]):
        crowd.locomotion.angles[:], crowd.locomotion.flip[:] = angle, flip
        assert abs(centre_of(255 - drawn(canvas, view, crowd, (255, 255, 255))[..., 0]) - (200 + 200j)) < 3


def test_a_cross_fade_stays_opaque_where_both_frames_are(canvas):
    crowd, view = arrows()
    crowd.cursor.ghost[:], crowd.cursor.since_cut_s[:] = 2, 0.05
    assert under(drawn(canvas, view, crowd, (0, 255, 0)), crowd)[0] == pytest.approx((128, 0, 128), abs=3)


def test_in_betweens_show_across_a_cut_and_are_replaced_by_better_ones(canvas):
    crowd, view = arrows()
    crowd.feel = Feel(transitions="generated")
    crowd.cursor.frames[:] = 0
    crowd.cursor.previous[:], crowd.cursor.since_cut_s[:], crowd.cursor.inbetweens_s[:] = 2, 0.075, 0.1
    for level in (100, 200):
        pictures = [Picture(np.full((8, 8, 4), (red, 9, 9, 255), np.uint8), (-4, -4)) for red in (50, level)]
        crowd.generated = Generated({(1, 0): tuple(pictures[::-1]), (2, 0): tuple(pictures)})
        assert under(drawn(canvas, view, crowd), crowd)[0].tolist() == [level, 9, 9]


def test_on_the_card_a_large_crowd_keeps_its_fades_shadows_and_colourings(open_app):
    crowd, _ = arrows(200)
    crowd.cursor.ghost[:], crowd.cursor.since_cut_s[:] = 2, 0.05
    view = CrowdView(crowd.texture, [np.eye(3), np.eye(3)[[1, 0, 2]]], shadow_px=(0, 12), crisp=False)
    with open_app("gpu") as app:
        picture = drawn(app.canvas, view, crowd, (200, 200, 200))
    assert np.abs(under(picture, crowd).reshape(-1, 2, 3) - [(128, 0, 128), (0, 128, 128)]).max() < 12
    assert under(picture, crowd, (0, 12)).max() < 170


def test_on_the_card_pictures_stay_right_when_their_sheet_fills(open_app, monkeypatch):
    monkeypatch.setattr(gpu_sprites, "_PICTURES_A_SPRITE", 0)
    crowd, view = Crowd(shipped.koi(), 30, room=(400, 400)), CrowdView(shipped.koi())
    with open_app("gpu") as app:
        for tick in range(4):
            crowd.cursor.frames[:] = np.arange(30) * 100 + tick
            picture = drawn(app.canvas, view, crowd)
        afresh = drawn(SoftwareCanvas(pygame.Surface(app.size)), view, crowd)
    assert np.abs(picture - afresh).mean() < 0.05 * afresh.mean()


def test_a_palette_recolours_as_the_matrix_does():
    crowd = Crowd(shipped.koi(), room=(400, 400))
    view = CrowdView(crowd.texture, MATRICES[2:3])
    direct = stamps.stamp(crowd.texture.cutouts[crowd.frames[0]], 0j, MATRICES[2])
    assert pygame.image.tobytes(view.images(crowd)[0].surface, "RGBA") == pygame.image.tobytes(
        stamps.straight(direct), "RGBA"
    )


def test_a_steered_sprite_works_in_a_plain_group():
    sprite = SteeredSprite(analyse(walker()), (50, 60))
    group, screen = pygame.sprite.Group(sprite), pygame.Surface((300, 120))
    for _ in range(240):
        group.update((200, 60), 1 / 60)
    group.draw(screen)
    assert sprite.rect.collidepoint(200, 60) and screen.get_at((200, 55))[:3] == (200, 60, 40)


def test_a_pond_left_running_keeps_only_a_few_pictures():
    def stamps_alive():
        gc.collect()
        return sum(isinstance(each, Stamp) for each in gc.get_objects())

    before, canvas = stamps_alive(), SoftwareCanvas(pygame.Surface((320, 180)))
    crowd, view = Crowd(shipped.koi(), 2, room=(320, 180), scale=0.2), CrowdView(shipped.koi())
    for tick in range(150):
        crowd.step((20 + 280 * (tick // 30 % 2), 90), 1 / 20)
        view.draw(canvas, crowd)
    assert stamps_alive() - before < 30


def test_in_software_sprites_keep_their_pictures_when_others_come_and_go():
    crowd, _ = arrows(3)
    canvas, view = SoftwareCanvas(pygame.Surface((400, 400))), CrowdView(crowd.texture, most_remade=1)
    crowd.cursor.frames[:] = 0, 1, 2
    drawn(canvas, view, crowd, numbers=[5, 6, 7])
    crowd.remove([0])
    crowd.add([(200, 200)])
    crowd.cursor.frames[:] = 0
    assert (under(drawn(canvas, view, crowd, numbers=[6, 7, 8]), crowd) == COLOURS[[1, 2, 0]]).all()
