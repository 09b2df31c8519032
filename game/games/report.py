"""For a parent or a therapist: where the player looked in the last round, and how quickly."""

import statistics
from datetime import datetime

import pygame

from game.games.game import FieldView
from game.games.heat_map import looks_over
from game.games.look_log import LookLog
from game.games.rules import FIELD
from game.render.canvas import Canvas
from game.render.software import SoftwareCanvas
from game.ui.look import Look
from game.ui.tiles import Tile, place_columns, stage_point
from game.window import App, Scene
from game.window.pictures import write_picture
from inference.support.folders import data_dir
from inference.support.outputs import writing

_WORDS_HEIGHT = 170  # under the field, in a sheet as wide as it
_SHOWN_WIDTH = 850
_KEY = "Brighter places were looked at for longer. Each ring is a target, with the seconds until it was looked at."


class ReportScene(Scene):
    title = "Where you looked"
    exit_tile = False

    def __init__(self, app: App, game: str, log: LookLog, last_frame: pygame.Surface) -> None:
        super().__init__(app)
        now = datetime.now()
        self._log, self._name = log, f"{now:%Y-%m-%d %H.%M.%S} {game}"
        heading = f"{game}, {now:%Y-%m-%d %H:%M}"
        self._sheet = self._shown = _sheet(Look(1, app.look.palette), heading, log, last_frame)
        self._saved = ""
        save = Tile("save", lambda: "Saved" if self._saved else "Save", self._write, "A picture and a table")
        save.enabled = lambda: not self._saved
        self.ui.widgets = [Tile("back", "Back", self.back, primary=True), save]

    def layout(self) -> None:
        look = self.app.look
        place_columns(self.ui.widgets, look, self.app.size, 45, 635, middle=_SHOWN_WIDTH)
        self._shown = pygame.transform.smoothscale_by(self._sheet, look.px(_SHOWN_WIDTH) / FIELD[0])

    def draw(self, canvas: Canvas) -> None:
        look, size = self.app.look, self.app.size
        look.backdrop(canvas)
        canvas.draw(self._shown, stage_point(look, size, 640, 340), "center")
        look.text(
            canvas, self._saved, stage_point(look, size, 640, 675), 17, "muted", "center", width=size[0]
        )

    def _write(self) -> None:
        path = data_dir() / "rounds" / f"{self._name}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        with writing(path, force=False) as scratch:
            write_picture(self._sheet, scratch)
            self._log.write_csv(scratch.with_name(f"{self._name}.csv"))
        self._saved = f"Saved in {path.parent}"


def _sheet(look: Look, heading: str, log: LookLog, last_frame: pygame.Surface) -> pygame.Surface:
    sheet = pygame.Surface((FIELD[0], FIELD[1] + _WORDS_HEIGHT))
    canvas = SoftwareCanvas(sheet)
    canvas.fill(look.palette.deep)
    field = last_frame.subsurface(FieldView(last_frame.size).rect)
    canvas.draw(looks_over(field, log.points / FIELD, FIELD), (0, 0))
    for target in log.targets:
        wait, ink = ("–", "muted") if target.wait_s is None else (f"{target.wait_s:.1f}", "text")
        canvas.circle(look.palette.deep, target.place, 25)
        look.ring(canvas, target.place, 25, 1, ink, 2)
        look.text(canvas, wait, target.place, 20, ink, "center")
    look.text(canvas, heading, (30, FIELD[1] + 14), 30, bold=True)
    look.text(canvas, _findings(log), (30, FIELD[1] + 62), 28, "gold")
    look.text(canvas, _KEY, (30, FIELD[1] + 114), 23, "muted")
    return sheet


def _findings(log: LookLog) -> str:
    found = []
    if log.targets:
        found.append(f"Looked at {len(log.waits_s)} of {len(log.targets)} targets")
    if log.waits_s:
        found.append(f"Median wait {statistics.median(log.waits_s):.1f} s")
    if len(log.points):
        left = float((log.points[:, 0] < FIELD[0] / 2).mean())
        found.append(f"Left half {left:.0%}, right half {1 - left:.0%}")
    return "  ·  ".join(found)
