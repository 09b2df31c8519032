"""Wires the studio together: views, timeline, panel, files and keys."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from game.character.character import Character
from game.character.editor import Editor, new_project
from game.character.importing import is_project, open_project
from game.character.saving import POSES
from game.core.undo import History
from game.render.canvas import Canvas
from game.render.figure.painter import build_meshes
from game.tools.studio.casting import Casting, with_its_character
from game.tools.studio.files import Files
from game.tools.studio.keeper import Keeper
from game.tools.studio.panel import side_panel
from game.tools.studio.timeline import KeyTimeline
from game.tools.studio.viewports import Viewports
from game.ui.containers import Row
from game.ui.widgets import Button, JobProgress
from game.window import App, Scene
from game.window.editor import EditorScene, Objection
from inference.animation.control_edits import unpinned
from inference.animation.curves import poser_for
from inference.animation.keys import ModelChoice, Project

_GAP, _BAR, _PANEL, _TIMELINE = 8, 36, 316, 64


class StudioScene(EditorScene):
    title = "Pose studio"
    notices_above = _TIMELINE + _GAP

    def __init__(
        self,
        app: App,
        path: Path | None,
        lab: Callable[[App, Path], Scene],
        character: Character | None = None,
    ) -> None:
        super().__init__(app)
        saving = Keeper[Project](self, POSES)
        project = _first_project(app, saving, path, character)
        self.editor = editor = Editor(project)
        self.casting = Casting(self, editor, character)
        self.viewports, self.timeline = Viewports(app, editor, self.casting), KeyTimeline(app, editor)
        self.files = files = Files(self, editor, saving, self.viewports.recentre, lab, self.casting)
        # The networks and the meshes take several frames to load, and the window does not wait for them.
        self._poser = self.jobs.load(
            partial(poser_for, project.skeleton), lambda _: self.viewports.recentre()
        )
        self._meshes = self.jobs.load(build_meshes)

        button = partial(Button, size=14)
        self._bar = self.ui.add(
            Row(
                button("Back", self.back),
                button("New", files.new),
                button("Open", files.ask_open),
                button("Save", files.save),
                button("Save as", files.save_as),
                *self.undo_buttons(),
                button("Character", self.casting.ask),
                button("Help", self.show_help),
                gap=6,
            )
        )
        self.panel = self.ui.add(side_panel(self.ui, editor, self.viewports, files))
        play = Button(lambda: "Pause" if editor.playing else "Play", self._play, primary=True)
        key = Button(
            lambda: "Delete key" if editor.on_key and not editor.playing else "Add key",
            editor.toggle_key,
            size=14,
        )
        self._transport = self.ui.add(Row(play, key))
        cancel = Button("Cancel", lambda: files.job.cancel(), size=14)
        self._job = self.ui.add(Row(JobProgress(lambda: files.job, "Working"), cancel))
        self._job.visible = lambda: files.job.running
        self._bind_keys()

    @property
    def history(self) -> History:
        return self.editor.history

    @property
    def ready(self) -> bool:
        return not (self._poser.running or self._meshes.running)

    def layout(self) -> None:
        gap, bar, panel, timeline = (self.app.look.px(size) for size in (_GAP, _BAR, _PANEL, _TIMELINE))
        whole = pygame.Rect((0, 0), self.app.size).inflate(-2 * gap, -2 * gap)
        middle = pygame.Rect(
            whole.x, whole.y + bar + gap, whole.width, whole.height - bar - timeline - 2 * gap
        )
        self._bar.rect = pygame.Rect(whole.topleft, (self.app.look.px(760), bar))
        self._job.rect = pygame.Rect(0, 0, self.app.look.px(400), bar).move_to(topright=whole.topright)
        self.panel.rect = pygame.Rect(middle.right - panel, middle.y, panel, middle.height)
        self.viewports.layout(pygame.Rect(middle.topleft, (middle.width - panel - gap, middle.height)), gap)
        self._transport.rect = pygame.Rect(whole.x, middle.bottom + gap, self.app.look.px(192), timeline)
        left = self._transport.rect.right + gap
        self.timeline.rect = pygame.Rect(left, middle.bottom + gap, whole.right - left, timeline)

    def handle(self, event: pygame.Event) -> bool:
        return super().handle(event) or self.timeline.handle(event) or self.viewports.handle(event)

    def let_go(self) -> None:
        self.viewports.let_go()

    def drop(self, path: Path) -> None:
        self.files.open(path)

    def update(self, dt_s: float) -> None:
        self.editor.advance(dt_s)
        self.viewports.update(dt_s)
        self.files.saving.update(self.editor.project, dt_s, self.viewports.busy)

    def draw(self, canvas: Canvas) -> None:
        look = self.app.look
        canvas.fill(look.palette.deep)
        if self.ready:
            self.viewports.draw(canvas)
        self.timeline.draw(canvas, self.viewports.onion_keys)
        if not self.files.job.running:
            caption = f"{self.files.caption}  ·  {self.editor.name}"
            room_px = self._job.rect.right - self._bar.rect.right - look.px(20)
            look.text(canvas, caption, self._job.rect.midright, 16, "muted", "midright", width=room_px)

    def objection(self) -> Objection | None:
        if self.files.job.running:
            return Objection("A job is still running. Abandon it?", "Abandon", "Wait")
        return None

    def close(self) -> None:
        self.files.saving.autosave(self.editor.project)
        self.files.saving.close()

    def _bind_keys(self) -> None:
        editor, files, views = self.editor, self.files, self.viewports

        def flip(switch: str) -> None:
            setattr(views, switch, not getattr(views, switch))

        self.bind("Ctrl+C, Ctrl+V", "Copy, paste the pose", editor.copy, editor.paste)
        self.bind("Ctrl+N, Ctrl+O", "New, open", files.new, files.ask_open)
        self.bind("Ctrl+S, Ctrl+Shift+S", "Save, save as", files.save, files.save_as)
        self.bind("Drag a dot or arrow", "Pin or aim it; with Shift, move the whole body")
        self.bind("Delete, Backspace", "Release it, as a right-click does", self._release, self._release)
        self.bind("Drag, right-drag, wheel", "Orbit, pan, zoom")
        self.bind("F", "Recentre", views.recentre)
        self.bind("Space", "Play or pause", self._play)
        self.bind("Left, Right", "Previous or next frame", partial(self._step, -1), partial(self._step, 1))
        self.bind(
            "Shift+Left, Shift+Right", "Previous or next key", *(partial(self._to_key, n) for n in (0, 1))
        )
        self.bind("Home, End", "First or last frame", partial(editor.go_to, 0), self._to_end)
        self.bind("K", "Add or delete a key", editor.toggle_key)
        self.bind("X", "Mirror the pose", editor.mirror)
        self.bind("O, B", "Onion skin, skeleton", partial(flip, "show_onion"), partial(flip, "show_skeleton"))
        self.bind("Drop a model or a drawing", "Pose it in her place")

    def _play(self) -> None:
        self.editor.playing = not self.editor.playing

    def _step(self, way: int) -> None:
        self.editor.go_to((self.editor.frame + way) % self.editor.animation.frames)

    def _to_key(self, side: int) -> None:
        if key := self.editor.animation.neighbours(self.editor.frame)[side]:
            self.editor.go_to(key.frame)

    def _to_end(self) -> None:
        self.editor.go_to(self.editor.animation.frames - 1)

    def _release(self) -> None:
        controls, joint = self.editor.key.controls, self.editor.joint
        if joint is not None and joint in controls.pins:
            self.editor.set_controls(unpinned(controls, joint))


def _first_project(app: App, saving: Keeper[Project], path: Path | None, chosen: Character | None) -> Project:
    """The file that was named, or else the last work, unless that was done on another model."""
    resumed = saving.resume()
    if resumed and not path and (not chosen or _file_of(chosen.model) == _file_of(resumed.model)):
        # The work knows which of its model's parts are hidden, unless others are named now.
        project = with_its_character(
            app, resumed, chosen if chosen and chosen.model and chosen.model.hidden else None
        )
        if project is not resumed:
            saving.leave(resumed)
        return project
    project, warning = open_project(path) if path else (new_project(), None)
    if warning:
        app.notify(warning, 20, error=True)
    project = chosen.project_of() if chosen and chosen.model and not path else project
    fitted = with_its_character(app, project, chosen)
    if resumed:
        saving.leave(resumed)
    saving.begin(project, path if path and is_project(path) else None)
    return fitted


def _file_of(model: ModelChoice | None) -> Path | None:
    return model.path.resolve() if model else None
