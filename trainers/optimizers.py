from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn


class Muon(torch.optim.Optimizer):
    """Momentum with each update made near-orthogonal (Jordan et al. 2024).

    torch's own takes no convolution kernels and works in bf16, which crawls on most CPUs.
    """

    def __init__(self, parameters: Iterable[Tensor], lr: float, weight_decay: float, momentum: float) -> None:
        super().__init__(parameters, {"lr": lr, "weight_decay": weight_decay, "momentum": momentum})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                velocity = self.state[weight].setdefault("velocity", torch.zeros_like(weight))
                velocity.lerp_(weight.grad, 1 - group["momentum"])
                update = _orthogonalise(weight.grad.lerp(velocity, group["momentum"]).flatten(1))
                # This scale gives the update the size of an Adam step, so that the two share a learning rate.
                size = 0.2 * max(update.shape) ** 0.5
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_(update.reshape(weight.shape), alpha=group["lr"] * size)


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz iterations, with the coefficients of Jordan et al."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalise(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix


def muon_and_adam(
    network: nn.Module, lr: float, weight_decay: float, momentum: float = 0.9
) -> list[torch.optim.Optimizer]:
    """Return Muon for the hidden layers' matrices, and Adam for biases, norms and the thin first and last layers."""
    matrices: list[Tensor] = []
    others: list[Tensor] = []
    for weight in network.parameters():
        (matrices if weight.ndim > 1 and min(weight.shape[:2]) >= 16 else others).append(weight)
    return [Muon(matrices, lr, weight_decay, momentum), torch.optim.Adam(others, lr / 2, betas=(momentum, 0.99))]
