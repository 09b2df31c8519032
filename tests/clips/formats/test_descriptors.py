import json
import plistlib
import re
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.clips import limits, load_clip
from game.clips.loading import files_of
from inference.support.errors import InputError
from tests.clips.formats.atlas_text import FORMATS, cocos_fields, new_libgdx, pack
from tests.clips.samples import same_frames, save, walker

FRAMES = [np.pad(frame, ((3, 6), (1, 0), (0, 0))) for frame in walker(4)]


def written(folder, kind, stem="hero", frames=FRAMES, first=0, image=None, encoding="utf-8"):
    suffix, quarter_turns, describe = FORMATS[kind]
    packed = pack(folder / f"{stem}.png", frames, quarter_turns, first)
    (folder / (stem + suffix)).write_text(describe(image or f"{stem}.png", packed), encoding)
    return folder / (stem + suffix)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize(("encoding", "image"), [("utf-8", None), ("utf-16", "C:\\old\\sprites.png")])
def test_trimmed_and_turned_frames_come_back_by_any_path(tmp_path, kind, encoding, image):
    descriptor = written(tmp_path, kind, image=image, encoding=encoding)
    for path in (descriptor, tmp_path / "hero.png", tmp_path):
        clip = load_clip(path)
        assert same_frames(clip, FRAMES) and clip.tags == {"run": [0, 1, 2, 3]}
        assert set(files_of(path)) == {descriptor, tmp_path / "hero.png"}
        assert any("names sprites.png" in note for note in clip.notes) == bool(image)


def test_a_binary_property_list_reads_with_its_aliases(tmp_path):
    fields = cocos_fields("hero.png", pack(tmp_path / "hero.png", FRAMES, -1), 3)
    fields["frames"]["run_1.png"]["aliases"] = ["run_4.png"]
    (tmp_path / "hero.plist").write_bytes(plistlib.dumps(fields, fmt=plistlib.FMT_BINARY))
    assert same_frames(load_clip(tmp_path / "hero.png"), [*FRAMES, FRAMES[1]])


def test_every_page_opens_the_whole_atlas_and_a_lost_one_is_named(tmp_path):
    pages = {"hero.png": (FRAMES[:2], 1, 0), "hero2.png": (FRAMES[2:], 1, 2)}
    text = "".join(new_libgdx(name, pack(tmp_path / name, *how)) for name, how in pages.items())
    (tmp_path / "hero.atlas").write_text(text)
    assert same_frames(load_clip(tmp_path / "hero2.png"), FRAMES)
    (tmp_path / "hero2.png").unlink()
    with pytest.raises(InputError, match="hero2.png is missing"):
        load_clip(tmp_path / "hero.png")


@pytest.mark.parametrize("kind", ["sparrow", "cocos 3"])
def test_numbered_descriptors_join_only_if_they_share_out_an_animation(tmp_path, kind):
    first = written(tmp_path, kind, "hero-0", FRAMES[:2])
    written(tmp_path, kind, "hero-1", FRAMES[2:], first=2)
    assert same_frames(load_clip(first), FRAMES) and same_frames(load_clip(tmp_path), FRAMES)
    written(tmp_path, kind, "hero-1", FRAMES[2:], first=0)
    assert same_frames(load_clip(first), FRAMES[:2])


@pytest.mark.parametrize("opened", ["hero-0.xml", "hero-0.png", "."])
@pytest.mark.parametrize(
    ("lost", "left", "cause"),
    [
        ("hero-1.png", None, "hero-1.png is missing"),
        ("hero-1.xml", 150, "hero-1.xml"),
        ("hero-1.xml", None, "page 1"),
    ],
)
def test_a_page_that_is_missing_or_cut_off_is_named(tmp_path, opened, lost, left, cause):
    written(tmp_path, "sparrow", "hero-0", FRAMES[:2])
    written(tmp_path, "sparrow", "hero-1", FRAMES[2:], first=2)
    data = (tmp_path / lost).read_bytes()
    (tmp_path / lost).write_bytes(data[:left]) if left else (tmp_path / lost).unlink()
    with pytest.raises(InputError, match=cause if opened != "." else "hero-[01]"):
        load_clip(tmp_path / opened)


def test_every_page_of_a_long_multipack_joins_beside_a_stale_export(tmp_path):
    written(tmp_path, "sparrow", "hero", FRAMES)
    pages = [written(tmp_path, "sparrow", f"hero-{page}", FRAMES[:1], first=page) for page in range(70)]
    assert same_frames(load_clip(pages[0]), FRAMES[:1] * 70)


@pytest.mark.parametrize("size", [(300, 300), (64, 64 * len(FRAMES))])
def test_an_xml_uses_the_picture_that_it_names_and_not_a_portrait_of_its_own_name(tmp_path, size):
    path = written(tmp_path, "sparrow", "hero", image="hero_sheet.png")
    (tmp_path / "hero.png").rename(tmp_path / "hero_sheet.png")
    save(tmp_path / "hero.png", np.full((*size, 4), 255, np.uint8))
    assert same_frames(load_clip(path), FRAMES)


def test_a_renamed_xml_uses_its_own_image_and_not_the_one_that_it_names(tmp_path):
    save(tmp_path / "original.png", np.full((64, 256, 4), 255, np.uint8))
    assert same_frames(load_clip(written(tmp_path, "sparrow", image="original.png")), FRAMES)


_PIVOTED = {
    ".json": json.dumps(
        {
            "frames": {
                "a1": {"frame": {"x": 0, "y": 0, "w": 10, "h": 10}, "anchor": {"x": 0.2, "y": 0.3}},
                "a2": {"frame": {"x": 10, "y": 0, "w": 20, "h": 20}, "pivot": {"x": 0.75, "y": 0.25}},
            }
        }
    ),
    ".xml": '<TextureAtlas><SubTexture name="a1" x="0" y="0" width="10" height="10" pivotX="2" pivotY="3"/>'
    '<SubTexture name="a2" x="23" y="2" width="7" height="9"/>'
    '<SubTexture name="a3" x="10" y="0" width="20" height="20" pivotX="15" pivotY="5"/></TextureAtlas>',
    ".atlas": "dots.png\na1\nbounds:0,0,10,10\norigin:2,7\na2\nbounds:10,0,20,20\norigin:15,15\n",
    ".plist": plistlib.dumps(
        {
            "frames": {
                name: {"frame": box, "offset": "{0,0}", "sourceSize": size, "anchor": anchor}
                for name, box, size, anchor in (
                    ("a1", "{{0,0},{10,10}}", "{10,10}", "{0.2,0.7}"),
                    ("a2", "{{10,0},{20,20}}", "{20,20}", "{0.75,0.75}"),
                )
            }
        }
    ).decode(),
}


@pytest.mark.parametrize("suffix", _PIVOTED)
def test_pivots_line_the_frames_up(tmp_path, suffix):
    page = np.zeros((20, 30, 4), np.uint8)
    page[3, 2] = page[5, 25] = 255
    save(tmp_path / "dots.png", page)
    (tmp_path / f"dots{suffix}").write_text(_PIVOTED[suffix])
    frames = load_clip(tmp_path / "dots.png").frames
    assert [np.argwhere(frame[..., 3]).tolist() for frame in frames] == [[[5, 15]]] * len(frames)


def test_premultiplied_colour_is_restored(tmp_path):
    save(tmp_path / "a.png", np.full((2, 2, 4), (51, 0, 0, 51), np.uint8))
    (tmp_path / "a.atlas").write_text("a.png\npma:true\nglow\nbounds:0,0,2,2\n")
    assert load_clip(tmp_path / "a.atlas").frames[0][0, 0].tolist() == [255, 0, 0, 51]


def test_a_polygon_leaves_out_the_neighbour_in_its_rectangle(tmp_path):
    save(tmp_path / "a.png", np.full((12, 12, 4), 255, np.uint8))
    frame = {"frame": {"x": 2, "y": 2, "w": 10, "h": 10}, "triangles": [[0, 1, 2]]}
    frame["verticesUV"] = [[2, 2], [12, 2], [2, 12]]
    (tmp_path / "a.json").write_text(json.dumps({"frames": [frame]}))
    alpha = load_clip(tmp_path / "a.json").frames[0][..., 3]
    assert alpha[:5, :5].all() and not alpha[6:, 6:].any()


def test_animates_symbols_may_end_in_a_number_and_frames_may_be_blank_or_flipped(tmp_path):
    save(tmp_path / "a.png", FRAMES[0])
    whole = 'x="0" y="0" width="33" height="49"'
    (tmp_path / "a.xml").write_text(
        f'<TextureAtlas><SubTexture name="spin 10000" {whole}/><SubTexture name="spin 10001" {whole} flipX="true"/>'
        '<SubTexture name="spin 20000" x="0" y="0" width="0" height="0"/></TextureAtlas>'
    )
    clip = load_clip(tmp_path / "a.xml")
    assert same_frames(clip, [FRAMES[0], FRAMES[0][:, ::-1], FRAMES[0] * 0])
    assert list(clip.tags.values()) == [[0, 1], [2]]


@pytest.mark.parametrize(
    ("kind", "damage", "cause"),
    [
        ("sparrow", lambda text: text[:-40], "cut off"),
        ("sparrow", lambda text: text.replace('x="2"', 'x="two"'), "line 6: \"run0000\" has x = 'two'"),
        ("sparrow", lambda text: text.replace(' width="', ' w="', 1), "line 3: .* has no width"),
        ("sparrow", lambda text: text.replace("run0002", "R&D"), "line 4 is not valid XML"),
        ("sparrow", lambda text: re.sub(r'frameWidth="\d+', 'frameWidth="999999', text), "over the limit"),
        ("old libgdx", lambda text: text[:-30], "cut off"),
        ("new libgdx", lambda text: text.replace("rotate:90", "rotate:45"), "line 4: .*right angle"),
        ("new libgdx", lambda text: text.replace("bounds:2,", "bounds:900,"), "lies outside hero.png"),
        ("cocos 2", lambda text: text[:-300], "cut off"),
        ("cocos 3", lambda text: text.replace("spriteSourceSize", "size"), "'spriteSourceSize' is missing"),
    ],
)
def test_a_damaged_descriptor_is_refused_even_when_its_image_is_opened(tmp_path, kind, damage, cause):
    descriptor = written(tmp_path, kind)
    descriptor.write_text(damage(descriptor.read_text()))
    with pytest.raises(InputError, match=f"{descriptor.name}: .*{cause}"):
        load_clip(tmp_path / "hero.png")


@pytest.mark.parametrize("kind", ["sparrow", "cocos 2"])
def test_an_xml_entity_is_never_expanded(tmp_path, kind):
    descriptor = written(tmp_path, kind)
    laughs = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    body = re.sub(r"<[?!][^>]*>", "", descriptor.read_text()).replace("run", "&e9;")
    descriptor.write_text(f"<!DOCTYPE a [{laughs}]>{body}")
    with pytest.raises(InputError, match="entity"):
        load_clip(descriptor)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("atlases")


@pytest.mark.parametrize("kind", ["sparrow", "old libgdx", "new libgdx", "cocos 3"])
@given(data=st.data())
def test_changed_words_never_crash(folder, kind, data):
    descriptor = written(folder, kind, frames=FRAMES[:2])
    words = re.split(r"([\w.-]+)", descriptor.read_text())
    odd = st.sampled_from([*words, "", "0", "-1", "1e9", "nan", "9" * 30, "\0", "<array/>", "<true/>"])
    for at in data.draw(st.lists(st.integers(0, len(words) - 1), min_size=1, max_size=3)):
        words[at] = data.draw(odd)
    descriptor.write_text("".join(words))
    with pytest.MonkeyPatch.context() as patch, suppress(InputError):
        patch.setattr(limits, "MAX_HELD_PIXELS", 10**6)
        clip = load_clip(descriptor)
        assert all(frame.shape == (clip.height, clip.width, 4) for frame in clip.frames)
