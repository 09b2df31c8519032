"""Runs the trained network: its mover for a frame with no sketch, and its painter for one with a sketch."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from inference.inbetween.evidence import Evidence
from inference.inbetween.motion import Motion
from inference.inbetween.request import SHIPPED_MODEL
from inference.support.errors import InputError
from inference.support.flow import pixel_grid
from inference.support.sessions import open_session

# Every model has a painter's inputs. One that was fine-tuned with the first release has no others.
_PAINTER_INPUTS = {"keys", "warped", "flows", "sketch", "facts", "grid", "code_gain"}


class Prediction(NamedTuple):
    flows: np.ndarray  # float32 (2, H, W, 2): to the first keyframe and to the last
    first_share: np.ndarray  # float32 (H, W): how much of each pixel comes from the first keyframe
    ink: np.ndarray | None = None  # float32 (H, W, 4) in 0..255; an older model's mover only warps


class Model:
    def __init__(self, path: Path, threads: int = 1, constant_codes: bool = False) -> None:
        """`constant_codes` cuts the decoders off from the encoders, to measure what the codes are worth."""
        self._session = open_session(path, threads, varying_sizes=True)
        shapes = {given.name: given.shape for given in self._session.get_inputs()}
        if not shapes.keys() >= _PAINTER_INPUTS:
            raise InputError(f"{path}: not a Gazeling in-between model")
        self._mover = None if "hints" in shapes else Model(SHIPPED_MODEL, threads)
        older = "extra" in [output.name for output in self._session.get_outputs()]
        self._outputs = ["flow", "share", "extra" if older else "ink"]
        self._unused = {
            name: np.zeros([n if isinstance(n, int) else 0 for n in shape], np.float32)
            for name, shape in shapes.items()
        } | {"code_gain": np.array(not constant_codes, np.float32)}

    def move(self, motion: Motion, time: float) -> Prediction:
        if self._mover:
            return self._mover.move(motion, time)
        return self._run(
            keys=_planes(motion.keys),
            outer=_planes(motion.outer),
            hints=np.moveaxis(motion.hints, -1, 1).copy(),
            facts=np.array([[time, 0, 0, 0]], np.float32),
            sketched=np.array(False),
        )

    def paint(self, evidence: Evidence) -> Prediction:
        grid = pixel_grid(*evidence.sketch.shape[:2])
        keys = _planes(evidence.keys)
        warped = np.empty((*evidence.flows.shape[:2], *keys.shape[1:]), np.float32)
        for key, rival in np.ndindex(warped.shape[:2]):
            places = cv2.convertMaps(grid + evidence.flows[key, rival], np.empty(0), cv2.CV_16SC2)
            for plane, out in zip(keys[key], warped[key, rival], strict=True):
                cv2.remap(plane, places[0], places[1], cv2.INTER_LINEAR, out)
        flows, share, ink = self._run(
            keys=keys,
            warped=warped,
            flows=np.ascontiguousarray(np.moveaxis(evidence.flows, -1, 2)),
            sketch=_planes(evidence.sketch[None]),
            facts=evidence.facts[None],
            grid=np.stack([grid.transpose(2, 0, 1)] * 2),
            sketched=np.array(True),
        )
        return Prediction(flows[::-1], 1 - share, ink) if evidence.swapped else Prediction(flows, share, ink)

    def _run(self, **given: np.ndarray) -> Prediction:
        """Older models take fewer inputs, and their mover's third output is not ink."""
        inputs = {name: given.get(name, blank) for name, blank in self._unused.items()}
        flows, share, ink = map(_images, self._session.run(self._outputs, inputs))
        return Prediction(flows, share[0], 255 * ink[0] if len(ink) == 1 else None)


def _planes(images: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(images.transpose(0, 3, 1, 2)) * np.float32(1 / 255)


def _images(planes: np.ndarray) -> np.ndarray:
    return np.stack([cv2.merge(list(each)) for each in planes])
