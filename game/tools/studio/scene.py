"""Wires the studio together: views, timeline, panel, files and keys."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pygame

from game.character.control_edits import unpinned
from game.character.curves import poser_for
from game.character.editor import Editor, new_project
from game.character.importing import is_project, open_with_warning
from game.character.keys import Project
from game.character.saving import POSES
from game.render.canvas import Canvas
from game.render.figure.painter import build_meshes
from game.tools.studio.casting import Casting
from game.tools.studio.files import Files
from game.tools.studio.keeper import Keeper
from game.tools.studio.panel import side_panel
from game.tools.studio.timeline import Timeline
from game.tools.studio.viewports import Viewports
from game.ui.containers import Row
from game.ui.widgets import Button, Progress
from game.window import App, Scene
from inference.puppet.marionette import Marionette

_GAP, _BAR, _PANEL, _TIMELINE = 8, 36, 316, 64


class StudioScene(Scene):
    title = "Pose studio"
    notices_above = _TIMELINE + _GAP
    keys = (
        ("Drag a dot or arrow", "Pin or aim it; with Shift, move all of her"),
        ("Right-click it, Delete", "Release it"),
        ("Drag, right-drag, wheel", "Orbit, pan, zoom; F recentres"),
        ("Space", "Play or pause"),
        ("Left, Right", "Previous or next frame; with Shift, key"),
        ("K", "Add or delete a key"),
        ("X", "Mirror the pose"),
        ("O, B", "Onion skin, skeleton"),
        ("Ctrl+Z, Ctrl+Y", "Undo, redo"),
        ("Ctrl+C, Ctrl+V", "Copy, paste the pose"),
        ("Ctrl+O, Ctrl+S", "Open, save"),
        ("Drop a drawing", "Rig it, and pose it in her place"),
    )

    def __init__(
        self,
        app: App,
        path: Path | None,
        lab: Callable[[App, Path], Scene],
        character: Marionette | None = None,
    ) -> None:
        super().__init__(app)
        saving = Keeper[Project](self, POSES)
        project = resumed = saving.resume()
        if path or project is None:
            project, warning = open_with_warning(path) if path else (new_project(), None)
            if warning:
                app.notify(warning, 20, error=True)
            if resumed:
                saving.leave(resumed)
            saving.begin(project, path if path and is_project(path) else None)
        self.editor = editor = Editor(project)
        self.casting = Casting(self, character)
        self.viewports, self.timeline = Viewports(app, editor, self.casting), Timeline(app, editor)
        self.files = files = Files(self, editor, saving, self.viewports.recentre, lab, self.casting)
        # The networks and the meshes take several frames to load, and the window does not wait for them.
        loader = ThreadPoolExecutor(1)
        self._loading: list[Future[Any]] = [
            loader.submit(poser_for, project.skeleton),
            loader.submit(build_meshes),
        ]
        loader.shutdown(wait=False)

        actions: dict[str, Any] = {
            "Back": self.back,
            "New": files.new,
            "Open": files.ask_open,
            "Save": files.save,
        }
        actions |= {
            "Save as": files.save_as,
            "Undo": editor.history.undo,
            "Redo": editor.history.redo,
            "Character": self.casting.ask,
            "Help": self._help,
        }
        buttons = {text: Button(text, action, size=14) for text, action in actions.items()}
        buttons["Undo"].enabled, buttons["Redo"].enabled = (
            lambda: bool(editor.history.past),
            lambda: bool(editor.history.future),
        )
        self._bar = self.ui.add(Row(*buttons.values(), gap=6))
        self.panel = self.ui.add(side_panel(self.ui, editor, self.viewports, files))
        play = Button(lambda: "Pause" if editor.playing else "Play", self._play, primary=True)
        key = Button(
            lambda: "Delete key" if editor.on_key and not editor.playing else "Add key",
            editor.toggle_key,
            size=14,
        )
        self._transport = self.ui.add(Row(play, key))
        progress = Progress(
            lambda: files.job.fraction if files.job else 0,
            lambda: (files.job and files.job.text) or "Working",
        )
        self._job = self.ui.add(Row(progress, Button("Cancel", files.cancel, size=14)))
        self._job.visible = lambda: files.job is not None

    @property
    def ready(self) -> bool:
        return not self._loading

    def prepare(self) -> None:
        if all(task.done() for task in self._loading):
            while self._loading:
                self._loading.pop().result()
            self.viewports.recentre()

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
        if event.type != pygame.KEYDOWN:
            return self.timeline.handle(event) or self.viewports.handle(event)
        action = self._shortcuts(getattr(event, "mod", 0)).get(event.key)
        if action:
            self.viewports.let_go()
            action()
        return action is not None

    def drop(self, path: Path) -> None:
        self.files.open(path)

    def update(self, dt_s: float) -> None:
        self.editor.advance(dt_s)
        self.viewports.update(dt_s)
        self.files.update(dt_s, self.viewports.busy)

    def draw(self, canvas: Canvas) -> None:
        look = self.app.look
        canvas.fill(look.palette.deep)
        if self.ready:
            self.viewports.draw(canvas)
        self.timeline.draw(canvas, self.viewports.show_onion)
        if self.files.job is None:
            caption = f"{self.files.caption}  ·  {self.editor.name}"
            room_px = self._job.rect.right - self._bar.rect.right - look.px(20)
            look.text(canvas, caption, self._job.rect.midright, 16, "muted", "midright", width=room_px)

    def close(self) -> None:
        self.files.close()

    def _shortcuts(self, modifiers: int) -> dict[int, Callable[[], object]]:
        editor, files, viewports = self.editor, self.files, self.viewports
        shift = bool(modifiers & pygame.KMOD_SHIFT)
        if modifiers & (pygame.KMOD_CTRL | pygame.KMOD_META):
            return {
                pygame.K_z: editor.history.redo if shift else editor.history.undo,
                pygame.K_y: editor.history.redo,
                pygame.K_c: editor.copy,
                pygame.K_v: editor.paste,
                pygame.K_n: files.new,
                pygame.K_o: files.ask_open,
                pygame.K_s: files.save_as if shift else files.save,
            }
        return {
            pygame.K_SPACE: self._play,
            pygame.K_LEFT: lambda: self._step(-1, shift),
            pygame.K_RIGHT: lambda: self._step(1, shift),
            pygame.K_HOME: lambda: editor.go_to(0),
            pygame.K_END: lambda: editor.go_to(editor.animation.frames - 1),
            pygame.K_k: editor.toggle_key,
            pygame.K_x: editor.mirror,
            pygame.K_f: viewports.recentre,
            pygame.K_o: lambda: setattr(viewports, "show_onion", not viewports.show_onion),
            pygame.K_b: lambda: setattr(viewports, "show_skeleton", not viewports.show_skeleton),
            pygame.K_DELETE: self._release,
            pygame.K_BACKSPACE: self._release,
        }

    def _help(self) -> None:
        self.app.chrome.helping = True

    def _play(self) -> None:
        self.editor.playing = not self.editor.playing

    def _step(self, way: int, to_key: bool) -> None:
        editor = self.editor
        if not to_key:
            editor.go_to((editor.frame + way) % editor.animation.frames)
        elif key := editor.animation.neighbours(editor.frame)[way > 0]:
            editor.go_to(key.frame)

    def _release(self) -> None:
        controls, joint = self.editor.key.controls, self.editor.joint
        if joint is not None and joint in controls.pins:
            self.editor.set_controls(unpinned(controls, joint))
