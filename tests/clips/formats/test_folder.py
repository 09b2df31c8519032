import numpy as np
import pytest

from game.clips import load_clip
from game.clips.formats import folder
from game.clips.frame_names import tags_from_names
from inference.support.errors import InputError
from tests.clips.samples import same_frames, save, sheet_of, walker


@pytest.mark.parametrize(
    ("names", "tags"),
    [
        ("hero_idle_01 hero_run_01 hero_run_02", {"idle": [0], "run": [1, 2]}),
        ("hero_run_01 hero_run_02", {"run": [0, 1]}),
        ("heroRunLeft2 heroRunLeft10 heroRest1", {"RunLeft": [0, 1], "Rest": [2]}),
        ("Run(2) run(1) Idle(1)", {"Run": [1, 0], "Idle": [2]}),
        ("кот_бег_1 кот_бег_2 кот_сон_1", {"бег": [0, 1], "сон": [2]}),
        ("run_1@2x run_2@2x idle_1@2x", {"run": [0, 1], "idle": [2]}),
        ("000 001", {}),
        ("frame_1 frame_2", {}),
        ("a b c", {}),
    ],
)
def test_names_become_tags(names, tags):
    assert tags_from_names(names.split()) == tags


def test_unpadded_numbers_play_in_order_among_stray_files(tmp_path):
    frames = walker(12)
    for index, frame in enumerate(frames):
        save(tmp_path / f"мой кадр {index}.PNG", frame)
    save(tmp_path / "preview.png", frames[0])
    for name in ("Thumbs.db", "notes.txt", "._мой кадр 1.PNG", ".DS_Store", "source.aseprite"):
        (tmp_path / name).write_text("stray")
    clip = load_clip(tmp_path)
    assert same_frames(clip, frames)
    assert "preview.png" in clip.notes[0]


def test_a_lone_pose_gets_its_own_tag_and_a_pattern_leaves_it_out(tmp_path):
    for name, frame in zip(("hero_walk0", "hero_walk1", "hero_idle"), walker(3), strict=True):
        save(tmp_path / f"{name}.png", frame)
    assert load_clip(tmp_path).tags == {"idle": [0], "walk": [1, 2]}
    assert same_frames(load_clip(tmp_path / "hero_walk*.png"), walker(3)[:2])


def test_subfolders_become_tags(tmp_path):
    for name, frame in zip(("run/1", "run/2", "idle/1", "idle/2"), walker(4), strict=True):
        save(tmp_path / f"{name}.png", frame)
    assert load_clip(tmp_path).tags == {"idle": [0, 1], "run": [2, 3]}


@pytest.mark.parametrize("eager_pixels", [0, 10**6])
def test_smaller_frames_stand_at_the_bottom_centre(tmp_path, monkeypatch, eager_pixels):
    monkeypatch.setattr(folder, "_EAGER_PIXELS", eager_pixels)
    save(tmp_path / "1.png", np.full((2, 2, 4), 255, np.uint8))
    save(tmp_path / "2.png", np.full((3, 4, 4), 255, np.uint8))
    assert (load_clip(tmp_path).frames[0][..., 3] // 255).tolist() == [
        [0, 0, 0, 0],
        [0, 1, 1, 0],
        [0, 1, 1, 0],
    ]


def test_sixteen_bit_grey_is_scaled(tmp_path):
    for name in ("1.png", "2.png"):
        save(tmp_path / name, np.full((2, 2), 0x8000, np.uint16))
    assert load_clip(tmp_path).frames[0][0, 0].tolist() == [128, 128, 128, 255]


def test_a_damaged_frame_is_named(tmp_path):
    paths = [save(tmp_path / f"{index}.png", frame) for index, frame in enumerate(walker(3))]
    paths[1].write_bytes(paths[1].read_bytes()[:90])
    with pytest.raises(InputError, match=r"1\.png.*cut off"):
        load_clip(tmp_path)


def test_a_folder_of_clips_names_the_choice(tmp_path):
    for name in ("cat.gif", "dog.mp4"):
        (tmp_path / name).write_bytes(b"x")
    with pytest.raises(InputError, match="choose one of cat.gif, dog.mp4"):
        load_clip(tmp_path)


def test_the_same_frames_in_two_formats_name_the_choice(tmp_path):
    for name in ("1.png", "2.png", "1.jpg", "2.jpg"):
        save(tmp_path / name, walker(1)[0])
    with pytest.raises(InputError, match="same frame.*pattern"):
        load_clip(tmp_path)


def test_a_strip_for_each_animation_becomes_a_tag(tmp_path):
    strips = {
        "Hero_Attack1": 3,
        "Hero_Attack2": 4,
        "Hero_Hit": 1,
        "Hero_Idle (32x40)": 4,
        "Hero_Run_strip6": 6,
    }
    for name, count in strips.items():
        save(tmp_path / f"{name}.png", sheet_of(walker(count), count))
    save(tmp_path / "preview.png", np.full((90, 100, 4), 255, np.uint8))
    clip = load_clip(tmp_path)
    assert same_frames(clip, [frame for count in strips.values() for frame in walker(count)])
    lengths = {name: len(order) for name, order in clip.tags.items()}
    assert lengths == {"Attack1": 3, "Attack2": 4, "Hit": 1, "Idle": 4, "Run": 6}
    assert "preview.png" in clip.notes[1]


def test_wide_frames_are_not_taken_for_strips(tmp_path):
    frames = walker(4, (96, 40))
    for name, frame in zip(("idle_1", "idle_2", "run_1", "run_2"), frames, strict=True):
        save(tmp_path / f"{name}.png", frame)
    assert same_frames(load_clip(tmp_path), frames)


@pytest.mark.parametrize("name", ["hero_run.png", "hero_run_all.png", "hero_run_128.png", "hero_run.gif"])
def test_a_sheet_or_preview_among_its_own_frames_is_left_out(tmp_path, name):
    frames = walker(4)
    for index, frame in enumerate(frames):
        save(tmp_path / f"hero_run_{index}.png", frame)
    save(tmp_path / name, frames[0] if name.endswith(".gif") else sheet_of(frames, 2))
    clip = load_clip(tmp_path)
    assert same_frames(clip, frames) and name in clip.notes[0]


def test_a_first_frame_with_no_number_is_kept(tmp_path):
    for name, frame in zip(("hero.png", "hero (2).png", "hero (3).png"), walker(3), strict=True):
        save(tmp_path / name, frame)
    assert same_frames(load_clip(tmp_path), walker(3))


def test_a_frame_that_is_alone_in_its_subfolder_is_tagged_by_it(tmp_path):
    for name, frame in zip(
        ("up/0", "up/1", "down/0", "down/1", "down_idle/idle_down"), walker(5), strict=True
    ):
        save(tmp_path / f"{name}.png", frame)
    assert load_clip(tmp_path).tags == {"down": [0, 1], "down_idle": [2], "up": [3, 4]}
