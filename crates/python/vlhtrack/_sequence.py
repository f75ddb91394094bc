"""Sequences on disk, in any format that the command line reads."""

import json
import os
import warnings
from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._types import Box, FilePath, to_wavelengths


class Sequence:
    """A video whose frames are read on demand. `sequence[0]` is frame 1.

    A photo's frames are uint16, and other frames are float32, so that `Tracker` treats them as the command line does.
    """

    def __init__(self, sequence: _native.Sequence) -> None:
        info = json.loads(sequence.format_info())
        self._sequence = sequence
        self._frame_count: int = info["frames"]
        self.name: str = info["name"]
        self.shape: tuple[int, int, int] = (info["height"], info["width"], info["bands"])
        self.sensor: str | None = info["sensor"]
        self.wavelengths: list[float] | None = info["wavelengths_nm"]
        self.inferred: list[str] = info["inferred"]
        self.ground_truth: list[Box | None] = sequence.get_ground_truth()
        for warning in info["warnings"]:
            warnings.warn(f"{self.name}: {warning}", stacklevel=3)

    def __len__(self) -> int:
        return self._frame_count

    def __getitem__(self, index: int) -> NDArray[Any]:
        values, is_photo = self._sequence.read_frame(self._to_frame_number(index))
        return np.nan_to_num(values).astype(np.uint16) if is_photo else values

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return (self[index] for index in range(len(self)))

    def get_path(self, index: int) -> str:
        """Returns the absolute path of the file that holds `self[index]`."""
        return self._sequence.get_frame_path(self._to_frame_number(index))

    def _to_frame_number(self, index: int) -> int:
        return range(1, len(self) + 1)[index]


def list_sequences(path: FilePath) -> list[str]:
    """Returns the name of each sequence in a directory, a ZIP or a file."""
    return _native.Folder(path).list_names()


def open_sequence(
    path: FilePath,
    name: str | None = None,
    *,
    sensor: Literal["vis", "nir", "rednir"] | None = None,
    mosaic: int | None = None,
    var: str | None = None,
    axes: str | None = None,
    stack: Literal["frames", "bands"] | None = None,
    calibration: FilePath | None = None,
    dark: FilePath | None = None,
    white: FilePath | None = None,
    wavelengths: ArrayLike | None = None,
) -> Sequence:
    """Opens the sequence at `path`, or the one called `name` among several. The options are the command line's."""
    folder = _native.Folder(path)
    names = folder.list_names()
    if name is None and len(names) == 1:
        name = names[0]
    if name not in names:
        raise ValueError(f"{path}: name must be one of {names}, got {name!r}")
    paths = {"calibration": calibration, "dark": dark, "white": white}
    options = {"sensor": sensor, "mosaic": mosaic, "var": var, "axes": axes, "stack": stack}
    options |= {key: os.path.abspath(file) for key, file in paths.items() if file is not None}
    options_json = json.dumps({**options, "wavelengths": to_wavelengths(wavelengths)})
    return Sequence(folder.open_sequence(names.index(name), options_json))
