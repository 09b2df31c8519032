"""How the panes are viewed, and the run that they replay."""

from functools import partial
from pathlib import Path

from game.tools.lab.backdrops import backdrop_names
from game.tools.lab.route import Take, read_run, write_run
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
        suffixes = (".json", ".csv", ".tsv", ".txt")
        ask_file(session.ui, "Load a run", partial(load_route, session), session.folder, suffixes=suffixes)

    def ask_save() -> None:
        only_points = all(take[1:] == Take()[1:] for _, take in panes.route.takes)
        name = "path.csv" if only_points else "run.json"
        session.scene.ask_output("Save the run", session.folder / name, (Path(name).suffix,), save)

    def save(file: Path, force: bool) -> None:
        with writing(file, force) as scratch:
            write_run(scratch, panes.route.takes, session.app.size)
        session.app.notify(f"Saved {file.name}")

    def run_note() -> str:
        if panes.route.recorded:
            return f"Your run lasts {panes.route.length_s:.1f} s. It replays whenever nothing steers."
        return "Until you record a run, the sprites follow a stock path whenever nothing steers."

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
        Row(Button("Load a run…", ask_load, size=14), Button("Save the run…", ask_save, size=14)),
        Label(run_note, 13),
    ]


def load_route(session: Session, file: Path) -> None:
    session.panes.route.use(read_run(file, session.app.size))
    session.panes.replay(True)
