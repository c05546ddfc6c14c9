"""The first three stages of ResNet-18, frozen, for perceptual losses. Names follow the published file."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_weights

from core_models.hub import WEIGHTS_FILE, Download
from trainers.pretrained import pretrained_tensors

RESNET = Download(
    "timm/resnet18.a1_in1k",
    "491b427b45c94c7fb0e78b5474cc919aff584bbf",
    "Apache 2.0",
    46_807_446,
    {WEIGHTS_FILE: "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"},
)
STAGE_CHANNELS = (64, 128, 256)


class FrozenResNet(nn.Module):
    def __init__(self, file: Path | None) -> None:
        super().__init__()
        tensors = pretrained_tensors(RESNET, file, "--resnet", "layer2.0.downsample.0.weight")
        self.stem = nn.Sequential(_folded(tensors, "conv1", "bn1", 2), nn.ReLU(inplace=True), nn.MaxPool2d(3, 2, 1))
        self.stages = nn.ModuleList(
            nn.Sequential(_Block(tensors, f"layer{stage}.0", min(stage, 2)), _Block(tensors, f"layer{stage}.1", 1))
            for stage in (1, 2, 3)
        )
        self.requires_grad_(False)

    def forward(self, rgb: Tensor, stages: int = 3) -> list[Tensor]:
        """Map RGB in 0-1 to the features of the first `stages`, at strides 4, 8 and 16."""
        features = [self.stem((rgb - 0.45) / 0.226)]
        for stage in list(self.stages)[:stages]:
            features.append(stage(features[-1]))
        return features[1:]

    def of_both(self, real: Tensor, fake: Tensor, stages: int = 3) -> tuple[list[Tensor], list[Tensor]]:
        """Return the real and the fake batch's features, each stage divided by its root mean square on the real."""
        theirs, ours = self(real, stages), self(fake, stages)
        sizes = [stage.square().mean().sqrt() for stage in theirs]
        theirs, ours = ([stage / size for stage, size in zip(each, sizes, strict=True)] for each in (theirs, ours))
        return theirs, ours


class _Block(nn.Module):
    def __init__(self, tensors: dict[str, Tensor], name: str, stride: int) -> None:
        super().__init__()
        self.first = _folded(tensors, f"{name}.conv1", f"{name}.bn1", stride)
        self.second = _folded(tensors, f"{name}.conv2", f"{name}.bn2", 1)
        shortcut = f"{name}.downsample"
        self.shortcut = _folded(tensors, f"{shortcut}.0", f"{shortcut}.1", stride) if stride > 1 else nn.Identity()

    def forward(self, features: Tensor) -> Tensor:
        return (self.second(self.first(features).relu_()) + self.shortcut(features)).relu_()


def _folded(tensors: dict[str, Tensor], conv: str, norm: str, stride: int) -> nn.Conv2d:
    """A convolution with its batch norm folded in."""
    kernel = tensors[f"{conv}.weight"]
    mean, variance, scale, shift = (
        tensors[f"{norm}.{part}"] for part in ("running_mean", "running_var", "weight", "bias")
    )
    outputs, inputs, size, _ = kernel.shape
    layer = nn.Conv2d(inputs, outputs, size, stride, size // 2)
    layer.weight, layer.bias = fuse_conv_bn_weights(kernel, torch.zeros(outputs), mean, variance, 1e-5, scale, shift)
    return layer
