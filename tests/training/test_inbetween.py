import importlib.util

import numpy as np
import pytest
from PIL import Image

from inference.gltf.model import load_model
from inference.inbetween import Inbetweener
from inference.support.errors import InputError
from inference.support.flow import warp
from inference.training.inbetween.__main__ import main
from inference.training.inbetween.corpus import read_own_clips
from inference.training.inbetween.motion_examples import draw_motion_example
from inference.training.inbetween.renders import Take
from inference.training.inbetween.sketch_examples import draw_sketch_examples
from inference.training.inbetween.windows import Shelf
from tests.benchmarks.inbetweens import ssim
from tests.inbetween.art import ball, centre, flattened
from tests.shared_data import DATA, needs_shared


@pytest.fixture
def clips(tmp_path):
    (tmp_path / "clips" / "roll").mkdir(parents=True)
    for number in (8, 9, 10, 11):
        Image.fromarray(ball(4 * number)).save(tmp_path / "clips" / "roll" / f"roll{number}.PNG")
    (tmp_path / "clips" / "notes.txt").write_text("stray")
    return tmp_path / "clips"


def test_own_frames_are_read_in_number_order(clips):
    (reel,) = read_own_clips(clips)
    assert [round(centre(frame)[0]) for frame in reel.frames] == [32, 36, 40, 44]
    with pytest.raises(InputError, match="no clip of 3 frames"):
        read_own_clips(clips / "nowhere")


@pytest.mark.parametrize("draw", [draw_motion_example, draw_sketch_examples])
def test_the_same_seed_draws_the_same_examples(clips, draw):
    shelf = Shelf(read_own_clips(clips))
    first, again, other = (draw(shelf, np.random.default_rng(seed))[0] for seed in (1, 1, 2))
    assert np.array_equal(first.truth, again.truth)
    assert not np.array_equal(first.truth, other.truth)


@needs_shared
def test_a_renders_true_flow_holds_wherever_a_pixel_is_not_hidden():
    fox = load_model(DATA / "models" / "train" / "fox.glb")
    misses = {1: [], -1: []}
    for seed in range(4):
        take = Take(np.random.default_rng(seed), [fox], [0, 0.5, 1], 96, (0.9, 0.9))
        flows = take.flows(0, 2, 1).astype(np.float32)
        miss = np.abs(warp(take.frame(2), flows[..., :2].copy()).astype(int) - take.frame(0)).mean(2)
        for shows, found in misses.items():
            found.extend(miss[flows[..., 3] == shows])
    assert len(misses[1]) > 5 * len(misses[-1]) > 0 and np.median(misses[1]) < min(12, np.median(misses[-1]))


@pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="training needs the train extra")
def test_fine_tuning_resumes_and_exports_a_working_model(clips, tmp_path, capsys):
    for steps in ("1", "2"):
        assert main(["--clips", str(clips), "--out", str(tmp_path / "run"), "--steps", steps]) == 0
    assert capsys.readouterr().out.count("Step ") == 4
    (frame,) = Inbetweener(tmp_path / "run" / "inbetween.onnx").between(ball(34), ball(42), 1)
    assert centre(frame)[0] == pytest.approx(38, abs=1)
    assert Image.open(tmp_path / "run" / "mover-loss.png").width > 100


def test_the_benchmarks_ssim_is_scikit_images():
    metrics = pytest.importorskip("skimage.metrics")
    frames = [flattened(ball(x)) for x in (34, 37)]
    floats = [frame[..., :3] / 255 for frame in frames]
    theirs = [metrics.structural_similarity(*floats, channel_axis=2, data_range=span) for span in (1, 2)]
    assert ssim(*frames) == pytest.approx(theirs, abs=1e-9)
