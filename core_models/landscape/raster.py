"""What the drawing hands to the brush network."""

from dataclasses import dataclass

import numpy as np

SCALES = (1, 2, 4)


@dataclass(frozen=True)
class Raster:
    """Part of a drawing at the output's resolution, float32 in 0-1, with whatever is hidden already erased.

    `flat()` is the picture that is meant. The network keeps its tones and colours, and supplies the material.
    """

    ink: np.ndarray
    """(H, W), 0 for none and 1 for black: anti-aliased strokes and dots, each with its own width and darkness."""
    wash: np.ndarray
    """(H, W), 0 for none and 1 for black: smooth ink tone, with hard edges where a form ends."""
    pigment: np.ndarray
    """(H, W, 3), sRGB as it looks on white paper: all colour, in washes and strokes alike. 1 is bare."""
    cover: np.ndarray | float = 0
    """(H, W), from 0 where the colour is transparent to 1 where it is a mineral one that hides the paper."""

    @classmethod
    def bare(cls, height: int, width: int) -> "Raster":
        ink, wash = np.zeros((2, height, width), np.float32)
        return cls(ink, wash, np.ones((height, width, 3), np.float32))

    def flat(self, paper: np.ndarray | float = 1) -> np.ndarray:
        """Return the drawing with no brushwork, on white or on `paper`, both float32 sRGB (H, W, 3)."""
        return self.pigment * covered(paper, self.cover) * in_rgb((1 - self.ink) * (1 - self.wash))


def in_rgb(plane: np.ndarray | float) -> np.ndarray:
    """Return (H, W) as (H, W, 3). Broadcasting along so short an axis takes longer than this copy."""
    return np.stack([plane] * 3, -1)


def covered(paper: np.ndarray | float, cover: np.ndarray | float) -> np.ndarray | float:
    """Return the ground that a colour is seen against: the paper, or white where mineral grains hide it."""
    return paper + (1 - paper) * in_rgb(cover) if np.ndim(paper) and np.any(cover) else paper
