"""Patch judges on pixels and on frozen ResNet features, each shown the layout too."""

from collections.abc import Sequence

from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.parametrizations import spectral_norm

from core_models.landscape.network import LAYOUT_CHANNELS
from trainers.resnet import STAGE_CHANNELS


class _Judge(nn.Module):
    def __init__(self, entry: nn.Conv2d, strides: Sequence[int]) -> None:
        super().__init__()
        width = entry.out_channels
        self.entry = spectral_norm(entry)
        self.read_layout = spectral_norm(nn.Conv2d(LAYOUT_CHANNELS, width, 1))
        layers: list[nn.Module] = []
        for stride in strides:
            layers += [nn.LeakyReLU(0.2), spectral_norm(nn.Conv2d(width, width * stride, 3, stride, 1))]
            width *= stride
        self.body = nn.Sequential(*layers, nn.LeakyReLU(0.2), nn.Conv2d(width, 1, 1))

    def forward(self, features: Tensor, layout: Tensor) -> Tensor:
        features = self.entry(features)
        return self.body(
            features + self.read_layout(functional.avg_pool2d(layout, layout.shape[3] // features.shape[3]))
        )


class Discriminator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        first, second, third = STAGE_CHANNELS
        self.judges = nn.ModuleList(
            [
                _Judge(nn.Conv2d(3, 24, 4, 2, 1), (2, 2)),
                _Judge(nn.Conv2d(first, 48, 1), (2,)),
                _Judge(nn.Conv2d(second, 96, 1), (1,)),
                _Judge(nn.Conv2d(third, 128, 1), (1,)),
            ]
        )

    def forward(self, rgb: Tensor, features: Sequence[Tensor], layout: Tensor) -> list[Tensor]:
        return [judge(seen, layout) for judge, seen in zip(self.judges, [6 * rgb - 4, *features], strict=True)]
