"""The CSV that `play --trace` writes: a row for every sprite and tick."""

from contextlib import ExitStack
from pathlib import Path

import numpy as np

from game.textures.crowd import Crowd
from inference.support.atomic import naming
from inference.support.outputs import writing


class Trace:
    def __init__(self, path: Path, force: bool) -> None:
        self._path = path
        with ExitStack() as stack:
            scratch = stack.enter_context(writing(path, force))
            self._file = stack.enter_context(scratch.open("w", encoding="utf-8", newline=""))
            self._file.write("time_s,sprite,frame,x,y,angle_deg,mirrored\n")
            self._stack = stack.pop_all()

    def add(self, time_s: float, crowd: Crowd) -> None:
        frames = np.where(crowd.painted()[2] < 0, crowd.frames, -1)
        columns = (frames, *crowd.positions.T, crowd.angles_deg, crowd.mirrored)
        rows = enumerate(zip(*(column.tolist() for column in columns), strict=True))
        with naming(self._path):
            self._file.writelines(
                f"{time_s:.4f},{sprite},{frame},{x:.2f},{y:.2f},{angle:.2f},{mirrored:d}\n"
                for sprite, (frame, x, y, angle, mirrored) in rows
            )

    def close(self) -> None:
        self._stack.close()
