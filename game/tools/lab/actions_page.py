"""A button that plays each tag once, beside that tag's own rate."""

from functools import partial

from game.textures.drawn.roles import FIRST_ACTION, RUN
from game.tools.lab.move_page import slide_reading
from game.tools.lab.session import Session
from game.ui.containers import Row
from game.ui.widget import Widget
from game.ui.widgets import Button, Choice, Label, Slider
from game.window.action_keys import labelled

_A_PAGE = 8


class ActionsPage:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._page = 0

    def widgets(self) -> list[Widget]:
        pages = Choice("", self._page_names, lambda: self._first // _A_PAGE, partial(setattr, self, "_page"))
        pages.visible = lambda: len(self._session.actions) > _A_PAGE
        return [pages, *map(self._row, range(_A_PAGE)), Label(self._note, 13)]

    @property
    def _first(self) -> int:
        return self._page * _A_PAGE if self._page in self._page_names() else 0

    def _page_names(self) -> dict[int, str]:
        count = len(self._session.actions)
        return {at // _A_PAGE: f"{at + 1}–{min(at + _A_PAGE, count)}" for at in range(0, count, _A_PAGE)}

    def _action(self, row: int) -> str:
        return "".join(self._session.actions[self._first + row :][:1])

    def _row(self, row: int) -> Row:
        session, action = self._session, partial(self._action, row)
        play = Button(
            lambda: labelled(self._first + row, action()),
            lambda: session.panes.play(action()),
            size=14,
            selected=lambda: session.panes.pane is not None and session.panes.pane.crowd.playing == action(),
        )
        rate = Slider(
            "", lambda: session.feel.rate_of(action()), 0.25, 4, partial(self._set_rate, row), step=0.05
        )
        rate.show, rate.log = partial(self._reading, row), True
        return Row(play, rate).shown_if(action)

    def _set_rate(self, row: int, rate: float) -> None:
        rates = dict(self._session.feel.rates) | {self._action(row): rate}
        self._session.change(rates=tuple(each for each in rates.items() if each[1] != 1))

    def _reading(self, row: int, rate: float) -> str:
        texture, gaits = self._session.texture, self._session.gaits()
        if texture is None or gaits is None or self._action(row) not in gaits.actions:
            return ""
        frames = gaits.cycle(gaits.tags.index(self._action(row), FIRST_ACTION))
        return f"{rate:.2f}× · {rate / texture.durations_s[frames].mean():.0f} fps"

    def _note(self) -> str:
        gaits = self._session.gaits()
        if gaits is None or not gaits.actions:
            return "This clip has no tags to play. In drawn art, drag over the timeline to name some frames."
        run = f'"{gaits.tags[RUN]}"' if gaits.tags[RUN] else "the run"
        pace = slide_reading(self._session)
        return f"A button or its key plays a tag once, and the slider is its rate. With {run}: {pace}."
