"""The camera's process. It takes pickled orders on standard input and answers on standard output.

An answer is a `CameraReport`, or the text of a traceback just before the process dies.
"""

import os
import pickle
import queue
import sys
import threading
import time
import traceback
from collections.abc import Callable
from typing import Any

from game.core.interpreter import claim_output

_LONGEST_WAIT_S = 60.0  # a video that has ended is never due, and a queue takes no endless timeout


def main() -> None:
    replies = claim_output()

    def send(message: object) -> None:
        replies.write(pickle.dumps(message))
        replies.flush()

    try:
        _serve(send)
    except Exception:
        send(traceback.format_exc())
    finally:
        os._exit(1)


def _serve(send: Callable[[object], None]) -> None:
    import cv2  # here, so that the window hears of a library that does not load

    from game.camera.station import Station

    cv2.setNumThreads(1)
    setup = pickle.load(sys.stdin.buffer)
    station = Station(setup)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    # On Windows a thread that waits on standard input blocks the loading of libraries, so it comes last.
    threading.Thread(target=_listen, args=(inbox,), daemon=True).start()
    due_s = 0.0
    while True:
        wait_s = min(max(due_s - time.monotonic(), 0.0), _LONGEST_WAIT_S)
        try:
            message = inbox.get(timeout=None if setup.lockstep else wait_s)
        except queue.Empty:
            message = time.monotonic()
        if not isinstance(message, int | float):
            station.obey(message)
        elif setup.lockstep or message >= due_s:
            report = station.step(message)
            due_s = report.next_s
            send(report)


def _listen(inbox: queue.SimpleQueue[Any]) -> None:
    """The pipe closes however the window ends, and takes this process along even from inside a driver."""
    try:
        while True:
            inbox.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
