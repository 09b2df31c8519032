"""The loop: events, fixed ticks and drawing, for a stack of scenes."""

import dataclasses
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pygame

from game.core.settings import load_settings, save_settings
from game.pointer.pointer import Pointer
from game.pointer.replay import read_path
from game.render.canvas import Canvas
from game.ui.look import Look
from game.ui.sound import Sound
from game.window.chrome import Chrome
from game.window.clock import TICK_S, TICKS_PER_S, Pacer
from game.window.display import Display
from game.window.event_queue import waiting_events
from game.window.hooks import Hooks
from game.window.letter_keys import as_function_key
from game.window.options import WindowOptions
from game.window.recorder import Recorder
from inference.support.errors import InputError
from inference.support.printable import printable

_POLL_S = 0.004  # between looks at a scene that is not ready, when nobody is watching


class App:
    def __init__(self, options: WindowOptions, pacer: Pacer | None = None) -> None:
        replay = read_path(options.pointer) if options.pointer else None
        self.options = options
        self.seed = secrets.randbits(31) if options.seed is None else options.seed
        self.rng = np.random.default_rng(self.seed)
        self.exact = options.headless or options.traced or options.record is not None
        self.settings = load_settings()
        if options.eye:
            self.settings = dataclasses.replace(self.settings, eye=options.eye)
        self.display = Display(options)
        self.size = self.canvas.size
        self.look = Look.fitting(self.size, self.settings)
        self.pointer = Pointer(self.size, replay, gamepads=not options.headless)
        self.pointer.mouse_dwells = options.input == "dwell"
        self.sound = Sound(silent=options.headless, muted=self.settings.muted)
        self.tick = 0
        self.running = True
        self.locked = False
        self.on_error: Callable[[Exception], None] | None = None
        self.on_tick: list[Callable[[], None]] = []
        self.on_event: list[Callable[[pygame.Event], bool]] = []
        self.overlays: list[Callable[[Canvas], None]] = []
        self.backdrop: Callable[[Canvas], None] = lambda canvas: self.look.backdrop(canvas)
        self.chrome = Chrome(self)
        self._pacer = pacer or Pacer()
        self._stack: list[Hooks] = []
        self._leaving: list[Hooks] = []
        self._posted: list[pygame.Event] = []
        self._drawn = False
        self._laid_out: Hooks | None = None
        self._recorder = Recorder(options.record, self.size, options.force) if options.record else None

    def __enter__(self) -> "App":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with ExitStack() as ending:
            ending.callback(self.display.close)
            ending.callback(self.sound.close)
            ending.callback(self.stop_gaze)
            if self._recorder:
                ending.callback(self._recorder.close, keep=kind in (None, KeyboardInterrupt))
            for scene in (*self._stack, *self._leaving):
                ending.callback(_close, scene)
            self._stack, self._leaving = [], []

    @property
    def canvas(self) -> Canvas:
        return self.display.canvas

    @property
    def surface(self) -> pygame.Surface:
        """A copy of the last frame."""
        return self.display.snapshot()

    @property
    def scene(self) -> Hooks:
        return self._stack[-1]

    @property
    def depth(self) -> int:
        """How many scenes are open."""
        return len(self._stack)

    @property
    def state(self) -> str:
        return "rest" if self.chrome.corners.resting else self.scene.state

    @property
    def time_s(self) -> float:
        return self.tick / TICKS_PER_S

    @property
    def fps(self) -> float:
        return self._pacer.fps

    def push(self, scene: Hooks) -> None:
        if self._drawn:
            self.chrome.begin_fade()
        self._stack.append(scene)
        self._enter()

    def pop(self) -> None:
        """Closes the top scene. Closing the last one ends the run."""
        if len(self._stack) <= 1:
            return self.quit()
        self.chrome.begin_fade()
        self._leaving.append(self._stack.pop())
        self._enter()
        return self.scene.resume()

    def replace(self, scene: Hooks) -> None:
        self._leaving.append(self._stack.pop())
        self.push(scene)

    def reset(self, scene: Hooks) -> None:
        """Closes every scene and starts again with this one."""
        self._leaving += reversed(self._stack)
        self._stack = []
        self.push(scene)

    def quit(self) -> None:
        self.running = False

    def notify(self, text: str, seconds: float = 4, error: bool = False) -> None:
        self.chrome.notices.add(text, seconds, error)

    def show_error(self, error: Exception) -> None:
        if isinstance(error, OSError) and error.filename:
            self.notify(f"{error.filename}: {error.strerror}", 8, error=True)
        else:
            self.notify(str(error), 8, error=True)

    def change_settings(self, **changes: Any) -> None:
        self.settings = dataclasses.replace(self.settings, **changes)
        self.sound.muted = self.settings.muted
        self._restyle()
        try:
            save_settings(**changes)
        except OSError as error:
            self.notify(f"The settings apply now but could not be saved: {error.strerror}", error=True)

    def protect(self, opened: Path) -> None:
        """Makes a file that is dropped or chosen an input, so that no output of this run replaces it."""
        self.options.protect(opened)

    def stop_gaze(self) -> None:
        gaze, self.pointer.gaze, self.pointer.gaze_error_px = self.pointer.gaze, None, None
        if gaze:
            gaze.close()

    def run(self) -> None:
        """Plays until the scenes or `--seconds` end."""
        seconds = self.options.seconds
        last_tick = None if seconds is None else max(1, round(seconds * TICKS_PER_S))
        while self.running and (last_tick is None or self.tick < last_tick):
            if self.options.headless:
                self.step()
            else:
                due = self._pacer.wait()
                self._frame(1 if self._recorder else min(due, last_tick - self.tick if last_tick else due))
                self.sound.open()

    def step(self, ticks: int = 1) -> None:
        """Advances and draws that many ticks as fast as it can, waiting for scenes that are not ready."""
        until = self.tick + ticks
        while self.running and self.tick < until:
            before = self.tick
            self._frame(1, watched=False)
            if self.tick == before:
                time.sleep(_POLL_S)

    def post(self, event: pygame.Event) -> None:
        """Queues an event whose positions are already in drawn pixels."""
        self._posted.append(event)

    def click(self, position: tuple[float, float]) -> None:
        self.post(pygame.Event(pygame.MOUSEMOTION, pos=position, rel=(0, 0), buttons=(0, 0, 0)))
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.post(pygame.Event(kind, pos=position, button=pygame.BUTTON_LEFT))

    def press(self, key: int, mod: int = 0, unicode: str = "") -> None:
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            self.post(pygame.Event(kind, key=key, mod=mod, unicode=unicode))

    def _frame(self, ticks: int, watched: bool = True) -> None:
        before = self.tick
        events = waiting_events()
        self.display.refresh(events)
        self._measure()
        posted, self._posted = self._posted, []
        for raw in (*map(self.display.in_drawn_pixels, events), *posted):
            for event in self.pointer.handle(raw):
                with self._guard():
                    self._lay_out()
                with self._guard(fatal=False):
                    self._handle(event)
        for _ in range(ticks):
            if self.running:
                self._tick()
        if watched or self.tick > before:
            with self._guard():
                self.display.paint(self._draw)
            if self._recorder and self.tick > before:
                self._recorder.capture(self.display.snapshot, before)
            self.display.show()
            self._pacer.count_frame()
        while self._leaving:
            with self._guard(fatal=False):
                _close(self._leaving.pop(0))

    def _handle(self, event: pygame.Event) -> None:
        scene = self.scene
        if not (scene.ui.typing or scene.ui.modal):
            event = as_function_key(event)
        if any(hook(event) for hook in self.on_event):
            return
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            if not self.locked:
                scene.request_quit()
        elif self.chrome.handle_first(event):
            pass
        elif event.type == pygame.DROPFILE:
            if not self.locked:
                self.protect(Path(event.file))
                scene.drop(Path(event.file))
        elif not (scene.ui.handle_first(event) or scene.handle(event) or scene.ui.handle_last(event)):
            self.chrome.handle_last(event)

    def _tick(self) -> None:
        pointer, scene, corners = self.pointer, self.scene, self.chrome.corners
        pointer.keys_steer = scene.keys_steer and not scene.ui.modal and not scene.ui.typing
        pointer.mouse_interrupts = not self.locked
        ready = False
        with self._guard():
            self._posted += pointer.update(self.time_s, TICK_S)
            self._lay_out()
            waiting = not scene.ready
            scene.jobs.deliver()
            if waiting and scene is self.scene:
                scene.prepare()
            ready = scene is self.scene and scene.ready
            if ready and not (corners.resting or (self.chrome.helping and scene.help_pauses)):
                scene.update(TICK_S)
        with self._guard(fatal=False):
            if scene is self.scene and not self.chrome.helping:
                scene.ui.update(TICK_S, heeds_point=not corners.has_point)
            if ready or not self.exact:
                self.chrome.update(TICK_S)
        with self._guard():
            for hook in self.on_tick:
                hook()
        self.tick += ready

    def _draw(self) -> None:
        self._lay_out()
        scene, canvas = self.scene, self.canvas
        self._drawn = True
        scene.draw(canvas)
        scene.ui.draw(canvas)
        scene.draw_over(canvas)
        scene.ui.draw_dialog(canvas)
        self.chrome.draw(canvas)
        for overlay in self.overlays:
            overlay(canvas)

    def _enter(self) -> None:
        self._laid_out = None
        self.scene.ui.reset()
        self.chrome.corners.ui.reset()
        self.chrome.helping = False
        title = printable(self.scene.title)
        self.display.window.title = title if title == "Gazeling" else f"{title} · Gazeling"
        self._lay_out()

    def _restyle(self) -> None:
        self.look = Look.fitting(self.size, self.settings)
        self._laid_out = None

    def _measure(self) -> None:
        if self.canvas.size != self.size:
            self.size = self.pointer.size = self.canvas.size
            self._restyle()

    def _lay_out(self) -> None:
        """Runs before every event, tick and drawing, since any of them may have resized the window."""
        self._measure()
        if self._laid_out is not self.scene:
            self._laid_out = self.scene
            self.scene.layout()
            self.scene.ui.arrange()

    @contextmanager
    def _guard(self, fatal: bool = True) -> Iterator[None]:
        """Bad input becomes a notice, and closes the scene if `fatal`. Other faults go to `on_error`."""
        try:
            yield
        except Exception as error:
            expected = isinstance(error, InputError | OSError)
            if self.on_error and (fatal or not expected):
                return self.on_error(error)
            if not expected or (fatal and len(self._stack) <= 1):
                raise
            self.show_error(error)
            if fatal:
                self.pop()


def _close(scene: Hooks) -> None:
    with closing(scene.jobs):
        scene.close()
