from functools import cache

import cv2
import numpy as np
import pytest
from PIL import Image

from game.camera.paper import find_sheet
from game.camera.paper_watch import PaperWatch, take_drawing
from game.camera.showing import Hint
from inference.gaze.faces import _hog, shows_real_face
from tests.puppet.drawings import figure
from tests.puppet.holding import held_up
from tests.shared_data import DATA, needs_shared


@cache
def drawing():
    return figure("stick", 1)[0]


def test_a_drawing_is_taken_once_it_is_still_and_is_all_that_is_kept():
    watch, frames = PaperWatch(), [held_up(drawing(), shift=(x, 0)) for x in (0, 30)]
    watch.takes = True
    assert not any(watch.see(frames[step % 2], step / 3).puppet for step in range(4))
    seen = [watch.see(frames[0], 2 + step / 3) for step in range(5)]
    assert 0 < seen[1].stillness < 1
    puppet = seen[-1].puppet
    assert puppet.kind == "figure" and not puppet.fixed
    assert (puppet.picture[puppet.picture[..., 3] == 0] == (255, 255, 255, 0)).all()
    assert np.percentile(puppet.picture[..., 0].astype(int) - puppet.picture[..., 2], 99.9) < 25, "no skin"


def test_a_thumb_on_the_figure_is_refused():
    frame = held_up(drawing(), thumb=0.55)
    showing = take_drawing(frame, find_sheet(frame))
    assert (showing.hint, showing.puppet) == (Hint.FINGERS, None)


def test_a_blank_sheet_is_not_noticed():
    watch, frame = PaperWatch(), held_up(None)
    assert find_sheet(frame) and all(watch.see(frame, step).corners is None for step in range(3))


@needs_shared
def test_a_drawn_face_is_told_from_a_real_one():
    drawn = np.asarray(Image.open(DATA / "drawings" / "jointed" / "teddy" / "image.jpg").convert("L"))
    real = np.asarray(Image.open(min((DATA / "gaze" / "bioid" / "img").iterdir())).convert("L"))
    assert shows_real_face(real) and not shows_real_face(drawn[: len(drawn) * 6 // 10])


def glared(grey, percentile):
    return np.minimum(grey / np.percentile(grey[80:200, 140:240], percentile), 1)


SPOILED = {
    "as it is": lambda grey: grey / 255,
    "brightened": lambda grey: glared(grey, 50),
    "in glare, on grey paper": lambda grey: 0.8 * glared(grey, 25),
    "washed out": lambda grey: 0.6 + 0.35 * glared(grey, 35),
    "flat-lit": lambda grey: 0.9 * np.minimum(grey / cv2.GaussianBlur(grey + 1, (0, 0), 12), 1),
    "blurred": lambda grey: cv2.GaussianBlur(glared(grey, 50), (0, 0), 2.5),
    "photocopied": lambda grey: (2 * glared(grey, 40) - 1).clip(0),
}


@needs_shared
@pytest.mark.parametrize("how", SPOILED)
def test_every_real_face_that_is_detected_is_refused(how):
    detected = 0
    for path in sorted((DATA / "gaze" / "bioid" / "img").iterdir())[list(SPOILED).index(how) :: 100]:
        grey = SPOILED[how](np.asarray(Image.open(path).convert("L"), np.float32))
        page = cv2.resize((255 * grey).astype(np.uint8), (480, 358))  # the size that is searched
        is_refused = shows_real_face(page)
        assert is_refused or not _hog()(page, 0), path.name
        detected += is_refused
    assert detected >= 5


@needs_shared
def test_a_real_face_is_never_taken():
    face = Image.open(min((DATA / "gaze" / "bioid" / "img").iterdir())).convert("RGB")
    assert find_sheet(np.asarray(face)) is None
    frame = held_up(face.crop((110, 30, 280, 250)).reduce(2), light=0.8, thumb=0.02)
    sheet = find_sheet(frame)
    assert sheet is None or take_drawing(frame, sheet).puppet is None
