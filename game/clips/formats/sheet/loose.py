"""Sprites that lie on no grid: which pieces make each, the order to read them in, and how they line up."""

from dataclasses import dataclass

import numpy as np

from game.clips.clip import Frame
from game.clips.formats.sheet.art import Pieces
from game.clips.formats.sheet.axis import Evidence

_REACH = 0.4  # in a usual sprite's size: a part that is further from every body is a stray
_WIDEST_PADDING_PX = 8  # that a packer leaves


@dataclass(frozen=True)
class LooseSprites:
    """In reading order. `owners` gives each of the pieces' labels its sprite, or -1."""

    boxes: np.ndarray
    rows: np.ndarray
    owners: np.ndarray

    @classmethod
    def of(cls, pieces: Pieces) -> "LooseSprites":
        bodies = pieces.boxes[: pieces.bodies]
        sizes = bodies[:, 2:] - bodies[:, :2]
        # A row lasts as long as the middle of some body does.
        covered = np.zeros(len(pieces.labels) + 1, int)
        for top, height in zip(bodies[:, 1], sizes[:, 1], strict=True):
            covered[top + height // 4 + 1 : top + height - height // 4 + 1] = 1
        rows = np.cumsum(np.diff(covered, prepend=0) > 0)[bodies[:, 3] - sizes[:, 1] // 4]
        owners, reach_px = np.full(len(pieces.boxes), -1), _REACH * np.median(sizes.max(1))
        for at, box in enumerate(pieces.boxes):
            gaps = np.maximum(bodies[:at, :2] - box[2:], box[:2] - bodies[:at, 2:])
            if at < len(bodies):
                # A body right above or below a larger one of its row, as a loose head is, belongs to it.
                near = (
                    (rows[:at] == rows[at])
                    & (gaps[:, 0] < -0.6 * sizes[at, 0])
                    & (gaps[:, 1] < sizes[at, 1] / 2)
                )
                near &= gaps[:, 1] + sizes[:at, 1] + sizes[at, 1] <= 1.1 * sizes[rows == rows[at], 1].max()
                owners[at] = owners[near.argmax()] if near.any() else at
            elif gaps.clip(0).sum(1).min() <= reach_px:
                owners[at] = owners[gaps.clip(0).sum(1).argmin()]
        order = sorted(set(owners[: len(bodies)]), key=lambda at: (rows[at], bodies[at, 0] + bodies[at, 2]))
        parts = [pieces.boxes[owners == at] for at in order]
        boxes = np.array([(*each[:, :2].min(0), *each[:, 2:].max(0)) for each in parts])
        places = np.full(len(bodies) + 1, -1)
        places[order] = range(len(order))
        return cls(boxes, rows[order] - 1, np.r_[-1, places[owners]])

    def evidence(self, sheet: Frame, pieces: Pieces) -> Evidence:
        """What tells frames that were set out by hand from a packer's page, or from the parts of one picture."""
        boxes, sizes = self.boxes, self.boxes[:, 2:] - self.boxes[:, :2]
        colours = [
            sheet[y0:y1, x0:x1][pieces.labels[y0:y1, x0:x1] > 0, :3].mean(0) for x0, y0, x1, y1 in boxes
        ]
        gaps = boxes[:, None, :2] - boxes[:, 2:]
        apart = np.maximum(gaps, gaps.swapaxes(0, 1))  # (n, n, 2): across and down
        between = np.where((apart[..., ::-1] < 0) & (apart >= 0), apart, np.inf).min(1)
        in_a_row = self.rows[1:] == self.rows[:-1]
        steps = np.abs(np.diff(boxes, axis=0))[in_a_row]
        return {
            "sprites": np.log(len(boxes)),
            "pair": len(boxes) == 2,
            "unlike sizes": np.median(np.abs(np.diff(np.log(sizes), axis=0)).sum(1)) ** 0.5,
            "outsized": np.log(sizes.max(0) / np.median(sizes, axis=0)).max(),
            "left out": (pieces.masses[self.owners[1:] < 0].sum() / pieces.masses.sum()) ** 0.5,
            "overlapping": ((apart < 0).all(2).sum(1) > 1).mean() ** 0.5,
            "unlike colours": np.median(np.abs(np.diff(colours, axis=0)).mean(1)) / 64,
            "out of rows": (in_a_row & (apart[1:, :-1, 1].diagonal() >= 0)).mean() ** 0.5,
            "snug": (between <= _WIDEST_PADDING_PX).all(1).mean(),
            "hung from the top": steps[:, 1].sum() < steps[:, 3].sum(),
        }

    def cut_out(self, sheet: Frame, pieces: Pieces) -> list[Frame]:
        """Without strays, and what reaches into its box from a neighbour."""
        sprites = []
        for at, (left, top, right, bottom) in enumerate(self.boxes):
            labels = pieces.labels[top:bottom, left:right]
            sprites.append(
                sheet[top:bottom, left:right] * ((self.owners[labels] == at) | (labels == 0))[..., None]
            )
        return sprites

    def corners(self, sprites: list[Frame]) -> np.ndarray:
        """(n, 2): where each goes in its frame, to stand on one floor and lie best on those before it."""
        lifts = np.zeros(len(sprites), int)
        for row in np.unique(self.rows):
            # Where most stand on one line, the others have left the ground.
            lift = self.boxes[self.rows == row, 3].max() - self.boxes[self.rows == row, 3]
            lifts[self.rows == row] = lift if (lift == 0).mean() > 0.5 else 0
        width, height = (self.boxes[:, 2:] - self.boxes[:, :2]).max(0) * (2, 1)
        usual, lefts = np.zeros((height, width // 2 + 1, 4), complex), []
        for sprite in sprites:
            # They are compared from the top down, since heads keep stiller than legs.
            look = (sprite / 255 - 0.5) * sprite[..., 3:] / 255
            spectrum = np.fft.rfft(look, width, axis=1)
            fits = np.fft.irfft((usual[: len(look)] * spectrum.conj()).sum(axis=(0, 2)), width)
            lefts.append((fits.argmax() + width // 2) % width - width // 2)
            usual[: len(look)] += spectrum * np.exp(-2j * np.pi * lefts[-1] * np.fft.rfftfreq(width))[:, None]
        corners = np.column_stack([lefts, self.boxes[:, 1] - self.boxes[:, 3] - lifts])
        return corners - corners.min(0)
