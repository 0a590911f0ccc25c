"""One axis for the changes of all rows: even near zero and logarithmic beyond, so that an interval
of 0.1% and one of 50% can both be read."""

import math
from collections.abc import Iterable

from .model import Row

_EVEN_WITHIN = 0.005
_LOWEST, _HIGHEST = -0.9, 10.0
_TICKS = (0.01, 0.1, 1.0, 10.0, -0.01, -0.1, -0.5, 0.005, -0.005, 0.03, -0.03, 0.3)


def _stretched(change: float) -> float:
    return math.asinh(change / _EVEN_WITHIN)


class ChangeScale:
    def __init__(self, changes: Iterable[float | None]) -> None:
        known = [-0.01, 0.01, *(change for change in changes if change is not None)]
        self._start = _stretched(max(min(known), _LOWEST)) - 0.3
        self._end = _stretched(min(max(known), _HIGHEST)) + 0.3

    @classmethod
    def of_rows(cls, rows: Iterable[Row]) -> "ChangeScale":
        return cls(each for row in rows for each in (row.low, row.change, row.high, row.threshold))

    def place(self, change: float) -> float:
        """From 0 to 100. What lies off the axis stands at its end."""
        share = (_stretched(change) - self._start) / (self._end - self._start)
        return round(100 * min(max(share, 0.0), 1.0), 1)

    def ticks(self, gap: float) -> list[float]:
        """Round changes whose places are at least `gap` apart."""
        ticks = [0.0]
        for tick in _TICKS:
            place = self.place(tick)
            if 0 < place < 100 and all(abs(place - self.place(each)) >= gap for each in ticks):
                ticks.append(tick)
        return sorted(ticks)
