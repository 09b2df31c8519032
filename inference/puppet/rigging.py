"""From a picture to a puppet."""

from dataclasses import replace

import numpy as np
from PIL import Image

from inference.puppet.cutout import cut_out, on_backdrop
from inference.puppet.ink import without_shadows
from inference.puppet.layers import limb_pixels
from inference.puppet.masks import box_of, dilated, from_nearest, middle_of, pieces, points_of, span
from inference.puppet.network import KINDS, Sight, look, search
from inference.puppet.puppet import FEWEST_PIXELS, JOINTS_OF, LIMBS, Puppet, standing_joints
from inference.support.errors import InputError

_NARROWEST_PX, _LONGEST = 8, 30  # the second is a picture's length over its width
# The least likeness of a figure, that which needs no second look, and the least clarity of a creature.
_FIGURE, _PLAIN_FIGURE, _CREATURE = 0.63, 0.84, 0.8
# It says so when a joint, that a limb is drawn, or that it is a creature, is less likely than this.
_SURE_JOINT, _SURE_LIMB, _SURE_CREATURE = 0.67, 0.8, 0.95
# A limb that is shorter or less likely than this stays as drawn, rather than tear the body.
_SHORTEST_LIMB_PX, _LEAST_LIMB = 15, 0.3
# An arm hides a part unless nothing is this likely to lie under it.
_NOTHING_UNDER = 0.4
_UNSEEN = 0.7  # a pixel that is this likely to be paper joins the nearest part


class NoFigure(InputError):
    def __str__(self) -> str:
        advice = (
            self.args[0] if self.args else "use a drawing of one figure, or brush it out in the rig editor"
        )
        return f"no figure was found in it; {advice}"


def rig(rgba: np.ndarray, kind: str | None = None, insist: bool = False) -> Puppet:
    """Raises `NoFigure`, unless it `insist`s: then the whole picture is kept, for the user to brush."""
    image = Image.fromarray(rgba)
    if min(image.size) < max(_NARROWEST_PX, max(image.size) / _LONGEST):
        raise NoFigure("it is too small or too narrow")
    rgb = on_backdrop(image)
    sight, turns = search(rgb)
    # A hard shadow can outweigh faint pencil.
    even = without_shadows(rgb) if sight.likeness < _PLAIN_FIGURE else None
    if even:
        other, other_turns = search(even)
        if other.likeness > max(sight.likeness + 0.08, _FIGURE + 0.1):
            image, sight, turns = even.convert("RGBA"), other, other_turns
    image = image.rotate(90 * turns, expand=True)
    seen = _kind(sight)
    if not seen and not insist:
        raise NoFigure
    middle, size_px = sight.bounds() if seen else (complex(*image.size) / 2, max(image.size))
    puppet = cut_out(image, sight, middle, size_px)
    if seen and puppet.mask.sum() >= FEWEST_PIXELS:
        return _read(puppet, sight.within(puppet.corner, puppet.zoom), kind or seen)
    if not insist:
        raise NoFigure
    if puppet.mask.mean() < 0.01:
        puppet.picture[..., 3] = 255
    return replace(puppet, joints=standing_joints(puppet.mask), doubts=("figure",))


def jointed(puppet: Puppet, kind: str) -> Puppet:
    """With its joints found anew, in what its mask keeps."""
    box = box_of(puppet.mask)
    sight = look(on_backdrop(Image.fromarray(puppet.picture)), middle_of(box), span(box), twice=True)
    return _read(replace(puppet, doubts=()), sight, kind)


def _kind(sight: Sight) -> str | None:
    """The network takes many a snapshot or scribble for a subject, but is then vague about where its parts are."""
    if sight.kinds[KINDS.index("nothing")] > 0.5:
        return None
    if sight.is_creature:
        is_plain = (
            sight.kinds[KINDS.index("creature")] > _SURE_CREATURE or sight.joint("head")[1] > _SURE_JOINT
        )
        return "creature" if is_plain and sight.clarity > _CREATURE else None
    return "figure" if min(sight.likeness, sight.clarity) > _FIGURE else None


def _read(puppet: Puppet, sight: Sight, kind: str) -> Puppet:
    """Gives it the joints and parts that were seen in its picture."""
    mask = puppet.mask
    places = np.array([sight.joint(name)[0] for name in JOINTS_OF[kind]])
    places = places.real.clip(0, mask.shape[1]) + 1j * places.imag.clip(0, len(mask))
    joints = dict(zip(JOINTS_OF[kind], places.tolist(), strict=True))
    puppet, doubts = replace(puppet, kind=kind, fixed=frozenset(), parts=None), list(puppet.doubts)
    if kind == "creature":
        if sight.kinds[KINDS.index(kind)] < _SURE_CREATURE:
            doubts.append("kind")
        return replace(puppet, joints=_ends(mask, **joints), doubts=tuple(doubts))

    parts, fixed, guesses = _parts(sight, mask), set(), standing_joints(mask)
    for (limb, (root, bend, end)), chance in zip(LIMBS.items(), sight.limbs, strict=True):
        own = _piece_at(limb_pixels(parts, limb) & mask, joints[bend])
        place, sureness = sight.joint(end)
        is_long = (np.abs(own - joints[root]) > _SHORTEST_LIMB_PX).sum() >= FEWEST_PIXELS
        if is_long and chance > 0.5 and chance * sureness > _LEAST_LIMB:
            joints |= _on_limb(own, limb, joints)
        else:
            fixed.add(limb)
            joints |= {name: guesses[name] for name in LIMBS[limb]}
        has_moved = abs(joints[end] - place) > 2 * _SHORTEST_LIMB_PX
        if limb in fixed or has_moved or chance < _SURE_LIMB or sureness < _SURE_JOINT:
            doubts.append(limb)
    puppet = replace(puppet, joints=joints, fixed=frozenset(fixed), parts=parts, doubts=tuple(doubts))
    return replace(puppet, faces_left=bool(sight.facings[0] > 0.5))


def _piece_at(pixels: np.ndarray, place: complex) -> np.ndarray:
    """The points of the piece that is nearest, across small gaps."""
    points, labels = points_of(pixels), pieces(dilated(pixels, 21))[0][pixels]
    return points[labels == labels[np.abs(points - place).argmin()]] if points.size else points


def _on_limb(own: np.ndarray, limb: str, joints: dict[str, complex]) -> dict[str, complex]:
    """Its joints, moved onto its own points. Where an arm's points and joints disagree, the points are believed."""
    root, bend, end = (joints[name] for name in LIMBS[limb])
    gaps = np.abs(own[:, None] - np.linspace(joints["chest"], joints["pelvis"], 9)).min(axis=1)
    tip, is_adrift = own[gaps.argmax()], np.abs(own - root).min() > 2 * _SHORTEST_LIMB_PX
    if limb.endswith("arm") and is_adrift:
        root = own[gaps.argmin()]
    if limb.endswith("arm") and (is_adrift or min(abs(tip - bend), abs(tip - end)) > 1.5 * abs(end - root)):
        end = tip + 0.15 * (root - tip)
        bend = (root + end) / 2
    places = root, *(own[np.abs(own - place).argmin()] for place in (bend, end))
    return {name: complex(place) for name, place in zip(LIMBS[limb], places, strict=True)}


def _parts(sight: Sight, mask: np.ndarray) -> np.ndarray:
    """(H, W, 2). Each pixel of the mask is some part's, however unlikely the network thought it to be the figure's."""
    under, arms = sight.over(sight.parts, mask.shape)[..., mask]
    is_arm = 1 - arms[0] > arms[0] * (1 - under[0])
    parts, known = np.zeros((*mask.shape, 2), np.uint8), mask.copy()
    parts[mask, 0] = np.where(is_arm & (under[0] > _NOTHING_UNDER), 0, 1 + under[1:].argmax(axis=0))
    parts[mask, 1] = np.where(is_arm, 1 + arms[1:].argmax(axis=0), 0)
    known[mask] = under[0] * arms[0] < _UNSEEN
    return from_nearest(parts, known) if known.any() else parts


def _ends(mask: np.ndarray, head: complex, tail: complex) -> dict[str, complex]:
    """Where the line through the middle of a creature, the way that it swims, leaves it."""
    points, backward = points_of(mask), np.exp(1j * np.angle(tail - head))
    middle = points.mean()
    reaches = ((points - middle) / backward).real
    head, tail = middle + backward * np.array([reaches.min(), reaches.max()])
    return {"head": complex(head), "tail": complex(tail)}
