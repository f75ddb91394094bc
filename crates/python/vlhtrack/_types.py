"""Types that the other modules share, and conversions to them."""

import os
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

Box: TypeAlias = tuple[float, float, float, float]
FilePath: TypeAlias = str | os.PathLike[str]


def to_box(box: ArrayLike) -> Box:
    values = np.asarray(box, dtype=np.float64)
    if values.shape != (4,):
        raise ValueError(f"a box must be x, y, width and height, got shape {values.shape}")
    x, y, width, height = values.tolist()
    return x, y, width, height


def to_wavelengths(wavelengths: ArrayLike | None) -> list[float] | None:
    return None if wavelengths is None else [float(value) for value in np.ravel(wavelengths)]
