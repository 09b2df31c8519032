"""A subject's mask: the network's logits, over a window of the frame."""

from dataclasses import dataclass

import cv2
import numpy as np

from inference.subject.marks import Box

# Beyond this the network is simply sure, and a larger value would outvote a neighbouring frame.
SURE = 12.0
# Islands and holes smaller than this share of the subject are noise.
SPECK = 0.004
_SCRAP = 0.07
# A bust lines the first share of its box, and nothing alive the second.
_LINED = (0.33, 0.6)


@dataclass(frozen=True, eq=False)
class Mask:
    window: Box
    logits: np.ndarray  # (rows, columns) float32 within ±SURE, above 0 on the subject

    @property
    def shows(self) -> bool:
        return bool(self.logits.max() > 0)

    @property
    def cell_px(self) -> np.ndarray:
        return np.divide(self.window[2:], self.logits.shape[::-1])

    @property
    def area_px(self) -> float:
        return float(np.count_nonzero(self.logits > 0) * self.cell_px.prod())

    @property
    def box(self) -> Box:
        cells = np.reshape(cv2.boundingRect((self.logits > 0).view(np.uint8)), (2, 2)) * self.cell_px
        return as_box(cells[0] + self.window[:2], cells[1])

    def over(self, window: Box, size: tuple[int, int]) -> np.ndarray:
        """The logits of another window, as a picture of `size`."""
        step = np.divide(window[2:], size) / self.cell_px
        start = np.subtract(window[:2], self.window[:2]) / self.cell_px + step / 2 - 0.5
        back = np.column_stack([np.diag(step), start])
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        logits = cv2.warpAffine(self.logits, back, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        for axis, cells in enumerate(self.logits.shape[::-1]):
            places = start[axis] + step[axis] * np.arange(size[axis]) + 0.5
            logits.swapaxes(0, 1 - axis)[(places < 0) | (places > cells)] = -SURE
        return logits


def without_specks(logits: np.ndarray) -> np.ndarray:
    """One stray cell would flicker, and stretch the box and the window after it."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats((logits > 0).view(np.uint8))
    areas = stats[:, cv2.CC_STAT_AREA]
    specks = (np.arange(count) > 0) & (areas < SPECK * areas[1:].sum())
    return np.where(specks[labels], -2 - logits, logits)


def boxiness(inside: np.ndarray) -> float:
    """0..1: how far a mask lines its own box. A creature only touches it; a piece of wall, sky or lawn fills it."""
    left, top, width, height = cv2.boundingRect(inside.view(np.uint8))
    if not width:
        return 0.0
    small = cv2.resize(
        inside[top : top + height, left : left + width].astype(np.float32),
        (16, 16),
        interpolation=cv2.INTER_AREA,
    )
    return float(np.interp(np.mean([small[0], small[-1], small[:, 0], small[:, -1]]), _LINED, (0, 1)))


def largest_piece_share(mask: Mask) -> float:
    areas = cv2.connectedComponentsWithStats((mask.logits > 0).view(np.uint8))[2][1:, cv2.CC_STAT_AREA]
    return float(areas.max() / areas.sum()) if len(areas) else 1.0


def without_scraps(mask: Mask) -> Mask:
    """Less the small pieces that lie clear of the body, such as a thrown ball or the end of a leash."""
    inside = (mask.logits > 0).view(np.uint8)
    # A thin leg may leave its foot a cell or two apart.
    count, labels = cv2.connectedComponents(cv2.dilate(inside, np.ones((3, 3), np.uint8)))
    areas = np.bincount(labels[inside > 0], minlength=count)
    scraps = (areas < _SCRAP * areas.sum())[labels] & (labels > 0)
    return Mask(mask.window, np.where(scraps, np.float32(-SURE), mask.logits))


def as_box(corner: np.ndarray, size: np.ndarray) -> Box:
    return float(corner[0]), float(corner[1]), float(size[0]), float(size[1])


def whole(frame: np.ndarray) -> Box:
    return 0, 0, frame.shape[1], frame.shape[0]


def window_about(centre: np.ndarray, size: np.ndarray, frame: np.ndarray) -> Box:
    """In whole pixels, and moved or shrunk to lie inside the frame."""
    room = np.array(frame.shape[1::-1])
    size = np.clip(np.round(size), 1, room)
    return as_box(np.clip(np.round(centre - size / 2), 0, room - size), size)


def centre_of(box: Box) -> np.ndarray:
    return np.add(box[:2], np.divide(box[2:], 2))


def enclosing(*boxes: Box) -> Box:
    starts, sizes = np.hsplit(np.array(boxes, float), 2)
    return as_box(starts.min(axis=0), (starts + sizes).max(axis=0) - starts.min(axis=0))


def share_inside(first: Box, second: Box) -> float:
    """How much of the first box lies in the second."""
    starts, sizes = np.hsplit(np.array([first, second], float), 2)
    shared = ((starts + sizes).min(axis=0) - starts.max(axis=0)).clip(0).prod()
    return float(shared / max(sizes[0].prod(), 1))


def crop(frame: np.ndarray, window: Box, size: tuple[int, int]) -> np.ndarray:
    """RGB of `size`, from a window of whole pixels inside an RGB or RGBA frame."""
    left, top, width, height = map(int, window)
    part = frame[top : top + height, left : left + width]
    # Halving is many times quicker than any other reduction that does not alias.
    while min(part.shape[1] / size[0], part.shape[0] / size[1]) >= 2:
        part = cv2.resize(part, (part.shape[1] // 2, part.shape[0] // 2), interpolation=cv2.INTER_AREA)
    method = cv2.INTER_AREA if part.shape[1] > size[0] and part.shape[0] > size[1] else cv2.INTER_LINEAR
    return rgb_of(cv2.resize(part, size, interpolation=method))


def rgb_of(picture: np.ndarray) -> np.ndarray:
    """A copy, without any alpha."""
    return cv2.cvtColor(picture, cv2.COLOR_RGBA2RGB) if picture.shape[2] == 4 else picture.copy()


def grey_crop(frame: np.ndarray, window: Box, size: tuple[int, int]) -> np.ndarray:
    return cv2.cvtColor(crop(frame, window, size), cv2.COLOR_RGB2GRAY)
