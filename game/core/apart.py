"""A call in a second process, for a program that has loaded pygame: on macOS cv2 would load a second SDL."""

import multiprocessing
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar

from game.core.interpreter import claim_output, start_module
from inference.support.errors import InputError

Result = TypeVar("Result")
Progress = Callable[[float, str], None]


def is_needed() -> bool:
    # A job's worker has no window, and a frozen program's `sys.executable` is that program, not Python.
    if multiprocessing.parent_process() or getattr(sys, "frozen", False) or not sys.executable:
        return False
    return "pygame" in sys.modules and "cv2" not in sys.modules


def call(work: Callable[..., Result], progress: Progress, doing: str) -> Result:
    """Calls a module's function where it may load cv2, with its `progress` and its errors passed on.

    `doing` names the work, for the message if its process dies.
    """
    if not is_needed():
        return work(progress=progress)
    with start_module(__name__) as process:
        assert process.stdin and process.stdout
        try:
            # Writing fails if the process has given up, and its reply then says why.
            with suppress(OSError), process.stdin:
                pickle.dump(work, process.stdin, protocol=5)
            while (reply := _next_reply(process.stdout, doing))[0] == "progress":
                progress(*reply[1])
        finally:
            process.kill()
    if reply[0] == "error":
        raise reply[1]
    return reply[1]


def _next_reply(pipe: IO[bytes], doing: str) -> tuple[str, Any]:
    try:
        return pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        return "error", InputError(f"{doing} stopped; it may have run out of memory")


def _serve() -> None:
    replies = claim_output()

    def send(kind: str, message: object) -> None:
        pickle.dump((kind, message), replies, protocol=5)
        replies.flush()

    try:
        work = pickle.load(sys.stdin.buffer)
        send("result", work(progress=lambda *report: send("progress", report)))
    except Exception as error:
        send("error", error)


if __name__ == "__main__":
    _serve()
