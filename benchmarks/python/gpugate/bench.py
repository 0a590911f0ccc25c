"""What a test gets from the fixture `gpugate`."""

import inspect
import math
import time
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


def refuse_coroutine(result: Result) -> Result:
    if inspect.iscoroutine(result):
        result.close()
        raise TypeError("the work is a coroutine, which nothing runs: time asyncio.run(work())")
    return result


class Bench:
    """Times one piece of work, and returns what its last run returned, for the test to check."""

    def __init__(self, name: str, axes: dict[str, str]) -> None:
        self._name = name
        self._axes = axes
        self._tags = dict(axes)
        self._counters: dict[str, float] = {}
        self._repetitions: list[sampler.Repetition] = []
        self._held_bytes = 0
        self._has_measured = False
        self._result: Any = None
        self.timed_on = ""
        self.samples: list[float] = []  # in seconds

    def measure(
        self,
        work: Callable[..., Result],
        *arguments: object,
        bytes: float = 0,
        flops: float = 0,
        items: float = 0,
        cache: Cache = "cold",
        clock: Clock = "device",
        host_bound: bool = False,
        prepare: Callable[[], object] | None = None,
        stream: int | None = None,
        set_up_once: bool = False,
    ) -> Result:
        """Times the GPU work of `work(*arguments)`. Without a GPU the test is skipped.

        `bytes`, `flops` and `items` count one run. `prepare` runs before each, outside the timing.
        The gate runs a short kernel's test several times in a process, unless `set_up_once`.
        """
        self._begin(work, bytes, flops, items)
        fields = {
            "warm": _is_choice("cache", cache, "cold", "warm"),
            "host_clock": _is_choice("clock", clock, "device", "host"),
            "host_bound": host_bound,
            "set_up_once": set_up_once,
        }
        began = time.perf_counter()
        self._warm_up(lambda: work(*arguments), prepare)
        result: Result = self._sample(
            lambda: self._run(work, *arguments),
            prepare,
            stream=frameworks.current_stream() if stream is None else stream,
            loading_seconds=time.perf_counter() - began,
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

        def launch_all() -> None:
            for launch in range(launches):
                self._run(work, launch % buffer_sets)

        replay = frameworks.capture(launch_all)
        stream = frameworks.current_stream()
        result: Result = self._sample(replay, None, stream=stream, warm=warm, batch=launches)
        return result

    def measure_cpu(
        self,
        work: Callable[..., Result],
        *arguments: object,
        bytes: float = 0,
        flops: float = 0,
        items: float = 0,
    ) -> Result:
        """Times work that never touches the GPU."""
        self._begin(work, bytes, flops, items)
        self.timed_on = "CPU"
        result: Result = self._sample(lambda: self._run(work, *arguments), None, on_cpu=True)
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
        self._has_measured = False
        if not self.timed_on and not sampler.why_no_gpu():
            self._held_bytes = frameworks.held_bytes()

    def needs_set_up(self) -> bool:
        """Whether the test is to run again, with its buffers in other places."""
        return self._has_measured and not self._repetitions

    def outcome(self) -> sampler.Outcome:
        repetitions = [
            sampler.Repetition(one.seconds, one.counters | self._counters)
            for one in self._repetitions
        ]
        return sampler.Outcome(repetitions, tags=self._tags)

    def _begin(self, work: object, bytes: float, flops: float, items: float) -> None:
        if self._has_measured:
            raise RuntimeError("the test measured twice: write one test for each piece of work")
        if not callable(work):
            raise TypeError("give the work as a function, as in gpugate.measure(lambda: add(x, y))")
        self._counts = {"bytes": float(bytes), "flops": float(flops), "items": float(items)}
        for name, count in self._counts.items():
            if not (math.isfinite(count) and 0 <= count < (2**63 if name == "bytes" else math.inf)):
                raise ValueError(f"{name} is {count}: give a count that is finite and not negative")

    def _run(self, work: Callable[..., object], *arguments: object) -> None:
        self._result = None  # so that a framework can give its memory to this run's
        self._result = work(*arguments)

    def _warm_up(self, work: Callable[[], object], prepare: Callable[[], object] | None) -> None:
        """The first run compiles and tunes. The second shows the memory that a run needs."""
        if self.timed_on:
            return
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
        result, self._result = refuse_coroutine(self._result), None
        if outcome.failure.startswith(sampler.SKIPPED):
            pytest.skip(outcome.failure.removeprefix(sampler.SKIPPED))
        if outcome.failure:
            pytest.fail(outcome.failure, pytrace=False)
        self._has_measured = True
        self._repetitions = outcome.repetitions
        self._tags |= outcome.context
        self.samples = outcome.samples
        return result
