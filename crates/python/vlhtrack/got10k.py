"""A tracker for the got10k toolkit's experiments. It needs the `got10k` extra."""

import os
import time
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from got10k.trackers import Tracker as ToolkitTracker
from got10k.utils.viz import show_frame
from numpy.typing import ArrayLike, NDArray

from ._sequence import open_sequence
from ._tracker import Tracker


class Got10kTracker(ToolkitTracker):  # type: ignore[misc]
    """Pass it to an experiment's `run`. Its results are stored under `name`."""

    def __init__(self, mode: Literal["full", "fast"] = "full", name: str = "VLHTrack") -> None:
        super().__init__(name=name, is_deterministic=True)
        self._tracker = Tracker(mode)

    def init(self, image: ArrayLike, box: ArrayLike) -> None:
        self._tracker.init(image, box)

    def update(self, image: ArrayLike) -> NDArray[np.float64]:
        return np.array(self._tracker.update(image).box)

    def track(
        self, img_files: Sequence[str], box: ArrayLike, visualize: bool = False
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Returns the box and the seconds of each frame.

        It reads the files as the command line does. The toolkit would convert a spectral mosaic to 8-bit RGB.
        """
        sequence = open_sequence(os.path.dirname(os.path.abspath(img_files[0])))
        indices = {os.path.realpath(sequence.get_path(index)): index for index in range(len(sequence))}
        boxes = np.tile(np.asarray(box, dtype=np.float64), (len(img_files), 1))
        times = np.zeros(len(img_files))
        for position, path in enumerate(img_files):
            cube: NDArray[Any] = sequence[indices[os.path.realpath(path)]]
            start_time = time.perf_counter()
            if position == 0:
                self._tracker.init(cube, box, wavelengths=sequence.wavelengths)
            else:
                boxes[position] = self._tracker.update(cube).box
            times[position] = time.perf_counter() - start_time
            if visualize:
                show_frame(to_preview(cube), boxes[position])
        return boxes, times


def to_preview(cube: NDArray[Any]) -> NDArray[np.uint8]:
    """Returns the mean of the bands as a grey RGB image."""
    grey = np.nan_to_num(cube).mean(axis=2, keepdims=True).clip(0)
    return np.asarray((255 * grey / (grey.max() or 1)).repeat(3, axis=2), dtype=np.uint8)
