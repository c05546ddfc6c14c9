"""How busy the ground around a mark is. Dust lies anywhere, but a twig has twigs beside it, and a letter letters."""

import cv2
import numpy as np

_THIN = 13
"""What a median of this many pixels removes is fine detail. The edge of something broad is not."""
_AROUND, _RIM = 12, 2
"""In pixels: how far the ground is looked at, and how much of it is the mark's own blur."""
_ALIKE = 0.4
"""Detail counts from this share of the mark's own contrast, so that grain does not."""


def busyness(grey: np.ndarray, labels: np.ndarray, boxes: np.ndarray, sure: np.ndarray) -> np.ndarray:
    """For each (left, top, width, height) box, the share of the ground around it that has detail like its mark's.

    `grey` is uint8 (H, W), `labels` holds N on the mark of the Nth box, and the boolean `sure` is damage, not ground.
    The first box is the background's, and gets 0.
    """
    detail = cv2.absdiff(cv2.GaussianBlur(grey, (3, 3), 0), cv2.medianBlur(grey, _THIN))
    rim = np.ones((2 * _RIM + 1,) * 2, np.uint8)
    ground = cv2.dilate(sure.view(np.uint8), rim) == 0
    shares = np.zeros(len(boxes))
    for label, (left, top, width, height) in enumerate(boxes[1:].tolist(), 1):
        near = np.s_[max(top - _AROUND, 0) : top + height + _AROUND, max(left - _AROUND, 0) : left + width + _AROUND]
        mark = labels[near] == label
        around = detail[near][ground[near] & (cv2.dilate(mark.view(np.uint8), rim) == 0)]
        shares[label] = np.count_nonzero(around > _ALIKE * detail[near][mark].max()) / max(around.size, 1)
    return shares
