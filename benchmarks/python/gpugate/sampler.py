"""The calls of the C++ harness. sampler.cpp has their other side."""

import ctypes
import functools
from collections.abc import Callable
from ctypes import CFUNCTYPE, c_bool, c_char_p, c_double, c_int, c_void_p
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Work = Callable[[], object]

_Work = CFUNCTYPE(c_bool)
_Context = CFUNCTYPE(None, c_char_p, c_char_p)
_Repetition = CFUNCTYPE(None, c_double)
_Counter = CFUNCTYPE(None, c_char_p, c_double)
_Failure = CFUNCTYPE(None, c_char_p)


class _Request(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("work", _Work),
        ("prepare", _Work),
        ("stream", c_void_p),
        ("bytes", c_double),
        ("flops", c_double),
        ("items", c_double),
        ("loading_seconds", c_double),
        ("batch", c_int),
        ("on_cpu", c_bool),
        ("warm", c_bool),
        ("host_clock", c_bool),
        ("host_bound", c_bool),
        ("set_up_once", c_bool),
    )


class _Listener(ctypes.Structure):
    _fields_ = (
        ("context", _Context),
        ("repetition", _Repetition),
        ("sample", _Repetition),
        ("counter", _Counter),
        ("failure", _Failure),
    )


@dataclass
class Repetition:
    seconds: float
    counters: dict[str, float] = field(default_factory=dict)


@dataclass
class Outcome:
    """What is known of a row, or of any other call of the harness."""

    repetitions: list[Repetition] = field(default_factory=list)
    failure: str = ""  # an error, or SKIPPED and the reason
    tags: dict[str, str] = field(default_factory=dict)
    context: dict[str, str] = field(default_factory=dict)
    samples: list[float] = field(default_factory=list)


SKIPPED = "skipped: "


@functools.cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(str(Path(__file__).with_name("libgpugate_sampler.so")))


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def _call(function: str, *arguments: object) -> Outcome:
    outcome = Outcome()
    listener = _Listener(
        _Context(lambda key, value: outcome.context.update({_text(key): _text(value)})),
        _Repetition(lambda seconds: outcome.repetitions.append(Repetition(seconds))),
        _Repetition(outcome.samples.append),
        _Counter(lambda key, value: outcome.repetitions[-1].counters.update({_text(key): value})),
        _Failure(lambda message: setattr(outcome, "failure", _text(message))),
    )
    getattr(_library(), function)(ctypes.byref(listener), *arguments)
    return outcome


def _require(outcome: Outcome) -> None:
    if outcome.failure:
        raise RuntimeError(outcome.failure)


def _call_with_work(
    function: str, name: str, work: Work, prepare: Work | None, **fields: object
) -> Outcome:
    """An exception cannot cross the harness, so it is kept until that has unwound."""
    raised: list[BaseException] = []

    def guarded(action: Work) -> Any:
        def run() -> bool:
            try:
                action()
            except BaseException as error:
                raised.append(error)
            return not raised

        return _Work(run)

    request = _Request(
        name.encode(), guarded(work), guarded(prepare) if prepare else _Work(), **fields
    )
    outcome = _call(function, ctypes.byref(request))
    if raised:
        raise raised.pop()
    return outcome


def measure(name: str, work: Work, prepare: Work | None, **fields: object) -> Outcome:
    """`fields` are the request's other members. With no repetition, it needs another set-up."""
    return _call_with_work("gpugate_measure", name, work, prepare, **fields)


def trace(name: str, work: Work) -> None:
    _require(_call_with_work("gpugate_trace", name, work, None))


@functools.cache
def why_no_gpu() -> str:
    return _call("gpugate_find_gpu").failure


def counter_problem(name: str, value: float) -> str:
    return _call("gpugate_check_counter", name.encode(), c_double(value)).failure


def describe_machine(*, opens_card: bool) -> Outcome:
    """Returns the context. Opening a card also gives the control kernel's repetitions."""
    return _call("gpugate_describe_machine", int(opens_card))


def begin_set_up(row: str) -> None:
    """Before each run of a test that the gate has asked for."""
    _require(_call("gpugate_begin_set_up", row.encode()))


def stop_recording() -> None:
    _call("gpugate_stop_recording")


def begin_rows() -> None:
    _require(_call("gpugate_begin_rows"))


def end_row(row: str, failure: str) -> None:
    texts = (text.encode(errors="replace") for text in (row, failure))
    _require(_call("gpugate_end_row", *texts))


def end_rows() -> None:
    _require(_call("gpugate_end_rows"))
