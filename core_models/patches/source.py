"""The picture that patches are copied from, and its pyramid."""

from typing import NamedTuple

import cv2
import numpy as np


class Level(NamedTuple):
    """A source at one size."""

    features: np.ndarray
    """float32 (h, w, C + G): the image in 0-1, then the guides."""
    usable: np.ndarray
    """bool (h, w): the centres of the patches that hold only allowed pixels."""
    centres: np.ndarray
    """int32: the flat indices of those."""
    variance: np.ndarray
    """float32 (h, w): of the image in each patch."""


class Source:
    """It keeps the levels that a search has used, so one Source serves many searches.

    `image` is (h, w, C) uint8, uint16, or float32 on the scale of 0-1. `guides` is float32 with G channels, at any
    size. `allowed` is boolean (h, w), True where pixels may be copied.
    """

    def __init__(self, image: np.ndarray, guides: np.ndarray | None = None, allowed: np.ndarray | None = None) -> None:
        self.image = np.ascontiguousarray(image)
        self.guides = guides
        self.allowed = np.ones(image.shape[:2], bool) if allowed is None else allowed
        self._usables: dict[tuple[int, int], np.ndarray] = {}
        self._levels: dict[tuple[int, int], Level] = {}

    def has_patches(self, patch: int, halvings: int = 0) -> bool:
        """Whether one whole patch of this side fits among the allowed pixels, after so many halvings."""
        return bool(self._usable(patch, halvings).any())

    def level(self, patch: int, halvings: int) -> Level:
        if (patch, halvings) not in self._levels:
            features = features_at(self.image, self.guides, halvings)
            image = features[..., : self.image.shape[2]]
            variance = cv2.blur(image * image, (patch, patch)) - cv2.blur(image, (patch, patch)) ** 2
            usable = self._usable(patch, halvings)
            self._levels[patch, halvings] = Level(
                features, usable, np.flatnonzero(usable).astype(np.int32), np.atleast_3d(variance).mean(2).clip(0)
            )
        return self._levels[patch, halvings]

    def _usable(self, patch: int, halvings: int) -> np.ndarray:
        if (patch, halvings) not in self._usables:
            allowed = ~any_in_blocks(~self.allowed, halvings, beyond_edge=True)
            square = np.ones((patch, patch), np.uint8)
            usable = cv2.erode(allowed.view(np.uint8), square, borderType=cv2.BORDER_CONSTANT, borderValue=(0,))
            self._usables[patch, halvings] = usable.view(bool)
        return self._usables[patch, halvings]


def any_in_blocks(mask: np.ndarray, halvings: int, beyond_edge: bool = False) -> np.ndarray:
    """Halve a boolean mask so many times. A pixel is set if any that it stands for was."""
    for _ in range(halvings):
        mask = np.pad(mask, [(0, side % 2) for side in mask.shape], constant_values=beyond_edge)
        mask = mask[::2] | mask[1::2]
        mask = mask[:, ::2] | mask[:, 1::2]
    return mask


def features_at(image: np.ndarray, guides: np.ndarray | None, halvings: int) -> np.ndarray:
    """Return the image in 0-1 and its guides as one float32 array, halved so many times. Odd sides round up."""
    for _ in range(halvings):
        height, width = image.shape[:2]
        if height % 2 or width % 2:
            image = cv2.copyMakeBorder(image, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        image = cv2.resize(image, ((width + 1) // 2, (height + 1) // 2), interpolation=cv2.INTER_AREA)
    layers = [np.divide(image, full_scale(image), dtype=np.float32)]
    if guides is not None:
        method = cv2.INTER_AREA if guides.shape[1] > image.shape[1] else cv2.INTER_LINEAR
        layers += [
            cv2.resize(guide, image.shape[1::-1], interpolation=method)
            for guide in np.atleast_3d(guides).astype(np.float32, copy=False).transpose(2, 0, 1)
        ]
    return np.ascontiguousarray(np.dstack(layers))


def full_scale(image: np.ndarray) -> int:
    return 1 if image.dtype.kind == "f" else np.iinfo(image.dtype).max
