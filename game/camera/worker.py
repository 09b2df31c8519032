"""The camera's process. It takes pickled orders on standard input and answers on standard output."""

import os
import pickle
import queue
import sys
import threading
import time
import traceback
from collections.abc import Callable
from typing import Any, BinaryIO

from game.camera.messages import LastWords, Order, Setup
from game.core.interpreter import claim_output


def main() -> None:
    replies = claim_output()

    def send(message: object) -> None:
        replies.write(pickle.dumps(message))
        replies.flush()

    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    try:
        setup = pickle.load(sys.stdin.buffer)
        station = _load_station(setup)
        # On Windows a thread that waits on standard input blocks the loading of libraries, so it comes last.
        threading.Thread(target=_listen, args=(sys.stdin.buffer, inbox), daemon=True).start()
        (_follow_window if setup.lockstep else _run_free)(station, inbox, send)
    except Exception:
        send(LastWords(traceback.format_exc()))
    finally:
        os._exit(1)


def _load_station(setup: Setup) -> Any:
    import cv2

    from game.camera.station import Station

    cv2.setNumThreads(1)
    return Station(setup.source, setup.tracker, setup.rotation, setup.eye)


def _listen(orders: BinaryIO, inbox: queue.SimpleQueue[Any]) -> None:
    """The pipe closes however the window ends, and takes this process along even from inside a driver."""
    try:
        while True:
            inbox.put(pickle.load(orders))
    finally:
        os._exit(0)


def _follow_window(station: Any, inbox: queue.SimpleQueue[Any], send: Callable[[object], None]) -> None:
    while True:
        message = inbox.get()
        if isinstance(message, Order | Setup):
            station.obey(message)
        else:
            send(station.step(message))


def _run_free(station: Any, inbox: queue.SimpleQueue[Any], send: Callable[[object], None]) -> None:
    due_s = 0.0
    while True:
        wait_s = due_s - time.monotonic()
        try:
            station.obey(inbox.get(timeout=min(max(wait_s, 0.0), 60.0)))
        except queue.Empty:
            if time.monotonic() >= due_s:
                reading = station.step(time.monotonic())
                due_s = reading.next_s
                send(reading)


if __name__ == "__main__":
    main()
