"""Changes to a puppet. Each returns a new one."""

from dataclasses import replace

import numpy as np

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
    height, width = puppet.picture.shape[:2]
    rows, columns = (
        slice(
            *(int(np.clip(edge, 0, most)) for edge in (min(ends) - radius_px - 1, max(ends) + radius_px + 2))
        )
        for ends, most in (((start.imag, end.imag), height), ((start.real, end.real), width))
    )
    pixels = np.arange(width)[columns] + 0.5 + 1j * (np.arange(height)[rows, None] + 0.5) - start
    way = end - start + 1e-9
    cover = (
        255 * (radius_px + 0.5 - np.abs(pixels - way * (pixels / way).real.clip(0, 1))).clip(0, 1)
    ).astype(np.uint8)
    picture = puppet.picture.copy()
    alpha = picture[rows, columns, 3]
    alpha[:] = np.maximum(alpha, cover) if adds else np.minimum(alpha, 255 - cover)
    changed = replace(puppet, picture=picture)
    return changed if changed.mask.sum() >= FEWEST_PIXELS else puppet


def flipped(puppet: Puppet) -> Puppet:
    return replace(puppet, joints={"head": puppet.joints["tail"], "tail": puppet.joints["head"]})


def with_limb(puppet: Puppet, name: str, moves: bool) -> Puppet:
    return replace(puppet, fixed=puppet.fixed - {name} if moves else puppet.fixed | {name})
