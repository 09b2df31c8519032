"""One example to learn from: a page with its scenery, as a phone or a scanner sees it, and the right answers."""

import string
from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from inference.puppet.network import JOINTS, KINDS, SIDE_PX
from inference.training.puppet.figures import figure
from inference.training.puppet.media import Medium, Page, medium, placed
from inference.training.puppet.sketch import Dice, Sketch, blob, box, oval, scribble
from inference.training.puppet.things import creature, thing

# Pages are drawn larger than the network sees them, so that a line can be thinner than a pixel.
_PAGE_PX = 2 * SIDE_PX
_MIDDLE = _PAGE_PX * (0.5 + 0.5j)


def example(seed: int) -> dict[str, np.ndarray]:
    """`joints` are NaN where there is none. `facts` are the kind, the quarter turns clockwise, and the facing."""
    dice = Dice(seed)
    page = Page(dice, _PAGE_PX, _noise(dice, _PAGE_PX + 3))
    kind, is_close = dice.pick(figure=76, creature=10, nothing=14), dice.odds(0.75)
    size_px = _PAGE_PX * (dice(0.68, 0.95) if is_close else dice.size(0.2, 1))
    centre = _MIDDLE + dice.offset(0.04 * _PAGE_PX if is_close else 0.5 * (_PAGE_PX - size_px))
    turn = np.exp(1j * dice.gauss(0, dice.choice((0.05, 0.18))))
    if kind == "creature":
        turn *= np.exp(1j * dice(-3, 3)) if dice.odds(0.4) else 1
    sketch = placed({"figure": figure, "creature": creature}.get(kind, thing)(dice), centre, size_px, turn)
    how = medium(dice, size_px)
    points = np.concatenate([mark.points for mark in sketch.marks])
    low, high = (complex(end(points.real), end(points.imag)) for end in (np.min, np.max))
    if dice.odds(0.3):
        how = _scenery(page, how, low, high, kind == "figure", 1.05 if is_close else 0.7)
    if kind != "nothing" or dice.odds(0.7):
        page.draw(sketch, how, kind != "nothing")
    elif dice.odds(0.7):
        _write(page, dice.randint(3, 25), how)
    picture = _photographed(page, low, high)
    if kind == "nothing" and dice.odds(0.4):
        picture = _snapshot(dice, has_sitter=dice.odds(0.35))

    joints = np.array([sketch.joints.get(name, np.nan) for name in JOINTS], complex) / _PAGE_PX
    labels = page.labels[:, 1::2, 1::2]
    turns = dice.randint(1, 3) if dice.odds(0.1) else 0
    joints = (joints - 0.5 - 0.5j) * 1j**turns + 0.5 + 0.5j
    return {
        "picture": np.rot90(picture, -turns).copy(),
        "labels": np.rot90(labels, -turns, (1, 2)).copy(),
        "joints": joints.view(float).reshape(-1, 2).astype(np.float32),
        "facts": np.array([KINDS.index(kind), turns, sketch.facing + 1]),
    }


@cache
def _noise_sheet() -> np.ndarray:
    random = np.random.default_rng(0)
    return (random.normal(size=(1024, 1024, 1)) + 0.3 * random.normal(size=(1024, 1024, 3))).astype(
        np.float32
    )


def _noise(dice: Dice, side_px: int) -> np.ndarray:
    top, left = dice.randrange(1024 - side_px), dice.randrange(1024 - side_px)
    return _noise_sheet()[top : top + side_px, left : left + side_px]


def _clouds(dice: Dice, cells: int) -> np.ndarray:
    return cv2.resize(_noise(dice, cells), (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_CUBIC)


def _scenery(
    page: Page, how: Medium, low: complex, high: complex, has_company: bool, largest: float
) -> Medium:
    """Round a subject with those corners. Returns the medium in which the subject shows against it."""
    dice, span, land = page.dice, high - low, Sketch(page.dice)
    size_px, ground = max(span.real, span.imag), high.imag + dice(-0.04, 0.02) * span.imag
    if dice.odds(0.3):
        horizon = dice(low.imag + 0.3 * span.imag, high.imag)
        sky = horizon if dice.odds(0.7) else dice(0.05, 0.2) * _PAGE_PX
        for top, bottom in ((-9, sky), (horizon, _PAGE_PX + 9)):
            land.shape(
                box(complex(_MIDDLE.real, (top + bottom) / 2), _PAGE_PX, (bottom - top) / 2), dice.colour()
            )
        style = medium(dice, size_px)
        page.draw(land, replace(style, fill=dice.pick(crayon=3, hatched=2, flat=2, speckled=1, shaded=1)))
        how, land = replace(how, is_opaque=dice.odds(0.9)), Sketch(dice)
    reach = dice.size(0.6, 3) * span.real
    line = (
        (low + high).real / 2
        + np.linspace(-reach, reach, 12)
        + 1j * ground
        + 0.012 * size_px * dice.scatter(12)
    )
    kind, green = dice.pick(none=5, line=3, grass=1.5, shade=1, frame=0.7), dice.colour()
    if kind == "line":
        land.line(line, dice.choice((None, green)))
    elif kind == "grass":
        for root in np.linspace(line[0], line[-1], dice.randint(10, 40)):
            land.line([root + 0.03j * size_px, root + size_px * (dice.offset(0.025) - 0.04j)], green)
    elif kind == "shade":
        land.line(scribble(dice, line, 0.025 * size_px), dice.choice((None, green)))
    elif kind == "frame":
        land.line(
            box((low + high) / 2, dice(0.55, 0.9) * span.real, dice(0.53, 0.7) * span.imag)[[0, 1, 2, 3, 0]]
        )
    page.draw(land, how)
    for _ in range(dice.randint(0, 5)):
        make = dice.choice((thing, thing, thing, creature, figure)) if has_company else thing
        other_px = size_px * (
            dice(0.4, largest) if make is figure else dice.size(0.12, 0.6 if make is creature else 0.9)
        )
        away = complex(
            dice.side() * (span.real + other_px * dice(0.55, 1.5)) / 2, dice(-0.5, 0.5) * (size_px - other_px)
        )
        if make is thing and dice.odds(0.35):
            away = complex(dice(-1, 1) * size_px, -(span.imag + other_px * dice(1, 1.6)) / 2)
        other = placed(make(dice), (low + high) / 2 + away, other_px)
        page.draw(other, how if dice.odds(0.7) else medium(dice, size_px))
    if dice.odds(0.4):
        _write(page, dice.randint(1, 3), how)
    return how


def _write(page: Page, lines: int, how: Medium) -> None:
    dice = page.dice
    scale, font, left = dice.size(0.3, 1.6), dice.choice((0, 2, 3, 6, 7)), dice.randint(-40, 250 // lines)
    top = dice.choice((dice(10, 40), dice(0.85, 1) * _PAGE_PX)) if lines < 4 else dice(0, 100)
    for line in range(lines):
        text = "".join(dice.choices(string.ascii_letters + "123     ", k=dice.randint(3, 8 + 2 * lines)))
        place = left, int(top + 32 * scale * line)
        cv2.putText(page.pixels, text, place, font, scale, how.pen, dice.randint(1, 2), cv2.LINE_AA)


def _sitter(dice: Dice) -> list[tuple[np.ndarray, np.ndarray]]:
    """The outlines and colours of someone's head and shoulders, as a webcam sees them."""
    skin, hair = dice(0.35, 1) * np.array([235, 185, 155]), dice(0.05, 0.5) * np.array([200, 160, 120])
    shapes = [(oval(4j, dice(1.8, 2.8), 2.6), np.array(dice.colour())), (box(1.2j, 0.55, 0.6), 0.8 * skin)]
    shapes += [(blob(dice, dice(-0.5, 0) * 1j, 1.15, 1.3), hair), (oval(0.1j, 0.9, 1.15), skin)]
    shapes += [(oval(eye, 0.2, 0.09), hair) for eye in (-0.4 - 0.1j, 0.4 - 0.1j)]
    shapes.append((oval(0.7j, 0.3, 0.07), 0.6 * skin))
    centre, size_px = SIDE_PX * (0.5 + 0.45j + dice.offset(0.15)), dice.size(16, 70)
    return [(centre + size_px * outline, colour) for outline, colour in shapes]


def _snapshot(dice: Dice, has_sitter: bool = False) -> np.ndarray:
    """Dead leaves (Lee, Mumford and Huang, 2001), which have the statistics of a photo of the world."""
    picture: np.ndarray = np.full((SIDE_PX, SIDE_PX, 3), dice.colour(), np.float32)
    tint = np.array(dice.colour())
    leaves = []
    for radius in sorted((dice.size(3, 140) for _ in range(round(dice.size(4, 70)))), reverse=True):
        centre, across = SIDE_PX * complex(dice(), dice()), radius * dice.size(0.05, 2)
        outline = box(centre, across, radius) if dice.odds(0.4) else blob(dice, centre, across, radius)
        leaves.append((outline, dice(0.2, 1.2) * (tint + dice(0, 0.8) * (dice.colour() - tint))))
    for outline, colour in leaves + (_sitter(dice) if has_sitter else []):
        cv2.fillPoly(picture, [outline.view(float).reshape(-1, 2).astype(np.int32)], colour.tolist())
    picture = cv2.GaussianBlur(picture, (0, 0), dice.size(0.4, 3))
    grain = dice.size(0.03, 0.2)
    return cv2.convertScaleAbs(
        picture * (1 + sum(dice(0, grain) * _clouds(dice, cells) for cells in (4, 12, 40, 120)))
    )


def _shrunk(pixels: np.ndarray) -> np.ndarray:
    return cv2.resize(pixels, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA).astype(np.float32)


def _photographed(page: Page, low: complex, high: complex) -> np.ndarray:
    dice, pixels = page.dice, page.pixels
    is_photo, picture = dice.odds(0.45), _shrunk(pixels)
    if dice.odds(0.5):  # the paper's tooth shows through pencil and crayon
        tooth = dice(0, 0.3) * _clouds(dice, dice.randint(70, 160))
        tooth += dice(0, 0.2) * _clouds(dice, dice.randint(6, 30))
        picture = 255 - (255 - picture) * (1 - np.abs(tooth)).clip(0.15, 1)
    if dice.odds(0.13):
        paper = np.full_like(pixels, 255)
        _rule(dice, paper)
        picture *= _shrunk(paper) / 255
    if dice.odds(0.12):
        picture *= 1 - dice(0.1, 0.7) * (1 - np.array(dice.colour(), np.float32) / 255)
    if dice.odds(0.08):  # digital art on a backdrop
        backdrop = cv2.resize(page.labels.max(axis=0).clip(0, 1), (SIDE_PX, SIDE_PX)) == 0
        picture[backdrop & (picture.min(axis=2) > 200)] = dice.choice((dice.colour(), (0, 0, 0)))
    low, high = (corner * SIDE_PX / _PAGE_PX for corner in (low, high))
    if is_photo and dice.odds(0.35):
        margins = [dice.size(4, 100) for _ in range(4)]
        sheet = (
            np.array([low.real - margins[0], high.real + margins[1]])[[0, 1, 1, 0]]
            + 1j * np.array([low.imag - margins[2], high.imag + margins[3]])[[0, 0, 1, 1]]
        )
        corners = (sheet + min(margins) * dice.scatter(4)).view(float).reshape(-1, 2).astype(np.int32)
        is_desk = cv2.fillPoly(np.ones((SIDE_PX, SIDE_PX), np.uint8), [corners], (0,))
        cv2.copyTo(_snapshot(dice).astype(np.float32), is_desk, picture)
    if is_photo:
        light = dice(0.5, 1) * (
            1 + dice(0, 0.12) * _clouds(dice, 3) + dice(0, 0.025) * _clouds(dice, dice.randint(8, 60))
        )
        if dice.odds(0.3):
            depth, hardness = dice(0.1, 0.55), dice.size(1, 25)
            light *= 1 - depth * (hardness * (_clouds(dice, dice.randint(2, 4))[..., :1] - 0.3)).clip(0, 1)
        picture = cv2.GaussianBlur(picture * light, (0, 0), dice.size(0.3, 0.7))
        picture += dice.size(0.3, 5) * _noise(dice, SIDE_PX)
    seen = picture.clip(0, 255).astype(np.uint8)
    if dice.odds(0.4):
        seen = np.asarray(
            cv2.imdecode(cv2.imencode(".jpg", seen, (cv2.IMWRITE_JPEG_QUALITY, dice.randint(35, 95)))[1], 1)
        )
    if dice.odds(0.4):  # the picture ends here, and is padded to a square
        plain = np.median(seen[::8, ::8], axis=(0, 1))
        for view, start, end in ((seen, low.imag, high.imag), (seen.swapaxes(0, 1), low.real, high.real)):
            view[: max(int(start - dice.size(1, 80)), 0)] = view[int(end + dice.size(1, 80)) :] = plain
    return seen


def _rule(dice: Dice, paper: np.ndarray) -> None:
    """Lines, squares, or the chequers that stand for transparency."""
    gap_px, slope_px, width = dice.size(9, 45), dice.gauss(0, 15), dice.randint(1, 2)
    colour = tuple(255 - dice(0.15, 0.7) * (255 - each) for each in dice.choice(((90, 130, 200), (110,) * 3)))
    kind = dice.pick(across=5, down=1, squares=2, chequers=1)
    if kind == "chequers":
        steps = np.arange(_PAGE_PX) // (gap_px / 2)
        paper[(steps + steps[:, None]) % 2 == 0] = dice(200, 240)
        return
    for start in np.arange(-60, _PAGE_PX + 60, gap_px):
        if kind != "down":
            cv2.line(paper, (0, int(start)), (_PAGE_PX, int(start + slope_px)), colour, width, cv2.LINE_AA)
        if kind != "across":
            cv2.line(paper, (int(start), 0), (int(start - slope_px), _PAGE_PX), colour, width, cv2.LINE_AA)
