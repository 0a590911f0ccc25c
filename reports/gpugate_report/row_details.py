"""What the page's script shows under a row that is opened."""

from collections.abc import Callable
from typing import Any

from .model import Row

_STEPS = 100_000  # a process's figure is a whole number of these parts of its row's level


def row_details(rows: list[Row]) -> dict[str, Any]:
    """Compact enough for thousands of rows: each text is kept once, and rows hold its place."""
    texts: dict[str, int] = {"": 0}

    def place(text: str) -> int:
        return texts.setdefault(text, len(texts))

    details = [_details(row, place) for row in rows]
    return {"rows": details, "texts": list(texts)}


def _details(row: Row, place: Callable[[str], int]) -> list[Any]:
    figures = row.base_process_seconds + row.head_process_seconds
    step = float(f"{min(figures, default=1):.0e}") / _STEPS
    limits = [
        f"{title} {row.text[key]}."
        for title, key in (
            ("Threshold:", "threshold"),
            ("Allowed in the interval for the machine's own shifts:", "allowance"),
        )
        if getattr(row, key)
    ]
    limits += [
        f"{side.title()}: {', '.join(f'{value:.7g}' for value in values)}."
        for side in ("base", "head")
        if (values := row.metric.get(f"{side}_processes"))
    ]
    return [
        place(row.reason),
        place(" ".join(limits)),
        [place(cause) for cause in row.causes],
        [[place(each.title), place("\n".join(each.lines))] for each in row.code_excerpts],
        place(row.reproduce),
        step,
        [round(seconds / step) for seconds in row.base_process_seconds],
        [round(seconds / step) for seconds in row.head_process_seconds],
    ]
