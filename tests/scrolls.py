"""A made-up painting whose parts are known: a hill, a grove on the paper, a tree before the hill, and a seal."""

import cv2
import numpy as np

from core_models.landscape.reading import Part, Reading
from core_models.landscape.reading.close_up import CloseUp

PAPER = np.array([222, 200, 160])
GROVE, TREE, HILL, SEAL, SKY = (290, 190), (110, 200), (60, 240), (350, 35), (200, 60)


def scroll():
    """Return uint8 RGB (280, 400, 3) and its reading."""
    rng, parts, paint = np.random.default_rng(0), np.zeros((280, 400), np.uint8), np.ones((280, 400, 3), np.float32)
    outline = np.array([(0, 170), (60, 120), (110, 100), (170, 150), (225, 279), (0, 279)])
    cv2.fillPoly(parts, [outline], Part.ROCK)
    for x, y in rng.integers((0, 90), (230, 280), (260, 2)).tolist():
        cv2.line(paint, (x, y), (x + 5, y + 14), (0.72, 0.72, 0.72), 1, cv2.LINE_AA)
    paint = np.where(parts[..., None] == Part.ROCK, paint * (0.86, 0.84, 0.8), 1).astype(np.float32)
    cv2.polylines(paint, [outline[:5]], False, (0.4, 0.4, 0.4), 2)
    for centre, radius in ((GROVE, 34), (TREE, 22)):
        cv2.circle(parts, centre, radius, Part.TREES, -1)
        for angle, share in rng.random((radius**2 // 9, 2)):
            offset = (radius - 3) * share**0.5 * np.array([np.cos(6.3 * angle), np.sin(6.3 * angle)])
            cv2.circle(paint, (centre + offset).astype(int).tolist(), 2, (0.17, 0.32, 0.42), -1)
    parts[15:55, 330:370] = Part.WRITING
    cv2.rectangle(paint, (336, 21), (364, 49), (0.95, 0.2, 0.2), 4)
    grain = rng.normal(1, 0.015, (280, 400, 1))
    return (cv2.GaussianBlur(paint, (0, 0), 0.6) * grain * PAPER).astype(np.uint8), Reading(parts, 1.0, False)


def known_close_up(study, area, pixels):
    """In place of the encoder, which would see no trees in these. It agrees with the reading, and finds no wood."""
    odds = np.eye(len(Part), dtype=np.float32)[study.sources[area.slices][2::4, 2::4]]
    return CloseUp(odds, np.zeros_like(odds[..., 0]), odds)


def around(image, point, radius):
    return image[point[1] - radius : point[1] + radius, point[0] - radius : point[0] + radius]
