"""Hides what compiled libraries print straight to the terminal, where no setting of theirs turns it off."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

_STDERR = 2


@contextmanager
def stderr_hidden() -> Iterator[None]:
    """Does nothing on Windows, where a library's own C runtime would be left holding a closed handle."""
    with ExitStack() as restore:
        if sys.platform != "win32":
            with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
                terminal = os.dup(_STDERR)
                restore.callback(os.close, terminal)
                restore.callback(os.dup2, terminal, _STDERR)
                os.dup2(nowhere.fileno(), _STDERR)
        yield


class QuietFFmpegFinder:
    """For `sys.meta_path` on macOS, which warns of "mysterious crashes" when both `av` and `cv2` have loaded.

    Each brings an FFmpeg that defines AVFFrameReceiver and AVFAudioReceiver. Only FFmpeg's own camera input
    uses those classes, and Gazeling never opens it. The system reads its switch for the warning before Python starts.
    """

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.partition(".")[0] in ("av", "cv2") else None
        if spec is None or not isinstance(spec.loader, ExtensionFileLoader):
            return None
        spec.loader = _QuietLoader(name, spec.loader.path)
        return spec


class _QuietLoader(ExtensionFileLoader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        with stderr_hidden():
            return super().create_module(spec)
