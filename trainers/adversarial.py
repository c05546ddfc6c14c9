"""Parts that the papers' adversarial losses share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor, nn
from torch.nn import functional


@contextmanager
def frozen(discriminator: nn.Module) -> Iterator[None]:
    """Within this, a loss has a gradient for the discriminator's input but not for its weights."""
    discriminator.requires_grad_(False)
    try:
        yield
    finally:
        discriminator.requires_grad_(True)


def patch_discriminator(
    inputs: int, widths: Sequence[int], strides: Sequence[int], batch_norm: bool = False
) -> nn.Sequential:
    """Return a PatchGAN: 4×4 convolutions with LeakyReLU, then one to a single channel: a logit for each patch."""
    layers: list[nn.Module] = []
    for level, (width, stride) in enumerate(zip(widths, strides, strict=True)):
        conv = nn.Conv2d([inputs, *widths][level], width, 4, stride, 1)
        layers += [conv, nn.BatchNorm2d(width) if batch_norm and level else nn.Identity(), nn.LeakyReLU(0.2)]
    return nn.Sequential(*layers, nn.Conv2d(widths[-1], 1, 4, 1, 1))


def cross_entropy(logits: Tensor, label: float) -> Tensor:
    """Return the binary cross-entropy of all the logits against one label."""
    return functional.binary_cross_entropy_with_logits(logits, torch.full_like(logits, label))


def gradient_penalty(critic: Callable[[Tensor], Tensor], real: Tensor, fake: Tensor) -> Tensor:
    """Return the WGAN-GP penalty (Gulrajani et al. 2017), at a random point between each real and fake image."""
    between = real.lerp(fake.detach().to(real.dtype), torch.rand(len(real), 1, 1, 1, device=real.device))
    (slope,) = torch.autograd.grad(critic(between.requires_grad_()).sum(), between, create_graph=True)
    return (slope.flatten(1).norm(dim=1) - 1).square().mean()
