import cv2
import numpy as np

from inference.subject.marks import Mark
from inference.subject.mask_tracking import track_masks
from tests.subject.filming import RED, ByColour


def test_a_thin_leg_that_outruns_flow_is_kept_though_the_body_stands_still():
    feet, frames = [(80, 200), (120, 210), (160, 200)], []
    for foot in feet:
        frame = cv2.circle(np.full((240, 240, 3), 120, np.uint8), (120, 90), 55, RED, -1)
        frames.append(cv2.line(frame, (foot[0], 120), foot, RED, 8))
    masks = track_masks(ByColour(), frames, Mark(0, (65, 35, 110, 170)))
    for mask, (x, y) in zip(masks, feet, strict=True):
        assert mask.over((0, 0, 240, 240), (240, 240))[y - 12, x] > 0
