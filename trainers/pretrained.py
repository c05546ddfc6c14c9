from pathlib import Path

import safetensors
import safetensors.torch
from torch import Tensor

from core_models.errors import ModelError
from core_models.hub import fetch_file


def pretrained_tensors(name: str, file: Path | None, option: str, telltale: str) -> dict[str, Tensor]:
    """A hub model's weights, or those in `file`. Only that model has a tensor named `telltale`."""
    try:
        file = file or fetch_file(name)
    except Exception as error:  # The hub client lets its HTTP library's errors through, whichever that is.
        raise ModelError(
            "{name} could not be downloaded; give its model.safetensors with {option} FILE.", name=name, option=option
        ) from error
    try:
        tensors = safetensors.torch.load_file(file)
    except safetensors.SafetensorError:
        tensors = {}
    if telltale not in tensors:
        raise ModelError("{file} is not the model.safetensors of {name}.", file=file, name=name)
    return {key: tensor.float() for key, tensor in tensors.items()}
