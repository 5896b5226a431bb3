"""What a first run tells the user, all on stderr so that stdout holds the verdict alone."""

from __future__ import annotations

import sys
import time

BAR_WIDTH = 24
REDRAW_SECONDS = 0.1


class FirstRunError(Exception):
    """A failure whose text is whole sentences: the cause, then the remedy."""


def say(message: str) -> None:
    """Print a notice. It may quote a server, so control characters are dropped."""
    print("".join(c for c in message if c.isprintable() or c == "\n"), file=sys.stderr, flush=True)


def last_lines(output: str, count: int = 3) -> str:
    """The end of a program's output, where it gives its reason for failing."""
    return "\n".join(output.strip().splitlines()[-count:])


def size_text(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


class ProgressBar:
    """Redrawn in place at a terminal; in a pipe or a log, one line for each fifth."""

    def __init__(self, total: int) -> None:
        self._total = max(total, 1)
        self._live = sys.stderr.isatty()
        self._drawn_at = 0.0
        self._fifths = 0

    def show(self, done: int) -> None:
        if self._live:
            if done >= self._total or time.monotonic() - self._drawn_at >= REDRAW_SECONDS:
                self._drawn_at = time.monotonic()
                print(f"\r{self._line(done)}\033[K", end="", file=sys.stderr, flush=True)
        elif done * 5 // self._total > self._fifths:
            self._fifths = done * 5 // self._total
            say(self._line(done))

    def close(self) -> None:
        if self._drawn_at:
            say("")

    def _line(self, done: int) -> str:
        bar = "#" * (done * BAR_WIDTH // self._total)
        percent = done * 100 // self._total
        return f"  [{bar:<{BAR_WIDTH}}] {percent:3}% of {size_text(self._total)}"
