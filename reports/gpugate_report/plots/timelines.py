"""What the GPU did during each memory mode's whole job, and what overlapped."""

from collections.abc import Iterator

from .. import wording
from ..model import Row, Span, Verdict, grouped
from ..palette import LIGHT
from .canvas import PHASE_COLORS, Canvas, Plot, joined

_LANE_COLORS = {**PHASE_COLORS, "copy": "teal", "fill": "amber", "migration": "purple"}
_LANE_HEIGHT = 17
_FINEST = 1 / 300  # of the axis: no bar is thinner, and no gap


def _bars(spans: list[Span], finest: float) -> list[tuple[float, float]]:
    """Starts and lengths. Spans that touch become one bar, so any trace makes a small plot."""
    bars: list[tuple[float, float]] = []
    for span in sorted(spans, key=lambda span: span.start_seconds):
        start, end = span.start_seconds, max(span.end_seconds, span.start_seconds + finest)
        if bars and start < bars[-1][1] + finest:
            bars[-1] = (bars[-1][0], max(bars[-1][1], end))
        else:
            bars.append((start, end))
    return [(start, end - start) for start, end in bars]


def _plot(verdict: Verdict, row: Row) -> Plot:
    lanes = grouped(row.timeline, lambda span: span.kind if span.kind in _LANE_COLORS else "other")
    kinds = [kind for kind in (*_LANE_COLORS, "other") if kind in lanes or kind in PHASE_COLORS]
    end = max(1e-9, *(span.end_seconds for span in row.timeline))
    unit, factor = wording.time_unit(end)
    mode = row.tags.get("mode", row.name)
    subtitle = joined(
        verdict.place_of(row),
        f"{wording.size(row.size)} elements" if row.size else "",
        wording.count(len({span.stream for span in row.timeline}), "stream"),
    )
    canvas = Canvas(
        f"Timeline of one traced job · {wording.spaced(mode)}",
        subtitle,
        len(kinds) * _LANE_HEIGHT + 36,
    )
    axes = canvas.frame(left=90, bottom=36, right=16)
    for line, kind in enumerate(kinds):
        bars = _bars(lanes.get(kind, []), end * _FINEST)
        axes.broken_barh(
            [(start * factor, length * factor) for start, length in bars],
            (line - 0.32, 0.64),
            facecolors=LIGHT[_LANE_COLORS.get(kind, "faint")],
        )
    names = [f"{len(lanes.get(kind, []))} × {wording.spaced(kind)}" for kind in kinds]
    axes.set_yticks(range(len(kinds)), names)
    axes.set(xlim=(0, end * factor * 1.01), ylim=(len(kinds) - 0.4, -0.5), xlabel=f"time ({unit})")
    axes.locator_params(axis="x", nbins=5)
    axes.grid(axis="x")
    name = (
        f"timeline {row.tags.get('mode', row.stored_name)} {row.machine if verdict.merged else ''}"
    )
    return Plot(name, f"Timeline of {mode}: {', '.join(names)}", canvas.figure)


def draw(verdict: Verdict) -> Iterator[Plot]:
    jobs = (row for row in verdict.benchmarks if row.timeline and row.tags.get("phase") == "job")
    for rows in grouped(jobs, lambda row: (row.machine, row.tags.get("mode", row.name))).values():
        yield _plot(verdict, max(rows, key=lambda row: row.size))
