"""A plot as files, and as an element that takes the page's colours."""

import io
import re
import warnings
from dataclasses import dataclass
from xml.etree import ElementTree

from ..palette import LIGHT
from .canvas import Plot

# By this, gpugate knows an earlier run's plots from the user's own files.
_MAKER = "gpugate_report"
_VARIABLES = {light: f"var(--{name})" for name, light in LIGHT.items()}
_LINK = "{http://www.w3.org/1999/xlink}href"


@dataclass
class Picture:
    stem: str
    files: dict[str, bytes]
    element: str


def _saved(plot: Plot, kind: str, metadata: dict[str, str | None]) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        plot.figure.savefig(buffer, format=kind, dpi=144, metadata=metadata)
    return buffer.getvalue()


def _adapt(node: ElementTree.Element, stem: str) -> None:
    """Several plots share the page, so their ids must differ and their style sheets must go."""
    node.tag = node.tag.rpartition("}")[2]
    node[:] = [child for child in node if not child.tag.endswith(("}metadata", "}style"))]
    node.tail = None
    if (name := node.attrib.pop("id", None)) and node.tag != "g":
        node.set("id", f"{stem}-{name}")
    if link := node.attrib.pop(_LINK, None):
        node.set("href", link.replace("#", f"#{stem}-"))
    if clip := node.get("clip-path"):
        node.set("clip-path", clip.replace("#", f"#{stem}-"))
    if style := node.get("style"):
        node.set("style", re.sub("#[0-9a-f]{6}", lambda hit: _VARIABLES.get(hit[0], hit[0]), style))
    for child in node:
        _adapt(child, stem)


def export(plot: Plot, taken: set[str]) -> Picture:
    """Adds the picture's stem to `taken`."""
    stem = name = re.sub("[^a-z0-9]+", "-", plot.name.lower())[:80].strip("-")
    number = 1
    while stem in taken:
        number += 1
        stem = f"{name}-{number}"
    taken.add(stem)
    svg = _saved(plot, "svg", {"Creator": _MAKER, "Date": None})
    png = _saved(plot, "png", {"Software": _MAKER})
    root = ElementTree.fromstring(svg)
    _adapt(root, stem)
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": plot.description}
    element = ElementTree.tostring(root, encoding="unicode")
    return Picture(stem, {f"{stem}.svg": svg, f"{stem}.png": png}, element)
