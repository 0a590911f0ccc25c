"""A benchmark's time or metric over the commits, marked where its level changed."""

from collections.abc import Iterator

from matplotlib.axes import Axes

from .. import wording
from ..model import History, LevelChange, Trend, grouped
from ..palette import LIGHT, MARKS
from .canvas import Canvas, Plot, joined, label

_MOST_DOTS = 120
_MOST_LABELS = 3
_STEADY_PLOTS = 2  # where nothing changed; the page lists every trend besides


def changes_by_trend(history: History) -> dict[tuple[str, str], list[LevelChange]]:
    return grouped(history.changes, lambda change: (change.machine, change.name))


def _mark(axes: Axes, trend: Trend, change: LevelChange, line: int) -> None:
    color, sign = MARKS["slower" if change.change > 0 else "faster"]
    start = trend.commits.index(change.at)
    if change.kind == "drift" and change.until in trend.commits:
        end = trend.commits.index(change.until)
        axes.axvspan(start, end, color=LIGHT[color], alpha=0.12, linewidth=0)
    else:
        axes.axvline(start - 0.5, color=LIGHT[color], linewidth=1, linestyle="--")
    if line < _MOST_LABELS:
        where = "drift from" if change.kind == "drift" else "at"
        commit = label(wording.commit(change.at), 14)
        on_left = start > len(trend.commits) / 2
        axes.annotate(
            f"{sign} {change.text['change']} {where} {commit}",
            (start - 0.5, 1),
            xycoords=axes.get_xaxis_transform(),
            xytext=(-4 if on_left else 4, -9 - 11 * line),
            textcoords="offset points",
            ha="right" if on_left else "left",
            color=LIGHT[color],
            size=8.5,
            annotation_clip=False,
        )


def _axis_of(trend: Trend) -> tuple[str, float]:
    """Its title, and the factor from the trend's values to its own."""
    if trend.unit is None:
        unit, factor = wording.time_unit(max(trend.values))
        return f"time ({unit})", factor
    return wording.bytes_unit(max(trend.values)) if trend.unit == "bytes" else (trend.unit, 1)


def _plot(trend: Trend, changes: list[LevelChange]) -> Plot:
    total = len(trend.commits)
    subtitle = joined(trend.machine, wording.count(trend.total, "commit"))
    canvas = Canvas(trend.text["name"], subtitle, 150)
    axes = canvas.frame(left=54, bottom=24, right=16)
    title, factor = _axis_of(trend)
    values = [value * factor for value in trend.values]
    marker = "o" if total <= _MOST_DOTS else ""
    axes.plot(values, marker=marker, markersize=2.5, linewidth=0.9, color=LIGHT["muted"])
    placed = [change for change in changes if change.at in trend.commits]
    for line, change in enumerate(sorted(placed, key=lambda change: -abs(change.change))):
        _mark(axes, trend, change, line)
    # At least 1% of height, so that a steady benchmark looks steady; and room for the labels.
    reach = max(max(values) - min(values), max(values) * 0.01) or 1
    middle = (max(values) + min(values)) / 2
    room = 0.6 + 0.16 * min(len(placed), _MOST_LABELS)
    bottom = max(middle - reach * 0.6, min(*values, 0))
    axes.set(ylim=(bottom, middle + reach * room), ylabel=label(title, 24))
    axes.set_xlim(-0.5 - total * 0.02, total * 1.06 - 0.5)
    ticks = sorted({0, total // 2, total - 1})
    axes.set_xticks(ticks, [label(wording.commit(trend.commits[tick]), 12) for tick in ticks])
    axes.locator_params(axis="y", nbins=5)
    axes.grid(axis="y")
    description = f"Trend of {trend.name}, with {wording.count(len(changes), 'change')}"
    return Plot(f"trend {trend.name}", description, canvas.figure)


def in_reading_order(history: History) -> list[tuple[Trend, list[LevelChange]]]:
    """Each trend with its changes: the largest slowdown first, the steady ones last."""
    changes = changes_by_trend(history)
    pairs = [(trend, changes.get((trend.machine, trend.name), [])) for trend in history.trends]
    return sorted(pairs, key=lambda pair: -max((each.change for each in pair[1]), default=-2))


def draw(history: History) -> Iterator[Plot]:
    for place, (trend, changes) in enumerate(in_reading_order(history)):
        if changes or place < _STEADY_PLOTS:
            yield _plot(trend, changes)
