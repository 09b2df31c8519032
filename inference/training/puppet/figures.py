"""Figures as children draw them, from sticks and tadpoles to people and dinosaurs. Each is about 1 tall."""

from dataclasses import dataclass

import numpy as np

from inference.puppet.medial import along
from inference.puppet.network import ARM_PARTS, BODY, HAND_PARTS, LEG_PARTS
from inference.puppet.puppet import LIMBS
from inference.training.puppet.heads import draw_face, draw_head
from inference.training.puppet.limbs import LimbStyle, draw_foot, draw_hand, draw_held, draw_limb
from inference.training.puppet.sketch import Colour, Dice, Sketch, blob, oval, rounded, scribble, star, tube

# Half a trunk's width at five heights from its neck to its hem, as shares of its widest.
_PROFILES = {
    "stick": (0, 0, 0, 0, 0),
    "box": (1, 1, 1, 1, 1),
    "egg": (0.45, 0.95, 1.1, 1, 0.55),
    "dress": (0.15, 0.45, 0.75, 1.05, 1.35),
    "skirt": (0.7, 0.7, 0.55, 1, 1.4),
    "person": (0.95, 1, 0.85, 0.8, 0.9),
    "hero": (1.2, 1.1, 0.8, 0.6, 0.6),
    "sack": (0.6, 0.8, 0.9, 1, 0.95),
}
_SIDES = (("l_", 1), ("r_", -1))


@dataclass(frozen=True)
class _Trunk:
    """It runs down from the origin."""

    kind: str
    length: float
    halves: np.ndarray
    outline: np.ndarray

    @property
    def is_lifelike(self) -> bool:
        """As an older child draws, with arms from the shoulders and in proportion."""
        return self.kind in ("person", "hero")

    def flank(self, share: float, out: int, inset: float = 0) -> complex:
        half = np.interp(share, np.linspace(0, 1, len(self.halves)), self.halves)
        return complex(out * max(half - inset, 0), share * self.length)


def figure(dice: Dice) -> Sketch:
    sketch, trunk = Sketch(dice), _trunk(dice)
    has_head, is_bare = trunk.kind != "blob", dice.odds(0.2)
    skin = dice.colour()
    shirt, trousers = (skin, skin) if is_bare else (dice.colour(), dice.colour())
    profile = dice.side() if dice.odds(0.17) else 0
    sketch.facing = profile or (dice.side() if dice.odds(0.12) else 0)
    is_thick = dice.odds({"stick": 0.06, "person": 0.95, "hero": 0.9, "blob": 0.4}.get(trunk.kind, 0.55))
    head_radius, neck = dice.size(0.06, 0.25), dice.choice((-0.02, -0.01, 0, dice.size(0.01, 0.14)))
    head = -1j * (head_radius + neck) * np.exp(1j * dice.gauss(0, 0.15)) if has_head else 0.35j * trunk.length

    arms, behind, legs = Sketch(dice), Sketch(dice), Sketch(dice, facing=sketch.facing)
    is_over = _arms(arms, trunk, is_thick, skin, shirt, profile)
    has_toes = _legs(legs, trunk, is_thick != dice.odds(0.12), skin, trousers)
    sketch.facing = sketch.facing if has_toes else profile
    _extras(behind, trunk, skin, profile)
    are_legs_over = trunk.is_lifelike and dice.odds(0.35)
    sketch.marks += behind.marks + ([] if are_legs_over else legs.marks) + ([] if is_over else arms.marks)
    if has_head and neck > 0 and dice.odds(0.9):
        stem = np.linspace(0.02j, head, 3)
        if trunk.kind == "stick" or dice.odds(0.3):
            sketch.line(stem)
        else:
            sketch.shape(tube(stem, dice(0.012, 0.04), True), skin)
    _draw_trunk(sketch, trunk, shirt, trousers)
    sketch.marks += legs.marks if are_legs_over else []
    if has_head:
        below = len(sketch.marks)
        draw_head(sketch, head, head_radius, skin, profile)
        if dice.odds(0.5):  # long hair hangs behind the body
            sketch.marks.insert(0, sketch.marks.pop(below))
    else:
        face = head + dice(0, 0.3) * 1j * trunk.length
        draw_face(sketch, face, dice(0.5, 0.9) * min(trunk.halves.max(), trunk.length / 2), profile)
        longest = dice(1.3, 2.4)
        for angle in dice(0.4, 1.1) * np.linspace(-1, 1, dice.choice((0, 0, 0, 2, 5, 9, 16))):
            strand = np.array([0.95, dice(1.2, longest) + dice.offset(0.2)])
            sketch.line(0.5j * trunk.length * (1 - np.exp(1j * angle) * strand))
    sketch.marks += arms.marks if is_over else []
    joints = sketch.joints = arms.joints | legs.joints | {"head": head}
    for name, pair, share in (("chest", "shoulder", 0.15), ("pelvis", "hip", 0.9)):
        joints[name] = np.mean([joints.get(side + pair, trunk.flank(share, out)) for side, out in _SIDES])
    joints["tail"] = np.mean([joints.get(side + "ankle", 1j * trunk.length) for side, _ in _SIDES])
    return sketch


def _trunk(dice: Dice) -> _Trunk:
    kind = dice.pick(stick=4, box=3, egg=2.5, dress=3, skirt=2, person=4, hero=0.7, sack=1.5, blob=3)
    length = dice(0.16, 0.5)
    if kind == "blob":
        length = dice(0.3, 0.8)
        outline = blob(dice, 0.5j * length, dice.size(0.09, 0.45), 0.5 * length)
        edge = along(np.append(outline, outline[0]), np.linspace(0, 1, 120))
        rows = np.linspace(0.03, 0.97, 9)[:, None] * length
        nearest = np.abs(edge.imag - rows).argsort(axis=1)[:, :4]
        return _Trunk(kind, length, np.abs(edge.real[nearest]).mean(axis=1), outline)
    if kind in ("person", "hero"):
        length, half = dice(0.25, 0.45), dice.size(0.07, 0.2)
    else:
        length, half = length * dice.choice((1, 1, 1, 1.6)), dice.size(0.035, 0.3)
    halves = np.array(_PROFILES[kind]) * half * (1 + dice(0, 0.25) * dice.scatter(5).real)
    flank = halves + 1j * np.linspace(0, length, 5)
    outline = np.concatenate([flank, -flank[::-1].conj()])
    if kind in ("dress", "skirt") and dice.odds(0.2):
        frill = np.linspace(flank[-1], outline[5], 11) + 1j * np.resize([0, dice(0.01, 0.05)], 11)
        outline = np.concatenate([flank, frill, outline[5:]])
    if kind == "egg" or dice.odds(0.3):
        outline = rounded(outline, True)
    return _Trunk(kind, length, halves, outline)


def _draw_trunk(sketch: Sketch, trunk: _Trunk, shirt: Colour, trousers: Colour) -> None:
    dice, sketch.part, spine = sketch.dice, BODY, np.array([0, 1j * trunk.length])
    if trunk.kind == "stick":
        sketch.line(spine + dice.choice((0, 0, dice(0, 0.05) * 1j)) * np.array([-1, 1]))
        for _ in range(dice.choice((0, 0, 0, 0, 0, 0, 2, 12))):  # gone over again and again
            sketch.line(spine + dice(0, 0.05) * dice.scatter(2), weight=dice(1, 2))
        return
    sketch.shape(trunk.outline, shirt)
    if dice.odds(0.4):
        waist = dice(0.45, 0.85)
        shares = np.linspace(waist, 1, 3)
        sketch.shape([trunk.flank(share, out) for out in (1, -1) for share in shares[::out]], trousers)
    kind = dice.pick(none=6, buttons=2, stripes=1.5, badge=1.5, pleats=1, scribble=1, picture=1.5, jacket=1.5)
    half = trunk.halves.mean()
    for share in np.linspace(0.2, 0.85, dice.randint(2, 6)):
        if kind == "buttons":
            sketch.shape(oval(1j * share * trunk.length, 0.01, 0.01)[::3], trousers)
        elif kind == "stripes":
            sketch.line(
                [trunk.flank(share, 1), trunk.flank(share, -1)], dice.choice((None, trousers)), dice(1, 2)
            )
        elif kind == "picture":
            sketch.line(rounded(0.55j * trunk.length + 0.7 * min(half, 0.1) * dice.scatter(4)))
        elif kind == "pleats":
            sketch.line(
                [trunk.flank(at, 1).real * (2 * share - 1) + 1j * at * trunk.length for at in (0.55, 0.95)]
            )
    if kind == "badge":
        sketch.shape(blob(dice, 0.55j * trunk.length, 0.5 * half, 0.22 * trunk.length), dice.colour())
    elif kind == "jacket":
        collar = dice(0.1, 0.9) * 1j * trunk.length
        sketch.shape([trunk.flank(0, 1) * dice(0.3, 0.7), collar, trunk.flank(0, -1) / 2], dice.colour())
        sketch.line([collar, spine[1]])
    elif kind == "scribble":
        sketch.line(scribble(dice, 0.2j * trunk.length + 0.6 * spine, 0.5 * half))


def _arms(sketch: Sketch, trunk: _Trunk, is_thick: bool, skin: Colour, shirt: Colour, profile: int) -> bool:
    """Returns whether they lie over the body."""
    dice, is_slim = sketch.dice, trunk.kind in ("stick", "blob")
    radius = dice.size(0.02 if trunk.is_lifelike else 0.012, 0.06) if is_thick else 0
    hand = dice.pick(
        none=4,
        twigs=1 if is_thick else 5,
        rake=0.5,
        ball=2.5,
        sun=1,
        petals=1.5,
        glove=3 if is_thick else 0.7,
        fringe=1.5 if is_thick else 0,
    )
    clothed = dice.choice((0, 1, 1, dice(0.25, 0.6))) if is_thick or dice.odds(0.1) else 0
    style = LimbStyle(
        radius,
        dice.size(0.5, 1.4) if dice.odds(0.85) else dice(1.4, 2.4),
        dice.odds(0.6),
        skin,
        shirt,
        clothed,
        hand,
        dice.size(0.025, dice.choice((0.09, 0.09, 0.16))),
        dice.randint(3, 6),
    )
    height = (
        dice(0.25, 0.8)
        if trunk.kind == "blob" or (not trunk.is_lifelike and dice.odds(0.33))
        else dice(0, 0.2) + 0.6 * radius / trunk.length
    )
    poses = {
        "out": 12,
        "hanging": 0.2 if is_slim else (6 if is_thick else 0.7),
        "akimbo": 0.9,
        "across": 0.9 if is_thick and not is_slim else 0.2,
    }
    pose = dice.pick(**poses)
    length = max(dice.size(0.11, 0.45) if dice.odds(0.8) else dice.size(0.05, 0.8), 3.5 * radius)
    raised = dice.triangular(0.2, 2.7, 1.1)
    if trunk.is_lifelike:
        length = max(trunk.length * dice(0.6, 1.2), 3.5 * radius)
    paths, is_over, is_armless = [], dice.odds(0.3), dice.odds(0.15 if trunk.kind == "blob" else 0.035)
    for _, out in _SIDES:
        if dice.odds(0.3):
            pose, raised = dice.pick(**poses), dice(0.25, 2.6)
        height = height if pose == "out" else min(height, 0.25)
        inset = 0.5 * radius if is_thick or dice.odds(0.75) else dice(0, 0.05)
        root = trunk.flank(np.clip(height + dice.gauss(0, 0.04), 0, 0.85), out, inset)
        if pose == "hanging":
            gap = radius * dice(-0.2, 1.7) + dice(0.005, 0.025) if is_thick else dice(0.03, 0.08)
            low = dice(0.7, 1.35)
            elbow = trunk.flank((height + low) / 2, out) + out * gap
            path = np.array([root, elbow, trunk.flank(low, out) + out * gap * dice(0.8, 1.6)])
        elif pose in ("akimbo", "across"):
            wrist = trunk.flank(dice(0.6, 0.95), out) + out * radius
            elbow = (root + wrist) / 2 + out * dice(0.07, 0.16)
            if pose == "across":
                elbow = trunk.flank(dice(0.55, 0.8), out) + out * dice(0, 0.06)
                wrist = trunk.flank(dice(0.35, 0.85), out, trunk.halves.mean() * dice(0.4, 0.9))
            path = np.array([root, elbow, wrist])
        else:
            way = profile if profile and dice.odds(0.4) else out
            angles = (
                raised + dice(-0.25, 0.25) + np.array([0, dice.choice((0, dice(-0.6, 0.6), dice(-0.8, 1.6)))])
            )
            path = root + np.append(
                0, np.cumsum(0.5j * length * dice.size(0.7, 1.4) * np.exp(-1j * way * angles))
            )
            is_over |= way != out or angles.max() > 2.4 or inset > radius
            if dice.odds(0.1):  # it stops short of the body
                path += (path[1] - root) / abs(path[1] - root) * dice(0.02, 0.08)
        is_over |= pose == "across" or (pose == "hanging" and dice.odds(0.5))
        paths.append(path)
    paths.sort(key=lambda path: -(path.real @ (2, 1, 0.5)))
    for (side, out), path, arm, hand_part in zip(_SIDES, paths, ARM_PARTS, HAND_PARTS, strict=True):
        if is_armless or dice.odds(0.15 if profile else 0.02):
            continue
        onward, sketch.part = (path[2] - path[1]) / abs(path[2] - path[1]), arm
        draw_limb(sketch, path, style)
        sketch.part = hand_part
        if dice.odds(0.1):
            draw_held(sketch, path[2] + 0.02 * onward, out)
        draw_hand(sketch, path[2], onward, style)
        _name(sketch, side + "arm", path, style)
    return is_over


def _legs(sketch: Sketch, trunk: _Trunk, is_thick: bool, skin: Colour, trousers: Colour) -> bool:
    """Returns whether its feet point anywhere."""
    dice, hem = sketch.dice, trunk.halves[-2:].mean() if trunk.kind == "blob" else trunk.halves[-1]
    if trunk.kind != "stick" and dice.odds(0.035):
        return False
    apart = hem * dice(0.15, 0.85)
    radius = min(dice.size(0.014, 0.07), max(apart, 0.02)) if is_thick else 0
    # Trousers may be as wide as the hips.
    if is_thick and trunk.kind in ("person", "hero", "box") and dice.odds(0.65):
        apart, radius = 0.52 * hem, hem * dice(0.4, 0.52)
    foot = dice.pick(
        none=3, stroke=0.5 if is_thick else 4, claws=0.8, ball=1.5, boot=0.7 + 2 * is_thick, shoe=4
    )
    clothed = dice.choice((0, 1, 1, dice(0.25, 0.6))) if is_thick else 0
    style = LimbStyle(
        radius,
        dice.size(0.55, 1.25),
        dice.odds(0.5),
        skin,
        trousers,
        clothed,
        foot,
        dice.size(0.025, dice.choice((0.1, 0.1, 0.19))),
        dice.randint(3, 6),
    )
    length = max(dice(0.2, 0.6) if dice.odds(0.65) else dice(0.04, 0.2), 2 * radius)
    splay = dice(0.15, 0.7) if apart < 0.015 + radius / 2 else dice.choice((dice(-0.04, 0.12), dice(0, 0.5)))
    splay += dice(0, 0.9) if trunk.kind == "stick" and length < 0.2 else 0
    shoes, is_loose, is_striding = dice.colour(), dice.odds(0.08), dice.odds(0.12)
    edge = along(np.append(trunk.outline, trunk.outline[0]), np.linspace(0, 1, 80))
    for (side, out), part in zip(_SIDES, LEG_PARTS, strict=True):
        root = edge[np.abs(3 * (edge.real - out * apart) + 1j * (edge.imag - 1.1 * trunk.length)).argmin()]
        root = complex(out * apart, root.imag + (dice(0.015, 0.06) if is_loose else -0.6 * radius))
        bend = dice(-1.1, 0.4) if is_striding else dice(-0.15, 0.1)
        angles = splay + dice(-0.08, 0.08) + np.array([0, bend]) - min(0.6 * bend, 0)
        path = root + np.append(0, np.cumsum(0.5j * length * dice(0.85, 1.15) * np.exp(-1j * out * angles)))
        sketch.part = part
        draw_limb(sketch, path, style)
        draw_foot(
            sketch, path[2] + (dice(0, 0.04) * 1j if is_loose else 0), sketch.facing or out, style, shoes
        )
        # A hip lies well inside a skirt.
        hidden = (
            max(0.5 * radius, 0.22 * (trunk.length - length)) if trunk.kind not in ("stick", "blob") else 0
        )
        _name(sketch, side + "leg", path - np.array([1j, 0.4j, 0]) * hidden, style)
    return foot in ("stroke", "boot", "shoe")


def _name(sketch: Sketch, limb: str, path: np.ndarray, style: LimbStyle) -> None:
    middle = (path[0] + 6 * path[1] + path[2]) / 8 if style.is_curved else path[1]
    end = path[2] + 0.15 * (path[1] - path[2]) if style.end == "none" else path[2]
    sketch.joints |= zip(LIMBS[limb], (path[0], middle, end), strict=True)


def _extras(sketch: Sketch, trunk: _Trunk, skin: Colour, profile: int) -> None:
    """What lies behind the body, and is no limb."""
    dice = sketch.dice
    kind, back = dice.pick(none=16, wings=1, cape=1, tail=7 if profile else 1.3), -profile or dice.side()
    colour, reach = dice.colour(), dice(0.12, 0.35)
    if kind == "wings":
        wing = blob(dice, 0.55 * reach, 0.6 * reach, dice(0.3, 0.5) * reach)
        for out in (1, -1):
            for angle in (-0.6, 0.5):
                sketch.shape(trunk.flank(0.3, out, 0.03) + out * np.exp(1j * out * angle) * wing, colour)
    elif kind == "cape":
        hem = 1.25j * trunk.length + (trunk.halves.max() + 0.5 * reach) * np.array([1, -1]) + dice(-0.1, 0.1)
        sketch.shape([trunk.flank(0, -1), trunk.flank(0, 1), *hem], colour)
    elif kind == "tail":
        path = rounded(
            trunk.flank(0.8, back, 0.04)
            + reach * np.array([0, 0.8 * back + 0.4j, 1.3 * back + dice(-1, 0.4) * 1j])
        )
        if dice.odds(0.5 if profile else 0.1):
            for root in (*path[1:-2:2], *(trunk.flank(share, back) for share in np.linspace(0, 0.6, 4))):
                sketch.shape(star(root - 0.02j, dice(0.04, 0.08), 3, 0.5), colour)
        sketch.shape(tube(path, [dice(0.01, 0.13 if profile else 0.05), 0.008]), skin)
