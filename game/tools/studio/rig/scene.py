"""Wires the rig editor together: the sheet, the moving puppet, the panel, files and keys."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from game.character.puppets.file import SUFFIX, is_character
from game.character.puppets.preview import MOTIONS
from game.clips.images import IMAGE_SUFFIXES
from game.core.undo import History
from game.games.catalogue import GAMES
from game.games.scene import GameScene
from game.render.canvas import Canvas
from game.tools.studio.keeper import Keeper
from game.tools.studio.rig.panel import rig_panel
from game.tools.studio.rig.session import PUPPETS, RigSession
from game.tools.studio.rig.sheet import TOOLS, Sheet
from game.ui.containers import Row
from game.ui.dialogs import choose
from game.ui.file_dialog import ask_file
from game.ui.icons import draw_icon
from game.ui.widgets import Button, Choice
from game.window import App
from game.window.editor import EditorScene
from inference.puppet.marionette import Marionette
from inference.puppet.puppet import Puppet
from inference.support.errors import InputError

_GAP, _BAR, _PANEL = 8, 36, 316
_SKY, _FLOOR = (206, 228, 232), (232, 220, 200)
# The sheet's share of the width that it and the stage have between them.
_SHEET_SHARE = 0.55
_UNSAVED = "This rig has changes that are not saved."


class RigScene(EditorScene):
    """`on_use` is given the finished puppet, to pose. Its file is the user's to save."""

    title = "Rig editor"

    def __init__(
        self,
        app: App,
        on_use: Callable[[Marionette], object],
        path: Path | None = None,
        puppet: Puppet | None = None,
    ) -> None:
        super().__init__(app)
        self._keeper = keeper = Keeper[Puppet](self, PUPPETS)
        self.session = session = RigSession(self.jobs, keeper)
        self.sheet = Sheet(app, session)
        self._on_use = on_use
        resumed = keeper.resume()
        if resumed and keeper.unsaved(resumed):
            session.puppet = resumed
        if puppet:
            session.begin(puppet, path)
        elif path:
            session.open(path)
        button = partial(Button, size=14)
        self._bar = self.ui.add(
            Row(
                button("Back", self.back),
                button("Open", self._ask_open),
                button("Save", self._save, enabled=lambda: session.puppet),
                button("Save as", self._save_as, enabled=lambda: session.puppet),
                *self.undo_buttons(),
                button("Help", self.show_help),
                gap=6,
            )
        )
        self._motion = Choice("Try it", {name: name.capitalize() for name in MOTIONS}, MOTIONS[0])
        self._motion.visible = lambda: bool(session.puppet and session.puppet.kind == "figure")
        play = button("Play a game", self._ask_game, enabled=lambda: session.marionette)
        use = button("Pose and bake it", self._use, primary=True, enabled=lambda: session.marionette)
        self._panel = self.ui.add(rig_panel(session, self.sheet, self._motion, Row(play, use)))
        self.bind("Ctrl+O", "Open", self._ask_open)
        self.bind("Ctrl+S, Ctrl+Shift+S", "Save, save as", self._save, self._save_as)
        self.bind("Drop a picture", "Rig it")
        self.bind("Drag a dot", "Move the joint")
        tools = (partial(setattr, self.sheet, "tool", tool) for tool in TOOLS)
        self.bind("1, 2, 3", "Joints, add to the mask, erase from it", *tools)
        self.bind("Wheel, middle-drag", "Zoom, pan")
        self.bind("F", "Recentre", self.sheet.recentre)

    @property
    def history(self) -> History:
        return self.session.history

    @property
    def ready(self) -> bool:
        return super().ready and (self.session.is_meshed or not self.app.exact)

    def prepare(self) -> None:
        self.session.update()

    def update(self, dt_s: float) -> None:
        self.session.update()
        if self.session.puppet:
            self._keeper.update(self.session.puppet, dt_s, self.sheet.dragging)

    def layout(self) -> None:
        look = self.app.look
        gap, bar, panel = (look.px(size) for size in (_GAP, _BAR, _PANEL))
        whole = pygame.Rect((0, 0), self.app.size).inflate(-2 * gap, -2 * gap)
        self._bar.rect = pygame.Rect(whole.topleft, (look.px(560), bar))
        self._room = room = pygame.Rect(whole.x, whole.y + bar + gap, whole.width, whole.height - bar - gap)
        self._panel.rect = pygame.Rect(room.right - panel, room.y, panel, room.height)
        width = max(room.width - panel - 2 * gap, 2)
        self.sheet.rect = pygame.Rect(room.topleft, (width * _SHEET_SHARE, room.height))
        sheet = self.sheet.rect
        self._stage = pygame.Rect(sheet.right + gap, room.y, width - sheet.width, room.height)

    def handle(self, event: pygame.Event) -> bool:
        return super().handle(event) or self.sheet.handle(event)

    def let_go(self) -> None:
        self.sheet.let_go()

    def drop(self, path: Path) -> None:
        self.sheet.recentre()
        self.session.open(path)

    def close(self) -> None:
        self.session.close()

    def draw(self, canvas: Canvas) -> None:
        look, session, room = self.app.look, self.session, self._room
        canvas.fill(look.palette.deep)
        if session.puppet:
            self.sheet.draw(canvas, session.puppet)
            self._draw_stage(canvas, session.puppet.kind == "figure")
            name = (self._keeper.path or session.source or Path("Untitled")).name
            caption, bar = f"{name} (edited)" if session.unsaved else name, self._bar.rect
            width_px = room.right - bar.right - look.px(20)
            look.text(canvas, caption, (room.right, bar.centery), 16, "muted", "midright", width=width_px)
        elif not session.busy_with:
            look.panel(canvas, room)
            draw_icon(canvas, look, "figure", (room.centerx, room.centery - look.px(90)), 56, "gold")
            look.text(canvas, "Drop a drawing here", room.center, 30, anchor="center", bold=True)
            advice = "A photo, a scan or digital art of a figure or a creature"
            look.text(canvas, advice, (room.centerx, room.centery + look.px(44)), 17, "muted", "center")
        if session.busy_with:
            look.waiting(canvas, session.busy_with, 0.5, room)

    def _draw_stage(self, canvas: Canvas, is_figure: bool) -> None:
        stage, preview = self._stage, self.session.preview
        height_px = min(0.66 * stage.height, 0.8 * stage.width)
        feet_px = stage.y + round(0.82 * stage.height) if is_figure else stage.centery + height_px / 2
        with canvas.clipped(stage):
            canvas.fill(_SKY, stage)
            if is_figure:
                canvas.fill(_FLOOR, stage.move_to(top=feet_px - self.app.look.px(12)))
            if preview:
                preview.draw(canvas, (stage.centerx, feet_px), height_px, self.app.time_s, self._motion.value)

    def _use(self) -> None:
        marionette = self.session.marionette
        assert marionette
        if self.session.unsaved:
            use = partial(self._on_use, marionette)
            answers: dict[str, Callable[[], object]] = {
                "Save it first": partial(self._save, use),
                "Use it without saving": use,
            }
            choose(self.ui, _UNSAVED, answers)
        else:
            self._on_use(marionette)

    def _ask_game(self) -> None:
        def play(name: str) -> None:
            self.app.push(GameScene(self.app, name, marionette))

        marionette = self.session.marionette
        games = {listing.title: partial(play, name) for name, listing in GAMES.items()}
        choose(self.ui, "Which game?", games)

    def _ask_open(self) -> None:
        folder, suffixes = self.session.proposed_path.parent, (*IMAGE_SUFFIXES, ".json")
        ask_file(self.ui, "Open a drawing or a puppet", self.drop, folder, suffixes=suffixes)

    def _save(self, then: Callable[[], object] | None = None) -> None:
        if self._keeper.path:
            self._write(self._keeper.path, then)
        else:
            self._save_as(then)

    def _save_as(self, then: Callable[[], object] | None = None) -> None:
        def checked(path: Path) -> list[Path]:
            if not path.exists():
                return []
            if not (path.is_file() and is_character(path)):
                raise InputError(f"{path.name} is not a puppet file; choose another name")
            return [path]

        if self.session.puppet:
            proposed, suffixes = self.session.proposed_path, (SUFFIX, ".json")
            self.ask_output(
                "Save the puppet", proposed, suffixes, lambda to, _: self._write(to, then), checked
            )

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        assert self.session.puppet
        self._keeper.save_or_ask(self.session.puppet, path, partial(self._save_as, then), then)
