"""A player with no key and no click goes from a first launch through every game, the settings, Rest and Quit.

xvfb-run -a -s "-screen 0 640x360x24" python -m tests.menu.tour pointer|camera TRACE [FOLDER FOR PICTURES]

The pointer is the X server's own. The camera is a stand-in, whose map slips by a quarter of the screen twice.
"""

import itertools
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest

from game.cli import main
from game.games.game import FieldView
from game.ui.root import Ui
from game.ui.widget import read
from game.window import App
from tests.camera.simulated import SimulatedLink

GAMES = {
    "pond": ("Games", "Pond"),
    "meadow": ("Games", "Meadow"),
    "reach": ("Games", "Reach"),
    "river": ("The river",),
    "home": ("Your pond",),
}
TICKS_A_FRAME = 6
PATIENCE_S = 40


def label(widget):
    return read(getattr(widget, "title", None) or getattr(widget, "text", ""))


class Tourist:
    def __init__(self, app, link, chosen, pictures):
        self.app, self.link, self.chosen, self.pictures = app, link, chosen, pictures
        self.slip = np.zeros(2)
        self._at = (-99, -99)

    def go(self):
        app = self.app
        if self.link:
            self.until(
                lambda: app.state == "menu" and app.tick > 0,
                lambda: getattr(app.scene, "target_px", self.middle),
            )
        else:
            self.choose("No click?")
        self.rest_on(self.middle, 2.5)
        assert app.state == "menu" and self.chosen in ([], ["No click?"])
        for name, way in GAMES.items():
            self.choose(*way)
            self.until(lambda: app.scene.in_play, lambda: self.middle)
            assert app.state == name
            self.play(slips=name == "pond")
            self.choose("Pause")
            if name == "pond":
                self.choose("Finish", "Where you looked", "Save", "Back")
            self.choose("Menu")
        self.choose("More", "Settings", "Pace", "Relaxed", "Target size", "More", "Back", "Back", "Back")
        self.slip += (0, 0.25)
        self.choose("Rest")
        for place in ((0.1, 0.8), (0.5, 0.5), (0.9, 0.8)):
            self.rest_on(np.multiply(place, app.size), 1.6)
        assert app.state == "rest"
        self.choose("Wake", "More", "Quit", "Quit")

    @property
    def middle(self):
        return self.app.size[0] / 2, self.app.size[1] / 2

    def play(self, slips):
        app, scene = self.app, self.app.scene

        def aim():
            playing = getattr(scene, "round", None)
            return FieldView(app.size).to_px(playing.aim()) if playing else self.middle

        if scene.seeks_prizes:
            self.until(lambda: scene.round.score > 0, aim)
        else:
            end_s = app.time_s + 2
            self.until(lambda: app.time_s > end_s, aim)
        if slips and self.link:
            self.slip += (0, 0.25)
            meals = scene.round.meals
            self.until(lambda: scene.round.meals >= meals + 4, lambda: self.moving("") or aim())
            self.rest_on(self.middle, 0.5)
            assert math.dist(app.pointer.position, self.middle) < 0.08 * app.size[1], "the map was not mended"

    def choose(self, *titles):
        for title in titles:
            count = len(self.chosen)
            self.rest_on((self.middle[0], 0.2 * self.app.size[1]), 0.2)
            self.until(lambda count=count: len(self.chosen) > count, lambda title=title: self.place_of(title))
            assert self.chosen[count:] == [title], f"{title} was meant, and {self.chosen[count:]} chosen"

    def moving(self, title):
        """Where that choice is going round, or else the one that leads to the others."""
        choices = self.app.pointer.gaze and self.app.pointer.gaze.moving_choices
        if choices and choices.tiles:
            labels = [label(tile) for tile in choices.tiles]
            return tuple(choices.places_px()[labels.index(title) if title in labels else -1])
        return None

    def place_of(self, title):
        widgets = [*self.app.chrome.corners.ui.choices, *self.app.scene.ui.front.choices]
        still = next((widget.rect.center for widget in widgets if label(widget) == title), self.middle)
        return self.moving(title) or still

    def rest_on(self, place, seconds):
        end_s = self.app.time_s + seconds
        self.until(lambda: self.app.time_s >= end_s, lambda: place)

    def until(self, done, place):
        app, end_s = self.app, self.app.time_s + PATIENCE_S
        while not done():
            assert app.running and app.time_s < end_s, f"stuck at {app.state} after {self.chosen}"
            self.look_at(place())
            app._frame(TICKS_A_FRAME, watched=False)
            if self.pictures and app.tick % 60 < TICKS_A_FRAME:
                pygame.image.save(app.surface, self.pictures / f"{app.tick // 60:03d}.png")

    def look_at(self, place):
        if self.link:
            self.link.look = tuple(self.app.display.to_screen(place) + self.slip)
        elif math.dist(place, self._at) > 10:
            self._at = place
            x, y = np.add(self.app.display.window.position, place).round().astype(int)
            subprocess.run(["xdotool", "mousemove", str(x), str(y)], check=True)


def tour(device, trace, pictures=None):
    chosen, choose = [], Ui.choose

    def noted(ui, widget, part=None):
        chosen.append(label(widget))
        choose(ui, widget, part)

    with pytest.MonkeyPatch.context() as patch:
        link = SimulatedLink().install(patch) if device == "camera" else None
        if link:  # the window's clock stands still for a first calibration, and a camera's does not
            poll, ticks = link.poll, itertools.count()
            patch.setattr(link, "poll", lambda _: poll(next(ticks) / 60))
        patch.setattr(Ui, "choose", noted)
        patch.setattr(App, "run", lambda app: Tourist(app, link, chosen, pictures and Path(pictures)).go())
        camera = ["--input", "gaze", "--tracker", "classic"] if link else []
        return main(
            ["menu", "--size", "640x360", "--seed", "1", "--renderer", "software", "--trace", trace, *camera]
        )


if __name__ == "__main__":
    sys.exit(tour(*sys.argv[1:]))
