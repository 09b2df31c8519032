"""Chooses how to cut the subject out, from a few sample frames."""

import cv2
import numpy as np

from game.textures.analysis.background import BackgroundMatte
from game.textures.analysis.mattes import AlphaMatte, ChromaMatte, FlatKeyMatte, Matte, WholeMatte
from game.textures.analysis.reel import Samples, coarse, largest_channel, stands_out
from inference.support.errors import InputError

# A drawn backdrop is one value along this share of the border; a filmed one never is.
_FLAT_BORDER = 0.8
# A filmed screen is this saturated, in one hue, along half of the border.
_SCREEN_SATURATION = 110
_SCREEN_HUE_RANGE = 10
# Grass differs from its own blur by this many grey levels or more.
_LAWN_ROUGHNESS = 2
# Past this share of changed pixels, the camera moves or the whole scene does.
_MOST_CHANGED = 0.35


def choose_matte(name: str, samples: Samples, wanted: str) -> Matte:
    """`wanted` is "auto" or a matte's name, and `name` is the clip's, for messages."""
    frames = samples.even
    has_alpha = _has_alpha(frames)
    if wanted == "none":
        return WholeMatte()
    if wanted == "alpha" and not has_alpha:
        raise InputError(f"{name}: the clip has no transparency; choose the cut-out 'key' or 'background'")
    if wanted in ("auto", "alpha") and has_alpha:
        return AlphaMatte()
    matte = None if wanted == "background" else _key_matte(frames, insist=wanted == "key")
    if matte:
        return matte
    if wanted == "key":
        raise InputError(f"{name}: no one colour surrounds the subject; choose the cut-out 'background'")
    scenes = samples.moved if len(samples.moved) >= 5 else frames
    plate = median_frame(scenes)
    differences = [cv2.absdiff(coarse(frame), coarse(plate)) for frame in scenes]
    changed = np.median([np.mean(largest_channel(each) > 24) for each in differences])
    if changed <= _MOST_CHANGED and not any(map(stands_out, differences)):
        raise no_subject(name)
    return WholeMatte() if changed > _MOST_CHANGED and wanted == "auto" else BackgroundMatte(plate, scenes)


def is_parted(frame: np.ndarray) -> bool:
    """Whether transparency or a plain backdrop sets the subject apart. A lawn has a screen's colour, but is rough."""
    if _has_alpha([frame]):
        return True
    matte = _key_matte([frame], insist=False)
    if not isinstance(matte, ChromaMatte):
        return matte is not None
    grey = cv2.cvtColor(coarse(frame), cv2.COLOR_RGBA2GRAY)
    roughness = cv2.absdiff(grey, cv2.blur(grey, (5, 5)))
    border = np.concatenate([roughness[2], roughness[-3], roughness[:, 2], roughness[:, -3]])
    return bool(np.median(border) < _LAWN_ROUGHNESS) and matte.parts_cleanly(frame)


def no_subject(name: str) -> InputError:
    return InputError(f"{name}: no subject found: nothing moves or stands out from the background")


def _has_alpha(frames: list[np.ndarray]) -> bool:
    return any(frame[..., 3].min() < 128 for frame in frames)


def _key_matte(frames: list[np.ndarray], insist: bool) -> Matte | None:
    border = np.concatenate([part for f in frames for part in (f[0], f[-1], f[:, 0], f[:, -1])])
    colour = np.median(border, axis=0)
    distance = np.abs(border - colour).max(axis=1)
    hue, saturation, value = cv2.cvtColor(border[None, :, :3], cv2.COLOR_RGB2HSV)[0].astype(int).T
    vivid = (saturation > _SCREEN_SATURATION) & (value > 50)
    if np.mean(distance <= 1) > _FLAT_BORDER and not (vivid.mean() > 0.5 and _is_filmed(frames)):
        return FlatKeyMatte(colour)
    if vivid.any():
        usual_hue = np.bincount(hue[vivid]).argmax()
        screen = vivid & (np.abs((hue - usual_hue + 90) % 180 - 90) <= _SCREEN_HUE_RANGE)
        # Reds and oranges are floors and skin, not screens.
        if screen.mean() > (0.25 if insist else 0.5) and (insist or 25 <= usual_hue <= 165):
            return ChromaMatte(np.median(border[screen], axis=0), frames)
    return FlatKeyMatte(colour) if insist and np.mean(distance <= 14) > 0.5 else None


def _is_filmed(frames: list[np.ndarray]) -> bool:
    """Compression and lenses smear an edge into more colours than a palette holds."""
    return len(np.unique(frames[len(frames) // 2].view(np.uint32))) > 256


def median_frame(frames: list[np.ndarray]) -> np.ndarray:
    """The median of each pixel, by bisection on its bits, which is many times quicker than sorting."""
    median = np.zeros_like(frames[0])
    for bit in (128, 64, 32, 16, 8, 4, 2, 1):
        trial = median | np.uint8(bit)
        above = np.zeros_like(median)
        for frame in frames:
            above += (frame >= trial).view(np.uint8)
        median |= (above > len(frames) // 2).view(np.uint8) * np.uint8(bit)
    return median
