"""Tracking, and finding a target from words."""

import functools
import json
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._types import Box, FilePath, to_box, to_wavelengths


@dataclass(frozen=True, eq=False)
class Result:
    """The result of one frame.

    `confidence` is the expected IoU of `box`. `mask` has the frame's height and width, and is None unless the network
    ran and found the target.
    """

    box: Box
    confidence: float
    lost: bool
    mask: NDArray[np.bool_] | None = field(repr=False)


@dataclass(frozen=True)
class Candidate:
    """An object that fits a phrase. `score` orders the candidates, and is not a probability."""

    box: Box
    score: float


@functools.cache
def get_shipped_models() -> _native.Models:
    return _native.Models(None)


def to_values(cube: ArrayLike) -> NDArray[Any]:
    values = np.asarray(cube)
    if values.ndim not in (2, 3) or values.dtype.kind not in "biuf":
        raise ValueError(f"cube must be height × width × bands of real numbers, got {values.shape} of {values.dtype}")
    return np.atleast_3d(values)


def is_photo(values: NDArray[Any]) -> bool:
    return values.shape[2] in (1, 3) and values.dtype in (np.uint8, np.uint16)


def create_cube(values: NDArray[Any], wavelengths: list[float] | None, is_photo: bool) -> _native.Cube:
    return _native.Cube(np.require(values, np.float32, ["C", "A"]), wavelengths, is_photo)


def warn_if_foreign(text: str | None) -> None:
    if text and _native.is_probably_foreign(text):
        warnings.warn(f"{text!r} does not look like English, the only language that the models know", stacklevel=3)


def find(cube: ArrayLike, text: str, wavelengths: ArrayLike | None = None) -> list[Candidate]:
    """Returns up to three objects that `text` describes, best first, or none if nothing fits."""
    warn_if_foreign(text)
    values = to_values(cube)
    objects = get_shipped_models().find_objects(
        create_cube(values, to_wavelengths(wavelengths), is_photo(values)), text
    )
    return [Candidate(*found) for found in objects]


class Tracker:
    """Tracks one target. The pretrained models are downloaded on first use, and trackers share them.

    `without` names the modules to disable. `weights` is a file that `vlhtrack train` wrote.
    """

    def __init__(
        self,
        mode: Literal["full", "fast"] = "full",
        *,
        without: Iterable[Literal["spectral", "signature", "language", "dtum", "mamba"]] = (),
        weights: FilePath | None = None,
    ) -> None:
        if mode not in ("full", "fast"):
            raise ValueError(f"mode must be 'full' or 'fast', got {mode!r}")
        self._options_json = json.dumps({"mode": mode, "without": list(without)})
        self._models = get_shipped_models() if weights is None else _native.Models(weights)
        self._tracker: _native.Tracker | None = None
        self._wavelengths: list[float] | None = None
        self._is_photo = False

    @property
    def description(self) -> str | None:
        """The sentence in use, which is the measured one unless `init` was given `text`."""
        return self._tracker.description if self._tracker else None

    def init(
        self, cube: ArrayLike, box: ArrayLike, text: str | None = None, wavelengths: ArrayLike | None = None
    ) -> None:
        """Marks the target in its first frame, and discards any earlier one.

        `wavelengths` are the bands' centres in nanometres. Without them, one or three bands of uint8 or uint16 are
        taken for a grey or RGB photo, and any other bands for linear measurements in ascending order of wavelength.
        """
        warn_if_foreign(text)
        values = to_values(cube)
        layout = to_wavelengths(wavelengths), is_photo(values)
        self._tracker = self._models.start_tracker(create_cube(values, *layout), to_box(box), text, self._options_json)
        self._wavelengths, self._is_photo = layout

    def update(self, cube: ArrayLike) -> Result:
        """Locates the target in the next frame. Other Python threads run meanwhile."""
        if self._tracker is None:
            raise RuntimeError("call init before update")
        return Result(*self._tracker.update(create_cube(to_values(cube), self._wavelengths, self._is_photo)))
