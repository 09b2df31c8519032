"""Opens ONNX models. Nothing else imports onnxruntime, so its telemetry and its absence are met once."""

import os
import sys
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from inference.support.errors import InputError

_FATAL_ONLY = 4
# Each comes in a build that the user chose. Core ML is in every Mac's, is untried, and copes badly with the
# cut-out's memory, whose size changes from frame to frame.
_GRAPHICS_CARDS = ("CUDA", "Dml", "MIGraphX", "ROCM")


def load_runtime() -> Any:
    """The onnxruntime module, with its telemetry as far off as a program can turn it."""
    if sys.platform == "win32":
        os.add_dll_directory(sys.prefix)  # where the msvc-runtime wheel puts the Visual C++ libraries
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Please install the 2019 Visual C")  # it looks only in System32
            import onnxruntime
    except (ImportError, OSError) as error:
        raise InputError(_cure(error)) from error
    # The variable that `inference` sets does not reach the builds that report through Windows' tracing.
    onnxruntime.disable_telemetry_events()
    return onnxruntime


def graphics_card() -> str | None:
    """The provider that this build of ONNX Runtime has for a graphics card, if any. It may yet fail to start."""
    offered = load_runtime().get_available_providers()
    providers = (f"{kind}ExecutionProvider" for kind in _GRAPHICS_CARDS)
    return next((name for name in providers if name in offered), None)


def open_session(
    model: Path | bytes,
    threads: int = 1,
    varying_sizes: bool = False,
    *,
    weights: Mapping[str, Any] | None = None,
    provider: str | None = None,
) -> Any:
    """An `InferenceSession` on the CPU, or on `provider`. `weights` are the arrays that the model only names.

    `threads=0` takes every core; their spinning would take one from a window. With `varying_sizes` no memory
    plan is kept, since one for each size of input would only pile up.
    """
    runtime = load_runtime()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = _FATAL_ONLY
    # DirectML cannot keep a memory plan.
    options.enable_mem_pattern = not (varying_sizes or provider)
    if weights:
        values = [runtime.OrtValue.ortvalue_from_numpy(array) for array in weights.values()]
        options.add_external_initializers(list(weights), values)
        # Such a model is one part of several, and idle parts must not spin while another runs.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    name = model if isinstance(model, Path) else "the model"
    try:
        data = model.read_bytes() if isinstance(model, Path) else model
        return runtime.InferenceSession(data, options, [*filter(None, [provider]), "CPUExecutionProvider"])
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from error
    except Exception as error:  # onnxruntime's errors share no narrower base class
        raise InputError(f"{name}: not a readable ONNX model; train or install it again") from error


def load_cure(error: Exception, package: str) -> str:
    """What to do about a compiled package that is installed and fails to import with `error`."""
    if "DLL load failed" in str(error):
        kind = "arm64" if "ARM64" in sys.version else "x64"
        return (
            f"install Microsoft's Visual C++ runtime from https://aka.ms/vs/17/release/vc_redist.{kind}.exe"
        )
    return f"run 'python -m pip install --force-reinstall --no-deps {package}'"


def _cure(error: Exception) -> str:
    if isinstance(error, ModuleNotFoundError):
        return f"{error.name} is not installed; run 'python -m pip install -r requirements.txt'"
    return f"ONNX Runtime does not load: {load_cure(error, 'onnxruntime')}"
