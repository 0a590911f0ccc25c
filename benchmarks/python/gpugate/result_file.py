"""Writes results in Google Benchmark's JSON, a row at a time, so that a crash shows its place."""

import json
import os
import socket
from datetime import datetime
from pathlib import Path

from gpugate.sampler import Outcome


def _dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


class ResultFile:
    def __init__(self, path: Path, context: dict[str, str]) -> None:
        known = {
            "date": datetime.now().astimezone().isoformat(timespec="seconds"),
            "host_name": socket.gethostname(),
            "num_cpus": os.cpu_count(),
            **{key: value for key, value in context.items() if value},
        }
        self._file = path.open("w", encoding="utf-8", errors="replace", buffering=1)
        self._file.write(f'{{"context": {_dump(known)},\n"benchmarks": [\n')
        self._separator = ""

    def add(self, name: str, outcome: Outcome) -> None:
        label = " ".join(f"{key}={value}" for key, value in outcome.tags.items())
        entries: list[dict[str, object]] = [
            {"real_time": one.seconds, "time_unit": "s", "label": label, **one.counters}
            for one in outcome.repetitions
        ]
        if outcome.failure:
            entries = [{"error_occurred": True, "error_message": outcome.failure}]
        for entry in entries:
            row = {"name": name, "run_type": "iteration", **entry}
            self._file.write(f"{self._separator}{_dump(row)}\n")
            self._separator = ","

    def close(self) -> None:
        self._file.write("]}\n")
        self._file.close()
