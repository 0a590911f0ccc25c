"""The fixture with real frameworks."""

import importlib.util
import json
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(
    not shutil.which("nvidia-smi")
    or subprocess.run(["nvidia-smi", "--list-gpus"], capture_output=True).returncode != 0
    or not all(map(importlib.util.find_spec, ("torch", "triton", "cupy"))),
    reason="no GPU with PyTorch, Triton and CuPy",
)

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


@pytest.fixture
def python_project(python_project):
    del python_project.env["CUDA_VISIBLE_DEVICES"]
    return python_project


def test_streams_batches_memory_and_tuning(python_project):
    rows = python_project.rows_of_one_run(FIXTURE_ROWS, expect=4)
    assert 'clock="host"' in rows.pop("test_waits")["error_message"]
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
