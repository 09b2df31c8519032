"""Seeded clicks, drags, keys, resizes and fullscreen, in a window that can reach only one folder."""

import os
import random
import sys
from collections import deque
from concurrent.futures import Future
from functools import partial
from pathlib import Path

import cv2  # noqa: F401 (once it is loaded, analysis starts no process of its own)
import pygame
import pytest

from game.core.jobs import Job
from game.core.workers import JobFailed, Worker
from game.ui.file_dialog import FileDialog
from game.window.display import Display
from inference.support.errors import InputError
from tests.core import in_process

SIZES = ((160, 120), (320, 180), (161, 400), (640, 121), (427, 241))
_FULLSCREEN = (512, 320)  # small, since drawing is most of the cost
_KEYS = [
    *map(ord, "abcdefghijklmnopqrstuvwxyz01234,.[]-= \t\r\b\x7f"),
    *(getattr(pygame, f"K_{name}") for name in ("LEFT", "RIGHT", "UP", "DOWN", "HOME", "END", "PAGEDOWN")),
    *(getattr(pygame, f"K_{name}") for name in ("F1", "F2", "F3", "F4", "TAB", "RETURN", "ESCAPE")),
]
_MODS = (0, 0, 0, 0, pygame.KMOD_LCTRL, pygame.KMOD_LSHIFT, pygame.KMOD_LCTRL | pygame.KMOD_LSHIFT)
_TEXTS = (
    "3",
    "0",
    "-1",
    "1e999",
    "nan",
    "2x2",
    "0-3",
    "walk",
    "a.png",
    "b.json",
    "é魚",
    " ",
    "..",
    "x" * 300,
)
_WRITING = os.O_WRONLY | os.O_RDWR
_CHANGES = {"os.mkdir": 1, "os.remove": 1, "os.rmdir": 1, "os.rename": 2, "shutil.rmtree": 1}  # paths in each
_allowed: list[Path] = []


def _inside(path):
    return any(Path(os.fsdecode(path)).resolve().is_relative_to(folder) for folder in _allowed)


def _audit(event, args):
    """Stops the test before anything is written elsewhere or sent anywhere, should a screen find a way."""
    if _allowed:
        paths = args[:1] if event == "open" and args[2] & _WRITING else args[: _CHANGES.get(event, 0)]
        strays = [path for path in paths if not isinstance(path, int) and not _inside(path)]
        if event in ("socket.connect", "socket.getaddrinfo", "subprocess.Popen") or (
            strays and not (event == "os.mkdir" and os.path.isdir(strays[0]))  # noqa: PTH112
        ):
            pytest.fail(f"the monkey got out: {event} {args}")


sys.addaudithook(_audit)


class Cage:
    """Keeps files in `folder`, and runs background jobs in this process when the monkey says so."""

    def __init__(self, folder, monkeypatch):
        self.folder, self._waiting = folder.resolve(), deque()
        for name in ("HOME", "USERPROFILE", "GAZELING_HOME", "GAZELING_MODELS"):
            monkeypatch.setenv(name, str(self.folder))
        monkeypatch.chdir(self.folder)
        monkeypatch.setattr(sys, "dont_write_bytecode", True)
        monkeypatch.setattr(sys.modules[__name__], "_allowed", [self.folder])
        for name in ("_enter", "_finish"):
            monkeypatch.setattr(FileDialog, name, _fenced(getattr(FileDialog, name)))
        monkeypatch.setattr(Worker, "submit", lambda worker, work, job: self._submit(work, job))
        wait = Job.wait
        monkeypatch.setattr(Job, "wait", lambda job: self._finish_up_to(job) or wait(job))
        monkeypatch.setattr(Display, "set_fullscreen", _set_fullscreen)

    def _submit(self, work, job):
        name = getattr(work, "func", work).__name__
        if name == "bake":
            work = partial(work.func, *work.args[:2], 1)  # one in-between, not minutes of them
        self._waiting.append((_no_network if "download" in name else work, job, Future()))
        return self._waiting[-1][2]

    def finish_a_job(self):
        if self._waiting:
            work, job, future = self._waiting.popleft()
            if not future.cancelled():
                error = in_process.run(work, job, future).exception()
                assert not isinstance(error, JobFailed), "\n".join(error.__notes__)

    def _finish_up_to(self, job):
        while any(job is waiting for _, waiting, _ in self._waiting):
            self.finish_a_job()


def _no_network():
    raise InputError("There is no network")


def _fenced(method):
    def inside_only(dialog, path, **options):
        if not _inside(path):
            raise InputError("That is outside the test's folder")
        return method(dialog, path, **options)

    return inside_only


def _set_fullscreen(display, fullscreen):
    if fullscreen != display.fullscreen:
        display.fullscreen, display.window.size = fullscreen, _FULLSCREEN if fullscreen else SIZES[1]
        display.refresh()


class Monkey:
    def __init__(self, app, cage, seed):
        self._app, self._cage, self._random = app, cage, random.Random(seed)
        self._files = sorted(cage.folder.glob("*.*"))

    def act(self):
        """Up to three things within one frame, as on a busy machine. Then some ticks pass."""
        odds = {self._click: 40, self._drag: 16, self._key: 30, self._wheel: 6, self._type: 6}
        odds |= {self._resize: 2, self._fullscreen: 2, self._drop: 1}
        for action in self._random.choices(list(odds), list(odds.values()), k=self._random.randint(1, 3)):
            action()
        self._app._frame(self._random.choice((0, 1, 1, 1, 2, 6)))
        if self._random.random() < 0.25:
            self._cage.finish_a_job()

    def _point(self):
        """Mostly on a widget, since few random points are."""
        ui = self._app.scene.ui
        ui = getattr(ui.dialog, "ui", ui)
        rects = [shown for widget, shown, _ in ui._placed() if widget.usable and shown]
        whole = self._app.surface.get_rect().inflate(20, 20)
        rect = self._random.choice(rects) if rects and self._random.random() < 0.7 else whole
        return self._random.randrange(rect.left, rect.right), self._random.randrange(rect.top, rect.bottom)

    def _post(self, kind, **fields):
        self._app.post(pygame.Event(kind, **fields))

    def _click(self):
        self._app.click(self._point())

    def _drag(self):
        """Now and then the button stays down, so that whatever comes next lands in the middle of a drag."""
        button, (x, y) = self._random.choice((1, 1, 1, 2, 3)), self._point()
        self._post(pygame.MOUSEBUTTONDOWN, pos=(x, y), button=button)
        for reach in (8, self._random.choice((8, 60, 600))):
            rel = self._random.randint(-reach, reach), self._random.randint(-reach, reach)
            x, y = x + rel[0], y + rel[1]
            self._post(pygame.MOUSEMOTION, pos=(x, y), rel=rel, buttons=[button == n for n in (1, 2, 3)])
        if self._random.random() < 0.8:
            self._post(pygame.MOUSEBUTTONUP, pos=(x, y), button=button)

    def _key(self):
        self._app.press(self._random.choice(_KEYS), self._random.choice(_MODS))

    def _type(self):
        self._post(pygame.TEXTINPUT, text=self._random.choice(_TEXTS))
        if self._random.random() < 0.6:
            self._app.press(pygame.K_RETURN)

    def _wheel(self):
        self._post(pygame.MOUSEMOTION, pos=self._point(), rel=(0, 0), buttons=(0, 0, 0))
        self._post(pygame.MOUSEWHEEL, x=0, y=self._random.choice((-30, -3, -1, 0, 1, 3, 30)))

    def _resize(self):
        self._app.display.window.size = self._random.choice(SIZES)

    def _fullscreen(self):
        self._app.press(pygame.K_F11)

    def _drop(self):
        self._post(pygame.DROPFILE, file=str(self._random.choice(self._files)))
