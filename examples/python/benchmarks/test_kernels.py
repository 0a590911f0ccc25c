"""EXTRA_WORK=0.02 gives each row 2% more work, to see what the gate catches on your machine."""

import math
import os

import cupy
import pytest
import torch
from kernels.linear import linear
from kernels.saxpy import saxpy
from kernels.softmax import softmax

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


def with_extra_work(count, multiple=1):
    return count + multiple * math.ceil(float(os.environ.get("EXTRA_WORK", 0)) * count / multiple)


@pytest.mark.parametrize("width", [1024, 4096])
def test_softmax(gpugate, width):
    matrix = torch.randn(with_extra_work(2**27 // width), width, device="cuda")
    result = gpugate.measure(lambda: softmax(matrix), bytes=2 * matrix.nbytes)
    assert torch.allclose(result, matrix.softmax(dim=1))


@pytest.mark.parametrize("dtype", [torch.bfloat16])
def test_linear(gpugate, dtype):
    # More columns would add a whole wave of tiles, or no time at all, so extra work adds depth.
    depth = with_extra_work(6400, multiple=64)
    inputs, weights = torch.randn(2, 4096, depth, device="cuda", dtype=dtype)
    result = gpugate.measure(lambda: linear(inputs, weights), flops=2 * 4096 * 4096 * depth)
    expected = (inputs[-1].float() * weights.float()).sum(dim=1)
    assert torch.allclose(result[-1].float(), expected, atol=0.5, rtol=0.01)


def test_saxpy(gpugate):
    x = cupy.arange(with_extra_work(2**26), dtype=cupy.float32)
    y = x + x
    result = gpugate.measure(lambda: saxpy(2, x, y), bytes=3 * x.nbytes)
    assert (result == y + y).all()
