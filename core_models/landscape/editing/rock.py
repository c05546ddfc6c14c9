"""What the painter's rock lends to new paint: the colour and grain of a far hill's wash.

Paint is a density: the logarithm of paint over its paper.
"""

import cv2
import numpy as np

from core_models.imaging.filters import wide_blur
from core_models.imaging.picture import as_float
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.shapes import depth_in, grown, is_protected, mottling, wash_of
from core_models.landscape.editing.study import Study
from core_models.landscape.manners.washes import density_of
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import densest
from core_models.patches import Search, Source, synthesize
from core_models.progress import Progress

# Sizes are in the painting's units: see `unit_of`.
_SAMPLE = 620
"""The side of the part of the painting that the hand is taken from."""
_PATCH = 7
"""At two units to the pixel, the coarsest that is searched, it holds a few strokes and no form."""
_FAR_TONE = 0.15, 0.23
"""The least and the most density at a far crest."""


class Rock:
    """The painter's rock, of which there must be some."""

    def __init__(self, study: Study) -> None:
        self.unit, whole = study.unit, study.original
        side = round(_SAMPLE * self.unit)
        area = densest(whole.parts == Part.ROCK, min(side, whole.area.width), min(side, whole.area.height))
        sample = whole.within(area)
        paper = wide_blur(study.paper(area), 40 * self.unit)
        self.paint = density_of(as_float(sample.pixels) / paper)
        self.wash = wash_of(wide_blur(self.paint, 0.8 * self.unit), 0.5 * self.unit)
        self.is_rock = sample.parts == Part.ROCK
        self.is_free = ~grown(sample.parts > Part.ROCK, 3 * self.unit) & grown(self.is_rock, 8 * self.unit)
        if not Source(self.paint, allowed=self.is_free).has_patches(_PATCH):
            self.is_free = ~is_protected(sample.parts)
        self.halvings = round(np.log2(self.unit))

    def far_wash(self, mask: np.ndarray, seed: int, progress: Progress) -> np.ndarray:
        """Return hills in wash alone (远山), the chief one under the mask's crest, that fade into mist at its foot."""
        rng, washes = np.random.default_rng(seed), self.wash[self.is_rock][::7]
        washes = washes[washes.min(1) <= np.median(washes.min(1))]
        coolness = washes[:, 2] - washes[:, 0]
        color = np.minimum(washes[coolness >= np.quantile(coolness, 0.6)].mean(0), (-0.05, 0.05, 0.25))
        color += 0.4 * (np.ptp(color) < 0.3) * (color.mean() - color)
        tone = -float(np.quantile(washes.min(1), 0.5))
        # A mineral colour needs more, being no darker than its silk.
        color *= (np.clip(0.7 * tone, *_FAR_TONE) + 0.27 * (np.ptp(color) - 0.2).clip(0)) / -color.min()
        amount = _ranges(mask, self.unit, rng)
        amount *= 1 + self._grain(amount > 0.01, seed, progress)
        return (amount[..., None] * color).astype(np.float32)

    def _grain(self, where: np.ndarray, seed: int, progress: Progress) -> np.ndarray:
        """Return how unevenly the painter's plain washes took to the paper, as a share of their density."""
        tone, grain = self.paint.mean(2), np.zeros((*where.shape, 1), np.float32)
        broad = wide_blur(tone, 5 * self.unit)
        strokes = wide_blur((wide_blur(tone, self.unit) - broad) ** 2, 3 * self.unit) / (0.1 - broad.clip(max=0)) ** 2
        washed = self.is_rock & (broad <= np.median(broad[self.is_rock]))
        plain = washed & self.is_free & (strokes <= np.quantile(strokes[washed], 0.3))
        source = Source(
            ((tone - wide_blur(tone, 2 * self.unit)) / broad.clip(max=-0.15))[..., None],
            allowed=grown(plain, 2 * self.unit),
        )
        if source.has_patches(_PATCH):
            search = Search(_PATCH, self.halvings + 1, reuse=1, boldness=0.5, unsearched=self.halvings, seed=seed)
            grain = synthesize(source, grain, where, None, search, progress)
        return 0.5 * np.tanh(2 * grain[..., 0])


def _ranges(mask: np.ndarray, unit: float, rng: np.random.Generator) -> np.ndarray:
    """Return the amount of wash, about 1 at the chief crest. Lesser hills stand before it and behind."""
    rows, columns = np.indices(mask.shape, np.float32)
    xs, spanned, foot = np.arange(mask.shape[1]), np.flatnonzero(mask.any(0)), np.flatnonzero(mask.any(1))[-1] + 1
    profile = (foot - mask.argmax(0)) * mask.any(0)
    height, span = float(profile.max()), float(len(spanned))
    summit, side = float(profile.argmax()), rng.choice((-1, 1))

    def wavering(size: float) -> np.ndarray:
        return mottling((1, len(xs)), max(size, 2), rng)[0]

    def lesser(way: float, tall: float) -> np.ndarray:
        away = (xs - summit - way * span * rng.uniform(0.18, 0.32)) / (span * rng.uniform(0.17, 0.28))
        return height * tall * np.exp(-(np.abs(away * (1 + rng.uniform(-0.35, 0.35) * np.sign(away))) ** 1.9))

    hills = [(lesser(side, rng.uniform(0.7, 0.95)), 0.45), (profile, rng.uniform(0.8, 1))]
    hills += [(lesser(-side, rng.uniform(0.42, 0.62)), rng.uniform(0.8, 1.2))] * int(rng.random() < 0.7)
    amount = np.zeros(mask.shape, np.float32)
    for rise, strength in hills:
        # Shoulders and notches: the brush hurries down some stretches, and dwells on others.
        rise = np.interp(xs + 0.016 * span * wavering(span / 11) + 0.004 * span * wavering(span / 35), xs, rise)
        rise += min(height, span / 2) * (0.045 - 0.06 * np.abs(wavering(span / 10))) + 0.7 * unit * wavering(5 * unit)
        depth, tall = rows - (foot - rise).astype(np.float32), max(float(rise.max()), 1)
        under = depth_in(depth > 0) * (depth > 1) + depth.clip(0, 1) * (depth <= 1)
        wet = unit * (1.3 + 8 * ramp(mottling(mask.shape, span / 6 + 1, rng), 0, 1.8))
        edge = ramp(under / wet, 0, 1)
        # The side of the brush is drawn down and outwards from the summit.
        fan = (columns - rise.argmax()) / (rows - foot + 1.7 * tall).clip(0.3 * tall)
        across, down = (128 + 55 * fan).astype(np.float32), (22 * depth / tall).astype(np.float32)
        sweeps = cv2.remap(mottling((64, 256), 9, rng), across, down, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
        mist = ramp(foot - rows + 0.09 * tall * mottling(mask.shape, span / 5 + 1, rng), 0.02 * tall, 0.62 * tall)
        load = 0.45 + 0.55 * np.exp(-under / (0.2 * tall)) + 0.12 * np.exp(-under / (2 * unit)) + 0.14 * sweeps
        load *= 1 + 0.13 * mottling(mask.shape, span / 7 + 1, rng)
        amount += edge * mist * (strength * load - 0.85 * amount)
    return amount
