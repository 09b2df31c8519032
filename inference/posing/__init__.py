"""Posing: pin a few joints and get a whole, natural body."""

from inference.posing.controls import Controls
from inference.posing.pose import Pose, Poses
from inference.posing.poser import Poser
from inference.posing.skeleton import JOINTS, Skeleton

__all__ = ["JOINTS", "Controls", "Pose", "Poser", "Poses", "Skeleton"]
