"""Hyperspectral object tracking guided by language.

A cube is a NumPy array of height × width × bands. A box is `(x, y, width, height)` in its pixels, from 0.
"""

from ._scoring import Score, score
from ._sequence import Sequence, list_sequences, open_sequence
from ._tracker import Candidate, Result, Tracker, find
from ._types import Box

__all__ = [
    "Box",
    "Candidate",
    "Result",
    "Score",
    "Sequence",
    "Tracker",
    "find",
    "list_sequences",
    "open_sequence",
    "score",
]
