"""A measure with its samples and target, and the Markdown table of them."""

import statistics
from dataclasses import dataclass, field
from itertools import cycle

Figures = dict[str, list[float]]

TABLE_HEAD = "| Measure | Median | Range | Target | From these medians |\n|---|---|---|---|---|"


def _number(value: float) -> str:
    if value >= 100:
        return f"{value:,.0f}"
    return f"{value:.3f}" if 1 <= value < 2 else f"{value:.3g}"


@dataclass
class Row:
    """With no samples, it lacked a peer. `figures` are what the samples come from, in `unit`."""

    name: str
    samples: list[float]
    figures: Figures = field(default_factory=dict)
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def missed(self) -> bool:
        if not self.samples:
            return False
        median = statistics.median(self.samples)
        too_high = self.at_most is not None and median > self.at_most
        return too_high or (self.at_least is not None and median < self.at_least)

    def _target(self) -> str:
        sign, bound = ("≥", self.at_least) if self.at_most is None else ("≤", self.at_most)
        verdict = "MISSED" if self.missed else "met" if self.samples else "not measured"
        return "" if bound is None else f"{sign} {bound:,g}: {verdict}"

    def __str__(self) -> str:
        median = _number(statistics.median(self.samples)) if self.samples else "no peer"
        ends = [_number(end(self.samples)) for end in (min, max) if self.samples[1:]]
        figures = "; ".join(
            f"{name} {_number(statistics.median(values))} {self.unit}"
            for name, values in self.figures.items()
        )
        cells = (self.name, median, " to ".join(ends), self._target(), figures)
        return f"| {' | '.join(cells)} |"


def lead(name: str, figures: Figures, unit: str, at_least: float | None = None) -> Row:
    """Round by round, the least of the peers' figures over consult's. A peer may have fewer."""
    peers = [cycle(values) for who, values in figures.items() if who != "consult"]
    rounds = zip(figures["consult"], *peers, strict=False) if peers else ()
    samples = [min(theirs) / ours for ours, *theirs in rounds]
    return Row(name, samples, figures, unit, at_least=at_least)


def rise(name: str, figures: Figures, unit: str, at_most: float | None = None) -> Row:
    """Round by round, the second of two figures over the first."""
    samples = [large / small for small, large in zip(*figures.values(), strict=True)]
    return Row(name, samples, figures, unit, at_most)
