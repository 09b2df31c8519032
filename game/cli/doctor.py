"""`doctor`: lists packages, cameras, face models and displays, and names what is wrong."""

import argparse
import importlib.metadata
import json
import platform
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from game.camera.devices import possible_cameras
from game.camera.faults import Fault
from game.camera.options import Rotation, add_rotation_argument
from game.camera.sources import Source, parse_source
from game.camera.trial import Trial, try_camera
from game.core.settings import load_settings
from inference.gaze.face_models import model_faults
from inference.support.folders import cache_dir, data_dir, probe_writable
from inference.support.sessions import load_cure

_OK, _WARN, _FAIL = "ok", "warn", "FAIL"
# Each distribution that Gazeling needs, and the module that it must be able to import.
_PACKAGES = {
    "pygame-ce": "pygame",
    "opencv-python-headless": "cv2",
    "dlib-bin": "dlib",
    "pi-heif": "pi_heif",
    "pillow": "PIL.Image",
    "scipy": "scipy.linalg",
    "charset-normalizer": "charset_normalizer",
    "python-bidi": "bidi",
    "fonttools": "fontTools",
    **{name: name for name in ("onnxruntime", "numpy", "av", "pygame_gui", "platformdirs", "rich")},
    **{name: name for name in ("filelock", "truststore", "regex")},
}
# Distributions that install over another's files.
_RIVALS = {
    "pygame-ce": ("pygame",),
    "opencv-python-headless": ("opencv-python", "opencv-contrib-python", "opencv-contrib-python-headless"),
    "dlib-bin": ("dlib",),
}
_SLOW_HZ = 14
_BLACK = 0.02
_DISPLAY_PROBE = (
    "import json, pygame; pygame.display.init(); "
    "print(json.dumps([pygame.display.get_driver(), pygame.display.get_desktop_sizes()]))"
)
_RENDERER_PROBE = (
    "import json, sys, pygame; sys.path.insert(0, {root!r}); from game.render.opening import open_canvas; "
    "pygame.display.init(); _, canvas = open_canvas(lambda: pygame.Window(hidden=True), 'auto', False); "
    "print(json.dumps([canvas.name, canvas.remark]))"
)
_DISPLAY_TIMEOUT_S = 20
# A virus scanner reads every library at its first import.
_IMPORT_TIMEOUT_S = 120


class _Finding(NamedTuple):
    grade: str
    words: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--camera", metavar="INDEX|VIDEO", help="try only this one (default: every camera)")
    add_rotation_argument(parser, "auto")


def run(args: argparse.Namespace) -> int:
    source = None if args.camera is None else parse_source(args.camera)
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
    grades = []
    sections = {
        "Packages": _packages(),
        "Display": _display(),
        "Face models": _models(),
        "Cameras": _cameras(args.camera, source, args.camera_rotation),
        "Folders": _folders(),
    }
    for title, findings in sections.items():
        print(f"\n{title}", flush=True)
        for grade, words in findings:
            print(f"  {grade:<5}{words}", flush=True)
            grades.append(grade)
    wrong = len(grades) - grades.count(_OK)
    print(f"\nTo look at: {wrong}, marked above." if wrong else "\nAll is well.")
    return 1 if _FAIL in grades else 0


def _version(name: str) -> str | None:
    try:
        return importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        return None


class _ProbeFailed(Exception):
    pass


def _probe(code: str, timeout_s: float) -> str:
    """What `code` prints in a process of its own: it may hang or crash, and SDL and OpenCV must not meet."""
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-c", code],
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout_s,
        )
    except subprocess.TimeoutExpired:
        raise _ProbeFailed(f"no answer in {timeout_s} s") from None
    if done.returncode:
        raise _ProbeFailed((done.stderr.strip().splitlines() or ["it crashed"])[-1])
    return done.stdout


def _imported(name: str, version: str) -> _Finding:
    try:
        _probe(f"import {_PACKAGES[name]}", _IMPORT_TIMEOUT_S)
    except _ProbeFailed as error:
        cure = load_cure(error, f"{name}=={version}")
        return _Finding(_FAIL, f"{name} {version} does not load ({error}): {cure}")
    return _Finding(_OK, f"{name} {version}")


def _packages() -> Iterator[_Finding]:
    for name in _PACKAGES:
        version, clashing = _version(name), " ".join(filter(_version, _RIVALS.get(name, ())))
        wanted = f'"{name}<5"' if name.startswith("opencv") else name
        cure = f"pip uninstall {clashing} {name}, then pip install {wanted}"
        if version and clashing:
            yield _Finding(_FAIL, f"{name} and {clashing} overwrite each other: {cure}")
        elif clashing:
            yield _Finding(_WARN, f"{clashing} stands in for {name}; if anything fails: {cure}")
        elif not version:
            yield _Finding(_FAIL, f"{name} is missing: pip install {wanted}")
        elif name.startswith("opencv") and not version.startswith("4."):
            yield _Finding(
                _FAIL, f"{name} {version} is not version 4, which has the Haar cascades: pip install {wanted}"
            )
        else:
            yield _imported(name, version)


def _display() -> Iterator[_Finding]:
    try:
        driver, sizes = json.loads(_probe(_DISPLAY_PROBE, _DISPLAY_TIMEOUT_S).splitlines()[-1])
    except _ProbeFailed as error:
        yield _Finding(_WARN, f"no display could be opened ({error}); --headless needs none")
        return
    if driver in ("dummy", "offscreen"):
        yield _Finding(_WARN, f"no display (SDL's driver is '{driver}'); only --headless runs can be used")
        return
    for index, (width, height) in enumerate(sizes):
        yield _Finding(_OK, f"display {index}: {width}x{height} ({driver})")
    if driver == "wayland":
        yield _Finding(_WARN, "Wayland hides where a window is, so steer by gaze in --fullscreen")
    yield _renderer()


def _renderer() -> _Finding:
    code = _RENDERER_PROBE.format(root=str(Path(__file__).resolve().parents[2]))
    try:
        name, remark = json.loads(_probe(code, _DISPLAY_TIMEOUT_S).splitlines()[-1])
    except _ProbeFailed as error:
        return _Finding(_WARN, f"the graphics driver fails ({error}); use --renderer software")
    return _Finding(_OK, f"renderer: {name}; {remark}" if remark else f"renderer: {name}")


def _models() -> Iterator[_Finding]:
    for path, fault in model_faults().items():
        yield _Finding(_WARN, f"{fault}: run 'gazeling models'") if fault else _Finding(_OK, str(path))


def _cameras(name: str | None, chosen: Source | None, rotation: Rotation) -> Iterator[_Finding]:
    sources = (
        {f"camera {name}": chosen}
        if chosen
        else {
            f"camera {camera.number}" + (f" ({camera.name})" if camera.name else ""): camera.source
            for camera in possible_cameras()
        }
    )
    if not sources:
        yield _Finding(_WARN, f"{Fault.MISSING.value}. The mouse steers meanwhile")
    for index, (label, source) in enumerate(sources.items()):
        try:
            outcome = try_camera(source, rotation)
        except (ImportError, AttributeError) as error:
            yield _Finding(_FAIL, f"{label}: OpenCV or dlib does not work ({error})")
            return
        # Where cameras cannot be listed, the first number that fails after the first ends them.
        if outcome is Fault.MISSING_OR_DENIED and index:
            break
        for grade, words in _judged(outcome):
            yield _Finding(grade, f"{label}: {words}")
    remembered = load_settings().camera
    if not chosen and remembered is not None:
        yield _Finding(_OK, f"camera {remembered} is the chosen one; 'gazeling calibrate' can choose another")


def _judged(trial: Trial | Fault) -> Iterator[_Finding]:
    if isinstance(trial, Fault):
        yield _Finding(_WARN, trial.value)
        return
    (width, height), sight = trial.frame_size, trial.sight
    yield _Finding(_OK, f"{width}x{height} at {trial.rate_hz:.0f} frames a second")
    if trial.rotation:
        yield _Finding(_OK, f"its picture is turned upright, as by --camera-rotation {trial.rotation}")
    if trial.rate_hz < _SLOW_HZ:
        yield _Finding(_WARN, "so few frames make gaze lag; webcams slow down in poor light")
    if sight.face is None and sight.light < _BLACK:
        yield _Finding(_WARN, Fault.BLACK.value)
    elif sight.advice:
        yield _Finding(_WARN, sight.advice)
    else:
        yield _Finding(_OK, f"the {trial.tracker} tracker sees eyes about {sight.distance_cm:.0f} cm away")


def _folders() -> Iterator[_Finding]:
    for label, folder in (("your files", data_dir()), ("cache", cache_dir())):
        try:
            probe_writable(folder)
        except OSError as error:
            yield _Finding(
                _FAIL, f"{label}: {folder} cannot be written ({error.strerror}); set GAZELING_HOME to another"
            )
        else:
            yield _Finding(_OK, f"{label}: {folder}")
