"""Heads, with the hair, ears and hats that are so easily taken for arms."""

import numpy as np

from inference.puppet.network import HEAD
from inference.training.puppet.sketch import Colour, Sketch, blob, box, oval, rounded, scribble, star, tube


def draw_head(sketch: Sketch, centre: complex, radius: float, skin: Colour, profile: int) -> None:
    dice, sketch.part = sketch.dice, HEAD
    head = Sketch(dice, HEAD)
    hair, wide = dice.colour(), dice.size(0.72, 1.35)
    _hair_behind(head, hair)
    if dice.odds(0.3):
        angle, length, width = dice.choice((0, dice(0.6, 1.2))), dice.size(0.2, 0.9), dice(0.15, 0.35)
        for out in (1, -1):
            way = out * np.exp(-1j * out * angle)
            ear = oval(0.9 + 0.6 * length, length, width) if dice.odds(0.8) else star(1, 0.5, 3, 0.5) * 1.1
            head.shape(way * ear, skin)
    head.shape(blob(dice, 0, 1, 1) if dice.odds(0.45) else oval(0, 1, 1), skin)
    if profile:
        snout = oval(profile * 0.9 + 0.3j, dice(0.4, 1), dice(0.3, 0.5))
        head.shape(
            snout if dice.odds(0.3) else profile * np.array([0.9, dice(1.2, 1.5), 0.9]) + [-0.2j, 0.2j, 0.3j],
            skin,
        )
    if dice.odds(0.88):
        draw_face(head, 0, 1, profile)
    for _ in range(dice.choice((0, 1, 1, 1, 2))):
        _hair(head, hair)
    if dice.odds(0.25):
        _hat(head)
    for mark in head.marks:
        mark.points[:] = centre + radius * (wide * mark.points.real + 1j * mark.points.imag)
    sketch.marks += head.marks


def draw_face(sketch: Sketch, centre: complex, radius: float, profile: int = 0) -> None:
    dice = sketch.dice
    size, apart, is_open = radius * dice.size(0.04, 0.27), dice(0.25, 0.5), dice.odds(0.5)
    sidelong = profile * np.array(dice.choice(([0.5], [0.5], [0.15, 0.7])))
    for across in sidelong if profile else (-apart, apart):
        eye = centre + radius * (across - 0.22j + dice.offset(0.07))
        if is_open:
            sketch.shape(oval(eye, 1.2 * size, size * dice(0.8, 1.5)), (255, 255, 255), 0.8)
        sketch.line(oval(eye, 0.3 * size, 0.4 * size)[::4], weight=dice(1, 2))
        if dice.odds(0.2):
            sketch.line(oval(eye, 0.2 * radius, 1.8 * size, 0.6, 0.9))
    if dice.odds(0.4):
        sketch.line(centre + radius * (0.1j + 0.13 * dice.scatter(3)))
    turns = (dice(0, 0.15), dice(0.35, 0.5)) if dice.odds(0.85) else (0.6, 0.9)
    mouth = oval(
        centre + radius * (0.5 * profile + 0.35j), radius * dice(0.2, 0.6), radius * dice(0.05, 0.4), *turns
    )
    (sketch.shape if dice.odds(0.3) else sketch.line)(mouth, dice.colour() if dice.odds(0.3) else None)


def _hair_behind(head: Sketch, colour: Colour) -> None:
    dice = head.dice
    kind, length = dice.pick(none=11, mane=2, bush=1, plaits=3, buns=0.7), dice.size(0.7, 2.6)
    if kind == "mane":
        flare = dice(0.9, 1.6)
        head.shape(
            rounded([-1.2 - 1.3j, 1.2 - 1.3j, flare + length * 1j, -flare + length * 1j], True), colour
        )
    elif kind == "bush":
        head.shape(blob(dice, -0.3j, dice(1.2, 1.7), dice(1.1, 1.4)), colour)
    root, droop, width = np.exp(-1j * dice(0, 1)), dice(-0.4, 1.4), dice(0.08, 0.35)
    for out in (1, -1) if dice.odds(0.8) else (dice.side(),):
        path = rounded(root + length * np.array([0, 0.4 * root, 0.2 + np.exp(1j * droop) + dice.offset(0.2)]))
        path = out * path.real + 1j * path.imag
        if kind == "buns":
            head.shape(oval(1.3 * path[0], 0.45, 0.45), colour)
        elif kind == "plaits" and width < 0.14:
            head.line(scribble(dice, path, width) if dice.odds(0.5) else path, colour)
        elif kind == "plaits":
            head.shape(
                tube(path, width * np.array(dice.choice(([0.5, 1.4, 0.1], [1, 0.5] * 4, [1, 1])))), colour
            )
            for _ in range(dice.choice((0, 0, 3))):
                head.line([path[-1], path[-1] + dice.offset(0.4)], colour)


def _hair(head: Sketch, colour: Colour) -> None:
    dice = head.dice
    kind, ink = (
        dice.pick(spikes=3, curls=2.5, cap=2.5, strands=5, flicks=1.5, whiskers=0.4),
        dice.choice((None, colour)),
    )
    if kind in ("spikes", "whiskers"):
        spread, length = dice(0.3, 1.7) if kind == "spikes" else 3, dice.size(0.2, 1.6)
        for angle in np.linspace(-spread, spread, dice.randint(2, 14)):
            root = -1j * np.exp(1j * angle)
            head.line([0.92 * root, root * (1 + length) + dice.offset(0.3 * length)], ink)
    elif kind == "curls":
        spread = dice(0.1, 0.35)
        head.line(scribble(dice, oval(0, 1.05, 1.05, 0.75 - spread, 0.75 + spread), dice(0.08, 0.3)), ink)
    elif kind == "cap":
        fringe = np.linspace(0.9, -0.9, 7) - 0.5j + 0.2 * dice.scatter(7)
        head.shape(np.append(oval(0, dice(1, 1.25), dice(1, 1.4), 0.5, 1), fringe), colour)
    elif kind == "flicks":
        path = np.array([0.5 - 0.9j, 1.1 - 0.6j, dice(1.1, 1.5) + dice(0.3, 1.8) * 1j])
        path = np.append(path, path[-1] + dice(0.4, 1.1) * np.array([0.7 + 0.1j, 1.1 - 0.7j]))
        for out in (1, -1):
            head.line(rounded(out * path.real + 1j * path.imag + 0.12 * dice.scatter(5)), ink)
    else:
        end, count = complex(dice(1, 3), dice(-0.2, 3.4)), dice.choice((1, 1, 2, 3, 6))
        for out in (1, -1) * count:
            path = np.array(
                [dice(0, 0.6) - 1j, dice(1, 1.4) - 1j, 0.8 * end.real + 0.3 + 0.5j * end.imag, end]
            )
            path[1:] += 0.25 * dice.scatter(3)
            head.line(rounded(out * path.real + 1j * path.imag), ink, dice.size(0.8, 2.5))


def _hat(head: Sketch) -> None:
    dice = head.dice
    kind, colour = dice.pick(brimmed=3, cone=1.5, crown=2, feelers=2, bow=1.5), dice.colour()
    tall, wide = dice(0.4, 1.4), dice(0.5, 1)
    if kind == "brimmed":
        head.shape(dice.choice((box, oval))(-0.8j - 0.4j * tall, wide, 0.5 * tall), colour)
        head.shape(oval(dice.choice((0, 0, 0.6, -0.6)) - 0.75j, dice(1, 1.9), dice(0.03, 0.2)), colour)
    elif kind == "cone":
        head.shape([-wide - 0.7j, wide - 0.7j, dice(-0.5, 0.5) - 1.3j - 1j * tall], colour)
    elif kind == "crown":
        peaks = np.linspace(wide, -wide, 7) - 1.2j - 0.6j * tall * (np.arange(1, 8) % 2)
        head.shape([-0.8 * wide - 0.8j, 0.8 * wide - 0.8j, *peaks], colour)
    elif kind == "bow":
        head.shape(
            dice(-0.7, 0.7) - 1.05j + wide * np.array([-1 - 0.5j, 1 + 0.5j, 1 - 0.5j, -1 + 0.5j]), colour
        )
    else:
        for out in (1, -1):
            tip = out * 1.3 * wide - 1.2j - 1j * tall
            head.line(rounded([0.4 * out - 0.9j, 0.5 * out + 1j * tip.imag, tip]))
            head.shape(blob(dice, tip, 0.2 * wide, 0.2 * wide), colour)
