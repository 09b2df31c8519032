"""One of the cascade's ONNX files, run on one thread."""

from pathlib import Path

import numpy as np

from inference.errors import InputError
from inference.posing.geometry import Array

# Inputs are a metre or two at most in any real pose. Beyond this a network has nothing sensible to say.
_INPUT_LIMIT = 3.0


class Network:
    def __init__(self, path: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        try:
            self._session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}; the folder must hold all twelve networks") from error
        except Exception as error:  # onnxruntime's errors share no narrower base class
            raise InputError(f"{path}: not a readable ONNX model; train or install it again") from error

    def __call__(self, vectors: Array) -> Array:
        """(..., inputs, 3) to (..., outputs, 3)."""
        rows = vectors.reshape(-1, vectors.shape[-2] * 3).astype(np.float32)
        np.maximum(np.minimum(rows, _INPUT_LIMIT, out=rows), -_INPUT_LIMIT, out=rows)
        (found,) = self._session.run(["found"], {"vectors": rows})
        return found.astype(np.float64).reshape(*vectors.shape[:-2], -1, 3)
