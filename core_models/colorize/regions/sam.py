"""SAM 2.1 (Ravi et al. 2024), which outlines the object under a click."""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar
from weakref import WeakValueDictionary

import cv2
import numpy as np
import safetensors
import torch
from torch import Tensor
from torch.nn import functional

from core_models.colorize.regions.two_way import two_way
from core_models.errors import DownloadError
from core_models.hub import WEIGHTS_FILE
from core_models.layers.imagenet import imagenet_normalised
from core_models.runtime.device import cast_weights, quick_precision, quickest_float, safe_layouts, to_batch
from core_models.runtime.memory import is_out_of_memory
from core_models.runtime.weights import read_tensors

SIDE = 1024
"""SAM sees every view as a square of this many pixels, or of half as many if the view is no larger than that."""
_STRIDES = (4, 8, 16)


class Sam:
    """Threads may share it: they take turns. All on one device share a network, for as long as any is in use."""

    _turn = threading.RLock()
    _models: ClassVar = WeakValueDictionary[tuple[Path, torch.device], torch.nn.Module]()

    def __init__(self, find_folder: Callable[[], Path | None], device: torch.device) -> None:
        self._find_folder, self._device = find_folder, device
        self._model: Any = None
        self._positions: dict[int, Tensor] = {}

    def load(self) -> bool:
        """Load the network if need be. Return False if its files are missing; raise DownloadError if damaged."""
        with self._turn:
            if self._model is None and (folder := self._find_folder()):
                self._model = self._models.get((folder, self._device))
                if self._model is None:
                    self._model = _read_model(folder).to(self._device).eval().requires_grad_(False)
                    cast_weights(self._model.mask_decoder, self._device)
                    self._models[folder, self._device] = self._model
            return self._model is not None

    def embed(self, lightness: np.ndarray) -> list[Tensor]:
        """Return what `propose` needs of a view, given its L* (H, W). This is the slow part."""
        side = SIDE if max(lightness.shape) > SIDE // 2 else SIDE // 2
        method = cv2.INTER_AREA if min(lightness.shape) > side else cv2.INTER_CUBIC
        square = cv2.resize(lightness / 100, (side, side), interpolation=method).clip(0, 1)
        return self.embed_rgb(square)

    def embed_rgb(self, square: np.ndarray) -> list[Tensor]:
        """As `embed`, for a float32 view in 0-1, grey or RGB, whose sides are `SIDE` or half of it."""
        with self._working_at(len(square)):
            maps = self._model.get_image_embeddings(imagenet_normalised(to_batch(square, self._device)))
        return [each.contiguous(memory_format=torch.channels_last) for each in maps]  # As the decoder reads them.

    def propose(self, embedding: list[Tensor], points: np.ndarray, is_inside: Sequence[bool]) -> np.ndarray:
        """Return three masks that hold or leave out `points` (N, 2), which are x and y as shares of the view.

        They are float32 logits (3, h, w), stretched over the view and positive inside, the smallest first.
        """
        with self._working_at(side := _side_of(embedding)):
            logits = self._three_masks(embedding, self._prompts(side, points, is_inside)).float().cpu().numpy()
        return logits[(logits > 0).sum((1, 2)).argsort()]

    def redraw(
        self, embedding: list[Tensor], points: np.ndarray, is_inside: Sequence[bool], logits: np.ndarray
    ) -> np.ndarray:
        """Return a mask's `logits` (h, w), stretched over the view, drawn again to suit the points. See `propose`."""
        prior = to_batch(cv2.resize(logits, embedding[0].shape[2:], interpolation=cv2.INTER_AREA), self._device)
        with self._working_at(side := _side_of(embedding)):
            prompts = self._prompts(side, points, is_inside)
            output = self._model(image_embeddings=embedding, **prompts, input_masks=prior, multimask_output=False)
        return output.pred_masks[0, 0, 0].float().cpu().numpy()

    def _prompts(self, side: int, points: np.ndarray, is_inside: Sequence[bool]) -> dict[str, Tensor]:
        return {
            "input_points": torch.tensor(points * side - 0.5, dtype=torch.float32, device=self._device)[None, None],
            "input_labels": torch.tensor(is_inside, dtype=torch.int, device=self._device)[None, None],
        }

    def _three_masks(self, embedding: list[Tensor], prompts: dict[str, Tensor]) -> Tensor:
        """Return the model's own `pred_masks`. Its `forward` takes over twice as long."""
        decoder, (fine, middle, coarse) = self._model.mask_decoder, embedding
        if (size := coarse.shape[-1]) not in self._positions:
            self._positions[size] = self._cells(self._model.get_image_wide_positional_embeddings())
        clicks, no_prior = self._model.get_prompt_embeddings(**prompts)
        questions = torch.cat([decoder.obj_score_token.weight, decoder.iou_token.weight, decoder.mask_tokens.weight])
        tokens, cells = torch.cat([questions, clicks[0, 0]]), self._cells(coarse + no_prior)
        answers, cells = two_way(decoder.transformer, tokens, cells, self._positions[size])
        features = decoder.upscale_conv1(cells.view(1, size, size, -1).permute(0, 3, 1, 2)) + middle
        features = functional.gelu(decoder.upscale_conv2(functional.gelu(decoder.upscale_layer_norm(features))) + fine)
        # After the two scores' tokens comes that of the single mask, and then the three.
        weights = torch.cat([decoder.output_hypernetworks_mlps[mask](answers[None, 2 + mask]) for mask in (1, 2, 3)])
        return (features[0].flatten(1).T @ weights.T).T.contiguous().unflatten(1, fine.shape[2:])

    def _cells(self, maps: Tensor) -> Tensor:
        """(1, C, H, W) as (H × W, C)."""
        return maps[0].flatten(1).T.to(quickest_float(self._device)).contiguous()

    @contextmanager
    def _working_at(self, side: int) -> Iterator[None]:
        if not self.load():
            raise DownloadError("SAM 2.1 is no longer on this machine; run “danqing models fetch”.")
        with self._turn, quick_precision(self._device), safe_layouts(self._device):
            # No weight depends on the size of the image, but transformers fixes it in these four attributes.
            self._model.backbone_feature_sizes = [[side // stride] * 2 for stride in _STRIDES]
            self._model.prompt_encoder.input_image_size = side
            self._model.prompt_encoder.image_embedding_size = (side // _STRIDES[-1],) * 2
            self._model.prompt_encoder.mask_input_size = (side // _STRIDES[0],) * 2
            yield


def _read_model(folder: Path) -> torch.nn.Module:
    from transformers import Sam2Config, Sam2Model  # It takes seconds, and most runs have no hints.

    try:
        # The published files are of the video model, which is this one with a memory.
        published = json.loads((folder / "config.json").read_bytes())
        parts = {name: published[name] for name in ("vision_config", "prompt_encoder_config", "mask_decoder_config")}
        with torch.device("meta"):
            model = Sam2Model(Sam2Config(**parts))
        tensors = read_tensors(folder / WEIGHTS_FILE)
        model.load_state_dict({name: tensors[name] for name in model.state_dict()}, assign=True)
    except (OSError, ValueError, KeyError, RuntimeError, safetensors.SafetensorError) as error:
        if is_out_of_memory(error):
            raise
        raise DownloadError(
            "{folder} is damaged or is not SAM 2.1 tiny; remove it and run “danqing models fetch”.", folder=folder
        ) from error
    return model


def _side_of(embedding: list[Tensor]) -> int:
    return embedding[0].shape[-1] * _STRIDES[0]
