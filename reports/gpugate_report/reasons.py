"""The rows that were not judged, gathered by their reasons."""

import re
from dataclasses import dataclass

from .model import Row, grouped

_UNJUDGED = ("waived", "new", "not_comparable", "skipped")
_PERCENTAGE = re.compile(r"([0-9]+(?:\.[0-9]+)?)%")


@dataclass
class ReasonGroup:
    verdict: str
    reason: str
    rows: list[Row]


def _range(figures: tuple[str, ...]) -> str:
    low, high = min(figures, key=float), max(figures, key=float)
    return f"{low}%" if low == high else f"{low}–{high}%"


def group_by_reason(rows: list[Row]) -> list[ReasonGroup]:
    """Reasons that differ only in their percentages are one reason, which gives their ranges."""
    unjudged = (row for row in rows if row.verdict in _UNJUDGED)
    alike = grouped(unjudged, lambda row: (row.verdict, tuple(_PERCENTAGE.split(row.reason)[::2])))
    groups = []
    for (verdict, words), members in alike.items():
        figures = zip(*(_PERCENTAGE.findall(row.reason) for row in members), strict=True)
        ranges = [*map(_range, figures), ""]
        reason = "".join(word + span for word, span in zip(words, ranges, strict=True))
        groups.append(ReasonGroup(verdict, reason, members))
    return groups
