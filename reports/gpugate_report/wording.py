"""Figures as text, with the same digits as the terminal and the summary show."""

import re

UNKNOWN = "–"

# Control characters, direction overrides, and what XML cannot hold. Line breaks may stay.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def shortened(text: str, length: int) -> str:
    """Drops the middle: names differ most at their ends."""
    if len(text) <= length:
        return text
    start = (length - 1) // 2
    return f"{text[:start]}…{text[start + 1 - length :]}"


def _digits(value: float, digits: int) -> str:
    whole = len(f"{abs(float(f'{value:.{digits}g}')):f}".partition(".")[0])
    return f"{value:.{max(digits - whole, 0)}f}"


def _three_digits(value: float) -> str:
    text = _digits(value, 3)
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return "0" if text == "-0" else text


def time_unit(seconds: float) -> tuple[str, float]:
    """A unit that suits the time, and how many of it make a second."""
    for unit, factor in (("ns", 1e9), ("µs", 1e6), ("ms", 1e3)):
        if abs(seconds) * factor < 999.95:
            return unit, factor
    return "s", 1.0


def duration(seconds: float | None) -> str:
    if seconds is None:
        return UNKNOWN
    unit, factor = time_unit(seconds)
    return f"{_digits(seconds * factor, 4)} {unit}"


def percent(fraction: float | None) -> str:
    if fraction is None:
        return UNKNOWN
    return f"{_three_digits(fraction * 100)}%" if abs(fraction) < 1e6 else f"{fraction * 100:.0e}%"


def change(fraction: float | None) -> str:
    text = percent(fraction)
    return f"+{text}" if fraction and fraction > 0 and text != "0%" else text.replace("-", "−")


def rate(bytes_per_second: float) -> str:
    if bytes_per_second >= 1e9:
        return f"{_three_digits(bytes_per_second / 1e9)} GB/s"
    return f"{_three_digits(bytes_per_second / 1e6)} MB/s"


def size(elements: int) -> str:
    """A large power of two as 2²⁰, and anything else in full."""
    if elements >= 1024 and elements.bit_count() == 1:
        return "2" + "".join("⁰¹²³⁴⁵⁶⁷⁸⁹"[int(digit)] for digit in str(elements.bit_length() - 1))
    return f"{elements:,}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def spaced(word: str) -> str:
    return word.replace("_", " ")


def commit(label: str) -> str:
    """A full hash as git would shorten it; any other label as it is."""
    return re.sub(r"\b([0-9a-f]{8})[0-9a-f]{32}\b", r"\1", label)
