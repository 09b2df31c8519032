"""The texture of a subject that the model cuts out. It can be played early, and grows as more frames are found."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import binary_dilation, binary_opening, maximum_filter, percentile_filter

from game.clips import Clip
from game.clips.subject.choice import SubjectChoice
from game.clips.subject.cutter import Cutter, NoSubject
from game.textures.analysis import extraction, tracking
from game.textures.analysis.builder import Sightings, tracked_texture
from game.textures.analysis.mattes import Foreground
from game.textures.analysis.props import colour_roots, strays
from game.textures.analysis.side_view import side_texture
from game.textures.cutouts import pack, unpack
from game.textures.texture import Texture
from inference.subject.camera import CameraMotion, ground_step, tracked_grey
from inference.subject.marks import Box, scaled_box
from inference.subject.masks import Mask, largest_piece_share, without_scraps
from inference.subject.matting import matte

Progress = Callable[[float, str], None]

# The first sprite is made of this much of the clip, and each later one of this many times as much, until
# this share has been found.
_FIRST_S, _GROWTH, _NEARLY_DONE = 0.3, 2.0, 0.85
# With fewer clear frames in a row than this, those that are partly hidden or cut off must be played too.
_LEAST_RUN = 5
# So must those that are cut off, if no more than this share of the unhidden frames is whole.
_LEAST_WHOLE = 0.25
# Beside far longer runs, a shorter glimpse than this is more often a mask that went wrong.
_GLIMPSE_S = 0.2
# A toe or the tip of a tail may meet the picture's edge: for this share of the root of the subject's area.
_CONTACT, _EDGE_PX = 0.16, 2
# So may a whole sole, where that mends runs of frames that would not last through a stride.
_SOLE_CONTACT, _STRIDE_S = 0.4, 1.5
# Something stands before a subject whose largest piece is less than the first share of it. Below the second, that
# thing's edge may bite into it for this long before and after.
_IN_ONE_PIECE, _SPLIT, _BITTEN_S = 0.93, 0.85, 0.12
# Shares of its area at about that time. Under the first it is turning, or going behind something; under the
# second or over the third, the mask is wrong.
_SHRUNK, _LEAST_SHOWN, _MOST_SHOWN, _ABOUT_S = 0.72, 0.35, 1.7, 2.0
# No turn changes the area by this much in a frame, as a logarithm, and no wing by this many times its usual change.
_ABRUPT, _ABRUPT_TIMES = 0.24, 8
# Enlarged to match the near frames, one with less than this share of their area, and this many pixels, is a blur.
_FAR_SHARE, _SHARP_PX = 0.3, 8000
# From a tripod and with this much to choose among, a subject may be seen from above and roam.
_ROAMING_S, _TRIPOD_LENGTHS = 5.0, 0.5
# From above it keeps this share of its area however it turns.
_SAME_SIZE = 0.7


@dataclass(frozen=True)
class Sighting:
    packed: bytes
    silhouette: list[float]
    in_one_piece: float
    contact: float  # with the picture's edge, as a share of the root of its area


_UNSEEN = Sighting(pack(extraction.NOTHING), extraction.measured(None), 1.0, 0.0)


def filmed_texture(
    cutter: Cutter,
    key: str,
    choice: SubjectChoice,
    view: str,
    progress: Progress,
    on_growth: Callable[[Texture], None] | None = None,
) -> Texture:
    """It has a frame for each of the clip's, and those outside the trim are empty. `on_growth` is given the
    textures of what has been found so far."""
    clip = cutter.clip
    choice = cutter.marked(choice, progress)
    count, zoom = len(clip.frames), cutter.zoom_for(choice)
    picture = scaled_box(cutter.picture, 1 / zoom)
    found: dict[int, Sighting] = {}
    camera, before, whole = CameraMotion.fixed(count), None, 0
    due, total = max(_LEAST_RUN, _FIRST_S / cutter.frame_s), len(choice.frames(count))
    for at, frame, mask in cutter.tracked(choice, progress):
        found[at], now = _sighting(frame, mask, picture), (at, tracked_grey(frame), mask)
        if before and abs(before[0] - at) == 1:
            earlier, later = (before, now) if before[0] < at else (now, before)
            camera.shifts[later[0]], camera.twists[later[0]] = ground_step(*earlier[1:], later[1], frame)
        before = now
        if mask.shows and found[at].in_one_piece >= _IN_ONE_PIECE and found[at].contact <= _CONTACT:
            whole += 1
        # A subject that is never whole must not keep the player waiting.
        is_due = whole >= due or len(found) >= _GROWTH * due
        if on_growth and is_due and cutter.is_working and len(found) < _NEARLY_DONE * total:
            # What this stretch lacks, the rest of the clip may yet have.
            on_growth(
                replace(texture_of(clip, f"{key}-{len(found)}", found, camera, zoom, view), shortfall="")
            )
            due *= _GROWTH
    texture = texture_of(clip, key, found, camera, zoom, view)
    progress(1.0, "Ready")
    return texture


def texture_of(
    clip: Clip, key: str, found: dict[int, Sighting], camera: CameraMotion, zoom: float, view: str
) -> Texture:
    rows = [found.get(at, _UNSEEN) for at in range(len(clip.frames))]
    shapes = extraction.gather([row.silhouette for row in rows])
    if not shapes.areas.any():
        raise NoSubject(f"{clip.source or clip.name}: the subject is too small to cut out; draw a larger box")
    frame_s = max(float(np.median(clip.playback_ms)), 1) / 1000
    clear, shortfall = _clear(rows, shapes.areas, camera, frame_s)
    packed = tuple(row.packed for row in rows)
    seen = Sightings(clip, key, "subject", packed, shapes, clear, camera, zoom, shortfall)
    top = None if view == "side" else _top_texture(seen, insist=view == "top")
    return top or side_texture(seen)


def _sighting(frame: np.ndarray, mask: Mask, picture: Box) -> Sighting:
    in_one_piece, mask = largest_piece_share(mask), without_scraps(mask)
    matted = matte(frame, mask)
    if matted is None:
        return _UNSEEN
    rgba, (left, top) = matted
    solid = rgba[..., 3] > 127
    rows, columns = np.nonzero(solid)
    places = np.column_stack([columns + left, rows + top]) - picture[:2]
    at_edge = ((places < _EDGE_PX) | (places >= np.subtract(picture[2:], _EDGE_PX))).any(axis=1)
    contact_px = at_edge.sum() / _EDGE_PX
    contact = float(contact_px / max(solid.sum(), 1) ** 0.5)
    return Sighting(pack(rgba), extraction.measured(Foreground(*matted)), in_one_piece, contact)


def _clear(
    rows: list[Sighting], areas_px: np.ndarray, camera: CameraMotion, frame_s: float
) -> tuple[np.ndarray, str]:
    """The frames that show the subject whole, or else the best that there are and what is wrong with them."""
    shows, areas = areas_px > 0, areas_px / camera.zooms**2
    pieces, contacts = np.array([(row.in_one_piece, row.contact) for row in rows]).T
    strict, lenient = (_longest(shows & (contacts <= most)) for most in (_CONTACT, _SOLE_CONTACT))
    is_broken_up = strict < min(_STRIDE_S / frame_s, lenient / 2)
    cut_off = contacts > (_SOLE_CONTACT if is_broken_up else _CONTACT)
    shown = np.ones(len(rows))
    # Mirrored ends would make the start of an approach look small.
    usual = percentile_filter(areas[shows], 65, max(3, round(_ABOUT_S / frame_s)), mode="nearest")
    shown[shows] = areas[shows] / usual
    bitten = max(1, round(_BITTEN_S / frame_s))
    hidden = binary_dilation(pieces < _SPLIT, iterations=bitten)
    hidden &= areas < _IN_ONE_PIECE * maximum_filter(areas, 4 * bitten + 1)
    hidden |= (pieces < _IN_ONE_PIECE) | (shown < _LEAST_SHOWN) | (shown > _MOST_SHOWN)
    for run in tracking.runs(shown < _SHRUNK):
        # A subject that turns shrinks too, but stays in one piece.
        splits = (pieces[max(0, run.start - 1) : run.stop + 1] < _SPLIT).any()
        hidden[run] |= splits or shown[run].min() < _LEAST_SHOWN
    hidden |= _collapses(areas, shows & ~hidden)
    whole = shows & ~hidden & ~cut_off
    if whole.any():
        hidden |= areas_px < min(_FAR_SHARE * np.percentile(areas_px[whole], 85), _SHARP_PX)
        hidden[whole] |= strays(
            np.array([colour_roots(unpack(rows[at].packed)) for at in np.flatnonzero(whole)])
        )
    for clear, shortfall in ((shows & ~hidden & ~cut_off, ""), (shows & ~hidden, "cut_off")):
        longest = _longest(clear)
        if longest >= min(_LEAST_RUN, shows.sum()) and clear.sum() > _LEAST_WHOLE * (shows & ~hidden).sum():
            return binary_opening(
                clear, np.ones(min(round(_GLIMPSE_S / frame_s), longest // 4) + 1)
            ), shortfall
    return shows, "hidden"


def _longest(frames: np.ndarray) -> int:
    return max((run.stop - run.start for run in tracking.runs(frames)), default=0)


def _collapses(areas: np.ndarray, known: np.ndarray) -> np.ndarray:
    """(N,) bool: the frames that are abruptly smaller than a neighbour, as when a mask loses a part."""
    paired = known[1:] & known[:-1]
    growth = np.where(paired, np.diff(np.log(areas + 1)), 0)
    abrupt = max(_ABRUPT, _ABRUPT_TIMES * np.median(np.abs(growth[paired]))) if paired.any() else np.inf
    return np.append(growth > abrupt, False) | np.append(False, growth < -abrupt)


def _top_texture(seen: Sightings, insist: bool) -> Texture | None:
    """Of a subject that roams beneath the camera, if it does."""
    durations_s, shapes, clear = seen.durations_s, seen.shapes, seen.clear
    ground = np.cumsum(seen.camera.shifts)
    camera = np.column_stack([ground.real, ground.imag])
    walked = replace(shapes, centroids=shapes.centroids - camera, boxes=shapes.boxes - np.tile(camera, 2))
    length_px = float(np.median(shapes.lengths[clear]))
    ample = durations_s[clear].sum() >= _ROAMING_S and np.abs(ground).max() < _TRIPOD_LENGTHS * length_px
    small, large = np.percentile(shapes.areas[clear], [10, 90])
    if not ((insist or (ample and small > _SAME_SIZE * large)) and tracking.travels(walked)):
        return None
    if not insist and tracking.guess_view(walked, clear, durations_s) != "top":
        return None
    return tracked_texture(replace(seen, shapes=walked), "footage", "top")
