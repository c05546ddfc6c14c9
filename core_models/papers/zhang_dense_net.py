"""Zhang et al.'s two streams: dense blocks that never downsample, guided by a VGG that names the scene."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from core_models.colorize.direct import DirectColorizer
from core_models.colorize.prediction import ColorModel
from core_models.layers.conv import conv_block
from core_models.runtime.weights import load_weights

_RECOMPUTE_FROM = 128**2
"""From this many pixels up, training uses activation checkpointing."""


@dataclass(frozen=True)
class DenseConfig:
    size: int = 256
    stem: int = 16
    growth: int = 12
    blocks: Sequence[int] = (6, 12, 24, 16)
    fused: int = 128
    last_block: int = 6
    vgg: Sequence[Sequence[int]] = ((64, 2), (128, 2), (256, 3), (512, 3), (512, 3))
    """Each stage's width and number of convolutions."""
    fully_connected: Sequence[int] = (4096, 1024, 64, 256)
    """fc1 to fc4. fc3 is fused, and fc5 gives the classes."""
    classes: int = 205


def _activated(channels: int, outputs: int, kernel: int) -> nn.Sequential:
    conv = nn.Conv2d(channels, outputs, kernel, padding=kernel // 2, bias=False)
    return nn.Sequential(nn.BatchNorm2d(channels), nn.ReLU(inplace=True), conv)


class _DenseLayer(nn.Module):
    def __init__(self, inputs: int, growth: int) -> None:
        super().__init__()
        self.body = nn.Sequential(_activated(inputs, 4 * growth, 1), _activated(4 * growth, growth, 3))

    def forward(self, *earlier: Tensor) -> Tensor:
        return self.body(torch.cat(earlier, 1))


class _DenseBlock(nn.Module):
    def __init__(self, inputs: int, layers: int, growth: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(_DenseLayer(inputs + index * growth, growth) for index in range(layers))
        self.outputs = inputs + layers * growth

    def forward(self, features: Tensor) -> Tensor:
        # At the paper's size, keeping each layer's joined input for the backward pass takes over 10 GB an image.
        recompute = self.training and features.shape[2] * features.shape[3] >= _RECOMPUTE_FROM
        earlier = [features]
        for layer in self.layers:
            earlier.append(checkpoint(layer, *earlier, use_reentrant=False) if recompute else layer(*earlier))
        return torch.cat(earlier, 1)


class _ClassStream(nn.Module):
    def __init__(self, config: DenseConfig) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        channels = 1
        for width, count in config.vgg:
            layers += [*(conv_block(width if index else channels, width) for index in range(count)), nn.MaxPool2d(2)]
            channels = width
        widths = [channels * (config.size >> len(config.vgg)) ** 2, *config.fully_connected]
        fc1, fc2, fc3, fc4 = (nn.Sequential(nn.Linear(widths[at], widths[at + 1]), nn.ReLU()) for at in range(4))
        self.summarise = nn.Sequential(*layers, nn.Flatten(), fc1, fc2, fc3)
        self.classify = nn.Sequential(fc4, nn.Linear(widths[-1], config.classes))


class DenseColorNet(DirectColorizer):
    architecture = "colorize-dense-net"
    config_type = DenseConfig

    def __init__(self, config: DenseConfig) -> None:
        super().__init__(config)
        layers: list[nn.Module] = [nn.Conv2d(1, config.stem, 3, padding=1)]
        channels = config.stem
        for index, count in enumerate(config.blocks):
            if index:
                layers.append(_activated(channels, channels // 2, 1))
                channels //= 2
            layers.append(block := _DenseBlock(channels, count, config.growth))
            channels = block.outputs
        self.detail_stream = nn.Sequential(*layers)
        self.class_stream = _ClassStream(config)
        self.fuse = _activated(channels + config.fully_connected[2], config.fused, 1)
        last = _DenseBlock(config.fused, config.last_block, config.growth)
        self.to_chroma = nn.Sequential(last, nn.ReLU(), nn.Conv2d(last.outputs, 2, 3, padding=1))

    def forward(self, lightness: Tensor) -> tuple[Tensor, Tensor]:
        """Map L (N, 1, size, size) to ab and the classes' logits."""
        summary = self.class_stream.summarise(lightness)
        return self.to_chroma(self._fused(lightness, summary)), self.class_stream.classify(summary)

    def chroma_and_features(self, lightness: Tensor) -> tuple[Tensor, Tensor]:
        fused = self._fused(lightness, self.class_stream.summarise(lightness))
        return self.to_chroma(fused), functional.adaptive_avg_pool2d(fused, 16)

    def _fused(self, lightness: Tensor, summary: Tensor) -> Tensor:
        # Detached, as each loss trains its own stream alone.
        tiled = summary.detach()[..., None, None].expand(-1, -1, *lightness.shape[2:])
        return self.fuse(
            torch.cat([self.detail_stream(lightness), tiled.contiguous(memory_format=torch.channels_last)], 1)
        )


def load(weights: Path, device: torch.device) -> ColorModel:
    return load_weights(weights, [DenseColorNet], device)
