"""A sheet of schematic trees, which shows the encoder what is wood and what is leaf. Points are complex numbers."""

import cv2
import numpy as np

WOOD, LEAF = 1, 2
_PLOT, _PAPER = 210, 0.9


class Specimens:
    """Twelve trees, with solid, outlined and scaly trunks, and the usual kinds of leaf."""

    def __init__(self) -> None:
        self._rng = rng = np.random.default_rng(0)
        self._tone = np.full((3 * _PLOT, 4 * _PLOT), _PAPER, np.float32)
        self.labels = np.zeros(self._tone.shape, np.uint8)
        for tree in range(12):
            self._ink, self._bark, size = rng.uniform(0.15, 0.55), tree % 3, rng.uniform(0.8, 1.3)
            foot, lean = _PLOT * complex(tree % 4 + 0.5, tree // 4 + 0.97), np.exp(1j * rng.normal(0, 0.2))
            for tip in self._limb(foot, -110j * lean, rng.uniform(7, 20), 2):
                for spot in tip + rng.normal(0, 14, 11) + 1j * rng.normal(0, 9, 11):
                    self._leaf(tree % 7, spot, size)
        tone = cv2.GaussianBlur(self._tone * rng.normal(1, 0.1, self._tone.shape), (0, 0), 1)
        self.rgb = (tone[..., None] * (225, 210, 180)).clip(0, 255).astype(np.uint8)

    def _limb(self, start: complex, reach: complex, width: float, forks: int) -> list[complex]:
        """Draw it and its branches, and return their tips."""
        rng = self._rng
        joints = start + np.r_[0, np.cumsum(reach / 8 * np.exp(1j * np.cumsum(rng.normal(0, 0.13, 8))))]
        self._stroke(joints, self._ink, width, WOOD)
        if self._bark and width > 6:
            self._stroke(joints, _PAPER - 0.08 * self._bark, width - 5, WOOD)
            for spot in rng.choice(joints, 7 * self._bark) + rng.normal(0, width / 4, 7 * self._bark):
                self._stroke(spot + np.array([0, reach / 16 * np.exp(1j * rng.normal(0, 0.4))]), self._ink, 2, WOOD)
        if not forks:
            return [joints[-1]]
        branches = ((joints[at], 0.45 * reach * np.exp(1j * turn)) for at, turn in ((5, -0.7), (7, 0.1), (8, 0.6)))
        return [tip for each in branches for tip in self._limb(*each, width / 2, forks - 1)]

    def _leaf(self, kind: int, spot: complex, size: float) -> None:
        way, fan = np.exp(2j * np.pi * self._rng.random()), np.outer(np.exp(1j * np.linspace(-1, 1, 4)), (0, 11j))
        lines, width = (
            ([(0, 4 * way)], 6),  # A dab.
            ([(0, 16 + 2 * way)], 4),  # A level stroke.
            ([5 * np.exp(1j * np.linspace(0, 2 * np.pi, 10))], 1.5),  # An outlined leaf.
            (-fan, 1.2),  # Needles.
            ([(0, 3 + 12j, 4 + 45j + 3 * way)], 1),  # A strand of willow.
            (fan, 3),  # Drooping leaves.
            ([(0, 8 * way)], 12),  # A wet blot.
        )[kind]
        for line in lines:
            self._stroke(spot + size * np.array(line), self._ink + self._rng.uniform(-0.1, 0.2), size * width, LEAF)

    def _stroke(self, points: np.ndarray, tone: float, width: float, label: int) -> None:
        line = [np.column_stack([points.real, points.imag]).round().astype(np.int32)]
        cv2.polylines(self._tone, line, False, (tone,), max(round(width), 1))
        cv2.polylines(self.labels, line, False, (label,), round(width) + 2)
