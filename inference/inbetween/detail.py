"""Makes the picture from a prediction, at the keyframes' own size and with their fine detail."""

from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np

from inference.inbetween.ink import grey, strongest
from inference.inbetween.model import Prediction
from inference.support.flow import Search, chained, dense_flow, warp

# Levels of disagreement over which the network's own paint takes over from the warped keyframes.
_REPAINT_FROM, _REPAINT_FULLY = 22, 60
# Levels of disagreement between the two keyframes at which only the better one is used.
_CHOOSE_AT = 50
# Where the network cannot tell which is better, the first is taken.
_TIE = 0.45
_FULL_SIZE_FLOW_PX = 400
_LINEAR_SHARE = 0.35
# Moves of half a pixel are common, and must all round the same way.
_PAST_HALF_PX = 0.2
# Ink that is this much more solid than a key's pixel fills a gap in a limb.
_FILLED_LEVEL = 190
# Lines that are drawn for filling with a bucket have only a few levels, and must gain no others.
_MOST_HARD_LEVELS = 16


def composed(prediction: Prediction, keys: Sequence[np.ndarray], border: int) -> np.ndarray:
    """float32 ink at the size of `keys`, which may exceed the prediction's."""
    size, small_size = keys[0].shape[1::-1], prediction.first_share.shape[::-1]
    if size == small_size and prediction.ink is not None:
        return prediction.ink
    flows = list(prediction.flows) if size == small_size else _lifted(prediction, keys)
    # At 4096 px each float picture is 300 MB, so from here they are dropped early and changed in place.
    first, last = (_warped(k.astype(np.float32), f, border) for k, f in zip(keys, flows, strict=True))
    del flows
    share = cv2.resize(prediction.first_share, size)[..., None]
    clash = np.minimum(_spread(cv2.absdiff(first, last), small_size, size, 1.5) / _CHOOSE_AT, 1)
    # The choice is by patches, or a colour that changes would turn to stipple.
    leaning = cv2.resize(cv2.GaussianBlur(prediction.first_share, (0, 0), 2), size)[..., None]
    share = share + clash * (np.clip(12 * (leaning - _TIE) + 0.5, 0, 1) - share)
    blend = _mix_into(first, last, share)
    del last, share, clash, leaning
    if prediction.ink is None:
        return blend
    small_blend = cv2.resize(blend, small_size, interpolation=cv2.INTER_AREA)
    miss = cv2.absdiff(*(cv2.GaussianBlur(ink, (0, 0), 1) for ink in (prediction.ink, small_blend)))
    repaint = (_spread(miss, small_size, size, 1) - _REPAINT_FROM) / (_REPAINT_FULLY - _REPAINT_FROM)
    paint = cv2.resize(prediction.ink, size, interpolation=cv2.INTER_CUBIC)
    return _mix_into(paint, blend, np.clip(repaint, 0, 1))


def without_ghosts(prediction: Prediction, keys: Sequence[np.ndarray]) -> np.ndarray:
    """The network's ink, but where whole patches of the keys clash inside the figure, only one key's."""
    assert prediction.ink is not None
    first, last = map(warp, keys, prediction.flows)
    inside = (first[..., 3] & last[..., 3]) == 255
    apart = cv2.erode(strongest(cv2.absdiff(first, last)) * inside, np.ones((4, 4)))
    clash = cv2.blur(cv2.dilate(apart, np.ones((7, 7))), (3, 3)) * inside / np.float32(_CHOOSE_AT)
    leans_first = cv2.GaussianBlur(prediction.first_share, (0, 0), 2) > _TIE
    chosen = np.where(leans_first[..., None], first, last).astype(np.float32)
    return _mix_into(chosen, prediction.ink, np.minimum(clash, 1)[..., None] ** 2)


def unblended(prediction: Prediction, ink: np.ndarray, keys: Sequence[np.ndarray]) -> np.ndarray:
    """For pixel art: at each place, the warped key's pixel that is likest the ink, unless the ink fills a gap."""
    first, last = map(partial(warp, how=cv2.INTER_NEAREST), keys, prediction.flows + _PAST_HALF_PX)
    first_nearer = np.abs(first - ink).sum(2) <= np.abs(last - ink).sum(2)
    chosen = np.where(first_nearer[..., None], first, last)
    return np.where(np.abs(chosen - ink)[..., 3:] > _FILLED_LEVEL, ink, chosen)


def one_key_warped(prediction: Prediction, keys: Sequence[np.ndarray]) -> np.ndarray:
    """float32 ink from the key that the network leans to. Large line art would break where two keys' strokes met."""
    number = 0 if prediction.first_share.mean() > 0.5 else 1
    key, small = keys[number], cv2.GaussianBlur(prediction.flows[number], (0, 0), 1.5)
    flow = cv2.resize(small, key.shape[1::-1], interpolation=cv2.INTER_CUBIC) * len(key) / len(small)
    hard_edged = np.count_nonzero(np.bincount(key.ravel())) <= _MOST_HARD_LEVELS
    return warp(key, flow, cv2.INTER_NEAREST if hard_edged else cv2.INTER_LINEAR).astype(np.float32)


def _lifted(prediction: Prediction, keys: Sequence[np.ndarray]) -> list[np.ndarray]:
    """The flows at the keys' size. They are right to within a small pixel; closing that gap keeps fine lines single."""
    size = keys[0].shape[1::-1]
    stretch = (np.array(size) / prediction.first_share.shape[::-1]).astype(np.float32)
    flows, zoom = [cv2.resize(flow, size) * stretch for flow in prediction.flows], float(stretch[0])
    search = Search(finest_scale=1 if max(size) > _FULL_SIZE_FLOW_PX else 0)
    gap = dense_flow(grey(warp(keys[0], flows[0])), grey(warp(keys[1], flows[1])), search)
    # Much more than a small pixel is a mismatch, not an error of rounding.
    trust = np.clip(2 - cv2.magnitude(*cv2.split(gap)) / (1.5 * zoom), 0, 1)
    gap = cv2.GaussianBlur(gap * trust[..., None], (0, 0), zoom / 2)
    share = cv2.resize(cv2.GaussianBlur(prediction.first_share, (0, 0), 3), size)[..., None]
    return [chained(gap * (share - 1), flows[0]), chained(gap * share, flows[1])]


def _warped(key: np.ndarray, flow: np.ndarray, border: int) -> np.ndarray:
    """OpenCV's cubic rings at hard edges, and a share of its linear takes that out."""
    cubic, linear = (warp(key, flow, how, border) for how in (cv2.INTER_CUBIC, cv2.INTER_LINEAR))
    return cv2.addWeighted(cubic, 1 - _LINEAR_SHARE, linear, _LINEAR_SHARE, 0, cubic)


def _mix_into(ink: np.ndarray, other: np.ndarray, share: np.ndarray) -> np.ndarray:
    """Changes `ink` to `share` of itself and the rest of `other`."""
    ink -= other
    ink *= share
    ink += other
    return ink


def _spread(
    error: np.ndarray, small_size: tuple[int, ...], size: tuple[int, ...], sigma: float
) -> np.ndarray:
    """(H, W, 1): the worst channel's error around each pixel, gathered at the small size."""
    worst = cv2.resize(error, small_size, interpolation=cv2.INTER_AREA).max(2)
    return cv2.resize(cv2.GaussianBlur(cv2.dilate(worst, np.ones((3, 3))), (0, 0), sigma), size)[..., None]
