"""Muon (Jordan et al., 2024) for the hidden convolutions, and Adam for the heads and biases."""

import torch
from torch import Tensor, nn

_MUON_RATE, _ADAM_RATE = 0.005, 0.0008
_MOMENTUM = 0.93
_DECAY = 0.04


class Optimiser:
    def __init__(self, network: nn.Module) -> None:
        named = dict(network.named_parameters())
        hidden = {n for n, p in named.items() if p.ndim == 4 and "head" not in n and "facts" not in n}
        self._kernels = [p for n, p in named.items() if n in hidden]
        self._momenta = [torch.zeros_like(kernel) for kernel in self._kernels]
        self._adam = torch.optim.Adam([p for n, p in named.items() if n not in hidden], betas=(0.9, 0.99))

    @torch.no_grad()
    def step(self, pace: float) -> None:
        """`pace` is the share of the full learning rate."""
        self._adam.param_groups[0]["lr"] = _ADAM_RATE * pace
        self._adam.step()
        for kernel, momentum in zip(self._kernels, self._momenta, strict=True):
            momentum.lerp_(kernel.grad, 1 - _MOMENTUM)
            update = _orthogonal(kernel.grad.lerp(momentum, _MOMENTUM).flatten(1)).reshape(kernel.shape)
            kernel.mul_(1 - _MUON_RATE * pace * _DECAY).add_(update, alpha=-_MUON_RATE * pace)

    def state(self) -> dict[str, object]:
        return {"momenta": self._momenta, "adam": self._adam.state_dict()}

    def restore(self, state: dict) -> None:
        self._momenta = state["momenta"]
        self._adam.load_state_dict(state["adam"])


def _orthogonal(matrix: Tensor) -> Tensor:
    """Brings every singular value near 1, by Newton-Schulz iteration with Muon's coefficients."""
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445
        )
    return matrix
