"""One of the cascade's ONNX files, run on one thread."""

from pathlib import Path

import numpy as np

from inference.posing.geometry import Array
from inference.support.errors import InputError
from inference.support.sessions import open_session

# Inputs are a metre or two at most in any real pose. Beyond this a network has nothing sensible to say.
_INPUT_LIMIT = 3.0


class Network:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"{path}: No such file; the folder must hold all twelve networks")
        self._session = open_session(path)

    def __call__(self, vectors: Array) -> Array:
        """(..., inputs, 3) to (..., outputs, 3)."""
        rows = vectors.reshape(-1, vectors.shape[-2] * 3).astype(np.float32)
        np.maximum(np.minimum(rows, _INPUT_LIMIT, out=rows), -_INPUT_LIMIT, out=rows)
        (found,) = self._session.run(["found"], {"vectors": rows})
        return found.astype(np.float64).reshape(*vectors.shape[:-2], -1, 3)
