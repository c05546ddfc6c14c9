"""DINOv2-small (Oquab et al. 2023), frozen. The parameter names are those of the published file."""

from collections.abc import Sequence
from pathlib import Path

import safetensors
import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.errors import DownloadError
from core_models.layers.imagenet import imagenet_normalised
from core_models.runtime.memory import is_out_of_memory
from core_models.runtime.weights import read_tensors

PATCH = 14
WIDTH = 384
TAPPED_LAYERS = (8, 12)
FEATURES = WIDTH * len(TAPPED_LAYERS)
_HEADS = 6
_POSITION_GRID = 37
_PUBLISHED_NAMES = {
    "embeddings.patch_embeddings.projection": "patches",
    "embeddings.": "",
    "encoder.layer": "blocks",
    "attention.attention.": "",
    "attention.output.dense": "merge",
    "mlp.": "",
    ".lambda1": "",
}


def _attention(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """Map three of (N, heads, tokens, C) to (N, tokens, heads × C)."""
    if query.is_cpu and query.dtype == torch.bfloat16:  # There the fused kernel takes twice as long.
        heads = zip((query * query.shape[-1] ** -0.5).unbind(1), key.unbind(1), value.unbind(1), strict=True)
        return torch.cat([(queries @ keys.mT).softmax(-1) @ values for queries, keys, values in heads], -1)
    return functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)


class _Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH, 1e-6), nn.LayerNorm(WIDTH, 1e-6)
        self.query, self.key, self.value, self.merge = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.fc1, self.fc2 = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.layer_scale1, self.layer_scale2 = nn.Parameter(torch.ones(WIDTH)), nn.Parameter(torch.ones(WIDTH))

    def forward(self, tokens: Tensor) -> Tensor:
        normed = self.norm1(tokens)
        query, key, value = (
            part(normed).unflatten(-1, (_HEADS, -1)).transpose(1, 2) for part in (self.query, self.key, self.value)
        )
        tokens = tokens + self.merge(_attention(query, key, value)) * self.layer_scale1
        return tokens + self.fc2(functional.gelu(self.fc1(self.norm2(tokens)))) * self.layer_scale2


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.patches = nn.Conv2d(3, WIDTH, PATCH, PATCH)
        self.cls_token = nn.Parameter(torch.zeros(1, 1, WIDTH))
        self.position_embeddings = nn.Parameter(torch.zeros(1, 1 + _POSITION_GRID**2, WIDTH))
        self.blocks = nn.ModuleList(_Block() for _ in range(max(TAPPED_LAYERS)))
        self.layernorm = nn.LayerNorm(WIDTH, 1e-6)

    def forward(self, lightness: Tensor, layers: Sequence[int] = TAPPED_LAYERS) -> tuple[Tensor, Tensor]:
        """Map L*/100 as (N, 1, 14h, 14w) to patch features (N, C, h, w) and a summary (N, C): 384 for each layer."""
        patches = self.patches(imagenet_normalised(lightness))
        count, _, rows, columns = patches.shape
        grid = self.position_embeddings[:, 1:].unflatten(1, (_POSITION_GRID, _POSITION_GRID)).permute(0, 3, 1, 2)
        patches = patches + functional.interpolate(grid, (rows, columns), mode="bicubic")
        first = (self.cls_token + self.position_embeddings[:, :1]).expand(count, -1, -1)
        tokens = torch.cat([first, patches.flatten(2).transpose(1, 2)], 1)
        tapped = []
        for depth, block in enumerate(self.blocks[: max(layers)], 1):
            tokens = block(tokens)
            if depth in layers:
                tapped.append(functional.layer_norm(self.layernorm(tokens), (WIDTH,)))
        features = torch.cat(tapped, -1)
        return features[:, 1:].unflatten(1, (rows, columns)).permute(0, 3, 1, 2), features[:, 0]


def load_encoder(path: Path, device: torch.device) -> Encoder:
    """Return the frozen encoder from the published file, or raise DownloadError."""
    with torch.device("meta"):
        encoder = Encoder()
    try:
        tensors = {_our_name(name): tensor for name, tensor in read_tensors(path).items()}
        encoder.load_state_dict({name: tensors[name] for name in encoder.state_dict()}, assign=True)
    except (OSError, safetensors.SafetensorError, KeyError, RuntimeError) as error:
        if is_out_of_memory(error):
            raise
        raise DownloadError(
            "{path} is damaged or is not the DINOv2-small encoder; remove it and run “danqing models fetch”, or "
            "choose another folder.",
            path=path,
        ) from error
    return encoder.to(device).eval().requires_grad_(False)


def _our_name(name: str) -> str:
    for published, ours in _PUBLISHED_NAMES.items():
        name = name.replace(published, ours)
    return name
