"""Your pond's screen: the habitat, what a look does there, and the pages that add and remove creatures."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from game.calibration import RecentreScene
from game.clips.loading import CLIP_SUFFIXES
from game.core.jobs import OnError
from game.games.home import keeping, making
from game.games.home.delights import Delights
from game.games.home.flipbook import Flipbook
from game.games.home.habitat import Habitat
from game.games.home.resident import Resident
from game.games.river.progress import load_found
from game.render.canvas import Canvas
from game.ui.file_dialog import ask_file
from game.ui.glimpse import draw_glimpse
from game.ui.model_offer import offer_subject_model
from game.ui.pages import Pages
from game.ui.tiles import Tile, stage_point
from game.window import App, Scene
from game.window.clip_loading import ClipLoading
from inference.subject.weights import ModelMissing
from inference.support.errors import InputError

if TYPE_CHECKING:
    from inference.puppet.marionette import Marionette

_WATER = pygame.Rect(80, 70, 1120, 410)
_FIRST_KOI = 3


class HomeScene(Scene):
    """`show_drawing` makes the screen that takes a drawing from the camera."""

    title = "Your pond"
    keys = (
        ("Mouse, touch, gaze", "Look about, rest on a creature, or rest to feed"),
        ("Drop a file", "Add a drawing, a video or a sheet"),
        ("Esc, P", "Pause, and add or remove creatures"),
    )
    exit_tile = False

    def __init__(
        self,
        app: App,
        show_drawing: Callable[["HomeScene"], Scene],
        menu: Callable[[App], Scene] | None = None,
    ) -> None:
        super().__init__(app)
        self._show_drawing, self._menu = show_drawing, menu
        self.habitat = Habitat(app, _FIRST_KOI + sum(map(len, load_found().values())), _WATER, has_bank=True)
        for book in keeping.load_creatures():
            self.habitat.welcome(book)
        self.delights = Delights(app, self.habitat)
        self._loading, self._pages = ClipLoading(self.jobs), Pages(self.ui, 420, 700)
        self._chosen, self._can_undo = 0, keeping.any_removed()
        # A small child's eyes wander over it, so it takes a long look.
        self._add = Tile("plus", "Add", self._open_adding)
        self._add.deliberate = True
        self.resume()

    def layout(self) -> None:
        look = self.app.look
        self.habitat.layout()
        self.delights.layout()
        self._pages.place()
        self._add.rect = pygame.Rect(0, look.px(8), look.px(156), look.px(122))
        self._add.rect.right = self.app.size[0] - look.px(8)

    def resume(self) -> None:
        self._pages.close(down_to=0)
        self.ui.add(self._add)

    def handle(self, event: pygame.Event) -> bool:
        pauses = event.type == pygame.KEYDOWN and event.key in (pygame.K_p, pygame.K_SPACE)
        if pauses:
            self.back()
        return pauses

    def back(self) -> None:
        if self._loading.busy:
            self._loading.opening.cancel()
        elif len(self._pages) > 1:
            self._pages.close()
        elif self._pages:
            self.resume()
        else:
            creatures = Tile("fish", "Creatures", self._open_creatures, "Move, remove or bring back")
            creatures.enabled = lambda: bool(self.habitat.creatures or self._can_undo)
            rest = Tile("moon", "Rest", self.app.chrome.corners.rest)
            add = Tile("plus", "Add", self._open_adding, "A drawing, a video or a sheet")
            if self.app.pointer.camera_device:
                add = Tile("target", "Recentre", lambda: self.app.push(RecentreScene(self.app)))
            carry_on = Tile("play", "Carry on", self.resume, primary=True)
            self._pages.open(self.title, [rest, add, carry_on, creatures, Tile("menu", "Menu", self._leave)])

    def update(self, dt_s: float) -> None:
        self.in_play = self.keys_steer = not (self._pages or self.ui.modal)
        if self.in_play:
            self.delights.update(dt_s)
        self.habitat.update(dt_s)

    def drop(self, path: Path) -> None:
        self.resume()
        self.add_file(path, False, self.app.show_error)

    def add_file(self, path: Path, is_drawing: bool, on_error: OnError) -> None:
        def failed(error: InputError) -> None:
            if isinstance(error, ModelMissing) and not self.app.exact:
                offer_subject_model(self.ui, self.jobs, partial(self.drop, path), lambda: None)
            else:
                on_error(error)

        self._loading.open(partial(making.flipbook_of_file, path, is_drawing), self._welcome, failed)

    def add_drawing(self, marionette: "Marionette") -> None:
        self._loading.opening = self.jobs.load(partial(making.flipbook_of_drawing, marionette), self._welcome)

    def ask_for_file(self) -> None:
        ask_file(self.ui, "A video, a sheet or a picture of a drawing", self.drop, suffixes=CLIP_SUFFIXES)

    def _open_adding(self) -> None:
        show = Tile("paper", "A drawing", lambda: self.app.push(self._show_drawing(self)))
        show.caption = "Hold it up to the camera, or try one of ours"
        file = Tile("film", "A file", self.ask_for_file, "A video, a sheet or a picture")
        self._pages.open("Add a creature", [show, Tile("back", "Back", self.back, primary=True), file])

    def _open_creatures(self) -> None:
        tiles = [
            Tile(
                "waves",
                lambda: "To the bank" if self._book and self._book.swims else "To the water",
                self._move,
            ),
            Tile("play", "Next", lambda: setattr(self, "_chosen", self._chosen + 1)),
            Tile("minus", "Remove", self._remove, "You can undo this"),
        ]
        for tile in tiles:
            tile.enabled = lambda: self._book is not None
        tiles[1].repeats = True
        undo = Tile("again", "Undo", self._undo, "Bring the last one back")
        undo.enabled = lambda: self._can_undo
        back = Tile("back", "Back", self.back, primary=True)
        self._pages.open("Creatures", [*tiles[:2], back, tiles[2], undo])

    @property
    def _resident(self) -> Resident:
        return self.habitat.creatures[self._chosen % len(self.habitat.creatures)]

    @property
    def _book(self) -> Flipbook | None:
        return self._resident.book if self.habitat.creatures else None

    def _welcome(self, book: Flipbook) -> None:
        habitat = self.habitat
        habitat.creatures = [
            each for each in habitat.creatures if each.book and each.book.sheet != book.sheet
        ]
        newcomer, self._chosen = habitat.welcome(book), len(habitat.creatures) - 1
        newcomer.errand_s = 3.0
        self.delights.cheer(newcomer.middle, "win")
        try:
            keeping.keep(book)
        except OSError as error:
            self.app.notify(f"It lives here for now, but could not be saved: {error.strerror}", error=True)

    def _move(self) -> None:
        assert self._book
        self._welcome(replace(self._book, swims=not self._book.swims))

    def _remove(self) -> None:
        assert self._book
        keeping.remove(self._book)
        self.habitat.creatures.remove(self._resident)
        self._can_undo = True

    def _undo(self) -> None:
        if book := keeping.bring_back():
            self._welcome(book)
        self._can_undo = keeping.any_removed()

    def _leave(self) -> None:
        if self._menu:
            self.app.replace(self._menu(self.app))
        else:
            self.app.pop()

    def draw(self, canvas: Canvas) -> None:
        look, job = self.app.look, self._loading.job
        self.habitat.draw(canvas, self.delights.draw_flowers)
        self.delights.draw(canvas)
        if job.running:
            look.waiting(canvas, job.text or "Bringing it to life", job.fraction)
            draw_glimpse(canvas, look, self._loading.glimpse, canvas.rect)
        if self._pages:
            look.dim(canvas, 0.9 if look.high_contrast else 0.55)
            shown = self._pages.heading == "Creatures" and self._book
            place = stage_point(look, canvas.size, 640, 80 if shown else 240)
            look.text(canvas, self._pages.heading, place, 56, anchor="center", bold=True)
            if shown:
                middle = stage_point(look, canvas.size, 640, 270)
                canvas.draw(shown.portrait, middle, "center", scale=look.scale)
