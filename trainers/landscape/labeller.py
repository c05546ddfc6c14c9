import zlib
from collections.abc import Sequence
from pathlib import Path, PurePath

import cv2
import numpy as np

from core_models.errors import InputError
from core_models.landscape.label_maps import read_labels
from core_models.landscape.labelling import label_painting
from trainers.data import Source, list_sources


class Labeller:
    """The user's own label map for a painting, found in `folder` by its path less the suffix, or else Algorithm 1's."""

    def __init__(self, folder: Path | None, paintings: Sequence[Source]) -> None:
        if folder and not folder.is_dir():
            raise InputError("{folder} is not a folder.", folder=folder)
        self._own = {_stem(each): each.root / each.name for each in list_sources([folder] if folder else [])}
        if folder and not any(_stem(each) in self._own for each in paintings):
            raise InputError("No label map in {folder} has the name of a painting.", folder=folder)

    @property
    def fingerprint(self) -> str:
        """Changes with the user's maps, so that cached labels are never stale."""
        stamps = [(path, path.stat().st_mtime_ns) for path in self._own.values()]
        return f"{zlib.crc32(repr(stamps).encode()):08x}"

    def __call__(self, source: Source, rgb: np.ndarray) -> np.ndarray:
        """Return uint8 labels (H, W) for the painting as resized to float `rgb`."""
        height, width = rgb.shape[:2]
        if (path := self._own.get(_stem(source))) is None:
            return label_painting(rgb)
        labels = read_labels(path)
        if abs(np.log(labels.shape[0] / labels.shape[1] * width / height)) > 0.02:
            raise InputError("{path} does not have the shape of its painting.", path=path)
        return cv2.resize(labels, (width, height), interpolation=cv2.INTER_NEAREST_EXACT)


def _stem(source: Source) -> PurePath:
    return PurePath(source.name).with_suffix("")
