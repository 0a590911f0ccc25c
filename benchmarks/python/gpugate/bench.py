"""What a test gets from the fixture `gpugate`."""

import contextlib
import math
from collections.abc import Callable
from typing import Any, Literal, TypeVar

import pytest

from gpugate import frameworks, sampler, tuning
from gpugate.names import as_word

Result = TypeVar("Result")
Cache = Literal["cold", "warm"]
Clock = Literal["device", "host"]


def _is_choice(name: str, value: str, default: str, other: str) -> bool:
    if value not in (default, other):
        raise ValueError(f'{name} is {value!r}: give "{default}" or "{other}"')
    return value == other


class Bench:
    """Times one piece of work, and returns what its last run returned, for the test to check."""

    def __init__(self, name: str, axes: dict[str, str]) -> None:
        self._name = name
        self._axes = axes
        self._tags = dict(axes)
        self._counters: dict[str, float] = {}
        self._repetitions: list[sampler.Repetition] = []
        self._held_bytes = 0
        self._result: Any = None
        self.timed_on = ""

    def measure(
        self,
        work: Callable[[], Result],
        *,
        bytes: float = 0,
        flops: float = 0,
        items: float = 0,
        cache: Cache = "cold",
        clock: Clock = "device",
        host_bound: bool = False,
        prepare: Callable[[], object] | None = None,
        stream: int | None = None,
    ) -> Result:
        """Times GPU work on `stream`, which by default is the framework's current one.

        `bytes`, `flops` and `items` count one run. `prepare` runs before each, outside the timing.
        Work that waits for the GPU needs `clock="host"`. Without a GPU the test is skipped.
        """
        self._begin(work, bytes, flops, items)
        fields = {
            "warm": _is_choice("cache", cache, "cold", "warm"),
            "host_clock": _is_choice("clock", clock, "device", "host"),
            "host_bound": host_bound,
        }
        self._warm_up(work, prepare)
        result: Result = self._sample(
            lambda _stream, _set: self._run(work),
            (lambda _stream, _set: prepare()) if prepare else None,
            stream=frameworks.current_stream() if stream is None else stream,
            **fields,
        )
        return result

    def measure_batch(
        self,
        work: Callable[[int], Result],
        *,
        bytes: float = 0,
        flops: float = 0,
        items: float = 0,
        cache: Cache = "cold",
        launches: int = 32,
        buffer_sets: int = 1,
    ) -> Result:
        """For kernels of a few microseconds: times a graph of many runs of `work(buffer_set)`.

        The work launches on the current stream of PyTorch or CuPy, and must be fit for capture.
        """
        self._begin(work, bytes, flops, items)
        warm = _is_choice("cache", cache, "cold", "warm")
        if not 1 <= buffer_sets <= launches < 2**31:
            raise ValueError("a batch needs a set of buffers, and a launch for each set")
        self._warm_up(lambda: work(0), None)
        with contextlib.ExitStack() as switch:
            streams: list[int] = []

            def launch(stream: int, buffer_set: int) -> None:
                if not streams:
                    streams.append(stream)
                    switch.enter_context(frameworks.switched_to(stream))
                self._run(lambda: work(buffer_set))

            result: Result = self._sample(
                launch, None, warm=warm, launches=launches, buffer_sets=buffer_sets
            )
        return result

    def measure_cpu(
        self, work: Callable[[], Result], *, bytes: float = 0, flops: float = 0, items: float = 0
    ) -> Result:
        """Times work that never touches the GPU."""
        self._begin(work, bytes, flops, items)
        self.timed_on = "CPU"
        result: Result = self._sample(lambda _stream, _set: self._run(work), None, on_cpu=True)
        return result

    def counter(self, name: str, value: float) -> None:
        """Writes a number of your own with the row, which the config can make a metric."""
        if problem := sampler.counter_problem(name, float(value)):
            raise ValueError(problem)
        self._counters[name] = float(value)

    def tag(self, key: str, value: object) -> None:
        """Places the row in the report's plots."""
        text = str(value)
        if not key or not text or as_word(key + text) != key + text:
            raise ValueError(f'the tag {key}={text} is empty, or holds a space or one of /:=#"\\')
        if self._axes.get(key, text) != text:
            raise ValueError(f'the tag "{key}" contradicts the parameter of that name: rename one')
        self._tags[key] = text

    def start(self) -> None:
        """The plugin calls this once the test's fixtures are set up: their memory is shared."""
        self._held_bytes = 0 if sampler.why_no_gpu() else frameworks.held_bytes()

    def outcome(self) -> sampler.Outcome:
        repetitions = [
            sampler.Repetition(one.seconds, one.counters | self._counters)
            for one in self._repetitions
        ]
        return sampler.Outcome(repetitions, tags=self._tags)

    def _begin(self, work: object, bytes: float, flops: float, items: float) -> None:
        if self._repetitions:
            raise RuntimeError("the test measured twice: write one test for each piece of work")
        if not callable(work):
            raise TypeError("give the work as a function, as in gpugate.measure(lambda: add(x, y))")
        self._counts = {"bytes": float(bytes), "flops": float(flops), "items": float(items)}
        for name, count in self._counts.items():
            if not (math.isfinite(count) and 0 <= count < (2**63 if name == "bytes" else math.inf)):
                raise ValueError(f"{name} is {count}: give a count that is finite and not negative")

    def _run(self, work: Callable[[], object]) -> None:
        self._result = None  # so that a framework can give its memory to this run's
        self._result = work()

    def _warm_up(self, work: Callable[[], object], prepare: Callable[[], object] | None) -> None:
        """The first run compiles and tunes. The second shows the memory that a run needs."""
        if reason := sampler.why_no_gpu():
            pytest.skip(f"{reason}; for CPU work, use measure_cpu")
        self.timed_on = "GPU"

        def run() -> None:
            if prepare:
                prepare()
            work()

        self._tags |= tuning.choices_during(run)
        if (peak := frameworks.peak_bytes_during(run)) is not None:
            self._counters["peak_device_bytes"] = max(peak - self._held_bytes, 0)

    def _sample(self, work: sampler.Work, prepare: sampler.Work | None, **fields: object) -> Any:
        outcome = sampler.measure(self._name, work, prepare, **self._counts, **fields)
        result, self._result = self._result, None
        if outcome.failure.startswith(sampler.SKIPPED):
            pytest.skip(outcome.failure.removeprefix(sampler.SKIPPED))
        if outcome.failure:
            pytest.fail(outcome.failure, pytrace=False)
        self._repetitions = outcome.repetitions
        return result
