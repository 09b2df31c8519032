"""How the panes are viewed, and the pointer path that they replay."""

from functools import partial
from pathlib import Path

from game.pointer.replay import read_path, write_path
from game.tools.lab.backdrops import backdrop_names
from game.tools.lab.route import rescaled
from game.tools.lab.session import Session
from game.tools.lab.tuning import MOST_PANES
from game.ui.containers import Row
from game.ui.file_dialog import ask_file
from game.ui.widget import Widget
from game.ui.widgets import Button, Choice, Label, Slider, Toggle, attribute
from inference.support.outputs import writing


def view_widgets(session: Session) -> list[Widget]:
    panes = session.panes

    def ask_load() -> None:
        load = partial(load_route, session)
        ask_file(session.ui, "Load a pointer path", load, session.folder, suffixes=(".csv", ".tsv", ".txt"))

    def ask_save() -> None:
        session.scene.ask_output("Save the pointer path", session.folder / "path.csv", (".csv",), save)

    def save(file: Path, force: bool) -> None:
        with writing(file, force) as scratch:
            write_path(scratch, rescaled(panes.route.path, *session.app.size))
        session.app.notify(f"Saved {file.name}")

    def path_note() -> str:
        if panes.route.recorded:
            return f"Your path lasts {panes.route.length_s:.1f} s. It replays whenever the pointer is off the panes."
        return (
            "Until you record a path, the sprites follow a stock one whenever the pointer is off the panes."
        )

    fit = Button("Fit the sprite to the pane", partial(setattr, panes, "zoom", None), size=14)
    zoom = Slider("Zoom", lambda: panes.scale, 0.1, 16, partial(setattr, panes, "zoom"), "×", log=True)
    return [
        Choice("Panes", list(range(1, MOST_PANES + 1)), **attribute(panes, "count")),
        zoom,
        fit.enabled_if(lambda: panes.zoom is not None),
        Toggle("Crisp pixels", **attribute(panes, "crisp")),
        Toggle("Onion skin", **attribute(panes, "onion_skin")),
        Toggle("Path travelled, with its cuts", **attribute(panes, "trail")),
        Choice("Backdrop", lambda: backdrop_names(session.texture), **attribute(panes, "backdrop")),
        Label("Pointer path", 15, "text"),
        Row(Button("Load a path…", ask_load, size=14), Button("Save the path…", ask_save, size=14)),
        Label(path_note, 13),
    ]


def load_route(session: Session, file: Path) -> None:
    """A pointer file is in window pixels, as `play --pointer` takes it, and is shrunk into a pane."""
    width, height = session.app.size
    session.panes.route.use(rescaled(read_path(file), 1 / width, 1 / height))
    session.panes.replay(True)
