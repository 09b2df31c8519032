"""A process that works for the window. Scenes reach it through `jobs.py`."""

import inspect
import logging
import multiprocessing
import os
import pickle
import signal
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import numpy as np

from inference.support.atomic import remove_scratch, scratch_listeners
from inference.support.errors import InputError
from inference.support.outputs import one_run

Work = Callable[..., Any]
_REPORT_EVERY_S = 0.03  # about every other frame
_GRACE_S = 1.0  # for a stopped worker to remove its half-written files before it is killed
_NICENESS = 5  # on a busy machine the window goes first
_PIECE_BYTES = 1 << 20  # well under a millisecond to copy


class JobFailed(InputError):
    """The work raised something unforeseen, or took its process down."""


class Report:
    """What a piece of work has said so far. A background thread writes it."""

    def __init__(self) -> None:
        self.fraction = 0.0
        self.text = ""
        self.partials: deque[Any] = deque()


class Worker:
    """A process that serves requests in order and keeps its state between them. It restarts after a crash."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: SimpleQueue[tuple[Work, Report, Future] | None] = SimpleQueue()
        self._closed = False
        self._process: Any = None
        self._pipe: Any = None
        self._scratch: list[Path] = []  # Windows ends a process without letting it clear up
        self._thread = threading.Thread(target=self._attend, name="job", daemon=True)

    def submit(self, work: Work, report: Report) -> Future:
        """The future can be cancelled at any time. Work that has begun stops when it next reports progress."""
        future: Future = Future()
        if self._closed:
            future.cancel()
            return future
        self._waiting.put((work, report, future))
        if self._thread.ident is None:
            self._thread.start()
        return future

    def close(self) -> None:
        """Stops the process, without waiting for it."""
        with self._lock:
            if self._closed:
                return
            self._closed = True
            self._waiting.put(None)
            if self._process is not None:
                self._process.terminate()
                killer = threading.Timer(_GRACE_S, self._process.kill)
                killer.start()
                threading.Thread(target=_call_off, args=(self._thread, killer), daemon=True).start()

    def _attend(self) -> None:
        for work, report, future in iter(self._waiting.get, None):
            if self._closed or future.cancelled():
                future.cancel()
                continue
            try:
                _settle(future, *self._run(work, report, future))
            except (EOFError, OSError) as error:
                _settle(future, "error", JobFailed(f"The background work stopped ({self._bury() or error})"))
            except Exception as error:  # a request or a result that cannot be pickled
                logging.getLogger("gazeling").exception("A job could not be passed between processes")
                self._bury()
                _settle(future, "error", JobFailed(f"The background work failed ({error})"))
            del work, report, future  # an idle worker keeps no clip alive
        self._bury()

    def _run(self, work: Work, report: Report, future: Future) -> tuple[str, Any]:
        if self._process is not None and not self._process.is_alive():
            self._bury()
        if self._process is None:
            self._start()
        self._scratch.clear()
        _send(self._pipe, work)
        while True:
            kind, payload = _receive(self._pipe)
            if kind == "partial":
                report.partials.append(payload)
            elif kind == "scratch":
                self._scratch.append(payload)
            elif kind == "progress":
                report.fraction, report.text = payload
                self._pipe.send(future.cancelled())
            else:
                return kind, payload

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs,), name="gazeling-job", daemon=True)
        with theirs:
            process.start()
        with self._lock:
            self._process, self._pipe = process, ours
            if self._closed:
                process.terminate()

    def _bury(self) -> str:
        """Ends the process and says how it went."""
        with self._lock:
            process, self._process = self._process, None
        if process is None:
            return ""
        self._pipe.close()
        process.join(_GRACE_S)
        process.kill()
        process.join()
        for path in self._scratch:
            remove_scratch(path)
        return f"its process ended with code {process.exitcode}; it may have run out of memory"


def _settle(future: Future, kind: str, payload: Any) -> None:
    with suppress(InvalidStateError):  # it was cancelled meanwhile
        if kind == "value":
            future.set_result(payload)
        else:
            future.set_exception(payload)


def exit_with_parent() -> None:
    """Makes this spawned process end when its parent does, even if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group; the parent deals with it
    parent = multiprocessing.parent_process()
    scratch: list[Path] = []
    scratch_listeners.append(scratch.append)

    def watch() -> None:
        if parent:
            parent.join()
            for path in scratch:
                remove_scratch(path)
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _call_off(attendant: threading.Thread, killer: threading.Timer) -> None:
    attendant.join()
    killer.cancel()


class _Cancelled(BaseException):
    """Unwinds the worker's function past its own `except Exception`."""


def _serve(pipe: Any) -> None:
    exit_with_parent()
    signal.signal(signal.SIGTERM, _unwind)
    with suppress(AttributeError, OSError):
        os.nice(_NICENESS)
    with suppress(EOFError, OSError):
        while True:
            answer = _answer(pipe, _receive(pipe))
            try:
                _send(pipe, answer)
            except (pickle.PicklingError, TypeError, AttributeError) as error:
                _send(pipe, ("error", JobFailed(f"The background work's result was unusable ({error})")))
            del answer
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _unwind(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise SystemExit


def _answer(pipe: Any, work: Work) -> tuple[str, Any]:
    reported_at, reported_text = 0.0, ""
    speaking = threading.Lock()

    def progress(fraction: float, text: str = "") -> None:
        nonlocal reported_at, reported_text
        with speaking:
            if time.monotonic() - reported_at >= _REPORT_EVERY_S or text != reported_text:
                _send(pipe, ("progress", (float(fraction), text)))
                if pipe.recv():
                    raise _Cancelled
                reported_at, reported_text = time.monotonic(), text

    def emit(partial: Any) -> None:
        with speaking:
            _send(pipe, ("partial", partial))

    def report_scratch(path: Path) -> None:
        with speaking:
            _send(pipe, ("scratch", path))

    scratch_listeners.append(report_scratch)
    try:
        wanted = inspect.signature(work).parameters
        hooks = {key: hook for key, hook in (("progress", progress), ("emit", emit)) if key in wanted}
        with one_run():
            return "value", work(**hooks)
    except _Cancelled:
        return "error", JobFailed("Cancelled")
    except InputError as error:
        return "error", _portable(error)
    except OSError as error:
        return "error", InputError(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except Exception as error:
        failure = JobFailed(f"The background work failed ({type(error).__name__}: {error})")
        failure.add_note(traceback.format_exc())
        return "error", failure
    finally:
        scratch_listeners.remove(report_scratch)


def _portable(error: InputError) -> InputError:
    """The error itself if it survives pickling, so that the window can tell subclasses apart."""
    with suppress(Exception):
        if str(pickle.loads(pickle.dumps(error))) == str(error):
            return error
    return InputError(str(error))


def _send(pipe: Any, message: Any) -> None:
    # Arrays travel outside the pickle and in pieces: copying one whole would hold the GIL for many frames.
    buffers: list[pickle.PickleBuffer] = []
    head = pickle.dumps(message, protocol=5, buffer_callback=buffers.append)
    views = [buffer.raw() for buffer in buffers]
    pipe.send((head, [len(view) for view in views]))
    for view in views:
        for start in range(0, len(view), _PIECE_BYTES):
            pipe.send_bytes(view[start : start + _PIECE_BYTES])


def _receive(pipe: Any) -> Any:
    head, sizes = pipe.recv()
    buffers = [np.empty(size, np.uint8) for size in sizes]
    for buffer in buffers:
        for start in range(0, len(buffer), _PIECE_BYTES):
            pipe.recv_bytes_into(buffer, start)
    return pickle.loads(head, buffers=buffers)
