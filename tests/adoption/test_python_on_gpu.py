"""The fixture with real frameworks."""

import importlib.util
import json
import shutil
import subprocess

import pytest

pytestmark = [
    pytest.mark.skipif(
        not shutil.which("nvidia-smi")
        or subprocess.run(["nvidia-smi", "--list-gpus"], capture_output=True).returncode != 0
        or not all(map(importlib.util.find_spec, ("torch", "triton", "cupy"))),
        reason="no GPU with PyTorch, Triton and CuPy",
    ),
    pytest.mark.usefixtures("real_gpu"),
]

MEBIBYTE = 2**20

FIXTURE_ROWS = """
import cupy, torch, triton, triton.language as tl

def ones(): return torch.ones(2**26, device="cuda")

def test_default_stream(gpugate):
    x = ones()
    assert gpugate.measure(lambda: x + x)[-1] == 2

def test_own_stream(gpugate):
    with torch.cuda.stream(torch.cuda.Stream()):
        x = ones()
        assert gpugate.measure(lambda: x + x)[-1] == 2

def test_cupy_stream(gpugate):
    with cupy.cuda.Stream(non_blocking=True):
        x = cupy.ones(2**26, dtype="f")
        assert gpugate.measure(lambda: x + x + x)[-1] == 3

def test_waits(gpugate):
    x = ones()
    gpugate.measure(lambda: x.sum().item())

def test_host_clock(gpugate):
    x = ones()
    assert gpugate.measure(lambda: x.sum().item(), clock="host") == 2**26

def test_prepare(gpugate):
    x = ones()
    assert gpugate.measure(lambda: x.add_(1), prepare=lambda: x.fill_(1))[-1] == 2

def test_torch_batch(gpugate):
    x = torch.ones(4, 1000, device="cuda")
    assert gpugate.measure_batch(lambda s: x[s] + s, buffer_sets=4)[0] == 4

def test_random_batch(gpugate):
    assert gpugate.measure_batch(lambda s: torch.rand(1000, device="cuda")).std() > 0.2

def test_cupy_batch(gpugate):
    x = cupy.ones(1000, dtype="f")
    assert gpugate.measure_batch(lambda s: x + x)[0] == 2

@triton.autotune([triton.Config({"BLOCK": 1}), triton.Config({"BLOCK": 1024})], key=[])
@triton.jit
def fill(out, BLOCK: tl.constexpr):
    tl.store(out + tl.program_id(0) * BLOCK + tl.arange(0, BLOCK), 5.0)

def test_tuned(gpugate):
    x = torch.ones(2**20, device="cuda")
    gpugate.measure(lambda: fill[lambda meta: (2**20 // meta["BLOCK"],)](x))
    assert (x == 5).all()
"""

EXISTING_ROWS = """
import torch

def test_launches(benchmark):
    benchmark(torch.ones(1000, device="cuda").neg)

def test_synchronises(benchmark):
    x = torch.ones(1000, device="cuda")
    benchmark(lambda: (x.neg(), torch.cuda.synchronize()))

def test_fetches(benchmark):
    x = torch.ones(1000, device="cuda")
    benchmark(lambda: x.sum().item())
"""


def test_streams_batches_memory_and_tuning(python_project):
    rows = python_project.rows_of_one_run(FIXTURE_ROWS)
    assert [row for row in rows.values() if "error_message" in row] == []
    # Work that escaped the timed stream would read as a few microseconds.
    for name in ("test_default_stream", "test_own_stream", "test_cupy_stream"):
        assert rows[name]["real_time"] > 30e-6
    assert rows["test_default_stream"]["peak_device_bytes"] == 512 * MEBIBYTE
    assert rows["test_cupy_stream"]["peak_device_bytes"] == 768 * MEBIBYTE
    assert rows["test_torch_batch"]["gpugate_batch"] == 32
    assert rows["test_tuned"]["label"].startswith("gpugate_tuned:fill=BLOCK:1024,")
    assert rows["test_tuned"]["peak_device_bytes"] == 4 * MEBIBYTE
    assert "gpugate/control" in rows


def test_an_existing_row_that_does_not_wait_is_named(python_project):
    python_project.rows_of_one_run(EXISTING_ROWS)
    assert "launches of test_rows::test_launches, since" in " ".join(python_project.output.split())
    traces = json.loads((python_project.root / "out/evidence.json").read_text())["traces"]
    assert len(traces) == 3


DRILLS = """
import itertools, os, time, pytest, torch, triton, triton.language as tl

@triton.jit
def twice(x, out, BLOCK: tl.constexpr):
    index = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + index, 2 * tl.load(x + index))

@pytest.mark.parametrize("drill", ["none", "moved", "own_stream", "host_work", "eighth", "once"])
def test_it(gpugate, drill):
    fault = drill if drill in os.environ.get("FAULTS", "") else ""
    x = torch.rand(2**20, device="cuda")
    out, own, calls = torch.empty_like(x), torch.cuda.Stream(), itertools.count(1)

    def work():
        call = next(calls)
        if fault == "host_work":
            time.sleep(0.002)
        launches = {"moved": 3, "own_stream": 3, "eighth": 1 if call % 8 else 4, "once": call == 1}
        with torch.cuda.stream(own if drill == "own_stream" or fault == "moved" else None):
            for _ in range(launches.get(fault, 1)):
                twice[(2**10,)](x, out, BLOCK=2**10)

    gpugate.measure(work)
    assert torch.equal(out, 2 * x)
"""


def test_work_around_a_kernel_is_seen(python_project):
    python_project.write({"test_drills.py": DRILLS})
    command = "python3 -m pytest test_drills.py"
    faulty = f"FAULTS=moved,own_stream,host_work,eighth {command}"
    python_project.gpugate("run", command, faulty, "--out=out", expect=1)
    verdict = json.loads((python_project.root / "out/verdict.json").read_text())
    rows = {row["name"].split(":")[-1]: row for row in verdict["benchmarks"] + verdict["metrics"]}
    assert rows["none"]["verdict"] == "same"
    for name in ("moved", "own_stream", "eighth", "host_work [elapsed_seconds]"):
        assert rows[name]["verdict"] == "slower"


def test_work_on_the_first_call_alone_is_an_error(python_project):
    python_project.env["FAULTS"] = "once"
    rows = python_project.rows_of_one_run(DRILLS, "-k", "once", expect=4)
    assert "no GPU work" in rows["test_it/drill:once"]["error_message"]
