"""Changes to a puppet. Each returns a new one."""

from dataclasses import replace

import numpy as np

from inference.puppet.masks import box_around
from inference.puppet.puppet import FEWEST_PIXELS, LIMBS, Puppet


def with_joint(puppet: Puppet, name: str, point: complex) -> Puppet:
    """The joint stays within the picture. Placing one of a limb that was fixed sets the limb moving."""
    height, width = puppet.picture.shape[:2]
    point = complex(min(max(point.real, 0), width), min(max(point.imag, 0), height))
    limbs = {limb for limb, names in LIMBS.items() if name in names}
    return replace(
        puppet,
        joints={**puppet.joints, name: point},
        fixed=puppet.fixed - limbs,
        doubts=tuple(doubt for doubt in puppet.doubts if doubt not in limbs),
    )


def brushed(puppet: Puppet, start: complex, end: complex, radius_px: float, adds: bool) -> Puppet:
    """One stroke on the mask. A stroke that would leave nothing does nothing."""
    way = end - start + 1e-9
    rows, columns = box_around(start + way / 2, abs(way) / 2 + radius_px + 1)
    picture = puppet.picture.copy()
    down, across = (np.arange(side) + 0.5 for side in picture.shape[:2])
    pixels = across[columns] + 1j * down[rows, None] - start
    gaps_px = np.abs(pixels - way * (pixels / way).real.clip(0, 1))
    cover = (255 * (radius_px + 0.5 - gaps_px).clip(0, 1)).astype(np.uint8)
    alpha = picture[rows, columns, 3]
    alpha[:] = np.maximum(alpha, cover) if adds else np.minimum(alpha, 255 - cover)
    changed = replace(puppet, picture=picture)
    return changed if changed.mask.sum() >= FEWEST_PIXELS else puppet


def flipped(puppet: Puppet) -> Puppet:
    return replace(puppet, joints={"head": puppet.joints["tail"], "tail": puppet.joints["head"]})


def with_limb(puppet: Puppet, name: str, moves: bool) -> Puppet:
    return replace(puppet, fixed=puppet.fixed - {name} if moves else puppet.fixed | {name})
