import ctypes
import os
import struct
import sys
from pathlib import Path

import pygame
import pytest

from game.ui.file_dialog import ask_file
from game.window import App, Scene
from game.window.options import WindowOptions

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows names that are not UTF-8")
NAME = b"caf\xe9.gif"


class Target(Scene):
    title = NAME.decode(errors="surrogateescape") + "\x1b\0"
    dropped = None

    def drop(self, path):
        self.dropped = path


def drop_through_sdl(name):
    loaded = (line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_text().splitlines())
    sdl = ctypes.CDLL(next(path for path in loaded if "pygame" in path and "libSDL2-2" in path))
    sdl.SDL_strdup.restype = ctypes.c_void_p
    event = struct.pack("IIQ", pygame.DROPFILE, 0, sdl.SDL_strdup(name))
    sdl.SDL_PushEvent(ctypes.create_string_buffer(event, 56))


def test_a_name_that_is_not_utf8_can_be_a_title_and_be_dropped():
    with App(WindowOptions(headless=True, size=(480, 320))) as app:
        app.push(scene := Target(app))
        app.step(1)
        assert app.display.window.title == r"caf\xe9.gif\x1b\x00 · Gazeling"
        drop_through_sdl(NAME)
        app.step(1)
        assert os.fsencode(scene.dropped) == NAME


def test_the_file_dialog_lists_and_opens_a_name_that_is_not_utf8(tmp_path):
    file, picked = tmp_path / os.fsdecode(NAME) / os.fsdecode(NAME), []
    file.parent.mkdir()
    file.touch()
    with App(WindowOptions(headless=True, size=(800, 600))) as app:
        app.push(scene := Target(app))
        ask_file(scene.ui, "Open", picked.append, start=file.parent, suffixes=[".gif"])
        app.step(20)
        app.post(pygame.Event(pygame.TEXTINPUT, text=file.name))
        app.step(2)
        app.press(pygame.K_RETURN)
        app.step(2)
    assert picked == [file]
