import numpy as np

from inference.puppet.network import JOINTS, KINDS, SIDE_PX
from inference.training.puppet.examples import example


def test_generated_wrists_and_ankles_lie_on_their_own_limbs():
    gaps_px = []
    for each in map(example, range(40)):
        under, arms = each["labels"]
        assert (KINDS[each["facts"][0]] == "nothing") == (not under.any())
        limbs = {"l_wrist": np.isin(arms, (1, 3)), "r_wrist": np.isin(arms, (2, 4))}
        for name, own in (limbs | {"l_ankle": under == 3, "r_ankle": under == 4}).items():
            if own.any():
                place = SIDE_PX * each["joints"][JOINTS.index(name)]
                gaps_px.append(np.linalg.norm(np.argwhere(own)[:, ::-1] - place, axis=1).min())
    assert len(gaps_px) > 80 and np.percentile(gaps_px, 90) < 3
