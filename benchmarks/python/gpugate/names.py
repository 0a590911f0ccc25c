"""The rows' names, and the axes that parameters give them."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum

import pytest

LONGEST_VALUE = 60


def as_word(text: str) -> str:
    """Without the signs that separate the parts of names and of tags."""
    return re.sub(r'[\s/:=#"\\]+', "_", text)


def _value_text(value: object) -> str:
    """Empty for a value that has no short text which every process would give it."""
    if isinstance(value, Enum):
        return str(value.name)
    if isinstance(value, tuple | list):
        parts = [_value_text(part) for part in value]
        return "x".join(parts) if all(parts) else ""
    if value is None or isinstance(value, str | int | float) or type(value).__name__ == "dtype":
        return str(value).removeprefix("torch.")
    name = getattr(value, "__name__", "")
    return name if isinstance(name, str) and name.isidentifier() else ""


def axes_of(item: pytest.Function) -> dict[str, str]:
    """The parameters, in the order of the test's arguments. None unless each has a short text."""
    given = item.callspec.params if hasattr(item, "callspec") else {}
    order = [*item.fixturenames, *given]
    axes = {name: as_word(_value_text(given[name])) for name in sorted(given, key=order.index)}
    return axes if all(0 < len(text) <= LONGEST_VALUE for text in axes.values()) else {}


def uses_fixture(item: pytest.Item) -> bool:
    return "gpugate" in getattr(item, "fixturenames", ())


def is_row(item: pytest.Item) -> bool:
    return uses_fixture(item) or "benchmark" in getattr(item, "fixturenames", ())


def _names_for(item: pytest.Function) -> list[str]:
    """The best first. Those of pytest-benchmark's rows are what the gate reads from its JSON."""
    by_id = item.path.stem + "::" + item.nodeid.split("::", 1)[-1]
    axes = axes_of(item) if uses_fixture(item) else {}
    by_axes = by_id.split("[")[0] + "".join(f"/{name}:{text}" for name, text in axes.items())
    return [by_axes if axes else by_id, by_id, item.nodeid]


def name_rows(items: Sequence[pytest.Item]) -> dict[pytest.Item, str]:
    """Each row has the best of its names that is no other row's too."""
    options = {
        item: _names_for(item)
        for item in items
        if isinstance(item, pytest.Function) and is_row(item)
    }
    uses = Counter(name for names in options.values() for name in set(names))
    return {
        item: next((name for name in names if uses[name] == 1), item.nodeid)
        for item, names in options.items()
    }
