"""Hills in wash alone (远山). Paint is a density: the logarithm of paint over its paper. Sizes are in `unit_of`."""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.shapes import depth_in, mottling
from core_models.landscape.manners.strokes.sample import Sample
from core_models.landscape.painting.sheet import LUMA

_TONE = 0.15, 0.23
"""The least and the most density at a far crest."""


def far_wash(rock: Sample, mask: np.ndarray, unit: float, seed: int) -> np.ndarray:
    """Return far hills that fade into mist at the mask's foot, the chief one under its crest."""
    rng, washes = np.random.default_rng(seed), rock.washes
    washes = washes[washes.min(1) <= np.median(washes.min(1))]
    coolness = washes[:, 2] - washes[:, 0]
    color = np.minimum(washes[coolness >= np.quantile(coolness, 0.6)].mean(0), (-0.05, 0.05, 0.25))
    color += 0.4 * (np.ptp(color) < 0.3) * (color.mean() - color)
    tone = -float(np.quantile(washes.min(1), 0.5))
    # A mineral colour needs more, being no darker than its silk.
    color *= (np.clip(0.7 * tone, *_TONE) + 0.27 * (np.ptp(color) - 0.2).clip(0)) / -color.min()
    amount = _ranges(mask, unit, rng)
    strength = -float(color @ LUMA) if not rock.is_mineral else 0.3
    # The wash gathers and fails as his did, and ends where the paper's tooth stops it.
    grain = rock.grain((1.5 * strength * amount).astype(np.float32), Bounds.of(mask), unit / rock.unit) / strength
    grain *= 0.9 - 0.55 * rock.linear
    amount = (amount + ramp(amount, 0, 0.5) * grain).clip(0) * ramp(amount + 0.6 * grain, -0.1, 0.35)
    return (amount[..., None] * color).astype(np.float32)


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
        depth += 0.3 * unit * mottling(mask.shape, 2 * unit, rng)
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
        # Each coat dries with an edge of its own.
        load += 0.035 * np.sin(load / 0.04 + mottling(mask.shape, 5 * unit, rng))
        amount += edge * mist * (strength * load - 0.85 * amount)
    return amount
