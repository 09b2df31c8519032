"""A rigged drawing: its picture, its mask and its joints."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from inference.puppet.masks import box_of

# `l_` is the figure's own left, which is the picture's right.
LIMBS = {
    "l_arm": ("l_shoulder", "l_elbow", "l_wrist"),
    "r_arm": ("r_shoulder", "r_elbow", "r_wrist"),
    "l_leg": ("l_hip", "l_knee", "l_ankle"),
    "r_leg": ("r_hip", "r_knee", "r_ankle"),
}
FEWEST_PIXELS = 20  # of a mask
JOINTS_OF = {
    "figure": ("pelvis", "chest", "head", *(joint for limb in LIMBS.values() for joint in limb)),
    "creature": ("head", "tail"),
}
# Across from the middle and down from the top, as shares of a figure's width and height.
_STANDING = {"shoulder": 0.15 + 0.35j, "elbow": 0.25 + 0.45j, "wrist": 0.35 + 0.55j}
_STANDING |= {"hip": 0.1 + 0.62j, "knee": 0.12 + 0.78j, "ankle": 0.14 + 0.94j}


@dataclass(frozen=True, eq=False)
class Puppet:
    """Points are x + iy in the pixels of `picture`, with y down.

    `picture` is RGBA. Its alpha is the mask, and the colours around the mask are kept for a brush to bring back.
    """

    picture: np.ndarray
    kind: str  # a "figure" has limbs, and a "creature" swims
    joints: Mapping[str, complex]
    fixed: frozenset[str] = frozenset()  # limbs that are hidden or not drawn, and so do not move
    faces_left: bool = False
    paper_edge: bool = True  # a white rim, so that dark lines show on dark scenery
    corner: complex = 0j  # where the picture lies in the drawing that it was cut from
    zoom: float = 1.0  # the drawing's pixels in one of the picture's
    # (H, W, 2): each pixel's part, and the arm or hand over that, as in `network`. Without them the joints decide.
    parts: np.ndarray | None = None
    # The limbs, "outline", "kind" or whole "figure" that the network was unsure of.
    doubts: tuple[str, ...] = ()

    @property
    def mask(self) -> np.ndarray:
        return self.picture[..., 3] > 127

    @property
    def joints_in_drawing(self) -> dict[str, complex]:
        return {name: self.corner + self.zoom * point for name, point in self.joints.items()}

    @property
    def ends(self) -> tuple[complex, complex]:
        """The head and the tail. A figure swims head first, with its feet for a tail."""
        if self.kind == "creature":
            return self.joints["head"], self.joints["tail"]
        rows = np.flatnonzero(self.mask.any(axis=1))
        return complex(self.joints["head"].real, rows[0]), complex(self.joints["pelvis"].real, rows[-1])

    @property
    def warning(self) -> str:
        """What to check, or nothing."""
        if "figure" in self.doubts:
            return "No figure was found. Brush it out with Add and Erase, then press Find the joints again"
        names = {name: "its " + name.replace("l_", "left ").replace("r_", "right ") for name in self.doubts}
        missing = [text for name, text in names.items() if name in self.fixed]
        unsure = [text for name, text in names.items() if name not in self.fixed]
        notes = {"could not find": missing, "is not sure of": unsure}
        said = [f"{verb} {' or '.join(each)}" for verb, each in notes.items() if each]
        return f"Gazeling {', and '.join(said)}" if said else ""


def standing_joints(mask: np.ndarray) -> dict[str, complex]:
    """Where a figure's joints would be if it filled the mask."""
    shares = {"pelvis": 0.62j, "chest": 0.35j, "head": 0.15j}
    for name, share in _STANDING.items():
        shares |= {"l_" + name: share, "r_" + name: -share.conjugate()}
    rows, columns = box_of(mask)
    width, height = columns.stop - columns.start, rows.stop - rows.start
    top = complex(columns.start + width / 2, rows.start)
    return {name: top + complex(width * share.real, height * share.imag) for name, share in shares.items()}
