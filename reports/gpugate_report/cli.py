"""What `gpugate` runs to draw a report."""

import argparse
import json
import os
import sys
from pathlib import Path

from .model import parse_history, parse_verdict
from .page import Report, make_report


def _write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_report(report: Report, folder: Path) -> None:
    for name, content in report.plot_files.items():
        _write_whole(folder / "plots" / name, content)
    _write_whole(folder / "report.html", report.html.encode())


def main() -> int:
    parser = argparse.ArgumentParser(prog="gpugate_report", description=__doc__)
    parser.add_argument("--verdict", type=Path)
    parser.add_argument("--history", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    try:
        verdict = options.verdict and parse_verdict(json.loads(options.verdict.read_bytes()))
        history = options.history and parse_history(json.loads(options.history.read_bytes()))
        write_report(make_report(verdict, history), options.out)
    except OSError as error:
        print(f"{error.filename or options.out}: {error.strerror}", file=sys.stderr)
        return 2
    return 0
