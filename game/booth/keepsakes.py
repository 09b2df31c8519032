"""A card and a short GIF of a visitor's creature. They are made from its cut-out and our own art alone."""

import datetime
import itertools
from pathlib import Path

import numpy as np
import pygame

from game.character.puppets.preview import Preview
from game.clips.animation_writer import write_animation
from game.clips.images import encode_image
from game.games.game import FieldView
from game.games.home.flipbook import FPS, Flipbook
from game.games.pond.bank import paint_bank
from game.render.puppet import to_rgba
from game.render.scenery import load_piece
from game.render.software import SoftwareCanvas
from game.ui.look import Look
from inference.puppet.marionette import Marionette
from inference.support.outputs import writing

# Six inches by four, at 300 to the inch.
_CARD_PX, _MARGIN_PX, _WINDOW_PX = (1800, 1200), 60, (1680, 900)
_PAPER, _INK = (252, 248, 238), (14, 58, 66)
_GIF_PX = (432, 270)


def paint_card(character: Marionette, nickname: str, title: str) -> pygame.Surface:
    canvas, look = SoftwareCanvas(pygame.Surface(_CARD_PX)), Look()
    canvas.fill(_PAPER)
    window = canvas.draw(_scenery(_WINDOW_PX, character.puppet.kind == "creature"), (_MARGIN_PX, _MARGIN_PX))
    with canvas.clipped(window):
        Preview(character).draw(canvas, (window.centerx, window.bottom - 80), 0.8 * window.height, 0, "wave")
    look.text(canvas, nickname, (window.centerx, window.bottom + 84), 104, _INK, "center", True)
    words = f"{title} · {datetime.date.today()}"
    look.text(canvas, words, (window.centerx, window.bottom + 180), 40, _INK, "center", width=window.width)
    return canvas.surface


def save_keepsakes(folder: Path, nickname: str, card: pygame.Surface, book: Flipbook) -> str:
    """Returns the name that both files have. Nicknames repeat, so it may end in a number."""
    names = (nickname + (f" {number}" if number > 1 else "") for number in itertools.count(1))
    name = next(name for name in names if not any(folder.glob(f"{name}.*")))
    folder.mkdir(parents=True, exist_ok=True)
    scenery = _scenery(_GIF_PX, book.swims)
    with writing(folder / f"{name}.png", force=False) as scratch:
        # Not through pygame, which never lets go of a file in memory that it has saved to.
        scratch.write_bytes(
            encode_image(pygame.surfarray.array3d(card).swapaxes(0, 1), "PNG", compress_level=3)
        )
        # Being opaque, it stores the scenery only once.
        with write_animation(scratch.with_name(f"{name}.gif"), _GIF_PX, opaque=True) as gif:
            for picture in book.pictures()[book.travelling :]:
                frame = pygame.Surface(_GIF_PX, pygame.SRCALPHA, 32)
                frame.blits([(scenery, (0, 0)), (picture, picture.get_rect(center=frame.get_rect().center))])
                gif.add(to_rgba(frame), 1000 / FPS)
    return name


def _scenery(size: tuple[int, int], swims: bool) -> pygame.Surface:
    """Water, with a bank for a walker to stand on."""
    scenery = pygame.transform.smoothscale(load_piece("pond/bed.jpg"), size)
    scenery.fill((16, 44, 48), special_flags=pygame.BLEND_RGB_ADD)
    land = np.arange(9)[:, None] >= np.full(16, 8 if swims else 6)
    scenery.blit(paint_bank(land, FieldView(size), 0, False))
    return scenery
