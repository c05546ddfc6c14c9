"""The grain of a painter's washes, from pale to dark, as sheets that patch search makes."""

import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.reading.parts import resized
from core_models.patches import Search, Source, synthesize

_RANKS = 0.15, 0.6, 0.93
"""There is a sheet for the wash of each of these ranks in tone."""
_SIDES = 170, 210, 150
"""In units. Each repeats at its own interval, so together they do not."""
_PATCH = 7


class Grain:
    def __init__(self, grain: np.ndarray, tone: np.ndarray, is_plain: np.ndarray, unit: float) -> None:
        """`grain` is the ink less its `tone`, and is taken only where there are no strokes."""
        source, coarse = Source(grain[..., None], 0.4 * tone, is_plain), int(np.log2(max(unit, 1)))
        self._tones, self._sheets = np.quantile(tone[is_plain][::5], _RANKS), []
        for seed, (level, side) in enumerate(zip(self._tones, _SIDES, strict=True)):
            sheet = np.zeros((round(side * unit), round(side * unit), 1), np.float32)
            if source.has_patches(_PATCH):
                search = Search(
                    _PATCH, coarse + 2, 1, 1, reuse=1, boldness=0.6, unsearched=coarse, seed=seed, coherence=1
                )
                sheet = synthesize(source, sheet, None, sheet + np.float32(0.4 * level), search)
            self._sheets.append(sheet[..., 0] - sheet.mean())

    def of(self, tone: np.ndarray, area: Bounds, ratio: float) -> np.ndarray:
        """Return the grain of washes of these tones over an area."""
        shares = [np.interp(tone, self._tones, each).astype(np.float32) for each in np.eye(len(_RANKS))]
        grain = np.zeros_like(tone)
        for share, sheet in zip(shares, self._sheets, strict=True):
            side = max(round(len(sheet) * ratio), 1)
            rows, columns = np.ogrid[area.top : area.bottom, area.left : area.right]
            # Each row of sheets is shifted, as bricks are.
            grain += (
                np.sqrt(share)
                * resized(sheet, (side, side))[rows % side, (columns + rows // side * (side * 2 // 5)) % side]
            )
        # Ink that is darker than any wash skips over the paper's tooth all the more.
        return grain * np.sqrt((tone / max(self._tones[-1], 0.15)).clip(1, 3))
