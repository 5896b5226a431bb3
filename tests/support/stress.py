"""What lets one stress test serve as a quick check and as a long trial."""

from random import Random
from typing import TypeVar

T = TypeVar("T")


class Stress:
    """A test's size and its source of chance, which does not depend on what other tests ran."""

    def __init__(self, seed: int, test: str, full_size: bool) -> None:
        self.random = Random(f"{seed} {test}")
        self._full_size = full_size

    def size(self, quick: T, full: T) -> T:
        """`quick` under scripts/test, and `full` under scripts/stress."""
        return full if self._full_size else quick
