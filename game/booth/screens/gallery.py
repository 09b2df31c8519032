"""The pond that a booth keeps all day: its scenery, the drawings released into it, and the keepsakes made of them."""

import logging
from collections.abc import Callable
from functools import partial

import pygame

from game.booth.config import BoothConfig
from game.booth.keepsakes import paint_card, save_keepsakes
from game.core.jobs import Job, Jobs
from game.games.home.flipbook import Flipbook
from game.games.home.making import flipbook_of_drawing
from game.games.home.resident import Resident
from game.menu.living_pond import LivingPond
from game.render.canvas import Canvas
from game.ui.tiles import Tile
from game.window import App
from inference.puppet.marionette import Marionette
from inference.support.errors import InputError

_log = logging.getLogger("gazeling")

MOST_DRAWINGS = 40
_KOI = 6
_WATER, _WATER_ABOVE_BANK = pygame.Rect(90, 260, 1100, 400), pygame.Rect(90, 255, 1100, 255)


class Gallery:
    """Should the pond ever crash, the booth goes on with a plain backdrop."""

    def __init__(self, app: App, config: BoothConfig) -> None:
        self._app, self._config = app, config
        self.jobs, self._latest = Jobs(self._complain), Job()
        water = _WATER_ABOVE_BANK if config.gallery else _WATER
        self.pond: LivingPond | None = LivingPond(app, _KOI, water, has_bank=config.gallery)
        self.problem = ""  # why the last keepsake was not saved

    @property
    def drawings(self) -> list[Resident]:
        """The oldest first."""
        return self.pond.creatures if self.pond else []

    def offers(self, character: Marionette, nickname: str) -> list[Tile]:
        """What a visitor may do with their drawing once they have played. Nothing is kept unless they choose it."""

        def release() -> None:
            _answer(free, "It's in the pond!", "Look for it when you get up")
            welcome = partial(self.welcome, nickname=nickname)
            self._latest = self.jobs.load(partial(flipbook_of_drawing, character), welcome)

        def keep() -> None:
            _answer(card, "Making your card", "")
            self.make_keepsakes(
                character, nickname, lambda name: _answer(card, "It's ready!", f"Ask for {name}")
            )

        free = Tile("heart", "Set it free", release, "It joins our pond for today")
        card = Tile("paper", "Keep a card", keep, "A long look saves it, for us to print")
        card.deliberate = True  # a stray look is no consent to save a file
        return [
            tile
            for tile, offered in ((free, self._config.gallery), (card, self._config.keepsakes))
            if offered
        ]

    def welcome(self, book: Flipbook, nickname: str) -> None:
        if self.pond:
            self.pond.welcome(book, nickname)
            del self.drawings[:-MOST_DRAWINGS]
            # The koi make way, down to the one that shows how to play.
            self.pond.thin_koi(max(_KOI - len(self.drawings) // 3, 1))

    def make_keepsakes(self, character: Marionette, nickname: str, on_saved: Callable[[str], object]) -> None:
        folder = self._config.keepsakes
        assert folder
        card = paint_card(character, nickname, self._config.title)
        self.problem = ""
        self._latest = self.jobs.load(
            lambda: save_keepsakes(folder, nickname, card, flipbook_of_drawing(character)), on_saved
        )

    def deliver(self) -> None:
        if self._app.exact:
            self._latest.wait()
        try:
            self.jobs.deliver()
        except (InputError, OSError) as error:
            self._complain(error)

    def ripple_on(self, dt_s: float) -> None:
        if self.pond:
            self.pond.layout()
            self.pond.water.update(dt_s)

    def draw_backdrop(self, canvas: Canvas) -> None:
        """Bright enough for the crowd, and with nothing in it to catch a visitor's eye."""
        if self.pond:
            self.pond.water.draw_below(canvas)
        else:
            self._app.look.backdrop(canvas)

    def close(self) -> None:
        """A keepsake that was promised is finished first."""
        self._latest.wait()
        self.jobs.close()

    def _complain(self, error: Exception) -> None:
        self.problem = str(error)
        _log.warning("A drawing could not be kept: %s", error)
        self._app.notify("Sorry, that did not work. Please tell us.", error=True)


def _answer(tile: Tile, title: str, caption: str) -> None:
    tile.title, tile.caption, tile.primary, tile.interactive = title, caption, True, False
