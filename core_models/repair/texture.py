"""Giving a soft fill the photo's own texture, by patch search. Images are float32 (H, W, C) in 0-1."""

from dataclasses import dataclass

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import wide_blur
from core_models.patches import Search, Source, synthesize
from core_models.progress import Progress, no_progress
from core_models.repair.fill import shrink_known, smooth_fill


@dataclass(frozen=True)
class _Tuning:
    """Chosen by eye on brick, grass, gravel, wood and the coats of old portraits, and by PSNR on training faces."""

    finest_kept: float = 0.7
    """The fill is never trusted below a blur of this sigma, in the network's pixels."""
    kept_by_depth: float = 0.35
    """Outside faces, nor below this share of the hole's depth. Any less, and stones and bricks come out flat."""
    kept_on_face: float = 0.22
    """The same on a very large face, whose beard needs it. It falls to 0 for a face that the network sees whole."""
    reach: float = 4
    """Patches come from within this many depths of the hole, plus `least_reach` pixels."""
    least_reach: int = 64
    patch: int = 9
    tone: float = 0.5
    """The weights of the guides: the fill's colour, its edges, nearness, and how rough the surroundings are."""
    edges: float = 1
    nearness: float = 0.3
    roughness: float = 0.5
    grain: float = 2
    """The gain of a channel that holds the strength of the finest detail, which a coarse level could not see."""
    boldness: float = 0.3
    face_limit: float = 1.5
    """On a face, copied detail is at most this many times as strong as that around it, so no lash lands on a cheek."""
    whole_tone: float = 0.4
    """For patches that are copied whole: the weight of the fill's colour, its blur in depths, and the boldness."""
    whole_guide_blur: float = 0.06
    whole_boldness: float = 0.1
    whole_depth: float = 9
    """Their search starts where the hole is one to two times this deep. Any coarser, and wedges fill with scraps."""
    shading: float = 0.08
    """Such patches take the fill's tone where they differ from it by less than about this."""
    largest_searched: int = 1_500_000
    """In a window of more pixels, the full size is copied from the matches at half size."""


_TUNING = _Tuning()


def add_texture(
    fill: np.ndarray,
    target: np.ndarray,
    sound: np.ndarray,
    scale: float,
    seed: int = 0,
    progress: Progress = no_progress,
    on_face: bool = False,
) -> np.ndarray:
    """Return `fill`, a window of the photo with its hole filled, with the detail of `target` copied from `sound`.

    Both are boolean (H, W). The fill, made at `scale`, keeps its tone and large forms, and steers the choice of
    patches. A network knows more of a face than of a wall, so `on_face` replaces less of the fill.
    With no whole patch of sound pixels nearby, the fill comes back as it is.
    """
    if not (reach := _within_reach(fill, target, sound)):
        return fill
    near, depth = reach
    window, hole, known = (np.ascontiguousarray(each[near]) for each in (fill, target, sound))
    share = _TUNING.kept_on_face * (1 - scale) if on_face else _TUNING.kept_by_depth
    sigma = max(_TUNING.finest_kept / scale, share * depth)
    base = wide_blur(window, sigma)
    detail = window - base
    grey = window.mean(2, keepdims=True)
    grain = _strength(grey - wide_blur(grey, 1.5), known, 2)
    image = np.dstack([detail, _TUNING.grain * window.shape[2] ** 0.5 * grain])
    guides, weights = _guides(window, grain, known, sigma, depth, float(detail[known].std()))
    search = Search(
        patch=_TUNING.patch,
        halvings=int(np.log2(max(min(depth / 3, 2 * sigma), 1))),
        coarse_guides=weights,
        fine_guides=[weight / 4 for weight in weights],
        boldness=_TUNING.boldness,
        mirror=False,  # A twill, a shadow and the lie of hair all have a direction.
        unsearched=int(hole.size > _TUNING.largest_searched),
        seed=seed,
    )
    wanted = _with_rim(hole)
    made = synthesize(Source(image, guides, known), image, wanted, guides, search, progress)[..., :-1]
    made += smooth_fill(detail - made, hole)
    if on_face:
        usual = np.exp(smooth_fill(np.log(_strength(detail, known, 2 * sigma)), ~known))
        made *= np.minimum(_TUNING.face_limit * usual / _strength(made, wanted, 2 * sigma), 1)
    result = fill.copy()
    result[near][hole] = (base + made)[hole]
    return result


def copy_patches(fill: np.ndarray, target: np.ndarray, sound: np.ndarray, seed: int = 0) -> np.ndarray:
    """As `add_texture`, but patches bring their own tone, and the fill only steers them.

    This is for a hole that strong edges cross, where detail that is laid over a blurred fill gets halos.
    """
    if not (reach := _within_reach(fill, target, sound)):
        return fill
    near, depth = reach
    window, hole, known = (np.ascontiguousarray(each[near]) for each in (fill, target, sound))
    guides = wide_blur(window, max(_TUNING.whole_guide_blur * depth, 1))
    weight = _TUNING.whole_tone / fill.shape[2]
    search = Search(
        patch=_TUNING.patch,
        halvings=int(np.log2(max(depth / _TUNING.whole_depth, 1))),
        coarse_guides=weight,
        fine_guides=weight / 4,
        reuse=0.1,
        boldness=_TUNING.whole_boldness,
        mirror=False,
        unsearched=int(hole.size > _TUNING.largest_searched),
        seed=seed,
    )
    made = synthesize(Source(window, guides, known), window, _with_rim(hole), guides, search)
    made += smooth_fill(window - made, hole)
    # Where the fill nearly agrees, it is no fog, and its shading is smoother than the patches'.
    misfit = wide_blur(window - made, max(depth / 12, 2))
    misfit *= np.exp(-((misfit.mean(2, keepdims=True) / _TUNING.shading) ** 2))
    shading = wide_blur(misfit, max(depth / 5, 2))
    made += shading - smooth_fill(shading, hole)
    result = fill.copy()
    result[near][hole] = made[hole]
    return result


def _within_reach(fill: np.ndarray, target: np.ndarray, sound: np.ndarray) -> tuple[tuple[slice, slice], float] | None:
    """Return the part of the window that patches come from and the target's depth, or None if there is no patch."""
    if (box := Bounds.around(target)) is None or target.all():
        return None
    depth = float(cv2.distanceTransform(np.ascontiguousarray(target).view(np.uint8), cv2.DIST_L2, 3).max())
    near = box.grown(round(_TUNING.reach * depth) + _TUNING.least_reach).clipped(Bounds.of(fill)).slices
    return (near, depth) if Source(fill[near], allowed=sound[near]).has_patches(_TUNING.patch) else None


def _with_rim(hole: np.ndarray) -> np.ndarray:
    """One pixel more than the hole is made, so that the misfit there can be spread inwards."""
    return cv2.dilate(hole.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)


def _strength(detail: np.ndarray, where: np.ndarray, sigma: float) -> np.ndarray:
    """The local mean size of the detail, judged from the pixels `where`. It is (H, W, 1), and above zero."""
    weight = where[..., None].astype(np.float32)
    total = wide_blur(np.abs(detail).mean(2, keepdims=True) * weight, sigma)
    return total / (wide_blur(weight, sigma) + 1e-4) + 1e-4


def _guides(
    fill: np.ndarray, grain: np.ndarray, sound: np.ndarray, sigma: float, depth: float, contrast: float
) -> tuple[np.ndarray, list[float]]:
    """Return the guides, which are smooth and so are kept small, and their weights.

    Those that are not tones are scaled by the detail's `contrast`, to count as much on faint cloth as on gravel.
    """
    step = max(sigma / 3, 1)
    height, width = (max(round(side / step), 1) for side in sound.shape)
    small = np.atleast_3d(cv2.resize(fill, (width, height), interpolation=cv2.INTER_AREA))
    grey, blur, channels = small.mean(2), sigma / step, fill.shape[2]
    edges = wide_blur(grey, blur / 2) - wide_blur(grey, 2 * blur)
    places = np.mgrid[:height, :width].astype(np.float32) * (contrast * step / (4 * depth + 30))
    log_grain, share = shrink_known(np.log(grain + 1e-3), ~sound, (width, height))
    roughness = contrast * wide_blur(smooth_fill(log_grain, share == 0), 3)
    weights = [_TUNING.tone / channels] * channels + [_TUNING.edges, *[_TUNING.nearness] * 2, _TUNING.roughness]
    return np.dstack([wide_blur(small, blur), edges, *places, roughness]), weights
