"""From a picture to a puppet."""

from dataclasses import replace

import numpy as np
from PIL import Image
from scipy import ndimage

from inference.puppet.cutout import cut_out, on_backdrop
from inference.puppet.ink import without_shadows
from inference.puppet.layers import limb_pixels
from inference.puppet.masks import (
    box_of,
    dilated,
    from_nearest,
    pieces,
    points_of,
    span,
)
from inference.puppet.network import KINDS, PLANE_LABELS, Sight, look, search
from inference.puppet.puppet import FEWEST_PIXELS, JOINTS_OF, LIMBS, Puppet, standing_joints
from inference.support.errors import InputError

_NARROWEST_PX, _LONGEST = 8, 30  # the second is a picture's length over its width
# The least likeness of a figure, that which needs no second look, and the least clarity of a creature.
_FIGURE, _PLAIN_FIGURE, _CREATURE = 0.63, 0.84, 0.8
# It says so when a joint, or that a limb is drawn, is less likely than this.
_SURE_JOINT, _SURE_LIMB = 0.6, 0.7
# Likewise when these shares of the mask may be wrong, and of the ink touch it and are left out.
_MOST_VAGUE, _MOST_LEFT_OUT = 0.15, 0.08
# A limb that is shorter or less likely than this stays as drawn, rather than tear the body.
_SHORTEST_LIMB_PX, _LEAST_LIMB = 15, 0.3
_LONGEST_FIN = 0.17  # as a share of its fish
# A line is this much darker than its sides. What lines enclose has this say in each of its pixels,
# and, away from the spine, is wholly an arm if the chance that it is none is under the last.
_LINE_DEPTH, _ROOM_SAY, _SLEEVE = 40, 0.45, 0.72


class NoFigure(InputError):
    def __init__(
        self, advice: str = "use a drawing of one figure, or brush it out in the rig editor"
    ) -> None:
        super().__init__(advice)

    def __str__(self) -> str:
        return f"no figure was found in it; {self.args[0]}"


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
            image, rgb, sight, turns = even.convert("RGBA"), even, other, other_turns
    image = image.rotate(90 * turns, expand=True)
    seen = _kind(sight, rgb.rotate(90 * turns, expand=True))
    if not seen and not insist:
        raise NoFigure
    bounds = sight.bounds() if seen else (complex(*image.size) / 2, max(image.size))
    cut = cut_out(image, sight, *bounds)
    puppet = Puppet(cut.picture, "", {}, paper_edge=cut.on_paper, corner=cut.corner, zoom=cut.zoom)
    if seen and puppet.mask.sum() >= FEWEST_PIXELS:
        puppet = _read(puppet, sight, kind or seen, cut.corner, cut.zoom)
        is_vague = (np.abs(sight.cover - 0.5) < 0.3).sum() > _MOST_VAGUE * (sight.cover > 0.5).sum() + _edge(
            sight
        )
        return replace(
            puppet, doubts=puppet.doubts + ("outline",) * bool(is_vague or cut.left_out > _MOST_LEFT_OUT)
        )
    if not insist:
        raise NoFigure
    if puppet.mask.mean() < 0.01:
        puppet.picture[..., 3] = 255
    return replace(puppet, kind="figure", joints=standing_joints(puppet.mask), doubts=("figure",))


def jointed(puppet: Puppet, kind: str) -> Puppet:
    """With its joints found anew, in what its mask keeps."""
    rows, columns = box = box_of(puppet.mask)
    middle = complex(columns.start + columns.stop, rows.start + rows.stop) / 2
    return _read(
        puppet, look(on_backdrop(Image.fromarray(puppet.picture)), middle, span(box), twice=True), kind
    )


def _kind(sight: Sight, rgb: Image.Image) -> str | None:
    """The network takes many a snapshot for a figure, but is then vague about where its parts are."""
    nothing, figure, _ = sight.kinds
    if nothing > 0.5:
        return None
    if figure < 0.5 or sight.likeness < _FIGURE:
        return "creature" if sight.clarity > _CREATURE else None
    middle, size_px = sight.bounds()
    arm_px = max(
        abs(sight.joint(side + "wrist")[0] - sight.joint(side + "shoulder")[0]) for side in ("l_", "r_")
    )
    # A fish on its tail has fins for arms, until it is laid down.
    if sight.likeness < _PLAIN_FIGURE and arm_px < _LONGEST_FIN * size_px:
        laid = look(
            rgb.rotate(90, expand=True), complex(middle.imag, rgb.width - middle.real), size_px, twice=True
        )
        if laid.kinds[KINDS.index("creature")] > 0.85 and laid.clarity > sight.clarity - 0.03:
            return "creature"
    return "figure"


def _edge(sight: Sight) -> float:
    """The length of its outline, along which any mask is vague."""
    return float(sum(np.abs(np.diff(sight.cover > 0.5, axis=axis)).sum() for axis in (0, 1)) / 2)


def _read(puppet: Puppet, sight: Sight, kind: str, corner: complex = 0, zoom: float = 1) -> Puppet:
    """The puppet's pixel p is at `corner + zoom * p` in the picture that was seen."""
    mask = puppet.mask
    found = {name: sight.joint(name) for name in JOINTS_OF[kind]}
    places = np.array([(place - corner) / zoom for place, _ in found.values()])
    places = places.real.clip(0, mask.shape[1]) + 1j * places.imag.clip(0, len(mask))
    joints = dict(zip(found, places.tolist(), strict=True))
    if kind == "creature":
        doubts: tuple[str, ...] = ("kind",) if sight.kinds[KINDS.index(kind)] < _SURE_LIMB else ()
        return replace(
            puppet, kind=kind, joints=_ends(mask, **joints), fixed=frozenset(), parts=None, doubts=doubts
        )

    rows, columns = box = box_of(mask, 2)
    inner = _parts(sight, puppet.picture[box], corner + zoom * complex(columns.start, rows.start), zoom)
    margins = [(side.start, whole - side.stop) for side, whole in zip(box, mask.shape, strict=True)]
    parts = np.pad(inner, [*margins, (0, 0)], mode="edge")
    fixed, doubts, guesses = set(), (), standing_joints(mask)
    for (limb, names), chance in zip(LIMBS.items(), sight.limbs, strict=True):
        own = _piece_at(limb_pixels(parts, limb) & mask, joints[names[1]])
        if (
            chance < 0.5
            or chance * found[names[-1]][1] < _LEAST_LIMB
            or (np.abs(own - joints[names[0]]) > _SHORTEST_LIMB_PX).sum() < FEWEST_PIXELS
        ):
            fixed.add(limb)
            joints |= {name: guesses[name] for name in names}
        else:
            joints |= _on_limb(own, limb, joints)
            if abs(joints[names[-1]] - (found[names[-1]][0] - corner) / zoom) > 2 * _SHORTEST_LIMB_PX:
                chance = 0
        if limb in fixed or chance < _SURE_LIMB or found[names[-1]][1] < _SURE_JOINT:
            doubts += (limb,)
    return replace(
        puppet,
        kind=kind,
        joints=joints,
        fixed=frozenset(fixed),
        faces_left=bool(sight.facings[0] > 0.5),
        parts=parts,
        doubts=doubts,
    )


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


def _parts(sight: Sight, picture: np.ndarray, corner: complex, zoom: float) -> np.ndarray:
    """Each pixel of the mask is some part's, however unlikely the network thought it to be the figure's."""
    mask, grey = picture[..., 3] > 127, picture[..., :3].mean(axis=2)
    planes = sight.over(sight.parts.reshape(-1, *sight.cover.shape), mask.shape, corner, zoom)
    is_line = ndimage.grey_closing(grey, 13) - grey > _LINE_DEPTH
    rooms, chances = pieces(mask & ~dilated(is_line, 3))[0][mask], planes[:, mask]
    means = np.array([np.bincount(rooms, each) for each in chances]) / np.maximum(np.bincount(rooms), 1)
    chest, pelvis = ((sight.joint(name)[0] - corner) / zoom for name in ("chest", "pelvis"))
    is_sleeve = means[PLANE_LABELS] < _SLEEVE
    is_sleeve[rooms[np.abs(points_of(mask) - (chest + pelvis) / 2) < 0.12 * abs(chest - pelvis)]] = False
    means[PLANE_LABELS, is_sleeve] = 0
    say = np.where(is_sleeve, 1, _ROOM_SAY)
    say[0] = 0
    chances += say[rooms] * (means[:, rooms] - chances)
    under, arms = chances.reshape(2, PLANE_LABELS, -1)
    is_arm = 1 - arms[0] > arms[0] * (1 - under[0])
    parts = np.zeros((*mask.shape, 2), np.uint8)
    parts[mask, 0] = np.where(is_arm & (under[0] > 0.4), 0, 1 + under[1:].argmax(axis=0))
    parts[mask, 1] = np.where(is_arm, 1 + arms[1:].argmax(axis=0), 0)
    known = np.zeros_like(mask)
    known[mask] = under[0] * arms[0] < 0.7
    return from_nearest(parts, known) if known.any() else parts


def _ends(mask: np.ndarray, head: complex, tail: complex) -> dict[str, complex]:
    """Where the line through the middle of a creature, the way that it swims, leaves it."""
    points, backward = points_of(mask), np.exp(1j * np.angle(tail - head))
    middle = points.mean()
    reaches = ((points - middle) / backward).real
    return {
        "head": complex(middle + backward * reaches.min()),
        "tail": complex(middle + backward * reaches.max()),
    }
