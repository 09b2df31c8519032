"""The frames that a drawn clip shows for each thing that it does, in each way that it faces."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from game.clips.compass import mirror_of, vector
from game.clips.tag_ranges import played_once, repeats_of
from game.textures.drawn.roles import FALL, FIRST_ACTION, IDLE, JUMP, RUN, WALK, Facings, Roles, find_roles
from game.textures.feel import Feel
from game.textures.frame_distance import squared_distances
from game.textures.texture import Texture

_FORWARD = {"right": 1 + 0j, "left": -1 + 0j, "up": -1j, "down": 1j}
# Feet seen from above or at a slant tell little, so a direction sheet walks at least this many lengths a cycle.
_LEAST_LENGTHS = 0.9
_QUICKEST_S = 0.5
Pair = tuple[int, int]


class Drawn(NamedTuple):
    tag: str  # "" is the whole clip
    frames: list[int]
    mirrored: bool = False


@dataclass(frozen=True, eq=False)
class Gaits:
    """The gaits are the roles from IDLE to LAND, and then each of the clip's actions, to be played once.

    A role that the clip lacks has the run's name, and shows the run or holds one of its frames.
    """

    tags: tuple[str, ...]  # each gait's action
    points: tuple[str, ...]  # of the compass; none for a side or a top view
    ways: np.ndarray  # (ways,) complex: those points, or else the one way that the art faces
    drawn: list[list[Drawn]]  # by gait and way
    drawn_s: list[float]  # how long each gait lasts as it was drawn
    loops: np.ndarray  # (gaits,) bool
    speeds_px_s: np.ndarray  # (3,): the stride of IDLE, WALK and RUN
    entries: np.ndarray  # (3, ways, N): the place in those gaits that looks most like each frame

    def has(self, gait: int) -> bool:
        return self.tags[gait] != self.tags[RUN]

    @cached_property
    def actions(self) -> tuple[str, ...]:
        """Those that steering never shows come first."""
        return tuple(sorted(self.tags[FIRST_ACTION:], key=self.tags[:FIRST_ACTION].__contains__))

    @property
    def forward(self) -> complex:
        return complex(self.ways[0])

    def cycle(self, gait: int) -> np.ndarray:
        """A gait's frames in the first way, which is to the right if there are several."""
        return np.array(self.drawn[gait][0].frames)

    @cached_property
    def lengths(self) -> np.ndarray:
        """(gaits, ways)"""
        return np.array([[len(each.frames) for each in row] for row in self.drawn])

    @cached_property
    def facings(self) -> np.ndarray:
        """(gaits, ways): 1 as drawn, and -1 mirrored."""
        return np.array([[-1 if each.mirrored else 1 for each in row] for row in self.drawn])

    def frames_at(self, gaits: np.ndarray, ways: np.ndarray, places: np.ndarray) -> np.ndarray:
        frames, starts = self._in_a_row
        return frames[starts[gaits, ways] + places]

    @cached_property
    def _in_a_row(self) -> tuple[np.ndarray, np.ndarray]:
        ends = np.cumsum(self.lengths).reshape(self.lengths.shape)
        return np.concatenate([each.frames for row in self.drawn for each in row]), ends - self.lengths

    def steps(self) -> set[Pair]:
        """Every two frames that follow each other within a gait."""
        return {
            (first, last)
            for row, loops in zip(self.drawn, self.loops, strict=True)
            for each in row
            for first, last in zip(each.frames, each.frames[1:] + each.frames[: int(loops)], strict=False)
            if first != last
        }

    def changes(self) -> set[Pair]:
        """Every cut between standing, walking and running. Other gaits begin at once, with no in-betweens."""
        cuts = set()
        for way, old, new in product(range(len(self.ways)), (IDLE, WALK, RUN), (IDLE, WALK, RUN)):
            left, entered = self.drawn[old][way], self.drawn[new][way]
            if entered != left and entered.mirrored == left.mirrored:
                cuts |= {(frame, entered.frames[self.entries[new, way, frame]]) for frame in left.frames}
        return {(frame, landing) for frame, landing in cuts if frame != landing}


@lru_cache(maxsize=16)
def find_gaits(texture: Texture, feel: Feel) -> Gaits:
    roles = find_roles(texture, feel)
    names, run = list(roles.names), roles.names[RUN] or ""
    runs = _in_each_way(texture, roles, roles.actions.get(run, {None: ""}), [])
    actions = {name: _in_each_way(texture, roles, facings, runs) for name, facings in roles.actions.items()}
    run_px_s = _stride_px_s(texture, feel, roles, runs)
    walk_px_s = min(_stride_px_s(texture, feel, roles, actions.get(names[WALK] or run, runs)), run_px_s)
    if walk_px_s == run_px_s:
        names[WALK] = None
    rows = _role_rows(texture, roles, names, actions, runs)
    rows += [_once(texture, row) for row in actions.values()]
    loops = np.arange(len(rows)) <= RUN
    loops[FALL] = not repeats_of(texture.tags.get(rows[FALL][0].tag, ()))
    ways = [vector(point) for point in roles.points] or [_forward(texture, feel, run, runs[0].tag)]
    entries = [[_entries(texture, each.frames, feel.banned) for each in row] for row in rows[: RUN + 1]]
    return Gaits(
        tags=(*(name or run for name in names), *actions),
        points=roles.points,
        ways=np.array(ways),
        drawn=rows,
        drawn_s=[float(texture.durations_s[row[0].frames].sum()) for row in rows],
        loops=loops,
        speeds_px_s=np.array([run_px_s, walk_px_s, run_px_s]),
        entries=np.array(entries),
    )


def _role_rows(
    texture: Texture,
    roles: Roles,
    names: list[str | None],
    actions: dict[str, list[Drawn]],
    runs: list[Drawn],
) -> list[list[Drawn]]:
    """What each role shows: its own action, or else a stand-in made from the run, the jump or the fall."""
    rows = [actions[name] if name and role != RUN else runs for role, name in enumerate(names)]
    if roles.points:
        rows[IDLE] = _idles(texture, roles, runs)
    if not names[JUMP]:
        rows[JUMP] = rows[FALL] if names[FALL] else [_held(each, _widest(texture, each)) for each in runs]
    if not names[FALL]:
        rows[FALL] = [_held(each, each.frames[-1]) for each in rows[JUMP]]
    return [_once(texture, row) if role >= FALL and names[role] else row for role, row in enumerate(rows)]


def _once(texture: Texture, row: list[Drawn]) -> list[Drawn]:
    return [each._replace(frames=played_once(texture.tags[each.tag])) for each in row]


def _forward(texture: Texture, feel: Feel, run: str, run_tag: str) -> complex:
    """The way that art with no directions faces: as the designer says, the run's name says, or its feet show."""
    if feel.faces != "auto":
        return _FORWARD[feel.faces]
    return _FORWARD["left" if "left" in run.lower() else texture.strides[run_tag].faces]


def _in_each_way(texture: Texture, roles: Roles, facings: Facings, runs: list[Drawn]) -> list[Drawn]:
    """An action in each of the clip's ways: as drawn, mirrored, or failing those in the nearest way."""
    if not roles.points:
        return [Drawn(tag, list(texture.tags.get(tag) or range(len(texture)))) for tag in facings.values()]
    offers = _offers(texture, roles, facings, runs)
    return [
        offers[min(offers, key=lambda offered: round(abs(vector(offered) - vector(point)), 6))]
        for point in roles.points
    ]


def _offers(texture: Texture, roles: Roles, facings: Facings, runs: list[Drawn]) -> dict[str, Drawn]:
    """By point. A tag that names no direction faces as the run that it looks most like."""
    own = {point: Drawn(tag, list(texture.tags[tag])) for point, tag in facings.items() if point}
    plain = facings.get(None)
    if plain:
        features = texture.frame_distance.features
        look = features[texture.tags[plain]].mean(axis=0)
        unlike = [
            np.inf if run.mirrored else np.linalg.norm(features[run.frames].mean(0) - look) for run in runs
        ]
        own.setdefault(roles.points[int(np.array(unlike).argmin())], Drawn(plain, list(texture.tags[plain])))
    mirrors = {mirror_of(point): each._replace(mirrored=True) for point, each in own.items()}
    return own | {point: each for point, each in mirrors.items() if point not in own}


def _idles(texture: Texture, roles: Roles, runs: list[Drawn]) -> list[Drawn]:
    """Where no idle is drawn, a sprite stands on the most ordinary frame of its walk, and so keeps its facing."""
    idle, features = roles.names[IDLE], texture.frame_distance.features
    offers = _offers(texture, roles, roles.actions[idle], runs) if idle else {}
    strays = (np.square(features[run.frames] - features[run.frames].mean(axis=0)).sum(axis=1) for run in runs)
    return [
        offers.get(point) or _held(run, run.frames[int(stray.argmin())])
        for point, run, stray in zip(roles.points, runs, strays, strict=True)
    ]


def _held(drawn: Drawn, frame: int) -> Drawn:
    return drawn._replace(frames=[frame])


def _widest(texture: Texture, run: Drawn) -> int:
    """The frame in which the legs are furthest apart, which passes for a jump."""

    def spread(frame: int) -> float:
        alpha = texture.cutouts[frame][..., 3]
        columns = np.flatnonzero(alpha[-len(alpha) // 4 :].any(axis=0))
        return float(np.ptp(columns)) if len(columns) else 0.0

    return max(run.frames[:: len(run.frames) // 16 + 1], key=spread)


def _stride_px_s(texture: Texture, feel: Feel, roles: Roles, row: list[Drawn]) -> float:
    """One speed for every way, read from the view that is most from the side."""
    known = texture.known_strides | dict(feel.strides)
    if row[0].tag in known:
        return known[row[0].tag]
    if not roles.points:
        return texture.strides[row[0].tag].px_s
    side = max(range(len(row)), key=lambda way: abs(vector(roles.points[way]).real))
    cycle_s = float(texture.durations_s[row[side].frames].sum())
    return max(
        texture.strides[row[side].tag].px_s, _LEAST_LENGTHS * texture.length_px / max(cycle_s, _QUICKEST_S)
    )


def _entries(texture: Texture, frames: list[int], banned: tuple[Pair, ...]) -> np.ndarray:
    """The place in `frames` that looks most like each frame, by a cut that is not banned if there is one."""
    cycle, features = np.array(frames), texture.frame_distance.features
    costs = squared_distances(features[cycle], features)
    costs[np.arange(len(cycle)), cycle] = -1
    for left, landing in banned:
        costs[cycle == landing, left : left + 1] = np.inf
    return costs.argmin(axis=0)
