"""Creatures, and what else is drawn on a page. Each is about 1 across."""

import numpy as np

from inference.training.puppet.heads import draw_face
from inference.training.puppet.sketch import Dice, Sketch, blob, box, oval, rounded, scribble, star, tube


def creature(dice: Dice) -> Sketch:
    """A fish, a beast on four legs, a bird, a snake or a jellyfish, with its head to the right."""
    sketch, kind = Sketch(dice), dice.pick(fish=8, beast=4, bird=1, snake=1, jelly=1)
    skin, trim, deep = dice.colour(), dice.colour(), dice(0.1, 0.4)
    head, tail = 0.25 - 0.2j * deep, -0.35 - dice(0.1, 0.35) + dice(-0.1, 0.1) * 1j
    body = blob(dice, 0, 0.38, deep) if dice.odds(0.3) else oval(0, 0.38, deep)
    if kind == "fish":
        fan = dice(0.07, 0.28) * 1j
        fin = np.array([-0.28, tail - fan, tail + dice(-0.03, 0.15), tail + fan])
        sketch.shape(rounded(fin, True) if dice.odds(0.4) else fin, trim)
        for _ in range(dice.randint(0, 6)):
            root = dice(-0.25, 0.15) + 0.9j * deep * dice.side()
            sketch.shape(blob(dice, root, dice(0.05, 0.2), dice(0.06, 0.16)), dice.choice((skin, trim)))
    elif kind == "snake":
        path = rounded(np.linspace(0.4, -0.6, 6) + 0.2j * dice.scatter(6).real)
        body, head, tail, deep = tube(path[::-1], [0.01, 0.05, 0.05, 0.08]), path[1], path[-1], 0
    elif kind == "jelly":
        for across in np.linspace(-0.8, 0.8, dice.randint(5, 8)) * deep:
            path = rounded(
                np.linspace(-0.1, tail, 5) + 1j * across * np.linspace(1, 2, 5) + 0.05 * dice.scatter(5)
            )
            sketch.shape(tube(path, [dice(0.004, 0.03), 0.004]), trim)
    else:
        head, size = complex(dice(0.35, 0.55), -dice(0.05, 0.5)), dice(0.1, 0.2)
        radius, length = dice.choice((0.002, dice(0.02, 0.06))), deep + dice(0.08, 0.3)
        for across in (-0.27, -0.14, 0.14, 0.27) if kind == "beast" else (-0.06, 0.06):
            sketch.shape(tube(np.linspace(across, across + dice(-0.06, 0.06) + 1j * length, 4), radius), skin)
        sketch.shape(tube(rounded([-0.3, -0.5, tail - dice(0, 0.3) * 1j]), [dice(0.005, 0.1), 0.005]), skin)
        sketch.shape(tube(np.linspace(0.2, head, 4), dice(0.03, 0.09)), skin)
        for angle in np.linspace(0.55, 0.85, dice.choice((0, 0, 6))):
            sketch.shape(star(oval(0, 0.4, deep + 0.02, angle, 1)[0], 0.07, 3, 0.5), trim)
        for out in (1, -1)[: dice.randint(0, 2)]:
            sketch.shape(blob(dice, head + size * (0.6 * out - 1j), 0.3 * size, 0.5 * size), trim)
    sketch.shape(body, skin)
    for across in np.linspace(-0.25, 0.12, dice.choice((0, 2, 4, 7)) if deep else 0):
        if dice.odds(0.7):
            sketch.line(oval(across, 0.04, 0.75 * deep, -0.25, 0.25), dice.choice((None, trim)), dice(1, 3))
        else:
            sketch.shape(blob(dice, across + dice(-0.4, 0.4) * 1j * deep, 0.06, 0.4 * deep), dice.colour())
    for _ in range(dice.choice((0, 0, 0, 6, 14)) if deep else 0):  # scales and patches
        centre = dice(-0.22, 0.15) + dice(-0.55, 0.55) * 1j * deep
        sketch.shape(blob(dice, centre, dice.size(0.02, 0.13), deep * dice.size(0.08, 0.4)), dice.colour())
    if kind in ("beast", "bird"):
        sketch.shape(blob(dice, head, size * dice(1, 1.4), size), skin)
    draw_face(sketch, head - 0.03, 0.13, 1 if kind == "fish" or dice.odds(0.5) else 0)
    sketch.joints = {"head": head, "tail": tail}
    return sketch


def thing(dice: Dice) -> Sketch:
    sketch, colour = Sketch(dice), dice.colour()
    kind = dice.pick(
        sun=2, tree=2, house=2, flower=2, lump=3, scribble=3, strokes=2, car=1, rainbow=0.6, chart=1
    )
    if kind == "sun":
        for way in star(0, 1, dice.randint(4, 8), 1):
            sketch.line([0.27 * way, dice(0.4, 0.55) * way], colour)
        sketch.shape(oval(0, 0.25, 0.25), colour)
        if dice.odds(0.3):
            draw_face(sketch, 0, 0.25)
    elif kind == "tree":
        sketch.shape(
            tube(np.linspace(0.5j, -0.1j, 5), dice(0.03, 0.1) * np.array([1.6, 1, 1, 1.2]), True),
            dice.colour(),
        )
        for _ in range(dice.choice((0, 0, 5))):
            sketch.line([dice(-0.1, 0.15) * 1j, dice.offset(0.3) - 0.25j], weight=2)
        if dice.odds(0.85):
            sketch.shape(blob(dice, -0.25j, dice(0.2, 0.4), dice(0.2, 0.35)), colour)
    elif kind == "house":
        half = dice(0.22, 0.45)
        sketch.shape(box(0.2j, half, 0.3), colour)
        sketch.shape([-1.1 * half - 0.1j, dice(-0.6, -0.3) * 1j, 1.1 * half - 0.1j], dice.colour())
        for centre, down in ((0.37j, 0.13), (0.55 * half + 0.08j, 0.06), (-0.55 * half + 0.08j, 0.06)):
            sketch.shape(box(centre, 0.06, down), dice.colour())
    elif kind == "flower":
        sketch.line(rounded([0.5j, dice.offset(0.1), -0.25j]), dice.colour(), 1.5)
        for out in (1, -1)[: dice.randint(0, 2)]:
            sketch.shape(0.25j + (out - 0.6j) * oval(0.1, 0.1, 0.035), dice.colour())
        for way in star(0, 1, dice.randint(3, 5), 1):
            sketch.shape(way * oval(0.14, 0.09, 0.05) - 0.25j, colour)
        sketch.shape(oval(-0.25j, 0.07, 0.07), dice.colour())
    elif kind == "lump":
        sketch.shape(star(0, 0.5, 5, 0.45) if dice.odds(0.2) else blob(dice, 0, 0.5, dice(0.2, 0.5)), colour)
    elif kind == "scribble":
        for _ in range(dice.randint(1, 3)):
            path = rounded(dice.offset(0.2) + dice(0.2, 0.6) * dice.scatter(dice.randint(3, 24)))
            sketch.line(scribble(dice, path, dice(0.03, 0.2)) if dice.odds(0.3) else path)
    elif kind == "car":
        sketch.shape(blob(dice, -0.15j, 0.25, 0.15), dice.colour())
        sketch.shape(box(0.05j, 0.5, 0.12), colour)
        for out in (1, -1):
            sketch.shape(oval(0.28 * out + 0.2j, 0.1, 0.1), dice.colour())
    for step in range(dice.randint(2, 7)):
        if kind == "strokes":
            sketch.line(rounded(dice.offset(0.4) + 0.3 * dice.scatter(dice.randint(2, 4))))
        elif kind == "rainbow":
            sketch.line(oval(0.2j, 0.5 - 0.04 * step, 0.5 - 0.04 * step, 0.5, 1), dice.colour(), 3)
        elif kind == "chart":
            sketch.shape(box(dice.offset(0.4), dice(0.03, 0.3), dice(0.03, 0.2)), dice.colour())
    return sketch
