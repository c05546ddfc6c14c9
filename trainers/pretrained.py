"""The frozen networks that the trainers' losses use."""

from pathlib import Path

import safetensors
from torch import Tensor

from core_models.errors import DownloadError, ModelError
from core_models.hub import WEIGHTS_FILE, Download, fetch
from core_models.runtime.weights import read_tensors


def pretrained_tensors(download: Download, file: Path | None, option: str, unique_key: str) -> dict[str, Tensor]:
    """Return a hub model's float32 weights, or those in `file`. Only that model has a tensor named `unique_key`."""
    try:
        file = file or fetch(download) / WEIGHTS_FILE
    except DownloadError as error:
        raise ModelError(
            "{error} Or give its model.safetensors with {option} FILE.", error=error, option=option
        ) from error
    try:
        tensors = read_tensors(file)
    except safetensors.SafetensorError:
        tensors = {}
    if unique_key not in tensors:
        raise ModelError("{file} is not the model.safetensors of {name}.", file=file, name=download.repo)
    return {key: tensor.float() for key, tensor in tensors.items()}
