from dataclasses import replace

import pygame
import pytest

from game.cli import main
from game.clips.exports import export_clip
from game.render.steered_sprite import SteeredSprite
from game.textures.feel import Feel, save_feel
from tests.clips.samples import walker_clip


def hitbox_on_the_art(path):
    sprite = SteeredSprite(path, (0, 0))
    art = pygame.Rect(sprite.image.get_bounding_rect().move(sprite.rect.topleft))
    return sprite.hitbox.move(-art.x, -art.y)


@pytest.mark.parametrize("options", [[], ["--cutouts"]], ids=["whole", "cut out"])
@pytest.mark.parametrize(
    ("drawn", "dragged"),
    [((4, 2, 20, 36), None), (None, (10, -5, 14)), ((4, 2, 20, 36), (10, -5, 14))],
    ids=["the artist's", "the lab's", "both"],
)
def test_an_exported_sheets_hitbox_lies_where_it_was_put(tmp_path, drawn, dragged, options):
    hero = export_clip(replace(walker_clip(), hitbox=drawn), tmp_path / "hero.json")[0]
    save_feel(hero, Feel(transitions="cut", hitbox_px=dragged, pivot_px=(3, 0) if dragged else (0, 0)))
    assert main(["convert", str(hero), str(tmp_path / "out.json"), *options]) == 0
    save_feel(tmp_path / "out.json", Feel(transitions="cut"))
    assert hitbox_on_the_art(tmp_path / "out.json") == hitbox_on_the_art(hero)
