"""The first screen."""

from functools import partial
from pathlib import Path

import pygame

from game.games.catalogue import GAMES, LISTINGS
from game.menu import tools
from game.menu.living_pond import LivingPond
from game.menu.preferences import SettingsScene, relaxed
from game.render.canvas import Canvas
from game.render.shapes import shadow
from game.ui.emblem import emblem
from game.ui.pages import Pages
from game.ui.tiles import CLEAR_MIDDLE, Tile, stage_point
from game.window import App, Scene

# Between the title and the tiles, with room for a koi's length, so that none swims under words.
_WATER = pygame.Rect(200, 205, 880, 150)
_TILES = (420, 704)


class MenuScene(Scene):
    """Every other screen is imported when it is chosen, which keeps the first frame early."""

    keys = (
        ("Arrows, Tab", "Move between the tiles"),
        ("Enter", "Choose"),
        ("Drop a file", "Steer it in the lab"),
    )

    notices_above = 300
    rest_tile = offers_dwell = True

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.pond = LivingPond(app, 5, _WATER)
        self._pages = Pages(self.ui, *_TILES, CLEAR_MIDDLE, self.back)
        self._arrange()

    def _arrange(self) -> None:
        """By gaze every page has two or four columns, which are wide enough and leave the middle clear."""
        app, self._by_gaze = self.app, self._device == "gaze"
        use_eyes, use_head = partial(self._steer_by, "gaze"), partial(self._steer_by, "head")
        head = Tile("head", lambda: "Recentre" if self._device == "head" else "Use your head", use_head)
        games = self._page("star", "Games", "Three, of a minute each", *map(self._game, GAMES), relaxed(app))
        play = [self._game("home"), self._game("river"), games]
        drawing = Tile("paper", "Your drawing", self._open_drawing, "Hold it up, and play as it")
        video = Tile("film", "Your video", partial(self._go_home, True), "Film a pet, and it joins your pond")
        lab = Tile("flask", "Lab", lambda: app.push(tools.lab(app)), "Tune how your animation feels")
        studio = Tile(
            "figure", "Pose studio", lambda: app.push(tools.studio(app)), "Pose and animate a character"
        )
        designers = self._page("flask", "Tools", "For designers", lab, studio)
        explain = Tile("question", "How it works", self._explain)
        settings = Tile("sliders", "Settings", lambda: app.push(SettingsScene(app, self.pond)))
        leave = Tile("power", "Quit", self._ask_to_quit)
        if self._by_gaze:
            calibrate = Tile("eye", "Calibrate", use_eyes, "For finer aim")
            steering = self._page("eye", "Steering", "Calibrate, or use your head", calibrate, head)
            others = self._page(
                "plus", "Others", "Your own, how it works, tools", drawing, video, explain, designers
            )
            first, more = play, [others, steering, settings, leave]
        else:
            eyes = Tile("eye", "Play by eye", use_eyes, "With a webcam", primary=True)
            own = self._page("film", "Your own", "Add a drawing or a video", drawing, video)
            first, more = [eyes, *play, own], [explain, head, settings, designers, leave]
        self._pages.close(down_to=0)
        self._pages.open("", [*first, self._page("menu", "More", "Settings, tools and how it works", *more)])

    def _game(self, name: str) -> Tile:
        listing = LISTINGS[name]
        play = self._go_home if name == "home" else partial(self._play, name)
        return Tile(listing.icon, listing.title, play, listing.goal)

    def _page(self, icon: str, title: str, caption: str, *tiles: Tile) -> Tile:
        return Tile(icon, title, partial(self._pages.open, title, tiles), caption)

    @property
    def _device(self) -> str | None:
        return self.app.pointer.camera_device

    def layout(self) -> None:
        self.pond.layout()
        self._pages.place()

    def resume(self) -> None:
        self._pages.close(down_to=1)

    def update(self, dt_s: float) -> None:
        if self._by_gaze != (self._device == "gaze"):
            self._arrange()
        if self.ui.focus and self.ui.by_keys:
            self.app.pointer.move_to(self.ui.focus.rect.center)
        self.pond.update(dt_s)

    def draw(self, canvas: Canvas) -> None:
        look = self.app.look
        self.pond.draw(canvas)
        at = partial(stage_point, look, self.app.size)
        shade = shadow((look.px(760), look.px(220)), look.palette.deep)
        canvas.draw(shade, at(640, 76), "center")
        name = look.text(canvas, "Gazeling", at(688, 58), 68, anchor="center", bold=True, shadow=True)
        mark = emblem(look.px(88))
        canvas.draw(mark, (name.x - look.px(14), name.centery + look.px(2)), "midright")
        if self._pages.heading:
            look.text(canvas, self._pages.heading, at(640, 120), 28, "gold", "center", True, shadow=True)
        else:
            look.text(canvas, "They go where you look", at(640, 118), 22, anchor="center", shadow=True)
            look.text(canvas, "H  Help", (look.px(24), look.px(20)), 15, shadow=True)

    def drop(self, path: Path) -> None:
        self.app.push(tools.lab(self.app, path))

    def back(self) -> None:
        if len(self._pages) > 1:
            self._pages.close()
        else:
            self._ask_to_quit()
            self.ui.set_focus(self.ui.widgets[1], by_keys=True)

    def _ask_to_quit(self) -> None:
        """Not in a dialog, whose buttons lie where eyes rest. Stay is where the tile that asked was."""
        stay, leave = Tile("heart", "Stay", self.back, primary=True), Tile("power", "Quit", self.app.quit)
        self._pages.open("Leave the pond?", [leave, stay])

    def _play(self, name: str) -> None:
        from game.games.scene import GameScene

        self.app.push(GameScene(self.app, name))

    def _go_home(self, adds_video: bool = False) -> None:
        from game.menu.pond_drawing import open_home

        home = open_home(self.app)
        self.app.push(home)
        if adds_video:
            home.ask_for_file()

    def _steer_by(self, device: str) -> None:
        """Gaze that steers already is calibrated again."""
        from game.calibration import CalibrationScene, steer_by

        if device == self._device == "gaze":
            self.app.push(CalibrationScene(self.app))
        else:
            steer_by(self.app, device)

    def _open_drawing(self) -> None:
        from game.menu.your_drawing import YourDrawingScene

        self.app.push(YourDrawingScene(self.app))

    def _explain(self) -> None:
        from game.tools.explain.scene import ExplainScene

        self.app.push(ExplainScene(self.app))
