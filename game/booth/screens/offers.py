"""What a visitor may do with their drawing once they have played. Nothing is kept unless they choose it."""

from game.booth.config import BoothConfig
from game.booth.screens.gallery import Gallery
from game.ui.tiles import Tile
from inference.puppet.marionette import Marionette


def offers(config: BoothConfig, gallery: Gallery, character: Marionette, nickname: str) -> list[Tile]:
    def release() -> None:
        _answer(free, "It's in the pond!", "Look for it when you get up")
        gallery.release(character, nickname)

    def keep() -> None:
        _answer(card, "Making your card", "")
        gallery.make_keepsakes(
            character, nickname, lambda name: _answer(card, "It's ready!", f"Ask for {name}")
        )

    free = Tile("heart", "Set it free", release, "It joins our pond for today")
    card = Tile("paper", "Keep a card", keep, "A long look saves it, for us to print")
    card.deliberate = True  # a stray look is no consent to save a file
    return [tile for tile, offered in ((free, config.gallery), (card, config.keepsakes)) if offered]


def _answer(tile: Tile, title: str, caption: str) -> None:
    tile.title, tile.caption, tile.primary, tile.interactive = title, caption, True, False
