"""What lies under a tree: moss on the rock that is there or a bank of its own, and a quiet background."""

from functools import lru_cache
from typing import Literal

import numpy as np

from core_models.landscape.drawing.marks import Clip, Figure, Sketch
from core_models.landscape.drawing.pigments import Pigments
from core_models.landscape.drawing.trees.tree import RAYS, arcs, xy

GroundKind = Literal["bank", "ledge", "moss"]


@lru_cache(4096)
def draw_reserve(reach: tuple[float, ...], foot: complex) -> Figure:
    """Quieten the rock behind a crown and its trunk: a painter draws the tree first, and the rock round it."""
    sketch, radius = Sketch(), float(np.mean(reach))
    sketch.clip = Clip.ROCK  # On washed water it would be a halo.
    sketch.wash(xy(0.92 * RAYS * reach), hide=max(0.4, 0.8 - radius / 50), soft=0.3 * radius)
    spine, widths = (
        [-0.35j * reach[12], 0.35j * reach[4], 0.55 * foot + 0.45j * reach[4], 0.92 * foot],
        [1.6, 1.6, 0.6, 0.35],
    )
    sketch.strokes(
        xy(spine), radius * np.array([widths]), 0.65, shape="even", soft=0.3 * radius, dry=0, lift=True, smooth=1
    )
    return sketch.finish()


@lru_cache(256)
def draw_mist(size: float) -> Figure:
    """Return a drift of mist that swallows a trunk whose foot is at the origin."""
    sketch = Sketch()
    sketch.dots((0, -0.3 * size), 3.4 * size, 1.5 * size, 0.85, soft=0.75 * size, pool=True, hide=True)
    return sketch.finish()


@lru_cache(2048)
def draw_ground(seed: int, size: float, ink: float, kind: GroundKind, pigments: Pigments) -> Figure:
    """Return ground about twice `size` across, for a tree whose foot is at the origin."""
    sketch, rng = Sketch(seed), np.random.default_rng([seed, 1])
    line, side = 0.45 * size**0.33, rng.choice([-1, 1])

    def slope(apex: complex, steep: float, gentle: float, height: float, hide: float) -> np.ndarray:
        """One fold of earth or one stone: a short flank and a long one."""
        across = np.array([-steep, -0.85 * steep, -0.5 * steep, 0, 0.25 * gentle, 0.5 * gentle, 0.7 * gentle, gentle])
        down = height * (np.array([1, 0.5, 0.12, 0, 0.1, 0.42, 0.6, 1]) + rng.normal(0, 0.07, 8))
        crest = size * (side * (apex.real + across) + 1j * (apex.imag + down))
        top, bottom = size * apex.imag, size * (apex.imag + height)
        body = xy(np.append(crest, crest[[-1, 0]] + 0.1j * size))
        fade = (0, bottom - 0.4 * (bottom - top)), (0, bottom + 0.1 * size)
        sketch.wash(body, 0.1 * ink, hide=hide, soft=0.5, fade=fade, mottle=1)
        sketch.wash(body, 0.34 * ink, pigments.ochre, soft=0.5, fade=fade, mottle=0.7)
        sketch.wash(body, 0.6 * ink, pigments.malachite, soft=0.5, fade=((0, top), (0, bottom)), mottle=0.8)
        for flank in (crest[3::-1], crest[3:6], crest[5:] + 0.3j * line):
            sketch.strokes(xy(flank), line * rng.uniform(0.9, 1.4), rng.uniform(0.5, 0.75) * ink, dry=0.4, smooth=2)
        count = int(3 + size * (steep + gentle) / 4)
        starts = np.interp(rng.uniform(0.7, 6, count), range(8), crest) + 1j * size * height * rng.uniform(
            0.05, 0.4, count
        )
        reaches = (0.45 * (starts.real - crest[3].real) + 1j * (bottom - starts.imag)) * rng.uniform(0.5, 1, count)
        sketch.strokes(
            arcs(starts, reaches, 0.1 * np.sign(reaches.real)),
            line * rng.uniform(0.7, 1.8, count),
            rng.uniform(0.1, 0.35, count) * ink,
            dry=0.5,
        )
        return crest

    if kind == "bank":
        slope(0.7 + 0.06j, 0.5, rng.uniform(1, 1.7), 0.13, 0.9)
        crest = slope(-0.15 - 0.2j, rng.uniform(0.8, 1.1), rng.uniform(1.2, 1.6), 0.48, 0.9)
        for x, stone in ((-0.8, 0.24), (-0.5, 0.14), (-1.15, 0.09), (0.75, 0.11))[: rng.integers(2, 5)]:
            stone *= rng.uniform(0.8, 1.3)
            slope(complex(x + rng.normal(0, 0.08), rng.uniform(0.33, 0.42) - stone), 0.7 * stone, 1.2 * stone, stone, 1)
        shore = size * (rng.uniform(-1.5, 0.5, 5) * side + 1j * np.array([0.3, 0.36, 0.42, 0.48, 0.56]))
        lines = arcs(shore, side * size * rng.uniform(0.7, 1.5, 5), rng.normal(0, 0.012, 5))
        widths, tones = line * np.array([1, 3, 2, 0.7, 0.6]), ink * np.array([0.4, 0.14, 0.14, 0.28, 0.2])
        sketch.strokes(lines, widths, tones, shape="leaf", dry=0.35)
    elif kind == "ledge":
        crest = slope(-0.1 - 0.14j, rng.uniform(0.6, 0.8), rng.uniform(0.9, 1.2), 0.7, 0.5)
        slope(0.4 + 0.22j, 0.35, 0.7, 0.5, 0.4)
    else:
        # The rock is its ground already. A mound would jut into the air wherever the slope falls away.
        sketch.dots((0, 0), 0.6 * size, 0.25 * size, 0.6, soft=0.1 * size, dry=0, lift=True)
        crest = size * (np.linspace(-0.25, 0.25, 8) + 1j * rng.uniform(0.03, 0.14, 8))
    moss = np.repeat(np.interp(rng.uniform(0.5, 6.5, 4), range(8), crest), 3) + rng.normal(0, 1.8 * line, 12)
    lengths, tones = rng.uniform(1.3, 3, 12) * line, rng.uniform(0.35, 0.9, 12) * ink
    sketch.dots(xy(moss), lengths, line * rng.uniform(0.8, 1.3, 12), tones, angle=rng.normal(1.5, 0.35, 12))
    return sketch.finish()
