"""Reading the checkpoints that others publish, without running any code that they name."""

import pickle
from pathlib import Path
from typing import Any

import safetensors
import torch
from torch import Tensor

from core_models.errors import ModelError
from core_models.runtime.memory import is_out_of_memory
from core_models.runtime.weights import read_tensors


class _Ignored:
    """Stands in for each class and function that a pickle names. A training checkpoint keeps its settings in such."""

    def __init__(self, *_: object) -> None: ...

    def __setstate__(self, _: object) -> None: ...


def load_network(path: Path, architecture: Any, device: torch.device) -> torch.nn.Module:
    """Return the network of a spandrel `Architecture` with the weights in `path`, or raise ModelError."""
    from spandrel import canonicalize_state_dict

    try:
        tensors = canonicalize_state_dict(_read(path))
        # LaMa's training checkpoint holds its discriminator and losses too.
        tensors = {name: each for name, each in tensors.items() if name.startswith("generator.")} or tensors
        network = architecture.load(tensors).model if architecture.detect(tensors) else None
    except (
        OSError,
        EOFError,
        pickle.UnpicklingError,
        safetensors.SafetensorError,
        AttributeError,
        LookupError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        if is_out_of_memory(error):
            raise
        raise ModelError(
            "{name} is damaged, or is a program (TorchScript) and not plain weights.", name=path.name
        ) from error
    if network is None:
        raise ModelError(
            "{name} was not made by a Danqing trainer, and holds no {kind} model.", name=path.name, kind=architecture.id
        )
    return network.to(device).eval().requires_grad_(False)


def _read(path: Path) -> dict[str, Tensor]:
    if path.suffix == ".safetensors":
        return read_tensors(path)
    names = torch.serialization.get_unsafe_globals_in_checkpoint(path)
    # torch's unpickler fills nothing but real dicts.
    stand_ins: list[Any] = [((lambda *_: {}) if name.endswith(".defaultdict") else _Ignored, name) for name in names]
    with torch.serialization.safe_globals(stand_ins):
        return torch.load(path, map_location="cpu", weights_only=True)
