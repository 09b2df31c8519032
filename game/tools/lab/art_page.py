"""The controls that describe the art: its tags, facing, cut-out and pivot. All panes share them."""

from functools import partial

from game.textures.drawn.roles import IDLE, RUN
from game.textures.feel import CUTOUTS, FACINGS, VIEWS
from game.tools.lab.feel_page import bound
from game.tools.lab.file_page import typed_options
from game.tools.lab.session import Session
from game.tools.lab.wording import span
from game.ui.containers import Row
from game.ui.dialogs import ask_text, choose
from game.ui.widget import Widget
from game.ui.widgets import Button, Choice, Label, Slider
from inference.support.errors import InputError

_USUAL_TAGS = ("run", "idle", "walk", "turn")
_CUTOUT_NAMES = {
    "alpha": "Transparency",
    "key": "Colour key",
    "background": "Fixed camera",
    "subject": "Subject",
    "none": "None",
}


def art_widgets(session: Session) -> list[Widget]:
    def found(name: str) -> str:
        """What "automatic" came to, while it is the choice."""
        texture = session.texture
        value = getattr(texture, name) if texture and getattr(session.feel, name) == "auto" else ""
        return f"Auto: {_CUTOUT_NAMES.get(value, value).lower()}" if value else "Auto"

    def cutouts() -> dict[str, str]:
        return {name: _CUTOUT_NAMES.get(name) or found("cutout") for name in CUTOUTS}

    def views() -> dict[str, str]:
        return {name: found("view") if name == "auto" else name.capitalize() for name in VIEWS}

    def faces_one_way() -> bool:
        gaits = session.gaits()
        return gaits is not None and not gaits.points

    run = Choice("Runs with", partial(_tag_names, session, RUN), **bound(session, "run_tag"))
    idle = Choice("Idles with", partial(_tag_names, session, IDLE), **bound(session, "idle_tag"))
    faces = Choice("The art faces", {name: name.capitalize() for name in FACINGS}, **bound(session, "faces"))
    tag = Button(
        lambda: f"Tag {span(session.selection)}…" if session.selection else "Add a tag…",
        partial(ask_tag, session),
        size=14,
    )
    untag = Button("Remove a tag…", partial(_ask_untag, session), size=14)
    return [
        run.shown_if(session.gaits),
        idle.shown_if(session.gaits),
        faces.shown_if(faces_one_way),
        Row(tag.enabled_if(lambda: session.source.path), untag.enabled_if(lambda: session.feel.sheet.tags)),
        Choice("Cut out by", cutouts, **bound(session, "cutout")).enabled_if(lambda: session.source.path),
        Choice("Seen from", views, **bound(session, "view")).enabled_if(lambda: session.source.path),
        *(_Pivot(session, axis) for axis in (0, 1)),
        Label("The pivot, shown as a cross, is the point that goes to the target.", 13),
    ]


class _Pivot(Slider):
    def __init__(self, session: Session, axis: int) -> None:
        label = ("Pivot across", "Pivot down")[axis]
        super().__init__(label, lambda: session.feel.pivot_px[axis], -1, 1, self._move, "px", step=1)
        self._session, self._axis = session, axis

    def update(self, dt_s: float) -> None:
        texture = self._session.texture
        self.high = max(1, round(0.75 * texture.length_px)) if texture else 1
        self.low = -self.high

    def _move(self, value: float) -> None:
        x, y = self._session.feel.pivot_px
        self._session.change(pivot_px=(x, value) if self._axis else (value, y))


def ask_tag(session: Session) -> None:
    """Names the selected frames. The text holds the range, so that it can be made exact by typing."""
    texture, chosen = session.texture, session.selection
    if texture is None or session.source.path is None:
        return
    frames = chosen or range(len(texture))

    def add(text: str) -> None:
        [(name, first, last)] = typed_options(
            "tag", text if "=" in text else f"{text}={frames[0]}-{frames[-1]}"
        ).tags
        if max(first, last) >= len(texture):
            raise InputError(f"There is no frame {max(first, last)}; the last is {len(texture) - 1}")
        others = tuple(tag for tag in session.feel.sheet.tags if tag[0] != name)
        session.change_sheet(tags=(*others, (name, first, last)))
        session.selection = range(0)

    proposed = next((name for name in _USUAL_TAGS if name not in texture.tags), "")
    ask_text(session.ui, f"Name {span(frames)}, or type a name and a range, as in run=0-7", add, proposed)


def _ask_untag(session: Session) -> None:
    def remove(name: str) -> None:
        session.change_sheet(tags=tuple(tag for tag in tags if tag[0] != name))

    tags = session.feel.sheet.tags
    answers = {f"{name}: {first}–{last}": partial(remove, name) for name, first, last in tags}
    choose(session.ui, "Remove which tag? Those in the artist's file stay.", answers)


def _tag_names(session: Session, gait: int) -> dict[str | None, str]:
    texture = session.texture
    gaits = session.gaits(idle_tag=None) if gait == IDLE else session.gaits(run_tag=None)
    if texture is None or gaits is None:
        return {None: "Auto"}
    automatic = (gaits.tags[gait] or "every frame") if gait == RUN or gaits.has(gait) else "none"
    return {None: f"Auto: {automatic}", **{name: name for name in gaits.actions}}
