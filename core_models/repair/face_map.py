"""Network inputs that follow from a face's frame. `frames` is (N, 3): x, y and side, which is 0 for no face."""

import torch
from torch import Tensor
from torch.nn import functional


def place_face_map(face_map: Tensor, frames: Tensor, quarter: Tensor) -> Tensor:
    """Return a learned positional embedding stretched over each frame, at the size of the features in `quarter`."""
    rows, columns = (4 * torch.arange(side, device=frames.device) + 0.5 for side in quarter.shape[2:])
    pixels = torch.stack(torch.meshgrid(columns, rows, indexing="xy"), -1)
    centres, sides = frames[:, None, None, :2], frames[:, None, None, 2:]
    grid = (pixels - centres) / (0.5 * sides).clamp_min(1)
    placed = functional.grid_sample(face_map.expand(len(frames), -1, -1, -1), grid, align_corners=False)
    return 4 * placed * (sides > 0)


def mirrored(seen: Tensor, frames: Tensor) -> Tensor:
    """Return `seen` reflected about each face's midline, or zero without a face. One eye is a guide to the other."""
    count, channels, height, width = seen.shape
    columns = (2 * frames[:, :1] - 1).round().long() - torch.arange(width, device=seen.device)
    exists = (columns >= 0) & (columns < width) & (frames[:, 2:] > 0)
    index = columns.clamp(0, width - 1)[:, None, :, None].expand(count, height, width, channels)
    return (seen.permute(0, 2, 3, 1).gather(2, index) * exists[:, None, :, None]).permute(0, 3, 1, 2)
