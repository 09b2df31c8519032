"""Trains the networks in the cascade's own order, each on what the ones before it really give."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inference.posing.body import STANDARD, Body
from inference.posing.cascade import CASCADE, Stage
from inference.posing.network import Network
from inference.posing.pose import Poses
from inference.posing.skeleton import INDEX
from inference.training.posing import mlp
from inference.training.posing.augment import draw, draw_locomotion
from inference.training.posing.lessons import LESSONS
from inference.training.posing.mocap import Mocap

_CHUNK = 2000
_WRISTS, _TRUNK = ("l_wrist", "r_wrist"), ("pelvis", "neck")
_HANDS_AND_FEET = ("l_wrist", "r_wrist", "l_ankle", "r_ankle")


@dataclass(frozen=True)
class _Use:
    """One way in which people set controls. Both ankles are always pinned."""

    share: float
    pins: tuple[str, ...]
    has_facing: bool
    turns: tuple[str, ...] = ()


_USES = (
    _Use(0.06, (), True),
    _Use(0.03, ("l_wrist",), True),
    _Use(0.03, ("r_wrist",), True),
    _Use(0.32, _WRISTS, False),
    _Use(0.06, _WRISTS, True),
    _Use(0.02, (*_WRISTS, "pelvis"), False),
    _Use(0.02, (*_WRISTS, "neck"), False),
    _Use(0.32, _WRISTS + _TRUNK, False),
    _Use(0.06, _WRISTS + _TRUNK, True, ("head",)),
    _Use(0.04, _WRISTS + _TRUNK, True, ("head", *_HANDS_AND_FEET)),
    _Use(0.02, _WRISTS + _TRUNK, True, ("l_wrist", "r_ankle", "pelvis")),
    _Use(0.02, _WRISTS + _TRUNK, True, ("r_wrist", "l_ankle", "chest")),
)


def train(
    mocap: Mocap, folder: Path, poses: int, steps: int, seed: int, report: Callable[[str], None]
) -> None:
    rng = np.random.default_rng(seed)
    cases = [case for use in _USES for case in _cases(mocap, use, max(round(poses * use.share), 8), rng)]
    for index, step in enumerate(CASCADE):
        if not isinstance(step, Stage):
            for body, _ in cases:
                step(body)
            continue
        lesson, path = LESSONS[step.name], folder / f"{step.name}.onnx"
        asked = [
            (body, truth, step.inputs(body).astype("f4")) for body, truth in cases if step.is_needed(body)
        ]
        # With no wrist pinned the pose is a walk; a guessed wrist beside a pinned one must stay one too.
        taught = [case for case in asked if step.name != "wrists" or len(case[0].pinned) == 2]
        columns = zip(
            *(_rows(inputs, *lesson.answer(body, truth)) for body, truth, inputs in taught), strict=True
        )
        inputs, answers, weights = map(np.concatenate, columns)
        report(f"{step.name}: {len(inputs)} examples")
        layers = mlp.fit(inputs, answers, weights, lesson.hidden, round(steps * lesson.passes), seed + index)
        mlp.export(layers, lesson.mirror, path)
        network = Network(path)
        for body, _, inputs in asked:
            step.take(body, network(inputs))


def _cases(mocap: Mocap, use: _Use, count: int, rng: np.random.Generator) -> list[tuple[Body, Poses]]:
    cases = []
    for start in range(0, count, _CHUNK):
        truth = (draw if use.pins else draw_locomotion)(mocap, min(_CHUNK, count - start), rng)
        pins = {name: truth.points[:, INDEX[name]] for name in ("l_ankle", "r_ankle", *use.pins)}
        turns = {name: truth.frames[:, INDEX[name]] for name in use.turns}
        cases.append(
            (Body(STANDARD, pins, truth.facing if use.has_facing else None, turns, len(truth)), truth)
        )
    return cases


def _rows(inputs: np.ndarray, answers: np.ndarray, weights: np.ndarray | float) -> list[np.ndarray]:
    weights = np.broadcast_to(weights, answers.shape[:-1]).reshape(-1, answers.shape[-2])
    arrays = (inputs.reshape(len(weights), -1, 3), answers.reshape(len(weights), -1, 3), weights)
    return [array.astype(np.float32) for array in arrays]
