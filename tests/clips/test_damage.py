"""Cut-off and damaged files give a clip or one message, never a traceback."""

import json
import struct
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from game.clips import limits, load_clip
from game.clips.exports import export_clip
from inference.support.errors import InputError
from tests.clips.formats import aseprite_bytes as ase
from tests.clips.samples import save, sheet_of, walker, walker_clip

NAMES = ["a.gif", "a.png", "a.webp", "packed.json", "a.mp4", "a.webm", "plain.png", "a.ase"]
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("xywh"), inner, max_size=2),
    max_leaves=3,
)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    for name in NAMES[:6]:
        export_clip(walker_clip(), folder / name)
    save(folder / "plain.png", sheet_of(walker(4), 4))
    first = [
        ase.palette([(0, 0, 0, 0), (9, 9, 9, 255)]),
        ase.tileset(np.ones((2, 2, 2))),
        ase.layer(kind=1),
        ase.layer(level=1, mode=13),
        ase.layer(kind=2),
        ase.tags(("run", 0, 1, 2)),
        ase.cel(1, np.ones((3, 3))),
        ase.tilemap_cel(2, [[1, 0]]),
    ]
    (folder / "a.ase").write_bytes(ase.sprite((4, 4), [(90, first), (90, [ase.linked_cel(1, 0)])], 8, 3))
    return folder


def opened(samples, name, data):
    path = samples / f"changed-{name}"
    path.write_bytes(data)
    clip = load_clip(path)
    assert all(frame.shape == (clip.height, clip.width, 4) for frame in clip.frames)
    assert len(clip.playback_ms) == len(clip.frames) and clip.playback_ms.min() > 0
    return clip


@pytest.mark.parametrize("name", NAMES)
def test_a_half_written_file_is_reported_as_cut_off(samples, name):
    data = (samples / name).read_bytes()
    assert len(opened(samples, name, data).frames) > 1
    for share in (0.3, 0.6, 0.9):
        with pytest.raises(InputError, match=f"changed-{name}: .*cut off"):
            opened(samples, name, data[: int(share * len(data))])


@pytest.mark.parametrize("name", NAMES)
@given(
    changes=st.lists(
        st.tuples(st.floats(0, 1, exclude_max=True), st.integers(0, 255)), min_size=1, max_size=4
    )
)
def test_changed_bytes_never_crash(samples, name, changes):
    data = bytearray((samples / name).read_bytes())
    for where, value in changes:
        data[int(where * len(data))] = value
    with pytest.MonkeyPatch.context() as patch, suppress(InputError):
        patch.setattr(limits, "MAX_HELD_PIXELS", 10**6)  # a changed size is legal, but slow
        opened(samples, name, data)


@given(data=st.data(), value=JSON_VALUES)
def test_changed_json_values_never_crash(samples, data, value):
    fields = node = json.loads((samples / "packed.json").read_text())
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not isinstance(node[key], dict | list) or data.draw(st.integers(0, 4)) == 0:
            break
        node = node[key]
    node[key] = value
    with suppress(InputError):
        opened(samples, "packed.json", json.dumps(fields).encode())


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.gif", b"", "empty"),
        ("a.psd", b"8BPS" + bytes(50), "Photoshop document.*export it as PNG"),
        ("a.png", b"%PDF-1.7" + bytes(50), "PDF document.*export the page"),
        ("a.ora", b"PK\x03\x04" + bytes(50), "OpenRaster.*export it as PNG"),
        ("a.pxo", b"PK\x03\x04" + bytes(50), "Pixelorama.*sprite sheet"),
        ("a.json", b'{"modelVersion":2,"piskel":{}}', "Piskel.*sprite sheet"),
        ("a.gif", b"<!DOCTYPE html><html>", "web page"),
        ("a.png", b'<?xml version="1.0"?>\n<svg/>', "SVG"),
        ("a.aseprite", b"hello", "damaged"),
        ("a.png", b"hello", "damaged"),
        ("a.mp4", b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
        ("a.ase", ase.sprite((60000, 60000), [(100, [])]), "over the limit"),
        ("a.ase", ase.sprite((8000, 8000), [(100, [])] * 9), "over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_says_which_kind_of_bad(samples, name, data, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        opened(samples, name, data)


@pytest.mark.parametrize("name", ["a.mp4", "a.json", "a.dat"])
@pytest.mark.parametrize("format", ["PNG", "BMP", "TIFF"])
def test_a_sound_picture_opens_under_any_name(tmp_path, name, format):
    Image.new("RGB", (9, 7), "red").save(tmp_path / name, format)
    assert load_clip(tmp_path / name).frames[0][0, 0].tolist() == [255, 0, 0, 255]


def test_a_huge_gif_is_refused_from_its_header(samples):
    data = (samples / "a.gif").read_bytes()
    with pytest.raises(InputError, match="65535x65535 is over the limit"):
        opened(samples, "a.gif", data[:6] + struct.pack("<HH", 65535, 65535) + data[10:])


def test_a_missing_file_and_an_empty_folder_are_told_apart(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        load_clip(tmp_path / "gone.gif")
    with pytest.raises(InputError, match="holds no frames"):
        load_clip(tmp_path)
