"""Where the clip falls short, and what the figures under each pane mean."""

from functools import lru_cache

from game.scenes.lab.session import Session
from game.textures.advice import advise
from game.textures.feel import Feel
from game.textures.texture import Texture
from game.ui.containers import Panel
from game.ui.widget import Widget
from game.ui.widgets import Label

_FIGURES = (
    "Responds: the time to start toward a new target. Arrives: the time to reach it. "
    "Jump: how much the picture changes at a cut, where 1 is an ordinary step. "
    "Slide: the share of the travel that the frames themselves do not show."
)


class AdvicePage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(plain=True, gap=4)
        self._session = session
        self._shown: tuple[str, ...] | None = None

    def update(self, dt_s: float) -> None:
        advice = advice_for(self._session)
        if advice == self._shown:
            return
        self._shown = advice
        rows: list[Widget] = []
        for line in advice or ("Nothing is missing. This clip has what steering needs.",):
            fault, _, remedy = line.partition(". ")
            rows += [
                Label(fault, 15, "gold" if advice else "good", True),
                Label(remedy, 14, "text"),
                Label(" ", 4),
            ]
        self.children = [*rows, Label("The figures", 14, "muted", True), Label(_FIGURES, 13)]
        self.arrange(self._session.app.look)


def advice_for(session: Session) -> tuple[str, ...]:
    texture, feel = session.source.texture, session.feel
    return _advice(texture, Feel(idle_tag=feel.idle_tag, run_tag=feel.run_tag)) if texture else ()


@lru_cache(maxsize=1)
def _advice(texture: Texture, feel: Feel) -> tuple[str, ...]:
    return tuple(advise(texture, feel))
