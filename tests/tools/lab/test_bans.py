from game.clips import Clip
from game.textures import Crowd, analyse
from game.textures.feel import Feel
from tests.clips.samples import walker


def test_a_drawn_cycle_makes_no_banned_cut():
    tags = {"run": range(8), "idle": range(8, 12)}
    texture = analyse(Clip.from_frames(walker(8) + walker(4, lean=1), 80, tags))

    def cuts(banned):
        crowd, made = Crowd(texture, feel=Feel(banned=banned)), set()
        for tick in range(480):
            crowd.step((40 * (tick // 120 % 2), 20), 1 / 60)
            if crowd.cut[0]:
                made.add((int(crowd.cursor.previous[0]), int(crowd.frames[0])))
        return made

    usual = cuts(())
    others = cuts(tuple(usual))
    assert usual and others and not usual & others
