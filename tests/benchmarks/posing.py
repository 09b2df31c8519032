"""The posing cascade beside two-bone IK, on the test performers: `python -m tests.benchmarks.posing`."""

import time

import numpy as np

from inference.posing import Poser
from tests.posing import measures
from tests.posing.measures import P4, P6, controls_for
from tests.shared_data import DATA

_DRAGS = 200
_TIMED_POSES, _REPEATS = 100, 9


def _quality(solve, truth):
    rows = {}
    for name, joints in (("P6", P6), ("P4", P4)):
        found = solve(controls_for(truth, joints))
        pinned = [measures.INDEX[joint] for joint in joints]
        rows[f"{name} error, cm"] = measures.error_cm(found, truth, joints)
        rows[f"{name} worst pin, mm"] = 1000 * np.linalg.norm(found - truth, axis=-1)[:, pinned].max()
        rows[f"{name} mean bone error, mm"] = measures.bone_errors_mm(found).mean()
        given = solve(controls_for(truth, joints, with_facing=True))
        rows[f"{name} error with the facing set, cm"] = measures.error_cm(given, truth, joints)
        steps = measures.largest_steps_m(
            solve, measures.drags(truth, joints, _DRAGS, np.random.default_rng(0))
        )
        rows[f"{name} pops in {_DRAGS} drags"] = (steps > measures.POP_M).sum()
    rows["leak, mm"] = measures.leak_mm(solve, truth[::10], np.random.default_rng(0))
    return rows


def _times_ms(jobs):
    """The least processor time of each job, taken in turns so that a busy machine slows them alike."""
    best = [np.inf] * len(jobs)
    for _ in range(_REPEATS):
        for at, job in enumerate(jobs):
            start = time.thread_time()
            job()
            best[at] = min(best[at], 1000 * (time.thread_time() - start))
    return best


def _network_calls(poser, batch):
    """Each network that solving these one by one runs, with the very inputs that it gets."""
    calls, networks = [], poser.networks

    def spy(network):
        return lambda vectors: (calls.append((network, vectors.copy())), network(vectors))[1]

    poser.networks = {name: spy(network) for name, network in networks.items()}
    for each in batch:
        poser.solve(each.pins)
    poser.networks = networks
    return calls


def _speed(poser, truth, name, joints):
    batch = controls_for(truth[:: len(truth) // _TIMED_POSES][:_TIMED_POSES], joints)
    calls = _network_calls(poser, batch)
    solves, networks, together, baseline = _times_ms(
        [
            lambda: [poser.solve(each.pins) for each in batch],
            lambda: [network(vectors) for network, vectors in calls],
            lambda: poser.solve_many(each.pins for each in batch),
            lambda: [measures.two_bone_ik([each]) for each in batch],
        ]
    )
    print(
        f"{name}: a solve takes {solves / len(batch):.2f} ms, which is {solves / networks:.1f} times its networks "
        f"and {solves / baseline:.1f} times two-bone IK; "
        f"{len(batch)} in a batch take {together / solves * len(batch):.1f} solves"
    )


def main():
    poser, truth = Poser(), measures.unseen_poses(DATA)
    ours = _quality(lambda batch: poser.solve_many(batch).points, truth)
    baseline = _quality(measures.two_bone_ik, truth)
    print(f"{f'{len(truth)} poses':<38}{'cascade':>10}{'two-bone IK':>14}")
    for name, value in ours.items():
        print(f"{name:<38}{value:>10.2f}{baseline[name]:>14.2f}")
    for name, joints in (("P6", P6), ("P4", P4)):
        _speed(poser, truth, name, joints)


if __name__ == "__main__":
    main()
