from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from game.clips import SheetOptions, load_clip
from game.clips.formats.sheet import UnclearSheet
from inference.support.errors import InputError
from tests.clips.samples import same_frames, save, sheet_of, walker


@pytest.mark.parametrize(
    "layout",
    [
        {"columns": 10},
        {"columns": 1},
        {"columns": 4},
        {"columns": 4, "margin": 1, "spacing": 1},
        {"columns": 5, "margin": 3, "spacing": 2},
        {"columns": 4, "backdrop": (255, 0, 255)},
        {"columns": 4, "spacing": 1, "backdrop": (0, 90, 90)},
    ],
    ids=str,
)
def test_the_grid_and_key_are_detected(tmp_path, layout):
    assert same_frames(load_clip(save(tmp_path / "s.png", sheet_of(walker(10), **layout))), walker(10))


def test_one_picture_is_one_frame_and_keeps_its_background(tmp_path):
    picture = sheet_of(walker(1, (90, 120)), 1, backdrop=(255, 255, 255))
    assert same_frames(load_clip(save(tmp_path / "s.png", picture)), [picture])


def test_rows_of_different_lengths_become_tags(tmp_path):
    frames = walker(6)
    cells = [*frames[:2], frames[0] * 0, frames[0] * 0, *frames[2:]]
    clip = load_clip(save(tmp_path / "s.png", sheet_of(cells, 4)))
    assert same_frames(clip, frames)
    assert clip.tags == {"row 1": [0, 1], "row 2": [2, 3, 4, 5]}


def test_corrections_override_detection(tmp_path):
    path = save(tmp_path / "s.png", sheet_of(walker(6), 3, margin=2, spacing=4, backdrop=(0, 255, 0)))
    pairs = {"cell": "32x40", "margin": "2", "spacing": "4", "frames": "5", "fps": "20", "tag": "run=4-2"}
    clip = load_clip(path, SheetOptions.from_pairs(pairs.items()))
    assert same_frames(clip, walker(6)[:5])
    assert (clip.durations_ms, clip.tags) == ([50] * 5, {"run": [4, 3, 2]})
    assert load_clip(path, SheetOptions(grid=(3, 2), key="none")).frames[0][0, 0].tolist() == [0, 255, 0, 255]


def test_a_correction_that_cannot_hold_says_why(tmp_path):
    path = save(tmp_path / "s.png", sheet_of(walker(4), 4))
    with pytest.raises(InputError, match="do not fit in its 128x40"):
        load_clip(path, SheetOptions(cell=(32, 64)))
    with pytest.raises(InputError, match="reaches frame 9, but the last is 3"):
        load_clip(path, SheetOptions(tags=(("run", 0, 9),)))


def test_naming_frames_keeps_their_speed(tmp_path):
    path = save(tmp_path / "s.png", sheet_of(walker(30), 6))
    assert load_clip(path, SheetOptions(tags=(("run", 0, 7),))).playback_ms.sum() == 1000


def test_options_survive_as_text():
    options = SheetOptions((8, 9), None, 0, 2, (255, 0, 255), 7, 12.5, (("walk = left", 3, 1),))
    assert SheetOptions.from_fields(options.to_fields()) == options


@given(st.integers(1, 70), st.integers(1, 70), st.sampled_from([0.02, 0.5, 1.0]), st.integers(0, 99))
def test_any_image_is_cut_with_no_pixel_twice_or_is_asked_about(
    tmp_path_factory, width, height, density, seed
):
    rng = np.random.default_rng(seed)
    pixels = rng.integers(1, 256, (height, width, 4), np.uint8) * (rng.random((height, width, 1)) < density)
    pixels[0, 0] = 255
    with suppress(UnclearSheet):
        clip = load_clip(save(tmp_path_factory.mktemp("noise") / "s.png", pixels))
        assert sum(np.count_nonzero(frame[..., 3]) for frame in clip.frames) <= np.count_nonzero(
            pixels[..., 3]
        )


def test_two_unlike_rows_are_two_animations_but_a_shadow_is_no_row(tmp_path):
    upper, lower, shadow = np.zeros((3, 32, 32, 4), np.uint8)
    upper[3:18, 9:22] = lower[16:30, 8:23] = shadow[20:23, 9:22] = (200, 80, 40, 255)
    rows = np.vstack([sheet_of([upper] * 5, 5), sheet_of([lower] * 3, 5)])
    assert same_frames(load_clip(save(tmp_path / "rows.png", rows)), [upper] * 5 + [lower] * 3)
    hovering = np.vstack([sheet_of([upper] * 5, 5), sheet_of([shadow] * 5, 5)])
    assert load_clip(save(tmp_path / "hovering.png", hovering)).height == 64


@pytest.mark.parametrize(("columns", "margin", "spacing"), [(4, 4, 4), (4, 6, 0), (8, 10, 4)])
def test_frames_do_not_drift_when_a_plain_pitch_would_also_divide_the_sheet(
    tmp_path, columns, margin, spacing
):
    frames = walker(8, (48, 56))
    assert same_frames(
        load_clip(save(tmp_path / "a.png", sheet_of(frames, columns, margin, spacing))), frames
    )


def test_a_packed_atlas_with_no_descriptor_is_not_cut_into_a_grid(tmp_path):
    sheet, random = np.zeros((226, 100, 4), np.uint8), np.random.default_rng(0)
    for row in range(4):
        x = 2
        for width in random.integers(18, 40, 2):
            sheet[2 + 56 * row :][:54, x : x + width] = 200
            x += width + 2
    with pytest.raises(InputError, match="8 sprites on no regular grid.*--cell"):
        load_clip(save(tmp_path / "a.png", sheet))


def figures(count):
    """Cropped to their art. The black eye stays put while an arm reaches out ever further."""
    for number in range(count):
        figure = np.zeros((40, 14 + 2 * (number % 5), 4), np.uint8)
        figure[:10, 2:12] = (240, 200, 150, 255)
        figure[10:26, :13], figure[26:, 3:10] = (200, 40, 40, 255), (40, 60, 200, 255)
        figure[4, 9], figure[13:16, 13:] = (0, 0, 0, 255), (240, 200, 150, 255)
        yield figure


def set_out(corners, size=(300, 130)):
    sheet = np.zeros((size[1], size[0], 4), np.uint8)
    for figure, (x, y) in zip(figures(len(corners)), corners, strict=True):
        sheet[y : y + len(figure), x : x + figure.shape[1]] = figure
    return sheet


def areas(frames):
    return [np.count_nonzero(frame[..., 3]) for frame in frames]


UNEVEN = [(5, 6), (41, 4), (66, 7), (118, 6), (150, 5), (9, 70), (33, 72), (80, 69), (109, 70), (161, 71)]


def test_unevenly_spaced_sprites_are_frames_in_reading_order_and_do_not_jitter(tmp_path):
    sheet = set_out(UNEVEN)
    sheet[120:122, 280:282] = 255
    clip = load_clip(save(tmp_path / "s.png", sheet))
    assert areas(clip.frames) == areas(figures(10))
    assert len({tuple(np.argwhere((frame == (0, 0, 0, 255)).all(2))[0]) for frame in clip.frames}) == 1


def test_two_by_two_is_four_frames(tmp_path):
    sheet = set_out([(14, 4), (60, 4), (16, 50), (58, 50)], (92, 92))
    assert areas(load_clip(save(tmp_path / "s.png", sheet)).frames) == areas(figures(4))


@pytest.mark.parametrize("saved", ["noisy", "JPEG", "WEBP"])
@pytest.mark.parametrize("key", [(20, 240, 20), (255, 255, 255)])
def test_a_key_colour_may_vary(tmp_path, saved, key):
    art = (
        set_out([(12 + 48 * (n % 3), 4 + 48 * (n // 3)) for n in range(6)], (144, 96))
        .repeat(2, 0)
        .repeat(2, 1)
    )
    noise = np.random.default_rng(0).integers(-2, 3, (*art.shape[:2], 3)) * (saved == "noisy")
    flat = np.where(art[..., 3:] > 0, art[..., :3], np.clip(key + noise, 0, 255)).astype(np.uint8)
    Image.fromarray(flat).save(tmp_path / "s.png", saved.replace("noisy", "PNG"), quality=85)
    assert areas(load_clip(tmp_path / "s.png").frames) == pytest.approx(
        np.multiply(areas(figures(6)), 4), rel=0.1
    )


@pytest.mark.parametrize("backdrop", [(0, 0, 0, 0), (0, 128, 128, 255)])
@pytest.mark.parametrize("corners", [UNEVEN[:9], [(12 + 40 * (n % 5), 12 + 64 * (n // 5)) for n in range(9)]])
def test_captions_are_not_frames(tmp_path, backdrop, corners):
    image = Image.alpha_composite(Image.new("RGBA", (300, 130), backdrop), Image.fromarray(set_out(corners)))
    for y, words in ((20, "standing, loops"), (85, "hop")):
        ImageDraw.Draw(image).text((215, y), words, "white", font_size=11)
    clip = load_clip(save(tmp_path / "s.png", np.asarray(image)))
    assert areas(clip.frames) == areas(figures(9)) and "its captions are left out" in clip.notes


def test_blank_cells_are_no_frames_unless_the_grid_is_the_users(tmp_path):
    frames = walker(7)
    path = save(tmp_path / "s.png", sheet_of([*frames[:3], frames[0] * 0, *frames[3:]], 8))
    assert same_frames(load_clip(path), frames)
    assert len(load_clip(path, SheetOptions(cell=(32, 40))).frames) == 8


def test_a_caption_in_a_cell_leaves_the_key_colour_transparent(tmp_path):
    cells = [np.pad(frame, ((24, 0), (16, 16), (0, 0))) for frame in walker(8)]
    image = Image.fromarray(sheet_of(cells, 4, backdrop=(255, 0, 255)))
    ImageDraw.Draw(image).text((4, 1), "walking", "white", font_size=11)
    assert same_frames(load_clip(save(tmp_path / "s.png", np.asarray(image))), cells)


def test_sparks_in_the_sprites_own_colour_are_no_caption(tmp_path):
    sheet = set_out([(24 + 64 * n, 22) for n in range(5)], (320, 64))
    for x in range(148, 172, 3):
        sheet[3 + x % 2 : 11, x : x + 2] = (200, 40, 40, 255)
    assert sum(areas(load_clip(save(tmp_path / "s.png", sheet)).frames)) == areas([sheet])[0]


def test_a_jumble_of_unlike_sprites_is_asked_about(tmp_path):
    sheet = set_out(UNEVEN, (400, 230))
    sheet[130:220, 10:390] = (30, 90, 30, 255)
    with pytest.raises(UnclearSheet):
        load_clip(save(tmp_path / "s.png", sheet))


def test_the_pixels_of_an_enlarged_picture_are_not_tiles(tmp_path):
    picture = np.random.default_rng(0).integers(0, 4, (12, 12, 4), np.uint8) * 80 | (0, 0, 0, 255)
    with suppress(UnclearSheet):
        enlarged = picture.astype(np.uint8).repeat(12, 0).repeat(12, 1)
        assert len(load_clip(save(tmp_path / "s.png", enlarged)).frames) == 1


def test_loose_sprites_do_not_lose_what_they_shoot(tmp_path):
    sheet = set_out([(x, 5) for x in (5, 131, 236, 370, 471, 601)], (720, 50))
    for x in (5, 131, 236, 370, 471, 601):
        sheet[20:26, x + 50 : x + 58] = (250, 250, 0, 255)
    with suppress(UnclearSheet):
        assert sum(areas(load_clip(save(tmp_path / "s.png", sheet)).frames)) == areas([sheet])[0]


def test_a_dark_picture_is_one_frame(tmp_path):
    assert len(load_clip(save(tmp_path / "s.png", np.full((64, 64, 3), (0, 48, 0), np.uint8))).frames) == 1
