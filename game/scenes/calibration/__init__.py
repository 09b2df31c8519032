"""Calibration: the offer of the face models, the mirror, the targets and the result."""

from game.scenes.calibration.scene import CalibrationScene, RecentreScene

__all__ = ["CalibrationScene", "RecentreScene"]
