"""From the cut-outs of a subject seen from the side to a texture in which it walks, turns and rests as filmed."""

from dataclasses import replace

import cv2
import numpy as np

from game.textures.analysis import extraction, habits, tracking
from game.textures.analysis.builder import MOVING, Sightings, assembled
from game.textures.analysis.ground import Footing, find_footing
from game.textures.analysis.mattes import Foreground, cropped
from game.textures.analysis.mirror_graph import has_turns, mirror_graph
from game.textures.analysis.props import colour_roots, prop_features, without_leashes
from game.textures.analysis.strides import foot_speeds
from game.textures.controllers.planning import FASTEST_RATE, with_flips
from game.textures.cutouts import Cutouts, pack, unpack
from game.textures.frame_distance import FrameDistance, frame_distance_of
from game.textures.texture import Graph, SideView, Texture, Track

# Frames are compared within this share of the body's length from its centre.
_REACH = 0.68
# The body hardly changes through a stride, so its top counts for this share of what the feet do.
_BACK_WEIGHT = 0.3
# It walks if it ranges across the first number of its lengths, at the second a second or more.
_RANGES, _WALKS_LENGTHS_S = 0.25, 0.1
# A flyer that crosses this many of its lengths a second goes head first. A slower one may be drifting.
_FLIES_ON_LENGTHS_S = 0.35
_GLIDE_LENGTHS_S = 1.6
# More than this many times the cruising speed is a jolt of the camera, which the plan would seek out.
_FASTEST = 1.6
# By its lengths a second, how many times the usual rate a walk is played at. A slow one, as in slow motion, is
# hurried. One that hardly crosses the picture is coming at the camera, and hurrying would only make it frantic.
_HURRIES = (0.12, 0.25, 0.32, 0.55), (1.0, 1.7, 1.7, 1.0)
# A subject that was filmed turning walks a crooked path by itself. From the first number of lengths a second
# to the second, that gets quick enough for it to need only this share of the help.
_LIVELY = (0.3, 1.1)
_TURNERS_SLIP, _LEAST_SLIP = 0.16, np.radians(11)
# However slowly it was filmed to go, as when it comes at the camera, it is slid on to this many lengths a second.
_SLOWEST_LENGTHS_S = 0.75
# An action starts this long before the body rises, with its crouch.
_WIND_UP_S = 0.07


def side_texture(seen: Sightings) -> Texture:
    clear, frame_s, own_tags = seen.clear, seen.frame_s, seen.clip.tags
    footing = find_footing(seen)
    sizes_px = seen.shapes.sizes * np.abs(footing.steadying)[:, None] * seen.zoom
    length_px = float(np.percentile(sizes_px[clear].max(axis=1), 65))
    cutouts = _steadied(seen, footing)
    if seen.cutout == "subject" and not footing.flies:
        cutouts = without_leashes(cutouts, clear, length_px)
    pictures = _thumbnails(cutouts, clear, length_px)
    actions = footing.actions
    usable = _without(clear, actions, frame_s)
    velocities, moves = footing.steps * seen.zoom / seen.durations_s, "flies" if footing.flies else "walks"
    if moves == "walks" and not _walks(velocities[usable] / length_px, frame_s):
        # The ground does not pass on a treadmill, or where it is too plain to follow, but planted feet still do.
        velocities = foot_speeds(cutouts, clear, seen.durations_s).astype(complex)
        moves = "walks" if _walks(velocities[usable] / length_px, frame_s) else "sits"
    cruise_px_s = tracking.cruising_speed(np.abs(velocities[usable]))
    velocities /= np.maximum(np.abs(velocities) / (_FASTEST * cruise_px_s), 1)
    moving = usable & (np.abs(velocities) >= MOVING * cruise_px_s)
    hints = np.clip(velocities.real / cruise_px_s, -1, 1)

    if moves == "walks":
        weights = np.linspace(_BACK_WEIGHT, 1, pictures.shape[1])[:, None, None]
        distance = _frame_distance((pictures * weights).astype(np.uint8), clear, moving)
        facings = habits.walking_facings(distance, hints, np.maximum(sizes_px[:, 0], 1), clear, frame_s)
    elif moves == "flies":
        distance = _frame_distance(pictures, clear, clear)
        stunts = habits.stunts(distance, clear, frame_s)
        usable = _without(clear, {"roll": stunts}, frame_s)
        actions = {"roll": sorted(stunts, key=lambda span: clear[span].sum())[-1:]}
        drifts = abs(velocities.real[usable].mean()) < _FLIES_ON_LENGTHS_S * length_px
        votes = habits.headward(pictures) if drifts else hints[clear]
        facings = habits.flying_facings(distance, votes, clear, frame_s)
    else:
        distance = _frame_distance(pictures, clear, clear)
        facings = _spread(habits.sitting_facings(pictures, frame_s), clear)
    if moves != "walks":
        velocities, cruise_px_s = 0 * velocities, _GLIDE_LENGTHS_S * length_px
    if "walk" in own_tags:
        tagged = np.isin(np.arange(len(clear)), [*own_tags["walk"], *own_tags.get("idle", ())])
        usable = _only(usable, clear & tagged)
    places = _pairs(footing.anchors) * seen.zoom
    headings = np.copysign(np.arccos(facings), velocities.imag)
    track = Track(places, _pairs(velocities), headings, 0 * headings, places, clear, cruise_px_s)

    props = prop_features(np.array([colour_roots(cutouts[at]) for at in np.flatnonzero(clear).tolist()]))
    graph = mirror_graph(distance, _spread(props, clear), track, usable, length_px, frame_s)
    calm = habits.calm_frames(track, usable, length_px, frame_s)
    rests = np.zeros((0, 2), int)
    if moves != "flies" and not habits.loops_calmly(graph, calm, moves == "sits", frame_s):
        stance = _spread(habits.stances(pictures, distance.features[clear]), clear)
        rests = habits.rest_spans(calm, usable, stance, cruise_px_s / length_px, frame_s)
    turns, pace = moves == "walks" and has_turns(graph), cruise_px_s / length_px
    hurry = float(np.interp(pace, *_HURRIES))
    push_px_s = max(0.0, _SLOWEST_LENGTHS_S - pace * hurry * FASTEST_RATE) * length_px
    slip = _slip(velocities[moving & graph.alive] / cruise_px_s, pace, turns)
    side = SideView(moves, turns, slip, hurry, footing.sole_px * seen.zoom, rests, push_px_s)
    tags = _tags(graph, track, side, calm, actions, seen.durations_s) | own_tags
    if moves == "sits":
        seen = replace(seen, shortfall=seen.shortfall or "no_gait")
    return assembled(
        seen, "footage", "side", length_px, tags, cutouts, track, distance, with_flips(graph), side
    )


def _walks(paces: np.ndarray, frame_s: float) -> bool:
    """`paces` are complex, in the body's lengths a second."""
    across = tracking.smoothed(paces.real, 0.3 / frame_s)
    ranges = np.ptp(np.cumsum(across)) * frame_s > _RANGES
    return bool(ranges and np.percentile(np.abs(across), 80) > _WALKS_LENGTHS_S)


def _wound_up(span: slice, clear: np.ndarray, frame_s: float) -> list[int]:
    return [at for at in range(max(0, span.start - round(_WIND_UP_S / frame_s)), span.stop) if clear[at]]


def _without(clear: np.ndarray, actions: dict[str, list[slice]], frame_s: float) -> np.ndarray:
    acted = [at for spans in actions.values() for span in spans for at in _wound_up(span, clear, frame_s)]
    return _only(clear, clear & ~np.isin(np.arange(len(clear)), acted))


def _only(frames: np.ndarray, fewer: np.ndarray) -> np.ndarray:
    """The `fewer` frames, if there are enough in a row to play."""
    return fewer if any(run.stop - run.start > 2 for run in tracking.runs(fewer)) else frames


def _tags(
    graph: Graph,
    track: Track,
    side: SideView,
    calm: np.ndarray,
    actions: dict[str, list[slice]],
    durations_s: np.ndarray,
) -> dict[str, list[int]]:
    """A walk and an idle for engines that play tags, which face the same way, and then the actions."""
    facings, frame_s = np.cos(track.headings), float(np.median(durations_s))
    paces = np.clip(track.velocities[:, 0] / track.cruise_px_s, -1, 1)
    walk = habits.best_loop(graph, durations_s, paces if side.moves == "walks" else facings)
    agrees = facings * facings[walk].mean() >= 0
    if len(side.rests):
        first, last = max(side.rests.tolist(), key=lambda span: (agrees[span[0]], span[1] - span[0]))
        idle = [*range(first, last + 1), *range(last - 1, first, -1)]
    else:
        idle = habits.best_loop(graph, durations_s, calm & agrees) if side.moves == "walks" else walk
    tags = {"idle": idle} if side.moves == "sits" else {"walk": walk, "idle": idle}
    for name, spans in actions.items():
        # The first is one that was filmed to its end.
        in_order = sorted(
            spans, key=lambda span: (not graph.alive[span.stop : span.stop + 1].any(), span.start)
        )
        for number, span in enumerate(in_order, 1):
            tags[name if number == 1 else f"{name}_{number}"] = _wound_up(span, track.present, frame_s)
    return tags


def _slip(velocities: np.ndarray, pace: float, turns: bool) -> float:
    """Half of the widest angle in which neither the subject nor its mirror image was filmed to go.

    `velocities` are complex shares of the cruising speed, which is `pace` lengths a second.
    """
    brisk = velocities[np.abs(velocities) >= 0.5]
    courses = np.sort(np.angle(np.append(brisk, -brisk.conj())))
    slip = np.diff(courses, append=courses[0] + 2 * np.pi).max() / 2 if len(brisk) else np.pi
    if turns:
        slip *= np.interp(pace, _LIVELY, (1, _TURNERS_SLIP))
    return float(max(slip, _LEAST_SLIP))


def _steadied(seen: Sightings, footing: Footing) -> Cutouts:
    corners = seen.shapes.boxes[:, :2] @ np.array([1, 1j]) - footing.anchors
    packed = list(seen.packed)
    # Drawn art that keeps its size is left sharp.
    if np.abs(footing.steadying[seen.clear] - 1).max() > 0.01:
        for at in np.flatnonzero(seen.shapes.areas):
            turned = _turned(unpack(packed[at]), corners[at], footing.steadying[at])
            packed[at] = pack(turned.rgba if turned else extraction.NOTHING)
            corners[at] = complex(*turned.corner) if turned else 0
    corners[seen.shapes.areas == 0] = 0
    return Cutouts(tuple(packed), _pairs(corners) * seen.zoom, seen.zoom)


def _turned(rgba: np.ndarray, corner: complex, turn: complex) -> Foreground | None:
    """Scaled and turned about the point from which `corner` is measured."""
    height, width = rgba.shape[:2]
    ends = _pairs((corner + np.array([0, width, 1j * height, width + 1j * height])) * turn)
    start, stop = np.floor(ends.min(axis=0)) - 1, np.ceil(ends.max(axis=0)) + 1
    shift = (corner + 0.5 + 0.5j) * turn - 0.5 - 0.5j - complex(*start)
    matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    picture = cv2.cvtColor(rgba, cv2.COLOR_RGBA2mRGBA)
    if abs(turn) < 0.7:
        picture = cv2.GaussianBlur(picture, (0, 0), 0.35 / abs(turn))
    # Linear sampling blurs by an amount that changes from frame to frame, which shimmers.
    picture = cv2.warpAffine(picture, matrix, (stop - start).astype(int).tolist(), flags=cv2.INTER_CUBIC)
    found = cropped(cv2.cvtColor(np.minimum(picture, picture[..., 3:]), cv2.COLOR_mRGBA2RGBA))
    return found and replace(found, corner=(found.corner[0] + int(start[0]), found.corner[1] + int(start[1])))


def _thumbnails(cutouts: Cutouts, clear: np.ndarray, length_px: float) -> np.ndarray:
    """Of the clear frames alone."""
    packed = tuple(cutouts.packed[at] for at in np.flatnonzero(clear))
    corners, reach_px = cutouts.corners[clear] / cutouts.zoom, _REACH * length_px / cutouts.zoom
    return extraction.thumbnails(packed, corners, reach_px)[0]


def _frame_distance(pictures: np.ndarray, clear: np.ndarray, moving: np.ndarray) -> FrameDistance:
    both = np.concatenate([pictures, pictures[:, :, ::-1]]).reshape(2 * len(pictures), -1)
    neighbours = (moving & np.append(clear[1:], False))[clear]
    features = frame_distance_of(both, np.tile(neighbours, 2)).features
    return FrameDistance(*(_spread(half, clear) for half in np.split(features, 2)))


def _spread(rows: np.ndarray, clear: np.ndarray) -> np.ndarray:
    """A row for every frame, from one for each clear frame."""
    result = np.zeros((len(clear), *rows.shape[1:]), np.float32)
    result[clear] = rows
    return result


def _pairs(points: np.ndarray) -> np.ndarray:
    return np.column_stack([points.real, points.imag])
