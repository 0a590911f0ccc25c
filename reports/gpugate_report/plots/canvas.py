"""What all plots share: their look, their frame, and safe text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import wording
from ..palette import LIGHT

# Lengths are in points. A plot this narrow keeps readable text on a phone.
WIDTH = 350
MARGIN = 10
HEADING_HEIGHT = 42
LEGEND_LINE = 14

PHASE_COLORS = {"copy_in": "blue", "kernel": "orange", "copy_out": "sky"}


@dataclass
class Plot:
    name: str  # of its files, before it is made safe and unique
    description: str  # for a screen reader
    figure: Figure


def use_style() -> None:
    """Sets aside the user's matplotlibrc, which may ask for LaTeX."""
    matplotlib.rcdefaults()
    style: Any = {
        "font.size": 9,
        "text.color": LIGHT["ink"],
        "axes.labelcolor": LIGHT["muted"],
        "axes.edgecolor": LIGHT["faint"],
        "axes.facecolor": "none",
        "axes.axisbelow": True,
        "axes.formatter.useoffset": False,
        "axes.spines.left": False,
        "axes.spines.right": False,
        "axes.spines.top": False,
        "grid.color": LIGHT["line"],
        "legend.frameon": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "gpugate",
        "xtick.color": LIGHT["muted"],
        "xtick.major.size": 0,
        "xtick.major.pad": 5,
        "ytick.color": LIGHT["muted"],
        "ytick.major.size": 0,
    }
    matplotlib.rcParams.update(style)


def label(text: str, length: int) -> str:
    """Foreign text on one line, with nothing that matplotlib would read as a formula."""
    return wording.shortened(" ".join(text.split()), length).replace("$", r"\$")


def joined(*parts: str) -> str:
    return " · ".join(part for part in parts if part)


class Canvas:
    """A figure under a title. Frames are placed by hand: automatic layout draws each plot twice."""

    def __init__(self, title: str, subtitle: str, height: float, width: float = WIDTH) -> None:
        self.width, self.height = width, height + HEADING_HEIGHT
        self.figure = Figure(figsize=(width / 72, self.height / 72))
        self.write(MARGIN, 17, label(title, int(width / 6.8)), size=10, weight="bold")
        self.write(MARGIN, 31, label(subtitle, int(width / 5.4)), color=LIGHT["muted"], size=8.5)

    def write(self, left: float, top: float, text: str, **style: Any) -> None:
        self.figure.text(left / self.width, 1 - top / self.height, text, **style)

    def frame(self, left: float, bottom: float, right: float = MARGIN, top: float = 0) -> Axes:
        """Axes that leave these margins; `top` counts from under the heading."""
        width = self.width - left - right
        height = self.height - HEADING_HEIGHT - top - bottom
        return self.figure.add_axes(
            (left / self.width, bottom / self.height, width / self.width, height / self.height)
        )

    def legend(self, entries: Sequence[tuple[Artist, str]], columns: int) -> None:
        self.figure.legend(
            [handle for handle, _ in entries],
            [f" {text}" for _, text in entries],  # a leading underscore would hide the entry
            loc="lower left",
            bbox_to_anchor=(MARGIN / self.width, 4 / self.height),
            ncol=columns,
            fontsize=8.5,
            borderaxespad=0,
            borderpad=0.2,
            handletextpad=0.3,
            columnspacing=1.2,
        )
