"""Bandwidth over size against the card's peak and the peer, from the tags `series` and `size`."""

import math
from collections.abc import Iterator

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from .. import wording
from ..model import Row, Verdict, grouped
from ..palette import LIGHT
from .canvas import LEGEND_LINE, Canvas, Plot, joined, label

_STYLES = (("blue", "o"), ("orange", "s"), ("teal", "^"), ("purple", "D"), ("amber", "v"))


def _rate(row: Row) -> float:
    return (row.bytes or 0) / (row.head_seconds or math.inf)


def _family(row: Row) -> str:
    """Series that end alike, as tuned/float and cub/float do, share a plot."""
    return row.tags["series"].partition("/")[2]


def _stem(row: Row) -> str:
    return row.tags["series"].partition("/")[0]


def _is_peer(row: Row) -> bool:
    return row.tags.get("peer") == "yes"


def _set_sizes(axes: Axes, sizes: list[int]) -> None:
    span = max(math.log2(sizes[-1] / sizes[0]), 1)
    ticks = sizes[:1]
    for size in sizes:
        if math.log2(size / ticks[-1]) > span / 7.5:
            ticks.append(size)
    axes.set_xticks([math.log2(size) for size in ticks], [wording.size(size) for size in ticks])
    axes.set_xlim(math.log2(sizes[0]) - span * 0.07, math.log2(sizes[-1]) + span * 0.05)
    axes.set_xlabel("elements")


def _plot(verdict: Verdict, series: list[list[Row]], stems: list[str]) -> Plot:
    first = series[0][0]
    head = verdict.machine_of(first).head
    subject, place, peak = (
        "Bandwidth",
        verdict.place_of(first),
        head.get("peak_bytes_per_second", 0),
    )
    if verdict.no_gpu_checked:
        subject, peak = "CPU bandwidth", 0
    elif first.host_bound:
        subject, place, peak = "Host-bound bandwidth", head.get("cpu", ""), 0
    title = joined(f"{subject} over size", _family(first))
    bottom = 42 + LEGEND_LINE * len(series)
    canvas = Canvas(title, place, 150 + bottom)
    axes = canvas.frame(left=50, bottom=bottom)
    styles = [_STYLES[stems.index(_stem(rows[0])) % len(_STYLES)] for rows in series]
    entries: list[tuple[Line2D, str]] = []
    for rows, (color, marker) in zip(series, styles, strict=True):
        peer, last = _is_peer(rows[0]), rows[-1]
        (line,) = axes.plot(
            [math.log2(row.size) for row in rows],
            [_rate(row) / 1e9 for row in rows],
            color=LIGHT["ink" if peer else color],
            marker="x" if peer else marker,
            linestyle=":" if peer else "-",
            linewidth=1.3,
            markersize=4.5,
            zorder=3 if peer else 2,
        )
        text = f"{label(_stem(last), 16)}{' (peer)' if peer else ''}: {wording.rate(_rate(last))}"
        share = f", {wording.percent(_rate(last) / peak)} of peak" if peak else ""
        entries.append((line, f"{text} at {wording.size(last.size)}{share}"))
    top = max(peak, *(_rate(row) for rows in series for row in rows)) / 1e9
    if peak:
        axes.axhline(peak / 1e9, color=LIGHT["muted"], linewidth=0.9, linestyle="--")
        text, frame = f"the card's peak, {wording.rate(peak)}", axes.get_yaxis_transform()
        axes.text(0.01, peak / 1e9 + top * 0.025, text, transform=frame, color=LIGHT["muted"])
    _set_sizes(axes, sorted({row.size for rows in series for row in rows}))
    axes.set(ylim=(0, top * 1.12), ylabel="GB/s")
    axes.locator_params(axis="y", nbins=5)
    axes.grid(axis="y")
    canvas.legend(entries, columns=1)
    name = f"{subject} {_family(first)} {first.machine if verdict.merged else ''}"
    return Plot(name, f"{title}. {'; '.join(text for _, text in entries)}", canvas.figure)


def draw(verdict: Verdict) -> Iterator[Plot]:
    rows = [
        row
        for row in verdict.benchmarks
        if "series" in row.tags and row.size and 0 < _rate(row) < 1e30
    ]
    rows.sort(key=lambda row: (_is_peer(row), row.tags["series"], row.size))
    # A kernel keeps its look from plot to plot, while there are looks enough.
    stems = list(dict.fromkeys(_stem(row) for row in rows if not row.host_bound))
    families = grouped(
        rows, lambda row: (verdict.machine_of(row).name, _family(row), row.host_bound)
    )
    for family in sorted(families.values(), key=len, reverse=True):
        series = list(grouped(family, _stem).values())
        peers = [each for each in series if _is_peer(each[0])][:1]
        others = [each for each in series if each not in peers]
        for start in range(0, max(len(others), 1), len(_STYLES)):
            chosen = others[start : start + len(_STYLES)] + peers
            own_stems = [_stem(each[0]) for each in chosen]
            shared = not family[0].host_bound and len(stems) <= len(_STYLES) + len(peers)
            yield _plot(verdict, chosen, stems if shared else own_stems)
