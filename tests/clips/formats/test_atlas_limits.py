import json
import plistlib

import pytest

from game.clips import load_clip
from game.clips.formats.atlas import regions
from game.clips.frame_names import split_number
from inference.support.errors import InputError
from tests.clips.samples import save, sheet_of, walker

NAMES = [f"walk_{n}" for n in range(3)]
COCOS_FRAME = {"frame": "{{0,0},{32,40}}", "offset": "{0,0}", "sourceSize": "{32,40}"}
SUBTEXTURES = "".join(f'<SubTexture name="{name}" x="0" y="0" width="32" height="40"/>' for name in NAMES)
DESCRIPTORS = {
    "xml": f"<TextureAtlas>{SUBTEXTURES}</TextureAtlas>",
    "json": json.dumps({"frames": {name: {"frame": {"x": 0, "y": 0, "w": 32, "h": 40}} for name in NAMES}}),
    "atlas": "hero.png\nsize:96,40\n" + "".join(f"{name}\nbounds:0,0,32,40\n" for name in NAMES),
    "plist": plistlib.dumps({"frames": dict.fromkeys(NAMES, COCOS_FRAME)}).decode(),
}


@pytest.mark.parametrize("suffix", DESCRIPTORS)
def test_too_many_frames_are_refused_before_any_is_made(tmp_path, monkeypatch, suffix):
    save(tmp_path / "hero.png", sheet_of(walker(3), 3))
    path = tmp_path / f"hero.{suffix}"
    path.write_text(DESCRIPTORS[suffix])
    assert len(load_clip(path).frames) == 3
    monkeypatch.setattr(regions, "MAX_FRAMES", 2)
    monkeypatch.setattr(regions.Region, "__init__", lambda *_, **__: pytest.fail("a region was made"))
    with pytest.raises(InputError, match=f"hero.{suffix}: it is over the limit of 2 frames"):
        load_clip(path)


def test_a_name_with_a_million_spaces_still_gives_its_number():
    gap = " " * 1_000_000
    assert split_number(f"a{gap}b{gap}(07)") == (f"a{gap}b", 7)
