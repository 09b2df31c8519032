"""Notices when a clip's files are saved."""

import threading
import time
from pathlib import Path

from game.clips.loading import files_of, states_of

_POLL_S = 0.2
# Listing a huge folder may take at most this share of the time.
_MOST_EFFORT = 0.05


class Watcher:
    """`saves` rises once the files have changed and then held still, which skips most half-written states."""

    def __init__(self, path: Path) -> None:
        self.saves = 0
        self._path = path
        self._stopped = threading.Event()
        threading.Thread(target=self._watch, name="watcher", daemon=True).start()

    def close(self) -> None:
        self._stopped.set()

    def _watch(self) -> None:
        reported = before = states_of(files_of(self._path))
        wait_s = _POLL_S
        while not self._stopped.wait(wait_s):
            started_s = time.thread_time()
            now = states_of(files_of(self._path))
            wait_s = max(_POLL_S, (time.thread_time() - started_s) / _MOST_EFFORT)
            if now == before != reported:
                reported = now
                self.saves += 1
            before = now
