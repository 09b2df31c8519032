"""The four parts of SAM 2.1 as ONNX sessions, on square pictures of `SIDE` pixels."""

import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from inference.subject.weights import check_weights, read_weights
from inference.support.folders import ASSETS
from inference.support.sessions import graphics_card, open_session

GRAPHS = ASSETS / "models" / "subject"
SIDE = 448
NO_POINT, LEAVE_OUT, KEEP, BOX_START, BOX_END = range(5)
_PARTS, _HEAVY_PARTS = ("encoder", "recall", "decoder", "memorise"), ("encoder", "recall")
_LEAST_AGREEMENT = 0.95


@dataclass(frozen=True, eq=False)
class Features:
    fine: np.ndarray  # (1, SIDE / 4, SIDE / 4, 32)
    middle: np.ndarray  # (1, SIDE / 8, SIDE / 8, 64)
    coarse: np.ndarray  # ((SIDE / 16)², 256)


@dataclass(frozen=True, eq=False)
class Rivals:
    """Four readings of a prompt. The first is meant for a box or several clicks, and the rest for less."""

    logits: np.ndarray  # (4, SIDE / 4, SIDE / 4), above 0 on the subject
    overlaps: np.ndarray  # (4,), each one's expected intersection over union with the truth
    pointers: np.ndarray  # (4, 256), what each takes the subject to be
    presence: np.ndarray  # (1,), above 0 if the subject shows at all


def graph_name(part: str, integers: bool) -> str:
    return f"{part}-int8.onnx" if integers and part != "decoder" else f"{part}.onnx"


class Network:
    """Raises `ModelMissing` without the weights. A processor runs the 8-bit graphs."""

    size = (SIDE, SIDE)

    def __init__(self) -> None:
        check_weights()
        self._sessions = {part: _open(part) for part in _PARTS}
        self._on_card: dict[str, Any] = {}
        if card := graphics_card():
            self._move_to(card)

    def _move_to(self, card: str) -> None:
        """A provider may be offered and yet lack its driver, round too coarsely or be slow. So it has a trial."""
        wanted, wanted_s = self._trial()
        # ONNX Runtime's errors share no narrower base class.
        with suppress(Exception):
            self._on_card = {part: _open(part, card) for part in _HEAVY_PARTS}
            self._trial()
            found, found_s = self._trial()
            if found_s < wanted_s and np.corrcoef(wanted.ravel(), found.ravel())[0, 1] > _LEAST_AGREEMENT:
                return
        self._on_card = {}

    def _trial(self) -> tuple[np.ndarray, float]:
        started_s = time.perf_counter()
        ramps = np.indices(self.size) * 255 / SIDE
        disc = np.hypot(*(ramps - 128)) < 64
        features = self.encode(np.dstack([*ramps, 255 * disc]))
        recalled = self.recall(features, [self.memorise(features, disc)], [0], [np.zeros(256)], [1])
        return recalled, time.perf_counter() - started_s

    def encode(self, rgb: np.ndarray) -> Features:
        return Features(*self._run("encoder", picture=rgb[None].astype(np.float32)))

    def decode(
        self,
        features: Features,
        points: Sequence[Sequence[float]] = ((0, 0),),
        labels: Sequence[int] = (NO_POINT,),
        recalled: np.ndarray | None = None,
    ) -> Rivals:
        """`points` are shares of the picture's sides."""
        return Rivals(
            *self._run(
                "decoder",
                coarse=features.coarse if recalled is None else recalled,
                middle=features.middle,
                fine=features.fine,
                fresh=np.array([recalled is None], np.float32),
                points=np.array([*points, (0, 0)], np.float32),
                labels=np.array([*labels, NO_POINT], np.int64),
            )
        )

    def memorise(self, features: Features, mask: np.ndarray) -> np.ndarray:
        """`mask` is (SIDE, SIDE) in 0..1."""
        return self._run("memorise", coarse=features.coarse, mask=mask[None, :, :, None].astype(np.float32))[
            0
        ]

    def recall(
        self,
        features: Features,
        memories: Sequence[np.ndarray],
        slots: Sequence[int],
        pointers: Sequence[np.ndarray],
        ages: Sequence[int],
    ) -> np.ndarray:
        return self._run(
            "recall",
            coarse=features.coarse,
            memories=np.array(memories, np.float32),
            slots=np.array(slots, np.int64),
            pointers=np.array(pointers, np.float32),
            ages=np.array(ages, np.float32),
        )[0]

    def _run(self, part: str, **inputs: np.ndarray) -> list[np.ndarray]:
        """A card that has passed its trial may still run out of memory or overflow. The processor then takes over."""
        if part in self._on_card:
            with suppress(Exception):
                outputs = self._on_card[part].run(None, inputs)
                if all(np.isfinite(output).all() for output in outputs):
                    return outputs
            self._on_card = {}
        return self._sessions[part].run(None, inputs)


def _open(part: str, card: str | None = None) -> Any:
    weights = read_weights()
    named = {name: weights[name] for name in json.loads((GRAPHS / "weights.json").read_bytes())[part]}
    # More than four gain little. A worker yields to its window, so no core is set aside for that.
    threads = min(4, os.cpu_count() or 1)
    return open_session(
        GRAPHS / graph_name(part, integers=card is None),
        threads,
        part == "recall",
        weights=named,
        provider=card,
    )
