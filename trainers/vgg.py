"""VGG-19 up to relu5_1, frozen, for perceptual and style losses. Layer numbers follow the published file."""

from pathlib import Path

from torch import Tensor, nn

from core_models.hub import WEIGHTS_FILE, Download
from core_models.layers.imagenet import imagenet_normalised
from trainers.pretrained import pretrained_tensors

VGG = Download("timm/vgg19.tv_in1k", "main", "BSD 3-Clause", 575_000_000, {WEIGHTS_FILE: None})
"""Not pinned: we have never had the published file to check against."""
_CONVOLUTIONS = (0, 2, 5, 7, 10, 12, 14, 16, 19, 21, 23, 25, 28)
_POOLS = (4, 9, 18, 27)
_TAPS = (1, 6, 11, 20, 29)


class FrozenVgg(nn.Module):
    def __init__(self, file: Path | None) -> None:
        super().__init__()
        tensors = pretrained_tensors(VGG, file, "--vgg", "features.34.weight")
        self.layers = nn.ModuleList(nn.MaxPool2d(2) if at in _POOLS else nn.ReLU() for at in range(_TAPS[-1] + 1))
        for at in _CONVOLUTIONS:
            weights = {part: tensors[f"features.{at}.{part}"] for part in ("weight", "bias")}
            self.layers[at] = nn.Conv2d(weights["weight"].shape[1], len(weights["bias"]), 3, padding=1)
            self.layers[at].load_state_dict(weights)
        self.requires_grad_(False)

    def forward(self, rgb: Tensor) -> list[Tensor]:
        """RGB in 0-1 to relu1_1, relu2_1 and so on to relu5_1."""
        features, tapped = imagenet_normalised(rgb), []
        for at, layer in enumerate(self.layers):
            features = layer(features)
            tapped += [features] if at in _TAPS else []
        return tapped
