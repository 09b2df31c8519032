"""What analysis knows about a clip. It is immutable, and shared by every sprite that plays it."""

from dataclasses import dataclass, field

import numpy as np

from game.textures.cutouts import Cutouts
from game.textures.frame_distance import FrameDistance
from game.textures.inbetweens.generated import Generated


@dataclass(frozen=True, eq=False)
class Track:
    """The subject's motion in source pixels, one row a frame. Angles are radians, clockwise on screen."""

    positions: np.ndarray  # (N, 2), smoothed
    velocities: np.ndarray  # (N, 2), px/s toward the next frame
    headings: np.ndarray  # (N,), the way that the body points
    turn_rates: np.ndarray  # (N,), rad/s
    motion_centroids: np.ndarray  # (N, 2), the centre of the change from the frame before
    present: np.ndarray  # (N,) bool: the subject is there, and whole
    cruise_px_s: float  # a brisk speed for this subject

    @property
    def speeds_px_s(self) -> np.ndarray:
        return np.hypot(*self.velocities.T)


@dataclass(frozen=True, eq=False)
class Graph:
    """Where playback may go from each frame. Column 0 is the next frame, and -1 stands for none."""

    options: np.ndarray  # (N, K)
    roughness: np.ndarray  # (N, K), each cut's difference over that of ordinary neighbours
    probabilities: np.ndarray  # (N, K), rows sum to 1
    alive: np.ndarray  # (N,) bool: playback can come here and never meet a dead end
    swerves: np.ndarray  # (N, directions), the best cut that sets off each way, however rough; footage only
    swerve_roughness: np.ndarray  # (N, directions)
    mirrors: np.ndarray  # (N, K) bool: the option is the frame's mirror image

    @property
    def surprise(self) -> np.ndarray:
        """(N, K): -log of each probability, in nats."""
        return -np.log(np.maximum(self.probabilities, 1e-30))


@dataclass(frozen=True, eq=False)
class SideView:
    """How footage that was filmed from the side gets about. The cosine of a heading is the way that it faces."""

    moves: str  # it "walks" by its own motion; one that "flies" or "sits" glides at the cruising speed
    turns: bool  # whether it was filmed turning round
    slip: float  # radians by which a step may be turned toward the target, for the ways that it never went
    hurry: float  # how many times faster than other footage it is played on the way
    sole_px: float  # how far the ground lies below its centre
    rests: (
        np.ndarray
    )  # (n, 2): first and last frames to rest in, to and fro; none if it can rest in the graph
    push_px_s: float = 0.0  # a slide that is added to the steps of a very slow walker


@dataclass(frozen=True)
class Stride:
    """How fast a cycle drawn in place must travel to keep its feet planted."""

    px_s: float
    faces: str  # "right" or "left"


@dataclass(frozen=True, eq=False)
class Texture:
    key: str  # a digest of the clip and the options
    name: str
    kind: str  # "footage" travels by itself, a "cycle" is drawn in place, a "loop" goes nowhere
    view: str  # "top" or "side"
    cutout: str  # "alpha", "key", "background", "subject" or "none"
    size: tuple[int, int]
    length_px: float  # the body's longest side
    durations_s: np.ndarray  # (N,)
    tags: dict[str, list[int]]
    cutouts: Cutouts
    track: Track
    frame_distance: FrameDistance
    graph: Graph
    plan: np.ndarray  # (N, distances, bearings), the cost of steering on from each frame; footage only
    strides: dict[str, Stride]  # by tag, and "" for the whole clip; cycles only
    plate: np.ndarray | None  # the fixed camera's empty scene, RGB
    shortfall: str = ""  # why it is no clean sprite, as `shortfalls` names it
    known_strides: dict[str, float] = field(default_factory=dict)  # px/s by tag, as the clip gives them
    side: SideView | None = None  # of footage seen from the side
    marks: tuple[tuple[int, str], ...] = ()  # each a frame and a name
    hitbox_px: tuple[float, float, float] | None = None  # the artist's, in the form of `Feel.hitbox_px`

    @property
    def actions(self) -> tuple[str, ...]:
        """The tags that side-view footage plays on request."""
        return tuple(tag for tag in self.tags if self.side and tag not in ("walk", "idle"))

    def cut_mirrors(self, first: int, last: int) -> bool:
        """Whether a cut between two frames lands on the mirror image: as in the graph, or if that is more alike."""
        columns = np.flatnonzero(self.graph.options[first] == last)
        if len(columns):
            return bool(self.graph.mirrors[first, columns[0]])
        return bool(self.frame_distance.between(first, last, True) < self.frame_distance.between(first, last))

    def roughness(self, first: int, last: int) -> float:
        return float(self.frame_distance.between(first, last, self.cut_mirrors(first, last)))

    # In the gaps that the user has begun to review: the in-betweens to export, and those to show.
    accepted: Generated = Generated()
    reviewed: Generated = Generated()

    def __len__(self) -> int:
        return len(self.durations_s)
