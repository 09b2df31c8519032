"""How well each controller steers: the open-field mouse, the koi, and a faint subject that pauses for long."""

import tempfile
from pathlib import Path

from game.clips import load_clip
from game.clips.animation_writer import write_animation
from game.textures import analyse, shipped
from game.textures.controllers import CONTROLLERS
from tests.benchmarks.steering_trial import HEADER, row, trial
from tests.shared_data import DATA
from tests.textures.footage import FRAME_MS, film, floor, wander

ROOM = (640, 480)


def write_faint_footage(path, frames=10_000):
    """An 18 px subject, about 25 grey levels darker than a noisy floor, that pauses for 5 to 40 s."""
    with write_animation(path, ROOM, opaque=True) as writer:
        for frame in film(
            wander(frames, ROOM, 80, (5, 40), seed=3), floor(ROOM), 18, (112, 108, 100), noise=3
        ):
            writer.add(frame, FRAME_MS)


def report(title, texture, room, reach_px):
    print(f"\n{title}\n{'':10} {HEADER}  in 0.25 s")
    for controller in CONTROLLERS:
        score = trial(texture, controller, room, reach_px)
        print(f"{controller:10} {row(score)}  {score.reached(0.25):9.0%}")


def main():
    report("Open-field mouse, to 40 px", analyse(load_clip(DATA / "clips" / "mouse_openfield.mp4")), ROOM, 40)
    report("Koi at 1280x720, to 60 px", shipped.koi(), (1280, 720), 60)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "faint.mp4"
        write_faint_footage(path)
        report("10,000 frames of a faint subject, to 40 px", analyse(load_clip(path)), ROOM, 40)


if __name__ == "__main__":
    main()
