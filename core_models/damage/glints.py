"""Sparing the glints in eyes, which in a dusty photo look like any other light speck."""

from collections.abc import Sequence

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.damage.tones import ToneCurve
from core_models.imaging.filters import disc
from core_models.repair.frame import Frame

_IRIS, _GLINT = 0.16, 0.04
"""Radii, as shares of the distance between the eyes: within which an iris lies whatever the gaze, and of a glint."""
_FAINTEST = 0.06
"""How far a glint's grey stands above the iris."""


def spare_glints(found: np.ndarray, grey: np.ndarray, curve: ToneCurve, faces: Sequence[Frame]) -> None:
    """Clear a damage map at light spots that lie wholly within an eye. A crack runs on out of it, and stays marked."""
    for face in faces:
        eyes = face.points[:2]
        apart = float(np.linalg.norm(eyes[1] - eyes[0]))
        reach, radius = _IRIS * apart, max(round(_GLINT * apart), 2)
        for x, y in eyes.astype(int).tolist():
            area = Bounds(x, y, x + 1, y + 1).grown(round(2 * reach) + radius).clipped(Bounds.of(grey))
            if area.is_empty:
                continue
            light = cv2.morphologyEx(curve.shown(grey[area.slices]), cv2.MORPH_TOPHAT, disc(radius)) > _FAINTEST
            _, spots = cv2.connectedComponents(light.view(np.uint8))
            rows, columns = np.ogrid[area.slices]
            glints = light & ~np.isin(spots, spots[np.hypot(rows - y, columns - x) > reach])
            found[area.slices][cv2.dilate(glints.view(np.uint8), disc(radius // 2 + 1)) > 0] = 0
