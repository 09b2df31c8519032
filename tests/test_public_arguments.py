"""Every documented call refuses a bad argument with a short ValueError that names it."""

from fractions import Fraction
from functools import cache
from math import inf, nan

import numpy as np
import pygame
import pytest

from game.clips import load_clip
from game.pointer import GazePointer
from game.render import SteeredGroup, SteeredSprite
from game.render.figure import Acting, View, draw_figure, draw_shadow
from game.textures import Crowd, analyse, shipped
from inference.gaze import Calibration, Eyes, EyeTracker
from inference.inbetween import Inbetweener
from inference.posing import Pose, Poser, Skeleton
from inference.posing.export import export_motion
from inference.posing.pin_file import read_pins
from inference.posing.retarget import import_bvh
from tests.textures.footage import walker

koi, poser = cache(shipped.koi), cache(Poser)
POSE, SURFACE = Pose.rest(Skeleton()), pygame.Surface((8, 8))
_PAIR = np.array([[280.0, 240], [360, 240]])
EYES = Eyes(_PAIR, _PAIR, np.zeros(2), np.ones(2, bool), np.zeros(2), False, (640, 480), "classic", 0.0)
NOT_A_NUMBER = [nan, inf, None, "1", 1j, [1, 2], 10**400]
NOT_A_POINT = [(nan, 0), (0, inf), (1, 2, 3), 5, "12", (None, 1), (1j, 0), {"x": 1}, (1, (2, 3)), (1e300, 0)]
NOT_A_PATH = [None, 3, b"a.gif", ["a.gif"], "a\0.gif"]
NOT_A_CHOICE = ["", "other", 1, ["auto"], np.zeros(3)]


def step_from(position):
    crowd = Crowd(koi())
    crowd.positions[:] = position
    crowd.step((0, 0), 0.1)


CASES = [
    ("path", load_clip, NOT_A_PATH),
    ("sheet", lambda bad: load_clip("a.png", bad), ["32x32", (32, 32)]),
    ("clip", analyse, ["ball.gif", None, np.zeros((4, 8, 8, 4), np.uint8)]),
    ("cutout", lambda bad: analyse(walker(), cutout=bad), NOT_A_CHOICE),
    ("view", lambda bad: analyse(walker(), view=bad), NOT_A_CHOICE),
    ("progress", lambda bad: analyse(walker(), progress=bad), [True, "bar"]),
    ("texture", Crowd, [walker(), "ball.gif", None]),
    ("count", lambda bad: Crowd(koi(), bad), [2.5, -1, 10**9, *NOT_A_NUMBER]),
    ("controller", lambda bad: Crowd(koi(), controller=bad), NOT_A_CHOICE),
    ("seed", lambda bad: Crowd(koi(), seed=bad), [-1, 0.5, "a"]),
    ("room", lambda bad: Crowd(koi(), room=bad), [(0, 0), (-5, 100), *NOT_A_POINT]),
    ("scale", lambda bad: Crowd(koi(), scale=bad), [0, -1, 1e300, *NOT_A_NUMBER]),
    ("targets", lambda bad: Crowd(koi(), 3).step(bad, 0.1), NOT_A_POINT),
    ("dt_s", lambda bad: Crowd(koi()).step((0, 0), bad), [-1, *NOT_A_NUMBER]),
    ("positions", step_from, [nan, inf]),
    ("source", SteeredSprite, [SURFACE, *NOT_A_PATH]),
    ("position", lambda bad: SteeredSprite(koi(), bad), [(1e12, 0), *NOT_A_POINT]),
    ("position", lambda bad: setattr(SteeredSprite(koi()), "position", bad), [None, *NOT_A_POINT]),
    ("scale", lambda bad: SteeredSprite(koi(), scale=bad), [0, 5000]),
    ("target", lambda bad: SteeredSprite(koi()).update(bad, 0.1), NOT_A_POINT),
    ("stick", lambda bad: SteeredSprite(koi()).move(bad), [None, *NOT_A_POINT]),
    ("held", lambda bad: SteeredSprite(koi()).jump(bad), [None, "no", [True]]),
    ("velocity", lambda bad: SteeredSprite(koi()).push(bad), [None, *NOT_A_POINT]),
    ("target", lambda bad: SteeredGroup().update(bad, 0.1), NOT_A_POINT),
    ("camera", GazePointer, [-1, 0.5]),
    ("tracker", lambda bad: GazePointer(tracker=bad), NOT_A_CHOICE),
    ("profile", lambda bad: GazePointer(profile=bad), [3, "", "a/b"]),
    ("window", lambda bad: GazePointer(window=bad), [SURFACE, (640, 480)]),
    ("time_s", lambda bad: GazePointer().update(bad), NOT_A_NUMBER),
    ("point", lambda bad: GazePointer().confirm(bad), [None, *NOT_A_POINT]),
    ("tracker", EyeTracker, [None, *NOT_A_CHOICE]),
    ("frame", lambda bad: EyeTracker("classic").process(bad, 0), [None, SURFACE, np.zeros(5, np.uint8)]),
    ("time_s", lambda bad: EyeTracker("classic").process(np.zeros((8, 8), np.uint8), bad), NOT_A_NUMBER),
    ("samples", lambda bad: Calibration.fit(bad, [(0.5, 0.5)]), [None, EYES, [(1, 2)], "a"]),
    ("points", lambda bad: Calibration.fit([EYES], bad), [None, [(960, 540)], *([p] for p in NOT_A_POINT)]),
    ("eyes", Calibration.direct().point, [None, [EYES], (0.5, 0.5)]),
    ("samples", Calibration.direct().recentred, [None, EYES, [3]]),
    ("point", lambda bad: Calibration.direct().recentred([EYES], bad), NOT_A_POINT),
    ("model", Inbetweener, NOT_A_PATH),
    ("threads", lambda bad: Inbetweener(threads=bad), [-1, 1.5, None]),
    ("skeleton", Poser, [1.8, [1]]),
    ("models", lambda bad: Poser(models=bad), NOT_A_PATH),
    ("pins", lambda bad: poser().solve(bad), [None, [(0, 0, 0)]]),
    ("facing", lambda bad: poser().solve({}, bad), [(0, 0), *NOT_A_POINT]),
    ("batch", lambda bad: poser().solve_many(bad), [None, 3, {"head": (0, 1, 0)}]),
    ("factor", Skeleton().scaled, [-1, *NOT_A_NUMBER]),
    ("path", read_pins, NOT_A_PATH),
    ("path", import_bvh, NOT_A_PATH),
    ("skeleton", lambda bad: import_bvh("a.bvh", bad), [1.8]),
    ("path", lambda bad: export_motion(bad, [POSE], 30), NOT_A_PATH),
    (
        "poses",
        lambda bad: export_motion("a.bvh", bad, 30),
        [None, POSE, [], [1], [POSE, Pose.rest(Skeleton(shin=1))]],
    ),
    ("fps", lambda bad: export_motion("a.bvh", [POSE], bad), [0, *NOT_A_NUMBER]),
    *((name, lambda bad, name=name: View(**{name: bad}), [nan, None, (1, 2, 3, 4)]) for name in vars(View())),
    ("px_per_m", lambda bad: View(px_per_m=bad), [0, -1]),
    ("px_per_m", lambda bad: draw_figure(SURFACE, POSE, View(px_per_m=bad)), [1e6]),
    *((name, lambda bad, name=name: Acting(**{name: bad}), [nan, "a", (1,) * 4]) for name in vars(Acting())),
    ("surface", lambda bad: draw_figure(bad, POSE, View()), [None, np.zeros((8, 8, 4))]),
    ("pose", lambda bad: draw_shadow(SURFACE, bad, View()), [None, [POSE], POSE.positions]),
    ("view", lambda bad: draw_figure(SURFACE, POSE, bad), [None, Acting()]),
    ("acting", lambda bad: draw_figure(SURFACE, POSE, View(), bad), [None, {"smile": 1}]),
]


@pytest.mark.parametrize("name, call, values", CASES, ids=[case[0] for case in CASES])
def test_a_bad_argument_is_named_in_one_line(name, call, values, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for value in values:
        with pytest.raises(ValueError, match=rf"\b{name}\b") as refusal:
            call(value)
        assert "\n" not in str(refusal.value) and len(str(refusal.value)) < 200
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("point", [list, np.array, np.float32, pygame.Vector2])
@pytest.mark.parametrize("number", [np.float32, np.array, Fraction])
def test_any_kind_of_number_or_pair_steers_alike(point, number):
    def steered(point, number, whole):
        crowd = Crowd(koi(), whole(2), seed=whole(1), room=point((400, 300)), scale=number(0.5))
        sprite = SteeredSprite(koi(), point((20, 30)), scale=number(0.5))
        crowd.step([point((10, 10)), point((300, 200))], number(0.25))
        sprite.update(point((300, 200)), number(0.25))
        return crowd.positions.tolist(), sprite.position

    assert steered(point, number, np.int64) == steered(tuple, float, int)


def test_a_refused_position_leaves_the_sprite_where_it_was():
    sprite = SteeredSprite(koi(), (20, 30))
    with pytest.raises(ValueError):
        sprite.position = (inf, 0)
    assert sprite.position == (20, 30)
