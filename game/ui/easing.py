"""Curves from 0 to 1 for things that should start and stop gently. Each clamps its argument."""


def clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    return min(max(value, low), high)


def ease_out(t: float) -> float:
    return 1 - (1 - clamp(t)) ** 3


def ease_in_out(t: float) -> float:
    t = clamp(t)
    return t * t * (3 - 2 * t)


def ease_out_back(t: float) -> float:
    """Overshoots by a tenth before it settles."""
    left = clamp(t) - 1
    return 1 + left * left * (2.7 * left + 1.7)


def approach(value: float, target: float, half_life_s: float, dt_s: float) -> float:
    return target + (value - target) * 0.5 ** (dt_s / half_life_s)
