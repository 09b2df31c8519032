"""The settings, as pages of columns that gaze can press."""

from collections.abc import Callable
from functools import partial

from game.core.easing import clamp
from game.core.settings import OPTIONS, RANGES
from game.menu.living_pond import LivingPond
from game.render.canvas import Canvas
from game.ui.pages import Pages
from game.ui.tiles import CLEAR_MIDDLE, Tile, stage_point
from game.window import App, Scene

# Each number's icon, title, step, the way it is written, and what it does.
_NUMBERS = {
    "dwell_s": ("clock", "Dwell time", 0.2, "{:.1f} s", "How long a look takes to choose"),
    "target_size": ("bubbles", "Target size", 0.25, "{:.0%}", "How large the things to catch are"),
    "target_speed": ("firefly", "Target speed", 0.25, "{:.0%}", "How soon they move on, sink or fade"),
    "head_range_deg": ("head", "Head range", 5, "{:.0f}°", "The turn of your head that crosses the screen"),
}


def relaxed(app: App) -> Tile:
    return _switch(app, "waves", "Relaxed", "relaxed", "Takes away the clock")


def _switch(app: App, icon: str, title: str, name: str, words: str = "") -> Tile:
    def is_on() -> bool:
        return getattr(app.settings, name)

    return Tile(icon, title, lambda: app.change_settings(**{name: not is_on()}), words, on=is_on)


class SettingsScene(Scene):
    """Each page has two or four columns, so that eyes which rest in the middle change nothing."""

    title = "Settings"
    keys = (("Arrows, Tab", "Move between the tiles"), ("Enter", "Change"))
    exit_tile = False

    def __init__(self, app: App, pond: LivingPond) -> None:
        super().__init__(app)
        self._pond = pond
        self._pages = Pages(self.ui, 290, 660, CLEAR_MIDDLE, self.back)
        self._number: str | None = None  # the one that this page changes
        pointer, display = app.pointer, app.display
        pace = [relaxed(app), *map(self._stepper, ("target_size", "target_speed", "dwell_s"))]
        steering = [
            Tile("cursor", "Hands-free", self._flip_dwell, "The pointer chooses by resting", on=self._dwells),
            Tile("eye", "Camera", self._flip_gaze, on=lambda: pointer.gaze is not None),
            Tile("eye", "Which eye", self._next_eye, lambda: app.settings.eye.capitalize()),
            self._stepper("head_range_deg"),
        ]
        picture = [
            Tile("screen", "Fullscreen", self._flip_fullscreen, on=lambda: display.fullscreen),
            _switch(app, "waves", "Reduced motion", "reduced_motion"),
            _switch(app, "contrast", "High contrast", "high_contrast"),
            _switch(app, "target", "Gaze dot", "gaze_dot"),
        ]
        sound = _switch(app, "sound", "Sound", "muted")
        sound.on = lambda: not app.settings.muted
        pages = [
            self._page("clock", "Pace", pace, "Relaxed, size, speed and dwell time"),
            self._page("cursor", "Steering", steering, "A resting pointer, the camera, eyes and head"),
            self._page("screen", "Picture", picture, "Fullscreen, motion and contrast"),
        ]
        self._open("Settings", [*pages, sound])

    def back(self) -> None:
        if len(self._pages) == 1:
            self.app.pop()
        else:
            self._pages.close()
            self._number = None

    def _page(self, icon: str, heading: str, tiles: list[Tile], words: str) -> Tile:
        return Tile(icon, heading, partial(self._open, heading, tiles), words)

    def _open(self, heading: str, tiles: list[Tile], number: str | None = None) -> None:
        self._pages.open(heading, tiles)
        self._number = number

    def _stepper(self, name: str) -> Tile:
        icon, title, step, _, _ = _NUMBERS[name]
        less = Tile("minus", "Less", partial(self._change, name, -step))
        more = Tile("plus", "More", partial(self._change, name, step))
        less.enabled = lambda: getattr(self.app.settings, name) > RANGES[name][0]
        more.enabled = lambda: getattr(self.app.settings, name) < RANGES[name][1]
        # A shorter dwell would run away, as each step sped up the next.
        less.repeats, more.repeats = name != "dwell_s", True
        return Tile(icon, title, partial(self._open, title, [less, more], name), partial(self._written, name))

    def _written(self, name: str) -> str:
        return _NUMBERS[name][3].format(getattr(self.app.settings, name))

    def _change(self, name: str, by: float) -> None:
        value = clamp(getattr(self.app.settings, name) + by, *RANGES[name])
        self.app.change_settings(**{name: round(value, 2)})

    def _next_eye(self) -> None:
        eyes = OPTIONS["eye"]
        self.app.change_settings(eye=eyes[(eyes.index(self.app.settings.eye) + 1) % len(eyes)])

    def _flip_fullscreen(self) -> None:
        self.app.display.set_fullscreen(not self.app.display.fullscreen)

    def _dwells(self) -> bool:
        return self.app.pointer.mouse_dwells

    def _flip_dwell(self) -> None:
        pointer = self.app.pointer
        flip = partial(setattr, pointer, "mouse_dwells", not pointer.mouse_dwells)
        self._ask_if(pointer.device == "dwell", "You will need to click, or to use keys", flip)

    def _flip_gaze(self) -> None:
        app = self.app
        if app.pointer.gaze is None:
            from game.calibration import steer_by

            steer_by(app, "gaze")
        else:
            self._ask_if(app.pointer.by_camera, "You will need a mouse or keys", app.stop_gaze)

    def _ask_if(self, in_use: bool, warning: str, change: Callable[[], object]) -> None:
        def agree() -> None:
            self.back()
            change()

        if in_use:
            keep = Tile("heart", "Keep it on", self.back, primary=True)
            self._open("Turn it off?", [keep, Tile("power", "Turn it off", agree, warning)])
        else:
            change()

    def layout(self) -> None:
        self._pond.layout()
        self._pages.place()

    def update(self, dt_s: float) -> None:
        self._pond.water.update(dt_s)

    def draw(self, canvas: Canvas) -> None:
        look, heading = self.app.look, self._pages.heading
        self._pond.water.draw_below(canvas)
        look.dim(canvas, 0.5)
        at = partial(stage_point, look, self.app.size)
        if self._number:
            heading = f"{heading}: {self._written(self._number)}"
            look.text(canvas, _NUMBERS[self._number][4], at(640, 172), 22, "muted", "center")
        look.text(canvas, heading, at(640, 115), 48, anchor="center", bold=True)
