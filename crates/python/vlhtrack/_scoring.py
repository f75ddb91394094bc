"""One-pass evaluation."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from numpy.typing import ArrayLike

from . import _native
from ._types import to_box


@dataclass(frozen=True)
class Score:
    """The two summary metrics, and their curves as `[threshold, fraction of frames]` pairs."""

    auc: float
    dp20: float
    success: list[list[float]] = field(repr=False)
    precision: list[list[float]] = field(repr=False)


def score(
    boxes: Iterable[ArrayLike | None],
    ground_truth: Iterable[ArrayLike | None],
    protocol: Literal["hot", "otb"] = "hot",
) -> Score:
    """Scores one sequence, as `vlhtrack eval` does. A frame whose box is None, NaN or empty counts as a failure."""
    actual, expected = ([None if row is None else to_box(row) for row in rows] for rows in (boxes, ground_truth))
    return Score(**json.loads(_native.compute_curves(actual, expected, json.dumps(protocol))))
