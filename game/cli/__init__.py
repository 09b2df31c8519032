"""The command line. Each command is a module with `add_arguments(parser)` and `run(args) -> int`."""

import argparse
import importlib
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from game.cli.terminal import plain_text_output, unfiltered
from inference.support.errors import InputError
from inference.support.outputs import one_run

# Only the chosen command's module is imported, which keeps start-up short and cv2 out of the window.
_COMMANDS = {
    "menu": "open the pond and its menu (the default)",
    "play": "steer a clip with the cursor or your eyes",
    "game": "play Pond, Meadow, Reach or the river, or visit your pond (home)",
    "explain": "show how it works, live",
    "lab": "tune how your own animation feels",
    "pose": "pose a character in the studio, or solve a file of pins",
    "rig": "make a puppet of your own drawing",
    "inbetween": "paint the frames between keyframes",
    "inspect": "report a clip's frames, size, timing and tags",
    "convert": "write a clip in another format",
    "calibrate": "calibrate gaze and save a profile",
    "gaze": "write pupils, blinks and gaze points as CSV",
    "booth": "run unattended for visitors",
    "models": "fetch the models for precise eye tracking, or for cutting out a subject",
    "doctor": "check cameras, models and display",
}
_BAD_INPUT = 2
_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see '{self.prog} --help'")

    def print_help(self, file: Any = None) -> None:
        super().print_help(file or unfiltered(sys.stdout))  # Python 3.14 colours it


def main(argv: Sequence[str] | None = None) -> int:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    with plain_text_output():
        return _exit_code(list(sys.argv[1:] if argv is None else argv))


def _exit_code(words: list[str]) -> int:
    try:
        with one_run(), _unwinding_on_terminate():
            return _dispatch(words)
    except InputError as error:
        return _refuse(str(error))
    except ModuleNotFoundError as error:
        return _refuse(f"{error.name} is not installed; run 'python -m pip install -r requirements.txt'")
    except BrokenPipeError:
        return 0
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return _INTERRUPTED


@contextmanager
def _unwinding_on_terminate() -> Iterator[None]:
    """By default `kill` or a closed terminal ends Python on the spot, with half-written files left behind."""

    def unwind(number: int, _: object) -> NoReturn:
        signal.signal(number, signal.SIG_IGN)
        raise SystemExit(128 + number)

    names = ("SIGTERM", "SIGHUP", "SIGBREAK") if threading.current_thread() is threading.main_thread() else ()
    known = (getattr(signal, name) for name in names if hasattr(signal, name))
    fatal = [number for number in known if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, unwind)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _dispatch(words: list[str]) -> int:
    if words[:1] in (["-h"], ["--help"]):
        print("usage: gazeling [COMMAND] [OPTIONS]\n\nSprites that go where you look.\n\ncommands:")
        print("\n".join(f"  {name:<11}{summary}" for name, summary in _COMMANDS.items()))
        print("\n'gazeling COMMAND --help' lists a command's options.")
        return 0
    name = words.pop(0) if words and not words[0].startswith("-") else "menu"
    if name not in _COMMANDS:
        raise InputError(f"{name}: no such command; choose from {', '.join(_COMMANDS)}")
    command = importlib.import_module(f"game.cli.{name}")
    parser = _Parser(prog=f"gazeling {name}", description=_COMMANDS[name], allow_abbrev=False)
    command.add_arguments(parser)
    return int(command.run(parser.parse_args(words)))


def _refuse(message: str) -> int:
    print("gazeling: " + " ".join(message.splitlines()), file=sys.stderr)
    return _BAD_INPUT
