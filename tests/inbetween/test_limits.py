import itertools
import weakref

import numpy as np
import pytest
from PIL import Image

from game.cli import inbetween, main
from inference.inbetween import Inbetweener, request

KEY = np.zeros((32, 32, 4), np.uint8)
LARGE = np.zeros((1080, 1920), np.uint8)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"count": 2.5}, "count must .* not 2.5"),
        ({"count": 2.5, "times": [0.5]}, "count must .* not 2.5"),
        ({"count": True}, "count must .* not True"),
        ({"count": 100_000}, "count must .* 10000, not 100000"),
        ({"first": LARGE, "last": LARGE, "count": 1000}, "1,000 frames of 1920x1080.*limit"),
        ({"times": [float("nan")]}, "times must .* not nan"),
        ({"times": [10**400]}, "times must .* not 1000"),
        ({"times": 0.5}, "times must .* not 0.5"),
        ({"times": "01"}, "times must .* not '01'"),
        ({"times": itertools.repeat(0.5)}, "times is over the limit"),
        ({"first": None}, "first keyframe must .* not None"),
        ({"first": "a.png"}, "first keyframe must .* not 'a.png'"),
        ({"last": [[1, 2], [3]]}, "last keyframe must be a uint8"),
        ({"last": KEY / 255}, "last keyframe must .* not a float64"),
        ({"before": KEY[:9]}, "the keyframe before is 32x9"),
        ({"after": "c.png"}, "the keyframe after must .* not 'c.png'"),
        ({"sketches": 3}, "sketches must .* not 3"),
        ({"sketches": KEY}, "sketches is one picture"),
        ({"sketches": KEY[..., 0]}, "sketches is one picture"),
        ({"align": ["bottom"]}, "align must be one of"),
        ({"pixel_art": "no"}, "pixel_art must .* not 'no'"),
    ],
)
def test_a_wrong_argument_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Inbetweener().between(**{"first": KEY, "last": KEY} | arguments)


def test_small_sketches_count_at_the_size_of_the_keys():
    with pytest.raises(ValueError, match="sketch 121 .* limit"):
        request.checked(LARGE, LARGE, sketches=[LARGE[::40, ::40]] * 200)


def test_the_command_holds_only_the_frames_that_it_is_writing(tmp_path, monkeypatch):
    made, held = [], []

    def paint(at):
        made.append(weakref.ref(frame := KEY.copy()))
        held.append(sum(each() is not None for each in made))
        return frame

    monkeypatch.setattr(inbetween, "frame_painter", lambda *_: paint)
    Image.fromarray(KEY).save(key := str(tmp_path / "key.png"))
    assert main(["inbetween", key, key, "--count", "40", "-o", str(tmp_path / "out.png")]) == 0
    assert len(made) == 40 and max(held) <= 3


def test_a_comparison_too_large_to_hold_is_refused_before_painting(tmp_path, capsys):
    Image.fromarray(LARGE).save(key := str(tmp_path / "key.png"))
    outputs = ["-o", str(tmp_path / "out.gif"), "--compare", str(tmp_path / "sheet.png")]
    assert main(["inbetween", key, key, "--count", "240", *outputs]) == 2
    assert "limit" in capsys.readouterr().err and not (tmp_path / "out.gif").exists()
