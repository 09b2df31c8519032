"""The first screen."""

from functools import partial
from pathlib import Path

from game.games.catalogue import GAMES
from game.menu import tools
from game.menu.living_pond import LivingPond
from game.menu.preferences import SettingsScene
from game.pointer.source import Miss
from game.render.canvas import Canvas
from game.render.shapes import shadow
from game.ui.dialogs import confirm
from game.ui.emblem import emblem
from game.ui.tiles import Tile, place_row, shaped, stage_point
from game.window import App, Scene

_ERROR_STEP = 20


class MenuScene(Scene):
    """Every other screen is imported when it is chosen, which keeps the first frame early."""

    keys = (
        ("Arrows, Tab", "Move between the tiles"),
        ("Enter", "Choose"),
        ("Drop a file", "Steer it in the lab"),
    )

    notices_above = 150
    rest_tile = offers_dwell = True

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._error: Miss | None = None
        self.pond = LivingPond(app)
        self.games = [
            Tile(game.icon, game.title, partial(self._play, name), game.goal, primary=True)
            for name, game in GAMES.items()
        ]
        self.tools = [
            Tile("eye", lambda: "Calibrate" if self._device == "gaze" else "Use your eyes", self._use_eyes),
            Tile("paper", "Your drawing", self._open_drawing),
            Tile("flask", "Lab", self._open_lab),
            Tile("figure", "Pose studio", self._open_studio),
            Tile("sliders", "Settings", lambda: app.push(SettingsScene(app, self.pond))),
        ]
        self._quit = Tile("power", "Quit", self.back)
        self._head = Tile(
            "head", lambda: "Recentre" if self._device == "head" else "Use your head", self._use_head
        )
        for tile in (*self.games, *self.tools, self._head, self._quit):
            self.ui.add(tile).floating = True

    @property
    def _device(self) -> str | None:
        return self.app.pointer.camera_device

    @property
    def _gaze_error(self) -> Miss | None:
        """In design units, and in steps, so that the tiles do not stir as the map is refined."""
        error_px = self.app.pointer.gaze_error_px
        if error_px is None:
            return None
        return Miss(*(_ERROR_STEP * round(px / self.app.look.scale / _ERROR_STEP) for px in error_px))

    def layout(self) -> None:
        look, size = self.app.look, self.app.size
        self.pond.layout()
        self._error = error = self._gaze_error
        corners = [self._head, self._quit]
        if error is None:
            place_row(self.games, look, size, 352, (268, 190), 360)
            place_row(self.tools, look, size, 618, (168, 116), 232)
            place_row(corners, look, size, 70, (150, 108), 760)
        else:
            # The rows lie as far apart as the window allows, and no corner tile stands over a game's.
            pitch = 1280 / len(self.tools)
            place_row(self.games, look, size, 330, shaped((230, 170), error, (330, 230)), 350)
            place_row(self.tools, look, size, 640, shaped((160, 100), error, (pitch - 24, 150)), pitch)
            place_row(corners, look, size, 64, (150, 108), 760)
        for tile in (*self.tools, *corners):
            tile.floating = error is None

    def update(self, dt_s: float) -> None:
        if self._error != self._gaze_error:
            self.layout()
        if self.ui.focus and self.ui.by_keys:
            self.app.pointer.move_to(self.ui.focus.rect.center)
        self.pond.update(dt_s)

    def draw(self, canvas: Canvas) -> None:
        look = self.app.look
        self.pond.draw(canvas)
        at = partial(stage_point, look, self.app.size)
        shade = shadow((look.px(760), look.px(260)), look.palette.deep)
        canvas.draw(shade, at(640, 130), "center")
        name = look.text(canvas, "Gazeling", at(692, 104), 76, anchor="center", bold=True, shadow=True)
        mark = emblem(look.px(96))
        canvas.draw(mark, (name.x - look.px(14), name.centery + look.px(2)), "midright")
        look.text(canvas, "They go where you look", at(640, 176), 23, anchor="center", shadow=True)
        look.text(
            canvas, "H  Help", (look.px(24 if self._error is None else 176), look.px(20)), 15, shadow=True
        )

    def drop(self, path: Path) -> None:
        self._open_lab(path)

    def back(self) -> None:
        confirm(self.ui, "Leave the pond?", self.app.quit, yes="Quit", no="Stay")

    def _play(self, name: str) -> None:
        from game.games.scene import GameScene

        self.app.push(GameScene(self.app, name))

    def _use_eyes(self) -> None:
        from game.calibration import CalibrationScene, steer_by

        if self._device == "gaze":
            self.app.push(CalibrationScene(self.app))
        else:
            steer_by(self.app, "gaze")

    def _use_head(self) -> None:
        from game.calibration import steer_by

        steer_by(self.app, "head")

    def _open_lab(self, path: Path | None = None) -> None:
        self._open_tool(tools.lab(self.app, path))

    def _open_drawing(self) -> None:
        from game.menu.your_drawing import YourDrawingScene

        self.app.push(YourDrawingScene(self.app))

    def _open_studio(self) -> None:
        self._open_tool(tools.studio(self.app))

    def _open_tool(self, scene: Scene) -> None:
        self.app.push(scene)
