"""Reads checked values from the saved form of a calibration or of a booth's gains."""

from typing import Any

import numpy as np

from inference.support import arguments

Fields = dict[str, Any]


def numbers(fields: Fields, name: str, shape: tuple[int, ...] = (), gaps: bool = False) -> np.ndarray:
    """With `gaps`, a null is allowed and becomes NaN."""
    wanted = " x ".join(map(str, shape)) + " numbers" if shape else "a number"
    try:
        values = np.array(fields[name], float)
    except (KeyError, ValueError, TypeError, OverflowError) as error:
        raise ValueError(f'"{name}" must be {wanted}') from error
    if values.shape != shape or not ((np.abs(values) < 1e6) | (gaps & np.isnan(values))).all():
        raise ValueError(f'"{name}" must be {wanted}')
    return values


def tracker_name(fields: Fields) -> str:
    return arguments.choice("tracker", fields.get("tracker"), ("classic", "precise"))
