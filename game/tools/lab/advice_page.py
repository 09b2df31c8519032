"""Where the clip falls short, and what the figures under each pane mean."""

from functools import lru_cache, partial

from game.clips.direction_guess import Guess
from game.textures.advice import advise
from game.textures.feel import Feel
from game.textures.texture import Texture
from game.tools.lab.session import Session
from game.ui.widget import Widget
from game.ui.widgets import Label

_MOST_SHOWN = 12
_FIGURES = (
    "First frame: from a key's press until another frame shows. Responds: until it sets off for a target.",
    "Roughness: how much the picture changes at a cut, where 1 is an ordinary step.",
    "Slide: the share of the travel that the frames themselves do not show.",
    "In brackets: the figure before the last change.",
)


def advice_widgets(session: Session) -> list[Widget]:
    def sentence(row: int, which: int) -> str:
        advice = advice_for(session)
        return advice[row].split(". ", 1)[which] if row < len(advice) else ""

    fine = Label("This clip has all that steering needs.", 15, "good", True)
    rows: list[Widget] = [fine.shown_if(lambda: session.texture and not advice_for(session))]
    for row in range(_MOST_SHOWN):
        fault, remedy = partial(sentence, row, 0), partial(sentence, row, 1)
        rows += [Label(fault, 15, "gold", True).shown_if(fault), Label(remedy, 14, "text").shown_if(fault)]
    heading = Label("The figures under each pane", 14, "muted", True)
    return [*rows, heading, *(Label(text, 13) for text in _FIGURES)]


def advice_for(session: Session) -> tuple[str, ...]:
    texture, feel = session.texture, session.feel
    art = Feel(idle_tag=feel.idle_tag, run_tag=feel.run_tag, motion=feel.motion, rates=feel.rates)
    sheet = session.source.sheet
    return _advice(texture, art, sheet.guess if sheet else None) if texture else ()


@lru_cache(maxsize=1)
def _advice(texture: Texture, feel: Feel, guess: Guess | None) -> tuple[str, ...]:
    return tuple(advise(texture, feel, guess))
