"""A PyTorch matmul on the tensor cores."""

import torch


def linear(inputs: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    return inputs @ weights.T
