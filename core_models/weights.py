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
from core_models.errors import ModelError

FORMAT_VERSION = 1


class Network(nn.Module):
    """A module that its name and its config dataclass are enough to build again."""

    architecture: ClassVar[str]
    config_type: ClassVar[type]

    def __init__(self, config: Any) -> None:
        super().__init__()
        self.config = config


AnyNetwork = TypeVar("AnyNetwork", bound=Network)


def save_weights(network: Network, path: Path, provenance: Mapping[str, object]) -> None:
    tensors = {
        name: (tensor.half() if tensor.is_floating_point() else tensor).cpu().contiguous()
        for name, tensor in network.state_dict().items()
    }
    metadata = {
        "danqing_format": str(FORMAT_VERSION),
        "architecture": network.architecture,
        "config": json.dumps(dataclasses.asdict(network.config)),
        "provenance": json.dumps(provenance),
    }
    with atomic_write(path) as file:
        file.write(safetensors.torch.save(tensors, metadata))


def load_weights(path: Path, kinds: Sequence[type[AnyNetwork]], device: torch.device) -> AnyNetwork:
    """Build the network in `path`, which must be one of `kinds`, ready for inference, or raise ModelError."""
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
        kind = _kind_of(path, metadata, kinds)
        tensors = safetensors.torch.load_file(path)
        # On the meta device a config with absurd sizes costs nothing before its shapes are refused.
        with torch.device("meta"):
            network = kind(kind.config_type(**json.loads(metadata["config"])))
        network.load_state_dict(tensors, assign=True)
    except (OSError, safetensors.SafetensorError, LookupError, TypeError, ValueError, RuntimeError) as error:
        raise ModelError("{name} is damaged or is not a safetensors weights file.", name=path.name) from error
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise ModelError("{name} is damaged: some of its weights are not numbers.", name=path.name)
    network.to(device, torch.float32, memory_format=torch.channels_last)  # type: ignore[call-overload]
    return network.eval().requires_grad_(False)


def _kind_of(path: Path, metadata: Mapping[str, str], kinds: Sequence[type[AnyNetwork]]) -> type[AnyNetwork]:
    if "danqing_format" not in metadata:
        raise ModelError("{name} was not made by a Danqing trainer.", name=path.name)
    if int(metadata["danqing_format"]) > FORMAT_VERSION:
        raise ModelError("{name} was made by a newer Danqing; upgrade to use it.", name=path.name)
    by_name = {kind.architecture: kind for kind in kinds}
    if metadata["architecture"] not in by_name:
        raise ModelError(
            "{name} holds a {found} model, and this job needs {architecture}.",
            name=path.name,
            found=metadata["architecture"],
            architecture=" / ".join(by_name),
        )
    return by_name[metadata["architecture"]]
