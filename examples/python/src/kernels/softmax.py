"""A Triton kernel that is bound by memory: one program for each row of a matrix."""

import torch
import triton
import triton.language as tl


@triton.jit
def softmax_kernel(source: tl.tensor, target: tl.tensor, width: int, block: tl.constexpr) -> None:
    column = tl.arange(0, block)
    place = tl.program_id(0).to(tl.int64) * width + column
    values = tl.load(source + place, mask=column < width, other=-float("inf"))
    powers = tl.exp(values - tl.max(values, axis=0))
    tl.store(target + place, powers / tl.sum(powers, axis=0), mask=column < width)


def softmax(matrix: torch.Tensor) -> torch.Tensor:
    rows, width = matrix.shape
    result = torch.empty_like(matrix)
    softmax_kernel[(rows,)](matrix, result, width, block=triton.next_power_of_2(width), num_warps=8)
    return result
