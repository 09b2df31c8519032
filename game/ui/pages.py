"""Pages of tiles in columns, each of which opens over the one before."""

from collections.abc import Callable, Sequence

from game.ui.root import Ui
from game.ui.tiles import Tile, place_columns, top_left_corner


class Pages:
    """The columns run from `top` to `bottom`, and an even number of them leave `middle` units clear.

    With `back`, a page that has a heading gets a Back tile. It is in the corner, where a map that has slipped
    sideways cannot take it for a neighbour.
    """

    def __init__(
        self, ui: Ui, top: float, bottom: float, middle: float = 0, back: Callable[[], None] | None = None
    ) -> None:
        self._back = back and Tile("back", "Back", back)
        self._ui, self._top, self._bottom, self._middle = ui, top, bottom, middle
        self._open: list[tuple[str, Sequence[Tile]]] = []

    def __len__(self) -> int:
        return len(self._open)

    @property
    def heading(self) -> str:
        return self._open[-1][0] if self._open else ""

    def open(self, heading: str, tiles: Sequence[Tile]) -> None:
        self._open.append((heading, tiles))
        self._turn()

    def close(self, down_to: int = -1) -> None:
        """The last page, or all but the first `down_to`."""
        del self._open[down_to:]
        self._turn()

    def place(self) -> None:
        app, tiles = self._ui.app, self._open[-1][1] if self._open else ()
        if self._back:
            self._back.rect = top_left_corner(app.look)
        if tiles:
            place_columns(
                tiles, app.look, app.size, self._top, self._bottom, 0 if len(tiles) % 2 else self._middle
            )

    def _turn(self) -> None:
        ui = self._ui
        ui.widgets = list(self._open[-1][1] if self._open else ())
        if self._back and self.heading:
            ui.add(self._back)
        ui.reset()
        ui.set_focus(ui.widgets[0] if ui.by_keys and ui.widgets else None, ui.by_keys)
        self.place()
