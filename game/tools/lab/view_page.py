"""How the panes are viewed, and the pointer path that they replay."""

from functools import partial
from pathlib import Path
from typing import Any

from game.pointer.replay import read_path, write_path
from game.tools.lab.backdrops import backdrop_names
from game.tools.lab.route import rescaled
from game.tools.lab.session import Session
from game.tools.lab.tuning import MOST_PANES
from game.ui.containers import Row
from game.ui.file_dialog import ask_file
from game.ui.widget import Widget
from game.ui.widgets import Button, Choice, Label, Slider, Toggle
from inference.support.outputs import writing


def view_widgets(session: Session) -> list[Widget]:
    panes = session.panes

    def bound(name: str) -> dict[str, Any]:
        return {"value": partial(getattr, panes, name), "on_change": partial(setattr, panes, name)}

    def path_note() -> str:
        if panes.route.recorded:
            return f"Your path lasts {panes.route.length_s:.1f} s. It replays whenever the pointer is off the panes."
        return (
            "Until you record a path, the sprites follow a stock one whenever the pointer is off the panes."
        )

    fit = Button("Fit the sprite to the pane", partial(setattr, panes, "zoom", None), size=14)
    fit.enabled = lambda: panes.zoom is not None
    zoom = Slider("Zoom", lambda: panes.scale, 0.1, 16, partial(setattr, panes, "zoom"), "×", log=True)
    load = Button("Load a path…", lambda: _ask_load(session), size=14)
    return [
        Choice("Panes", list(range(1, MOST_PANES + 1)), **bound("count")),
        zoom,
        fit,
        Toggle("Crisp pixels", **bound("crisp")),
        Toggle("Onion skin", **bound("onion_skin")),
        Toggle("Path travelled, with its cuts", **bound("trail")),
        Choice("Backdrop", lambda: backdrop_names(session.source.texture), **bound("backdrop")),
        Label("Pointer path", 15, "text"),
        Row(load, Button("Save the path…", lambda: _ask_save(session), size=14)),
        Label(path_note, 13),
    ]


def load_route(session: Session, file: Path) -> None:
    """A pointer file is in window pixels, as `play --pointer` takes it, and is shrunk into a pane."""
    width, height = session.app.size
    session.panes.route.use(rescaled(read_path(file), 1 / width, 1 / height))
    session.panes.replay(True)


def _ask_load(session: Session) -> None:
    suffixes = (".csv", ".tsv", ".txt")
    ask_file(
        session.ui, "Load a pointer path", partial(load_route, session), session.folder, suffixes=suffixes
    )


def _ask_save(session: Session) -> None:
    def save(file: Path, force: bool) -> None:
        with writing(file, force) as scratch:
            write_path(scratch, rescaled(session.panes.route.path, *session.app.size))
        session.app.notify(f"Saved {file.name}")

    session.scene.ask_output("Save the pointer path", session.folder / "path.csv", (".csv",), save)
