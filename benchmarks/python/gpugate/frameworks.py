"""The streams and the memory of the frameworks that the tests have imported. This imports none."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Any, Protocol


class Framework(Protocol):
    def current_stream(self) -> int: ...

    def switched_to(self, stream: int) -> contextlib.AbstractContextManager[object]: ...

    def held_bytes(self) -> int: ...

    def peak_bytes_during(self, run: Callable[[], object]) -> int: ...

    def release_memory(self) -> None: ...


class Torch:
    def __init__(self, torch: Any) -> None:
        self._torch = torch
        self._cuda = torch.cuda

    def current_stream(self) -> int:
        return int(self._cuda.current_stream().cuda_stream)

    @contextlib.contextmanager
    def switched_to(self, stream: int) -> Iterator[None]:
        with self._cuda.stream(self._cuda.ExternalStream(stream)):
            yield

    def held_bytes(self) -> int:
        return int(self._cuda.memory_stats()["requested_bytes.all.current"])

    def peak_bytes_during(self, run: Callable[[], object]) -> int:
        self._cuda.reset_peak_memory_stats()
        run()
        return int(self._cuda.memory_stats()["requested_bytes.all.peak"])

    def release_memory(self) -> None:
        # Or cuBLAS's workspace would count for whichever test happens to need it first.
        self._torch._C._cuda_clearCublasWorkspaces()
        self._cuda.empty_cache()


class CuPy:
    def __init__(self, cupy: Any) -> None:
        self._cuda = cupy.cuda
        self._pool = cupy.get_default_memory_pool()

    def current_stream(self) -> int:
        return int(self._cuda.get_current_stream().ptr)

    @contextlib.contextmanager
    def switched_to(self, stream: int) -> Iterator[None]:
        with self._cuda.ExternalStream(stream):
            yield

    def held_bytes(self) -> int:
        return int(self._pool.used_bytes())

    def peak_bytes_during(self, run: Callable[[], object]) -> int:
        seen = [self.held_bytes()]
        methods = {"malloc_postprocess": lambda *_, **__: seen.append(self.held_bytes())}
        with type("PeakHook", (self._cuda.MemoryHook,), methods)():
            run()
        return max(seen)

    def release_memory(self) -> None:
        self._pool.free_all_blocks()


def in_use() -> dict[str, Framework]:
    found: dict[str, Framework] = {}
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        found["torch"] = Torch(torch)
    if cupy := sys.modules.get("cupy"):
        found["cupy"] = CuPy(cupy)
    return found


def current_stream() -> int:
    """That of the first framework that has left the default stream, which is 0."""
    return next(filter(None, (one.current_stream() for one in in_use().values())), 0)


@contextlib.contextmanager
def switched_to(stream: int) -> Iterator[None]:
    with contextlib.ExitStack() as switches:
        for framework in in_use().values():
            switches.enter_context(framework.switched_to(stream))
        yield


def held_bytes() -> int:
    return sum(framework.held_bytes() for framework in in_use().values())


def peak_bytes_during(run: Callable[[], object]) -> int | None:
    """The sum of each framework's peak, in one run. None where no framework is known."""
    peaks: list[int] = []

    def watch(frameworks: list[Framework]) -> None:
        if frameworks:
            peaks.append(frameworks[0].peak_bytes_during(lambda: watch(frameworks[1:])))
        else:
            run()

    watch(list(in_use().values()))
    return sum(peaks) if peaks else None


def start_compilers() -> None:
    """Triton hashes its own files before its first launch, which takes half a second."""
    for home in ("triton.runtime.cache", "triton.compiler.compiler"):  # by its version
        if hash_files := getattr(sys.modules.get(home), "triton_key", None):
            hash_files()


def release_memory() -> None:
    """Hands back what the frameworks keep for later: other processes wait for the card."""
    for framework in in_use().values():
        framework.release_memory()
