"""Eye tracking with an ordinary webcam: frame -> `EyeTracker` -> `Eyes` -> `Calibration` -> point."""

from typing import TYPE_CHECKING, Any

from inference.gaze.calibration import Calibration
from inference.gaze.eyes import Eyes

if TYPE_CHECKING:
    from inference.gaze.tracker import EyeTracker

__all__ = ["Calibration", "EyeTracker", "Eyes"]


def __getattr__(name: str) -> Any:
    # The tracker loads cv2, which must stay out of the window's process.
    if name == "EyeTracker":
        from inference.gaze.tracker import EyeTracker

        return EyeTracker
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
