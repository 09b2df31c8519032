"""Small operations on pictures and boolean masks."""

import numpy as np
from PIL import Image
from scipy import ndimage


def resized(plane: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """One channel as floats, at another height and width."""
    image = Image.fromarray(plane.astype(np.float32))
    return np.asarray(image.resize((shape[1], shape[0]), Image.Resampling.BILINEAR))


def depth(mask: np.ndarray) -> np.ndarray:
    """Each pixel's distance from the outside, which includes all beyond the picture."""
    return ndimage.distance_transform_edt(np.pad(mask, 1))[1:-1, 1:-1]


def grown(mask: np.ndarray, radius_px: float) -> np.ndarray:
    return ndimage.distance_transform_edt(~mask) <= radius_px if mask.any() else mask


def dilated(mask: np.ndarray, side_px: int) -> np.ndarray:
    """By a square with that odd side. Shifts that double in length are many times as quick as a maximum filter."""
    mask, reach_px = mask.copy(), 0
    while reach_px < side_px // 2:
        step = min(reach_px + 1, side_px // 2 - reach_px)
        for view in (mask, mask.T):
            view[step:] |= view[:-step]
            view[:-step] |= view[step:]
        reach_px += step
    return mask


def eroded(mask: np.ndarray, side_px: int) -> np.ndarray:
    return ~dilated(~mask, side_px)


def opened(mask: np.ndarray, side_px: int) -> np.ndarray:
    """Without what is narrower than that."""
    return dilated(eroded(mask, side_px), side_px)


def touching(mask: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The pieces of `mask` that touch `other`."""
    labels, areas = pieces(mask)
    return mask & (np.bincount(labels[dilated(other, 3)], minlength=len(areas)) > 0)[labels]


def filled(mask: np.ndarray) -> np.ndarray:
    """With its holes filled. Labelling is several times as quick as `binary_fill_holes`."""
    labels, _ = ndimage.label(np.pad(~mask, 1, constant_values=True))
    return labels[1:-1, 1:-1] != labels[0, 0]


def pieces(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Labels from 1, and each label's area; that of label 0 counts as nothing."""
    labels, count = ndimage.label(mask, np.ones((3, 3)))
    return labels, np.bincount(labels[mask], minlength=count + 1)


def largest(mask: np.ndarray) -> np.ndarray:
    labels, areas = pieces(mask)
    return mask & (labels == areas.argmax())


def box_of(mask: np.ndarray, margin_px: int = 0) -> tuple[slice, slice]:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return (
        slice(max(rows[0] - margin_px, 0), min(rows[-1] + 1 + margin_px, mask.shape[0])),
        slice(max(columns[0] - margin_px, 0), min(columns[-1] + 1 + margin_px, mask.shape[1])),
    )


def box_around(centre: complex, radius_px: float) -> tuple[slice, slice]:
    top, left = (max(int(middle - radius_px), 0) for middle in (centre.imag, centre.real))
    bottom, right = (max(int(middle + radius_px) + 1, 0) for middle in (centre.imag, centre.real))
    return slice(top, bottom), slice(left, right)


def span(box: tuple[slice, slice]) -> int:
    return int(max(side.stop - side.start for side in box))


def middle_of(box: tuple[slice, slice]) -> complex:
    rows, columns = box
    return complex(columns.start + columns.stop, rows.start + rows.stop) / 2


def points_of(mask: np.ndarray) -> np.ndarray:
    """The centres of its pixels, as x + iy."""
    rows, columns = np.nonzero(mask)
    return columns + 0.5 + 1j * (rows + 0.5)


def at(plane: np.ndarray, points: np.ndarray | complex) -> np.ndarray:
    """The values under points x + iy, or at the nearest edge."""
    rows = np.clip(np.imag(points), 0, plane.shape[0] - 1).astype(int)
    return plane[rows, np.clip(np.real(points), 0, plane.shape[1] - 1).astype(int)]


def from_nearest(picture: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Each pixel takes the value of the nearest one that is known."""
    return picture[tuple(ndimage.distance_transform_edt(~known, return_distances=False, return_indices=True))]


def joined(mask: np.ndarray) -> np.ndarray:
    """In one piece: a head or a leg that floats is tied to the rest where it is nearest."""
    whole = largest(mask)
    while (mask != whole).any():
        gaps, (rows, columns) = ndimage.distance_transform_edt(~whole, return_indices=True)
        labels, areas = pieces(mask & ~whole)
        places = ndimage.minimum_position(gaps, labels, range(1, len(areas)))
        nearest_px = min(gaps[place] for place in places)
        mask = mask.copy()
        for place in places:
            if gaps[place] <= 1.5 * nearest_px:
                line = np.linspace(place, (rows[place], columns[place]), 2 * int(gaps[place]) + 2)
                mask[tuple(line.round().astype(int).T)] = True
        whole = largest(mask)
    return whole
