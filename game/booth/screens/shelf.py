"""The booth's games, loaded once and taken in turn."""

import logging
from collections import Counter

from game.games.catalogue import open_game
from game.games.game import Game
from game.window import App
from inference.puppet.marionette import Marionette

_log = logging.getLogger("gazeling")
# A game that crashes this often in a row is left out, for as long as another one works.
_CRASHES = 2


class GameShelf:
    def __init__(self, app: App, names: tuple[str, ...], lead: Marionette | None = None) -> None:
        self._app, self._names, self.lead = app, names, lead
        self._loaded: dict[str, Game] = {}
        self._crashes: Counter[str] = Counter()
        self._proven: set[str] = set()
        self._turn = 0

    @property
    def name(self) -> str:
        """The game of this round, or of the next."""
        working = [name for name in self._names if self._crashes[name] < _CRASHES] or self._names
        return working[self._turn % len(working)]

    def load(self) -> Game:
        if self.name not in self._loaded:
            game = self._loaded[self.name] = open_game(self.name, self.lead)
            game.load(self._app)
        return self._loaded[self.name]

    def finished(self) -> None:
        self._proven.add(self.name)
        self._crashes[self.name] = 0
        self._turn += 1

    def crashed(self) -> None:
        name = self.name
        self._crashes[name] += 1
        self._turn += 1
        # Loading again takes time, and memory that the system never gets back, so a game whose last round
        # went well keeps what it has loaded.
        if name not in self._proven:
            self._unload(name)
        self._proven.discard(name)

    def close(self) -> None:
        for name in list(self._loaded):
            self._unload(name)

    def _unload(self, name: str) -> None:
        try:
            if game := self._loaded.pop(name, None):
                game.close()
        except Exception:
            _log.exception("%s could not be closed", name)
