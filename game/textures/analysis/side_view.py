"""From the cut-outs of a subject seen from the side to a texture in which it walks, turns and rests as filmed."""

from dataclasses import replace

import cv2
import numpy as np
from scipy.ndimage import white_tophat

from game.clips import Clip
from game.textures.analysis import extraction, habits, tracking
from game.textures.analysis.builder import MOVING, Sightings, assemble_texture
from game.textures.analysis.ground import Footing, find_footing
from game.textures.analysis.mattes import Foreground, cropped
from game.textures.analysis.mirror_graph import has_turns, mirror_graph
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
# A slow walk is hurried to this many lengths a second, but to no more than this many times the usual rate.
_BRISK_LENGTHS_S, _MOST_HURRY = 0.55, 1.7
# A subject that was filmed turning walks a crooked path by itself. From the first number of lengths a second
# to the second, that gets quick enough for it to need only this share of the help.
_LIVELY = (0.3, 1.1)
_TURNERS_SLIP, _LEAST_SLIP = 0.16, np.radians(11)
# The usual change of colours from frame to frame counts as this much roughness, so that a ball counts as far more.
_PROP_ROUGHNESS = 0.45
# No limb reaches out by this share of the length and back in this long, while the body is slower than this.
_FLASH_LENGTHS, _FLASH_S, _FLASH_LENGTHS_S = 0.06, 0.1, 0.3
# An action starts this long before the body rises, with its crouch.
_WIND_UP_S = 0.07


def side_texture(
    clip: Clip, key: str, seen: Sightings, cutout: str, shortfall: str = "", plate: np.ndarray | None = None
) -> Texture:
    durations_s = np.maximum(clip.playback_ms, 1) / 1000
    frame_s, clear = float(np.median(durations_s)), seen.clear
    size = round(clip.width / seen.zoom), round(clip.height / seen.zoom)
    footing = find_footing(seen.shapes, clear, seen.camera, size, frame_s)
    sides = (seen.shapes.boxes[:, 2:] - seen.shapes.boxes[:, :2]).max(axis=1) * np.abs(footing.steadying)
    length_px = float(np.percentile(sides[clear], 65)) * seen.zoom
    velocities = footing.steps * seen.zoom / durations_s
    cutouts = _steadied(seen, footing)
    if cutout == "subject" and not footing.flies:
        cutouts = _without_flashes(
            cutouts, clear & (np.abs(velocities) < _FLASH_LENGTHS_S * length_px), length_px, frame_s
        )
    pictures = _thumbnails(cutouts, clear, length_px)

    actions = dict(footing.actions)
    usable = _without(clear, actions, frame_s)
    moves = _way_of_moving(footing, velocities * durations_s / length_px, usable, frame_s)
    cruise_px_s = tracking.cruising_speed(np.abs(velocities[usable]))
    moving = usable & (np.abs(velocities) >= MOVING * cruise_px_s)
    rows = np.linspace(_BACK_WEIGHT if moves == "walks" else 1, 1, pictures.shape[1])[:, None, None]
    distance = _frame_distance(
        (pictures * rows).astype(np.uint8), clear, moving if moves == "walks" else clear
    )
    if moves == "flies":
        stunts = habits.stunts(distance, clear, frame_s)
        usable = _without(clear, {"": stunts}, frame_s)
        actions = {"roll": sorted(stunts, key=lambda span: clear[span].sum())[-1:]}
    if own := [at for tag in ("walk", "idle") if "walk" in clip.tags for at in clip.tags.get(tag, ())]:
        usable = _only(usable, clear & np.isin(np.arange(len(clear)), own))

    hints = np.clip(velocities.real / cruise_px_s, -1, 1) * clear
    if moves == "walks":
        breadths = np.maximum(seen.shapes.boxes[:, 2] - seen.shapes.boxes[:, 0], 1) * np.abs(
            footing.steadying
        )
        facings = habits.walking_facings(distance, hints, breadths, clear, frame_s)
    elif moves == "flies":
        drifts = abs(velocities.real[usable].mean()) < _FLIES_ON_LENGTHS_S * length_px
        facings = habits.flying_facings(
            distance, habits.headward(pictures) if drifts else hints[clear], clear, frame_s
        )
    else:
        facings = _spread(habits.sitting_facings(pictures, frame_s), clear)
    if moves != "walks":
        velocities, cruise_px_s = 0 * velocities, _GLIDE_LENGTHS_S * length_px
    places = _pairs(footing.anchors) * seen.zoom
    headings = np.copysign(np.arccos(facings), velocities.imag)
    track = Track(places, _pairs(velocities), headings, 0 * headings, places, clear, cruise_px_s)

    graph = mirror_graph(distance, _props(cutouts, clear), track, usable, length_px, frame_s)
    calm = habits.calm_frames(track, usable, length_px, frame_s)
    rests = np.zeros((0, 2), int)
    if moves != "flies" and not habits.loops_calmly(graph, calm, moves == "sits", frame_s):
        rests = habits.rest_spans(calm, usable, _soles(pictures, clear), frame_s)
    turns = moves == "walks" and has_turns(graph)
    slip = _slip(velocities[moving & graph.alive], cruise_px_s)
    slip *= float(np.interp(cruise_px_s / length_px, _LIVELY, (1, _TURNERS_SLIP))) if turns else 1
    slip = max(slip, _LEAST_SLIP)
    hurry = float(np.clip(_BRISK_LENGTHS_S * length_px / cruise_px_s, 1, _MOST_HURRY))
    side = SideView(moves, turns, slip, hurry, footing.sole_px * seen.zoom, rests)
    if turns and cruise_px_s < _LIVELY[0] * length_px:
        # It only shuffles about, and would take for ever to cross the room.
        side = replace(side, push_px_s=_BRISK_LENGTHS_S * length_px)
    return assemble_texture(
        clip,
        key,
        kind="footage",
        view="side",
        cutout=cutout,
        length_px=length_px,
        tags=_tags(graph, track, side, calm, actions, durations_s) | clip.tags,
        cutouts=cutouts,
        track=track,
        frame_distance=distance,
        strides={},
        shortfall=shortfall or ("no_gait" if moves == "sits" else ""),
        plate=plate,
        graph=graph,
        side=side,
    )


def _way_of_moving(footing: Footing, steps: np.ndarray, usable: np.ndarray, frame_s: float) -> str:
    """`steps` are in the body's lengths."""
    if footing.flies:
        return "flies"
    across = tracking.smoothed(steps.real[usable], 0.3 / frame_s)
    brisk = np.percentile(np.abs(across), 80) / frame_s
    return "walks" if np.ptp(np.cumsum(across)) > _RANGES and brisk > _WALKS_LENGTHS_S else "sits"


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


def _slip(velocities: np.ndarray, cruise_px_s: float) -> float:
    """Half of the widest angle in which neither the subject nor its mirror image was filmed to go."""
    brisk = velocities[np.abs(velocities) >= 0.5 * cruise_px_s]
    courses = np.sort(np.angle(np.append(brisk, -brisk.conj())))
    return float(np.diff(courses, append=courses[0] + 2 * np.pi).max() / 2) if len(brisk) else np.pi


def _steadied(seen: Sightings, footing: Footing) -> Cutouts:
    corners = seen.shapes.boxes[:, :2] @ np.array([1, 1j]) - footing.anchors
    packed = list(seen.packed)
    # Drawn art that keeps its size is left sharp.
    if np.abs(footing.steadying[seen.clear] - 1).max() > 0.01:
        for at in np.flatnonzero(seen.shapes.areas):
            turned = _turned(unpack(packed[at]), corners[at], footing.steadying[at])
            packed[at] = pack(turned.rgba if turned else extraction.NOTHING)
            corners[at] = complex(*turned.corner) if turned else 0
    return Cutouts(tuple(packed), _pairs(corners * (seen.shapes.areas > 0)) * seen.zoom, seen.zoom)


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


def _without_flashes(cutouts: Cutouts, slow: np.ndarray, length_px: float, frame_s: float) -> Cutouts:
    """Trims off a ball or a hand that the mask of a `slow` frame takes in for an instant."""
    packed, lefts = list(cutouts.packed), cutouts.corners[:, 0] / cutouts.zoom
    for run in tracking.runs(slow):
        widths = np.array([cutouts[at].shape[1] for at in range(run.start, run.stop)])
        reaches = np.column_stack([-lefts[run], lefts[run] + widths])
        spikes = white_tophat(reaches, (round(_FLASH_S / frame_s) + 1, 1), mode="nearest").astype(int)
        spikes[spikes < _FLASH_LENGTHS * length_px / cutouts.zoom] = 0
        for row in np.flatnonzero(spikes.any(axis=1)).tolist():
            rgba = cutouts[run.start + row]
            rgba[:, : spikes[row, 0]] = rgba[:, widths[row] - spikes[row, 1] :] = 0
            packed[run.start + row] = pack(rgba)
    return replace(cutouts, packed=tuple(packed))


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


def _props(cutouts: Cutouts, clear: np.ndarray) -> np.ndarray:
    """(N, 64): how much of each colour shows. Its root makes a small ball count, where the pixels' sum misses it."""
    shares = []
    for at in np.flatnonzero(clear).tolist():
        rgba = cutouts[at]
        step = max(rgba.shape) // 96 + 1
        small = np.ascontiguousarray(rgba[::step, ::step])
        counts = cv2.calcHist([small], [0, 1, 2], small[..., 3] // 200, [4] * 3, [0, 256] * 3).ravel()
        shares.append(np.sqrt(counts / max(counts.sum(), 1)))
    roots = np.array(shares)
    usual = np.median(np.linalg.norm(np.diff(roots, axis=0), axis=1)) if len(roots) > 1 else 1
    return _spread((roots - roots.mean(axis=0)) * (_PROP_ROUGHNESS / max(usual, 0.03)), clear)


def _soles(pictures: np.ndarray, clear: np.ndarray) -> np.ndarray:
    """(N,): how much of the body is on the ground."""
    widths = pictures[..., 3].sum(axis=2, dtype=np.float32)
    rows = np.flatnonzero(widths.mean(axis=0) >= 0.05 * widths.mean(axis=0).max())
    return _spread(widths[:, rows[-1] - len(rows) // 16 :].sum(axis=1), clear)


def _spread(rows: np.ndarray, clear: np.ndarray) -> np.ndarray:
    """A row for every frame, from one for each clear frame."""
    result = np.zeros((len(clear), *rows.shape[1:]), np.float32)
    result[clear] = rows
    return result


def _pairs(points: np.ndarray) -> np.ndarray:
    return np.column_stack([points.real, points.imag])
