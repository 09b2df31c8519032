"""Lifts the figure that the network saw out of a photo, a scan or digital art. The ink gives its edge."""

import numpy as np
from PIL import Image
from scipy import ndimage

from inference.puppet.ink import Ink, find_ink
from inference.puppet.masks import depth, dilated, eroded, filled, pieces
from inference.puppet.network import Sight
from inference.puppet.puppet import Puppet

# The figure is kept at this size, with a margin for the brush.
_FIGURE_PX, _MARGIN = 512, 0.2
# The network's edge is within this distance of the true one.
_BLUR_PX = 4
# A mark that leads out of the figure is part of it if it ends this near, as a finger does and the ground does not.
_STRAY_PX = 45
# Gaps in an outline are shut up to each of these widths. Paper in the open is kept only at that chance.
_DOORS_PX, _SURE = (3, 15), 0.9
_SMALLEST_PX2, _RULE_WIDTH_PX = 40, 9
# Beyond this share of marks in the band round it, a figure stands among scenery.
_BUSY = 0.22
# Pencil is darkened until its boldest strokes are this strong, by at most this factor.
_BOLD, _MOST_GAIN = 0.6, 3.0
# The outline is doubted when these shares of the mask may be wrong, and of the ink touch it and are left out.
_MOST_VAGUE, _MOST_LEFT_OUT = 0.15, 0.08


def on_backdrop(image: Image.Image) -> Image.Image:
    """RGB. What is clear becomes white, or dark behind art that is itself white."""
    small = np.asarray(image.resize((64, 64), Image.Resampling.NEAREST))
    if small[..., 3].min() == 255:
        return image.convert("RGB")
    is_white = small[..., 3].any() and np.percentile(small[small[..., 3] > 0, :3].min(axis=1), 2) > 225
    backdrop = Image.new("RGBA", image.size, "#333" if is_white else "white")
    return Image.alpha_composite(backdrop, image).convert("RGB")


def cut_out(image: Image.Image, sight: Sight, middle: complex, size_px: float) -> Puppet:
    """The figure with that middle and size, from an RGBA picture. It has no joints yet."""
    zoom, reach = size_px / _FIGURE_PX, size_px * (0.5 + _MARGIN)
    left, right = np.clip([middle.real - reach, middle.real + reach], 0, image.width)
    top, bottom = np.clip([middle.imag - reach, middle.imag + reach], 0, image.height)
    shape = max(round((bottom - top) / zoom), 8), max(round((right - left) / zoom), 8)
    corner = complex(left, top)
    is_pixel_art = zoom < 0.25 and not np.asarray(image)[..., 3].all()
    how = Image.Resampling.NEAREST if is_pixel_art else Image.Resampling.LANCZOS
    rgba = np.asarray(image.resize(shape[::-1], how, (left, top, right, bottom)), np.float32) / 255
    cover, solid = sight.within(corner, zoom).over(sight.cover, shape), rgba[..., 3] > 0.5
    seen = _main_pieces(cover >= min(0.5, cover.max()))
    gaps = ndimage.distance_transform_edt(~seen)
    rgb = rgba[..., :3] * rgba[..., 3:] + 1 - rgba[..., 3:]

    if solid.any() and solid[gaps > _BLUR_PX].sum() < 0.5 * (gaps > _BLUR_PX).sum():
        labels, areas = pieces(solid)
        is_own = np.bincount(labels[seen], minlength=len(areas)) > 0.6 * np.maximum(areas, 1)
        is_own[0] = False
        mask, left_out = _edged(seen | is_own[labels], gaps, cover, solid)
        # Outlines alone get white insides, like those on paper. Art that is coloured in keeps its holes.
        on_paper = bool(solid[mask].mean() < 0.62 or depth(solid & mask).max() < 0.02 * _FIGURE_PX)
        on_paper = on_paper and bool(rgba[solid, :3].mean() < 0.9)
        alpha = _soft(mask) if on_paper else rgba[..., 3] * dilated(mask, 5)
        rgb = rgb if on_paper else np.where(rgba[..., 3:] > 0, rgba[..., :3], 1)
    else:
        ink = find_ink(rgb, (gaps > 2 * _BLUR_PX) & (cover < 0.1))
        band = (gaps > _BLUR_PX) & (gaps < 5 * _BLUR_PX)
        if ink.is_textured or ink.marked[band].sum() >= _BUSY * band.sum():
            mask = _without_specks(eroded(seen, 5) | (seen & ink.marked & (cover > 0.7)))
            left_out = 0.0
        else:
            mask, left_out = _edged(seen, gaps, cover, ink.marked)
        rgb, alpha, on_paper = _whitened(rgb, ink, mask), _soft(mask), ink.light is not None
    picture = (np.dstack([rgb, alpha]).clip(0, 1) * 255 + 0.5).astype(np.uint8)
    doubts = ("outline",) if _is_vague(sight.cover) or left_out > _MOST_LEFT_OUT else ()
    return Puppet(picture, "figure", {}, paper_edge=on_paper, corner=corner, zoom=zoom, doubts=doubts)


def _is_vague(cover: np.ndarray) -> bool:
    """Further than along its outline, where any mask is."""
    seen = cover > 0.5
    outline_px = sum(np.diff(seen, axis=axis).sum() for axis in (0, 1)) / 2
    return bool((np.abs(cover - 0.5) < 0.3).sum() > _MOST_VAGUE * seen.sum() + outline_px)


def _main_pieces(seen: np.ndarray) -> np.ndarray:
    """The largest piece, and those that stop a little short of it."""
    seen = _without_specks(seen)
    groups, _ = pieces(dilated(seen, _STRAY_PX))
    return seen & (groups == np.bincount(groups[seen]).argmax())


def _edged(
    seen: np.ndarray, gaps: np.ndarray, cover: np.ndarray, marked: np.ndarray
) -> tuple[np.ndarray, float]:
    """The network's mask with the ink's edge, and the share of the ink that touches it and is left out."""
    labels, areas = pieces(marked & (gaps > _BLUR_PX))
    is_near = np.bincount(labels[gaps < 2 * _BLUR_PX], minlength=len(areas)) > 0
    leads_away = np.bincount(labels[(gaps > _STRAY_PX) & (cover < 0.1)], minlength=len(areas)) > 0
    is_near[0] = False
    foreign = (is_near & leads_away)[labels]
    fringe = (gaps <= _BLUR_PX) & ~dilated(foreign, 2 * _BLUR_PX + 1)
    ink = (marked & (seen | fringe)) | (is_near & ~leads_away)[labels]
    mask = ink | _insides(ink, cover)
    holes, sizes = pieces(filled(mask) & ~mask)
    mask = _without_specks(mask | ((sizes < _SMALLEST_PX2)[holes] & (holes > 0)))
    return mask, float((foreign & (gaps < _STRAY_PX)).sum() / max(ink.sum(), 1))


def _insides(ink: np.ndarray, cover: np.ndarray) -> np.ndarray:
    """Paper is kept or dropped a room at a time, so that a face is whole and no web hangs under an arm."""
    kept = eroded(cover > _SURE, 5)
    for door_px in _DOORS_PX:
        rooms, areas = pieces(~dilated(ink, door_px))
        is_inside = np.bincount(rooms.ravel(), cover.ravel()) > 0.5 * areas
        is_inside[0] = False
        kept |= dilated(is_inside[rooms], door_px + 2) & (is_inside[rooms] | (cover > 0.25))
    return kept


def _without_specks(mask: np.ndarray) -> np.ndarray:
    labels, areas = pieces(mask)
    return mask & (areas >= min(_SMALLEST_PX2, areas.max()))[labels]


def _soft(mask: np.ndarray) -> np.ndarray:
    return (2 * ndimage.gaussian_filter(mask * np.float32(1), 0.8) - 0.4).clip(0, 1)


def _whitened(rgb: np.ndarray, ink: Ink, mask: np.ndarray) -> np.ndarray:
    """In even light, without the ruled lines, and with faint pencil darkened."""
    if ink.light is None:
        return rgb
    rgb = rgb / ink.light
    if ink.rules.any():
        unruled = ndimage.grey_closing(rgb, (_RULE_WIDTH_PX, _RULE_WIDTH_PX, 1))
        rgb = np.where(ink.rules[..., None], unruled, rgb)
    strokes = ink.strength[mask & ink.marked]
    boldest = float(np.percentile(strokes, 92)) if strokes.size else 1
    return 1 - (1 - rgb) * min(max(_BOLD / boldest, 1), _MOST_GAIN)
