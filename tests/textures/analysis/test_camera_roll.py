import cv2
import numpy as np

from game.clips import Clip
from game.textures.analysis.builder import Sightings
from game.textures.analysis.extraction import Silhouettes
from game.textures.analysis.ground import find_footing
from inference.subject.camera import CameraMotion, ground_step, tracked_grey
from inference.subject.masks import SURE, Mask

SIZE, COUNT = (320, 240), 24


def test_a_hand_held_cameras_shaking_roll_is_undone():
    scenery = cv2.resize(np.random.default_rng(0).integers(0, 255, (40, 52, 3), np.uint8), SIZE)
    rolls_deg = 3 * np.sin(np.arange(COUNT) * np.pi / 3)
    turns = [cv2.getRotationMatrix2D((160, 120), roll_deg, 1) for roll_deg in rolls_deg]
    frames = [cv2.warpAffine(scenery, turn, SIZE, borderMode=cv2.BORDER_REFLECT) for turn in turns]
    greys, subject = (
        [tracked_grey(frame) for frame in frames],
        Mask((140, 100, 40, 40), np.full((8, 8), SURE, np.float32)),
    )
    steps = [ground_step(greys[max(n - 1, 0)], subject, greys[n], frames[n]) for n in range(COUNT)]
    rows = [np.tile(row, (COUNT, 1)).squeeze() for row in (1600, (160, 120), 1j, 40, (140, 100, 180, 140))]

    camera = CameraMotion(*np.array(steps, complex).T)
    clip = Clip.from_frames(frames, 1000 / 30)
    footing = find_footing(
        Sightings(clip, "", "subject", (), Silhouettes(*rows), np.ones(COUNT, bool), camera)
    )

    horizons = np.array([complex(turn[0, 0], turn[1, 0]) for turn in turns])
    shake_deg = np.diff(np.angle(horizons * footing.steadying, deg=True))
    assert shake_deg.std() < 0.1 * np.diff(rolls_deg).std()
