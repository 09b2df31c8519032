"""Arms and legs, with their sleeves, hands, shoes and whatever is held."""

from dataclasses import dataclass, replace

import numpy as np

from inference.puppet.medial import along
from inference.training.puppet.sketch import Colour, Sketch, blob, box, oval, rounded, star, tube


@dataclass(frozen=True)
class LimbStyle:
    """What a pair of limbs has in common."""

    radius: float  # 0 for a single stroke
    taper: float
    is_curved: bool
    skin: Colour
    cloth: Colour
    clothed: float  # the share of its length
    end: str  # the kind of hand or foot
    end_size: float
    digits: int


def draw_limb(sketch: Sketch, joints: np.ndarray, style: LimbStyle) -> None:
    path = along(rounded(joints) if style.is_curved else joints, np.linspace(0, 1, 11))
    radii = style.radius * np.array([1, sketch.dice(0.9, 1.15) * (1 + style.taper) / 2, style.taper])
    if style.radius:
        is_blunt = style.end != "none" or style.digits < 4
        outline, colour = tube(path, radii, is_blunt), style.cloth if style.clothed > 0.9 else style.skin
        if style.digits % 2:  # no seam parts it from the body
            sketch.shape(outline, colour, weight=0)
            sketch.line(outline)
        else:
            sketch.shape(outline, colour)
    else:
        sketch.line(path, style.skin if style.digits == 4 else None, sketch.dice(0.9, 1.3))
        if style.taper > 1.2 and style.is_curved:  # gone over twice
            sketch.line(path[::5] + 0.015 * sketch.dice.scatter(3))
    if 0.2 < style.clothed < 0.9:
        sleeve = path[: round(11 * style.clothed) + 1]
        sketch.shape(tube(sleeve, max(1.35 * style.radius, 0.025), True), style.cloth)


def draw_hand(sketch: Sketch, wrist: complex, onward: complex, style: LimbStyle) -> None:
    dice, size = sketch.dice, max(style.end_size, 1.5 * style.radius * style.taper)
    spread = dice(0.5, 1.6)
    ways = onward * np.exp(
        1j * (np.linspace(-spread, spread, style.digits) + 0.15 * dice.scatter(style.digits).real)
    )
    palm = wrist + 0.35 * size * onward
    if style.end == "twigs":
        for way in ways:
            sketch.line([wrist + 0.5 * style.radius * way, wrist + dice(0.8, 1.3) * size * way])
    elif style.end == "rake":
        sketch.line([wrist, wrist + size * onward])
        for share in np.linspace(0, 0.6, style.digits // 2):
            sketch.line(wrist + size * onward * (share + np.array([-0.7j, 0.7j]) + 0.15 * dice.scatter(2)))
    elif style.end == "fringe":  # fingers straight from the cuff
        width = style.radius * style.taper
        for across in np.linspace(-0.8, 0.8, style.digits):
            finger = np.exp(0.5j * across * spread) * size * oval(0.25, 0.4, 0.14)[::2]
            sketch.shape(wrist + onward * (1j * across * width + finger), style.skin)
    elif style.end == "glove":
        reaches = np.column_stack([np.full(len(ways), 0.4), np.full(len(ways), 1.1)])
        outline = (palm + size * ways[:, None] * reaches * [np.exp(-0.2j), 1]).ravel()
        sketch.shape(
            rounded([wrist - 0.4j * size * onward, *outline, wrist + 0.4j * size * onward]), style.skin
        )
    elif style.end != "none":
        for way in ways if style.end != "ball" else ():
            if style.end == "petals":
                sketch.shape(palm + way * size * oval(0.7, 0.45, 0.16)[::2], style.skin)
            else:
                sketch.line(palm + way * size * np.array([0.5, dice(0.9, 1.3)]))
        sketch.shape(palm + onward * size * oval(0, dice(0.5, 0.7), 0.5), style.skin)


def draw_foot(sketch: Sketch, ankle: complex, toward: int, style: LimbStyle, colour: Colour) -> None:
    dice, radius = sketch.dice, style.radius * style.taper
    size = max(style.end_size, 1.6 * radius) * dice(0.85, 1.15)
    way, tall = toward * np.exp(1j * toward * dice(-0.25, 0.5)), max(size * dice(0.25, 0.5), 0.5 * radius)
    if style.end == "stroke":
        sketch.line([ankle - radius * way, ankle + 1.2 * size * way])
    elif style.end == "claws":
        draw_hand(sketch, ankle, 1j, replace(style, end=dice.pick(twigs=2, petals=1, glove=1)))
    elif style.end == "ball":
        sketch.shape(blob(dice, ankle + 0.4j * size, 0.65 * size, 0.55 * size), colour)
    elif style.end == "boot":
        half = max(radius, 0.3 * size)
        across = np.array([-half, half, half, 1.5 * size, 1.5 * size, -half])
        outline = ankle + toward * across + 1j * tall * np.array([-1, -1, 0, 0.3, 1.3, 1.3])
        sketch.shape(rounded(outline, True) if dice.odds(0.5) else outline, colour)
    elif style.end == "shoe":
        sketch.shape(ankle + 0.6j * tall + way * oval(0.5 * size, 0.9 * size, tall), colour)
        for toe in np.linspace(-0.7, 0.7, 4 if style.digits > 5 else 0):
            outline = oval(1.4 * size + 1j * toe * tall, 0.25 * size, 0.25 * tall)
            sketch.shape(ankle + 0.6j * tall + way * outline, colour)


def draw_held(sketch: Sketch, grip: complex, out: int) -> None:
    dice = sketch.dice
    kind = dice.pick(blade=2, wand=3, balloon=1.5, bag=2, lump=2, umbrella=0.7)
    way, length, colour = -1j * np.exp(1j * out * dice(-0.1, 0.9)), dice.size(0.12, 0.42), dice.colour()
    tip, size = grip + length * way, dice(0.035, 0.1)
    if kind == "blade":
        sketch.shape(
            tube(np.linspace(grip - 0.04 * way, tip, 6), 0.25 * size * np.array([1, 1, 1, 0.1])), colour
        )
        sketch.line(grip + way * np.array([0.04 - 0.04j, 0.04 + 0.04j]), weight=1.5)
    elif kind == "bag":
        sketch.line([grip + 0.05j - 0.6 * size, grip, grip + 0.05j + 0.6 * size])
        sketch.shape(box(grip + 0.05j + 0.7j * size, size, 0.7 * size), colour)
    elif kind == "lump":
        sketch.shape(blob(dice, grip + 0.5 * size * way, size * dice(0.4, 1), size), colour)
    else:
        butt = dice.choice((0, 0.04, 0.3)) if kind == "wand" else 0
        sketch.line([grip - butt * way, tip], weight=dice(0.6, 1.6))
        tops = {"wand": star(0, 0.6 * size, 5, dice(0.3, 0.8)), "balloon": oval(0.8 * size, size, 0.8 * size)}
        sketch.shape(tip + way * tops.get(kind, oval(0, size, 2 * size, -0.25, 0.25)), colour)
