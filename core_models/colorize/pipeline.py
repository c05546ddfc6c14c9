"""From a photo of any size to its colours."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from core_models import hub
from core_models.bounds import Bounds
from core_models.colorize.analysis import Analysis
from core_models.colorize.head import bin_colors, soft_bins
from core_models.colorize.hints import EXTENTS, Hint, lab_of
from core_models.colorize.prediction import ColorModel
from core_models.colorize.regions.download import find_sam
from core_models.colorize.regions.nearby import NearbyFinder
from core_models.colorize.regions.objects import ObjectFinder
from core_models.colorize.regions.sam import Sam
from core_models.colorize.regions.selector import Selector
from core_models.colorize.regions.spill import without_spill
from core_models.colorize.rendering import ColorField, render, small_lab
from core_models.colorize.settings import ColorSettings
from core_models.errors import DownloadError
from core_models.imaging import Picture
from core_models.imaging.lab import from_lab
from core_models.imaging.picture import quantise
from core_models.progress import Progress, no_progress
from core_models.runtime.device import CPU
from core_models.runtime.pipeline import Pipeline, Warn, log_warning


@dataclass(frozen=True)
class _Tuning:
    """Chosen on photos held out of training."""

    warm_shift: tuple[float, float] = (4, 12)
    """What a warmth of 1 adds to a* and b* in the midtones."""
    nudge_distance: float = 15
    """A plain hint within this distance in ab of its spot's colour nudges, and makes no region."""
    likely_distance: float = 30
    """So does one within this distance that the model finds likely too, such as a bluer sky."""
    likely_color: float = 0.045
    """That is, if it gives this probability to the colours within `near_color` of the hint's."""
    near_color: float = 11
    suggestion_distance: float = 14
    """Two suggested colours are more than this far apart in ab."""
    reference_attention_scale: float = 25
    """Multiplies the cosine similarity of a patch and one of the reference's."""


_TUNING = _Tuning()
Downloader = Callable[[hub.Download], object]


class Colorizer(Pipeline[ColorModel]):
    """Downloads the model's encoder at once, and SAM when a hint first needs it, unless the hub cache has them.

    With `encoder_folder`, as `danqing models fetch --to` fills it, nothing is downloaded.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        device: str = "auto",
        encoder_folder: Path | None = None,
        download_progress: Progress = no_progress,
        warn: Warn = log_warning,
    ) -> None:
        self._encoder_folder, self._download_progress = encoder_folder, download_progress
        self._may_download_sam, self._downloading = encoder_folder is None, threading.Lock()
        self._analyze = lru_cache(2)(self._run_model)
        super().__init__("colorize", model, device, warn, encoder_folder, download_progress)

    def colorize(
        self, picture: Picture, settings: ColorSettings | None = None, progress: Progress = no_progress
    ) -> Picture:
        """Return an sRGB picture of the same size and depth, with its lightness, alpha and metadata."""
        download = partial(hub.fetch, progress=self._download_progress)
        return render(picture, self.color_field(picture, settings or ColorSettings(), download=download), progress)

    def color_field(
        self,
        picture: Picture,
        settings: ColorSettings,
        progress: Progress = no_progress,
        download: Downloader | None = None,
        earlier: ColorField | None = None,
    ) -> ColorField:
        """Return the colours alone, for `rendering.render`. Fast for the picture last asked about.

        If SAM is missing and `download` is None or fails, clicks colour only what is near, and the field says so.
        Unchanged hints keep their outlines from an `earlier` field of this photo, which may since have been retouched.
        """
        analysis, hints = self._analyze(picture), settings.hints
        if settings.reference is None:
            chroma = analysis.chroma(settings.palette)
        else:
            chroma = analysis.chroma_like(self._reference_log_odds(analysis, settings.reference))
        # The sliders come first, so that a hint is exactly the colour that was asked for.
        midtones = np.sin(np.pi * analysis.lightness / 100)[..., None]
        chroma = settings.saturation * chroma + settings.warmth * midtones * np.array(_TUNING.warm_shift, np.float32)
        nudges = [index for index, hint in enumerate(hints) if _is_nudge(hint, analysis)]
        if nudges:
            spots = [_cell(picture, hints[index].x, hints[index].y, analysis.spreader.shape) for index in nudges]
            wanted = np.array([lab_of(hints[index])[1:] for index in nudges])
            chroma += cv2.resize(analysis.spreader.nudge(analysis.coarse(chroma), spots, wanted), chroma.shape[1::-1])
        field, chosen = ColorField.of(chroma, self.model.name), [i for i in range(len(hints)) if i not in nudges]
        if not chosen:
            return field
        has_clicks = any(hints[index].has_clicks for index in chosen)
        has_sam = has_clicks and self._has_sam(download)
        kept = earlier.regions if earlier and earlier.size == picture.size and not earlier.lacks_outlines else ()
        regions = self._within_memory(lambda: self._selector(analysis, has_sam).regions(hints, chosen, progress, kept))
        if masks := [region.mask for region in regions if hints[region.hint].extent in EXTENTS]:
            field = ColorField.of(without_spill(chroma, masks, Bounds.of(picture.pixels)), self.model.name)
        return replace(field, regions=regions, size=picture.size, lacks_outlines=has_clicks and not has_sam)

    def object_finder(self, picture: Picture) -> ObjectFinder | None:
        """Return what outlines the picture's objects, or None if SAM is not on this machine. Downloads nothing.

        SAM is loaded when the finder is first used, which any thread may do.
        """
        return self._objects(self._analyze(picture)) if find_sam(self._encoder_folder) else None

    def suggestions(self, picture: Picture, x: int, y: int, count: int = 6) -> list[str]:
        """Return the likeliest distinct colours for a spot, best first, as `#rrggbb`."""
        analysis = self._analyze(picture)
        row, column = _cell(picture, x, y, analysis.prediction.logits.shape[2:])
        ranked = bin_colors(CPU)[analysis.prediction.logits[0, :, row, column].argsort(descending=True)].numpy()
        chosen: list[np.ndarray] = []
        for chroma in ranked:
            if len(chosen) < count and all(
                np.linalg.norm(chroma - other) > _TUNING.suggestion_distance for other in chosen
            ):
                chosen.append(chroma)
        lightness = np.clip(analysis.lightness[_cell(picture, x, y, analysis.lightness.shape)], 25, 85)
        colors = from_lab(np.array([[[lightness, *chroma] for chroma in chosen]], np.float32))
        return [f"#{color.tobytes().hex()}" for color in quantise(colors, np.uint8)[0]]

    def _load(self) -> None:
        super()._load()
        # Made anew if the model moves to another device. Each holds one photo's embeddings and masks.
        self._sam = Sam(partial(find_sam, self._encoder_folder), self.device)
        self._objects = lru_cache(1)(self._make_object_finder)
        self._selector = lru_cache(2)(self._make_selector)

    def _run_model(self, picture: Picture) -> Analysis:
        return Analysis(picture, self._within_memory(lambda: self._loaded.predict(picture)))

    def _has_sam(self, download: Downloader | None) -> bool:
        try:
            with self._downloading:  # A batch colours several photos at once.
                if download and self._may_download_sam and not find_sam(self._encoder_folder):
                    self._may_download_sam = False  # A folder of photos must not wait for a dead server each time.
                    download(hub.SAM2)
            return self._within_memory(lambda: self._sam.load())
        except DownloadError as error:
            self._warn(error)
            return False

    def _make_object_finder(self, analysis: Analysis) -> ObjectFinder:
        return ObjectFinder(analysis.picture, analysis.prediction, self._sam, lambda crop: self._loaded.predict(crop))

    def _make_selector(self, analysis: Analysis, has_sam: bool) -> Selector:
        picture = analysis.picture
        return Selector(
            picture, self._objects(analysis) if has_sam else NearbyFinder(picture, lambda: analysis.spreader)
        )

    def _reference_log_odds(self, analysis: Analysis, reference: Picture) -> Tensor:
        """Each patch takes the colours of the reference's patches that it resembles."""
        theirs = self._analyze(reference).prediction.patch_features
        chroma = small_lab(reference, (theirs.shape[3], theirs.shape[2]))[..., 1:]
        colors = soft_bins(torch.from_numpy(chroma.copy())).flatten(0, 1)
        ours = analysis.prediction.patch_features[0].permute(1, 2, 0)
        attention = (_TUNING.reference_attention_scale * ours @ theirs[0].flatten(1)).softmax(-1)
        return ((attention @ colors).permute(2, 0, 1)[None] + 1e-6).log()


def _is_nudge(hint: Hint, analysis: Analysis) -> bool:
    """This goes by the model's likeliest colour, so that no slider turns a nudge into a region."""
    if hint.extent or hint.marks or hint.alike:
        return False
    wanted, logits = lab_of(hint)[1:], analysis.prediction.logits
    own = analysis.chroma("likely")[_cell(analysis.picture, hint.x, hint.y, analysis.lightness.shape)]
    row, column = _cell(analysis.picture, hint.x, hint.y, logits.shape[2:])
    is_near = np.linalg.norm(bin_colors(CPU).numpy() - wanted, axis=1) < _TUNING.near_color
    is_likely = logits[0, :, row, column].softmax(0).numpy()[is_near].sum() > _TUNING.likely_color
    return bool(np.linalg.norm(wanted - own) < (_TUNING.likely_distance if is_likely else _TUNING.nudge_distance))


def _cell(picture: Picture, x: int, y: int, shape: tuple[int, ...]) -> tuple[int, int]:
    width, height = picture.size
    if not (0 <= x < width and 0 <= y < height):
        raise ValueError(f"({x}, {y}) is outside a picture of {width} × {height}")
    return int((y + 0.5) * shape[0] / height), int((x + 0.5) * shape[1] / width)
