from collections import defaultdict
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
            # Weights of one shape go together, as a GPU spends longer starting these small products than on them.
            alike = defaultdict(list)
            for weight in group["params"]:
                alike[weight.shape].append(weight)
                if "velocity" not in self.state[weight]:
                    self.state[weight]["velocity"] = torch.zeros_like(weight)
            for shape, weights in alike.items():
                gradients = [weight.grad for weight in weights]
                velocities = [self.state[weight]["velocity"] for weight in weights]
                torch._foreach_lerp_(velocities, gradients, 1 - group["momentum"])
                ahead = torch.stack(gradients).lerp_(torch.stack(velocities), group["momentum"])
                updates = _orthogonalise(ahead.flatten(2))
                # This scale gives an update the size of an Adam step, so that the two share a learning rate.
                size = 0.2 * max(updates.shape[1:]) ** 0.5
                torch._foreach_mul_(weights, 1 - group["lr"] * group["weight_decay"])
                torch._foreach_sub_(weights, updates.reshape(-1, *shape).unbind(), alpha=group["lr"] * size)


def _orthogonalise(matrices: Tensor) -> Tensor:
    """Five Newton-Schulz iterations on a stack of matrices, with the coefficients of Jordan et al."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalise(matrices.mT).mT
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = matrices.baddbmm(gram.baddbmm(gram, gram, beta=-4.775, alpha=2.0315), matrices, beta=3.4445)
    return matrices


def muon_and_adam(
    network: nn.Module, lr: float, weight_decay: float, momentum: float = 0.9
) -> list[torch.optim.Optimizer]:
    """Return Muon for the hidden layers' matrices, and Adam for biases, norms and the thin first and last layers."""
    matrices: list[Tensor] = []
    others: list[Tensor] = []
    for weight in network.parameters():
        (matrices if weight.ndim > 1 and min(weight.shape[:2]) >= 16 else others).append(weight)
    return [Muon(matrices, lr, weight_decay, momentum), torch.optim.Adam(others, lr / 2, betas=(momentum, 0.99))]
