"""Streams the window's frames to a film."""

import queue
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
import pygame

from game.window.clock import TICK_S
from inference.support.atomic import naming
from inference.support.outputs import writing

_QUEUED_FRAMES = 8  # when the encoder is further behind than this, the game waits and no frame is lost
_QUALITY = 85


class _Abandoned(Exception):
    """The run failed, so its film is not kept."""


class Recorder:
    def __init__(self, path: Path, size: tuple[int, int], force: bool) -> None:
        self._path, self._size, self._force = path, size, force
        self._output = ExitStack()  # left on the window's thread, which knows the run's inputs
        # A GIF counts in hundredths of a second, which 20 frames a second fit and 30 do not.
        self._ticks_a_frame = 3 if path.suffix.lower() == ".gif" else 2
        self._frames: queue.Queue[np.ndarray | bool] = queue.Queue(_QUEUED_FRAMES)
        self._error: Exception | None = None
        self._thread: threading.Thread | None = None

    def capture(self, snapshot: Callable[[], pygame.Surface], tick: int) -> None:
        if self._error:
            raise self._error
        if tick % self._ticks_a_frame:
            return
        if self._thread is None:
            scratch = self._output.enter_context(writing(self._path, self._force))
            self._thread = threading.Thread(target=self._write, args=(scratch,), name="recorder", daemon=True)
            self._thread.start()
        surface = snapshot()
        if surface.size != self._size:
            surface = _letterboxed(surface, self._size)
        pixels = np.frombuffer(pygame.image.tobytes(surface, "RGB"), np.uint8)
        self._frames.put(pixels.reshape(*self._size[::-1], 3))

    def close(self, keep: bool = True) -> None:
        with suppress(_Abandoned), self._output:
            if self._thread:
                self._frames.put(keep)
                self._thread.join()
            if not keep:
                raise _Abandoned
            if self._error:
                raise self._error

    def _write(self, scratch: Path) -> None:
        frame: np.ndarray | bool | None = None
        try:
            from game.clips.animation_writer import write_animation

            with (
                naming(self._path),
                write_animation(scratch, self._size, quality=_QUALITY, opaque=True) as writer,
            ):
                while not isinstance(frame := self._frames.get(), bool):
                    writer.add(frame, 1000 * TICK_S * self._ticks_a_frame)
                if not frame:
                    raise _Abandoned
        except Exception as error:
            self._error = error
            while not isinstance(frame, bool):
                frame = self._frames.get()


def _letterboxed(surface: pygame.Surface, size: tuple[int, int]) -> pygame.Surface:
    frame = pygame.Surface(size)
    place = surface.get_rect().fit(frame.get_rect())
    frame.blit(pygame.transform.smoothscale(surface, place.size), place)
    return frame
