"""Weights files: fp16 safetensors whose metadata says what they are and where they came from."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import safetensors
import safetensors.torch
import torch
from torch import nn

from core_models.atomic import atomic_write
from core_models.catalog import WEIGHTS_FORMAT, damaged_weights, read_metadata
from core_models.errors import ModelError
from core_models.runtime.memory import is_out_of_memory


class Network(nn.Module):
    """A module that can be rebuilt from its architecture's name and its config dataclass."""

    architecture: ClassVar[str]
    config_type: ClassVar[type]

    def __init__(self, config: Any) -> None:
        super().__init__()
        self.config = config

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device


AnyNetwork = TypeVar("AnyNetwork", bound=Network)


def save_weights(network: Network, path: Path, provenance: Mapping[str, object]) -> None:
    """Write the network in fp16. `provenance` says how it was trained, and is stored as JSON."""
    tensors = {
        name: (tensor.half() if tensor.is_floating_point() else tensor).cpu().contiguous()
        for name, tensor in network.state_dict().items()
    }
    metadata = {
        "danqing_format": str(WEIGHTS_FORMAT),
        "architecture": network.architecture,
        "config": json.dumps(dataclasses.asdict(network.config)),
        "provenance": json.dumps(provenance),
    }
    with atomic_write(path) as file:
        file.write(safetensors.torch.save(tensors, metadata))


def load_weights(path: Path, kinds: Sequence[type[AnyNetwork]], device: torch.device) -> AnyNetwork:
    """Build the network in `path`, which must be one of `kinds`, ready for inference, or raise ModelError."""
    by_name = {kind.architecture: kind for kind in kinds}
    metadata = read_metadata(path, by_name)
    kind = by_name[metadata["architecture"]]
    try:
        tensors = read_tensors(path)
        # On the meta device a config with absurd sizes costs nothing before its shapes are refused. There,
        # arithmetic and normal_ import torch's compiler, which takes a second, so networks start from uniform_.
        with torch.device("meta"):
            network = kind(kind.config_type(**json.loads(metadata["config"])))
        network.load_state_dict(tensors, assign=True)
    except (OSError, safetensors.SafetensorError, LookupError, TypeError, ValueError, RuntimeError) as error:
        if is_out_of_memory(error):
            raise
        raise damaged_weights(path) from error
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise ModelError("{name} is damaged: some of its weights are not numbers.", name=path.name)
    network.to(device, torch.float32, memory_format=torch.channels_last)  # type: ignore[call-overload]
    return network.eval().requires_grad_(False)


def read_tensors(path: Path) -> dict[str, torch.Tensor]:
    """Return a safetensors file's tensors, copied: Windows cannot replace a file while it is memory-mapped."""
    return {name: tensor.clone() for name, tensor in safetensors.torch.load_file(path).items()}
