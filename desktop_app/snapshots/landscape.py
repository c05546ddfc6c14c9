import dataclasses
from functools import reduce
from typing import Self

import cv2
import numpy as np
from msgspec import field
from msgspec.structs import replace
from PIL import Image

from core_models.bounds import Bounds
from core_models.imaging import Picture
from core_models.landscape.classes import PALETTE, Label
from core_models.landscape.label_maps import painting_picture
from core_models.landscape.scene import Scene
from core_models.landscape.settings import canvas_fits
from core_models.progress import Progress, no_progress
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.snapshot import Layer, Original, Snapshot


@dataclasses.dataclass(frozen=True)
class PrintOptions:
    scale: int = 1
    paper: bool = True
    layers: bool = False
    """Keep the paper, the colour, the ink and the inscription apart."""
    enlargement: int = 1
    """How many times the canvas's own size it prints at. It divides `scale`."""


class LandscapeSnapshot(Snapshot, frozen=True, kw_only=True, tag="landscape"):
    scene: Scene
    painting: np.ndarray
    outdated: Bounds | None
    """The part of `painting` that is not yet the scene's brushwork."""
    painted_by: str = ""
    is_format_1: bool = False
    """Danqing 0.1 made the painting from the labels alone, so today's drawing of them is another picture."""
    locked: frozenset[Label] = frozenset()

    @staticmethod
    def unpainted(name: str, work: Scene | np.ndarray, original: Original | None = None) -> "LandscapeSnapshot":
        """`work` is a scene, or a flat label map."""
        scene = work if isinstance(work, Scene) else Scene.of(work)
        return LandscapeSnapshot(
            name=name, original=original, scene=scene, painting=blank_paper(scene), outdated=scene.bounds
        )

    @property
    def is_pending(self) -> bool:
        return self.outdated is not None

    @property
    def result_name(self) -> str:
        return "painting"

    def with_scene(self, scene: Scene, models: dict[str, str]) -> Self:
        """Return the work with all of it still to be painted."""
        return replace(self, scene=scene, models=models, outdated=scene.bounds, is_format_1=False)

    def finished(self, engines: Engines, progress: Progress = no_progress) -> Self:
        if self.outdated is None:
            return self
        landscaper, painting = engines.landscaper(self.models.get("landscape")), self.painting.copy()
        part = self.outdated if landscaper.model.name == self.painted_by else self.scene.bounds
        painting[part.slices] = landscaper.render(self.scene, part, 1, progress)
        return replace(self, painting=painting, outdated=None, painted_by=landscaper.model.name, is_format_1=False)

    def result(self, progress: Progress = no_progress) -> Picture:
        return painting_picture(self.painting, self.credit(self.painted_by))

    def credit(self, model: str) -> str:
        """Return what a result names as its maker, given the weights that were loaded."""
        return "style-from-pictures" if self.scene.manner else model

    def printed(self, options: PrintOptions) -> "LandscapeSnapshot | LandscapePrint":
        """Return what to finish and export. The stored painting serves if it can, and then no model is needed."""
        if options == PrintOptions():
            return self
        return LandscapePrint(name=self.name, original=self.original, work=self, options=options)

    def layers(self, progress: Progress, quick: bool) -> list[Layer]:
        return [Layer("painting", self.result()), Layer("labels", Picture(PALETTE[flat_labels(self.scene)]))]

    def check(self) -> None:
        scene, shape = self.scene, (self.scene.height, self.scene.width)
        maps = [layer.labels for layer in scene.layers]
        if not maps or any(each.shape != shape or each.dtype != np.uint8 or each.max() >= len(Label) for each in maps):
            raise ValueError("the labels do not fit the canvas")
        if self.painting.shape != (*shape, 3) or not canvas_fits(scene.width, scene.height):
            raise ValueError("the painting does not fit the canvas")
        if scene.manner:
            scene.manner.picture()
        if self.outdated and self.outdated.clipped(scene.bounds) != self.outdated:
            raise ValueError("the outdated part lies outside the canvas")


class LandscapePrint(Snapshot, frozen=True, kw_only=True, tag="print"):
    """A landscape on its way out at another scale, without paper or in layers. It is never saved as a project."""

    work: LandscapeSnapshot
    options: PrintOptions
    pictures: dict[str, np.ndarray] = field(default_factory=dict)
    """From the top down."""
    painted_by: str = ""

    @property
    def is_resampled(self) -> bool:
        """New brushwork would not be the picture that Danqing 0.1 saved."""
        return self.work.is_format_1 and self.options.paper and not self.options.layers

    @property
    def is_pending(self) -> bool:
        return not (self.pictures or self.is_resampled)

    def finished(self, engines: Engines, progress: Progress = no_progress) -> Self:
        if not self.is_pending:
            return self
        landscaper, scene, options = (
            engines.landscaper(self.work.models.get("landscape")),
            self.work.scene,
            self.options,
        )
        if options.layers:
            pictures = dict(reversed(landscaper.render_layers(scene, None, options.scale, progress)._asdict().items()))
            if not options.paper:
                del pictures["paper"]
        else:
            pictures = {"painting": landscaper.render(scene, None, options.scale, progress, paper=options.paper)}
        return replace(self, pictures=pictures, painted_by=landscaper.model.name)

    def result(self, progress: Progress = no_progress) -> Picture:
        scale = self.options.scale
        if self.is_resampled:
            pixels = cv2.resize(self.work.painting, None, fx=scale, fy=scale, interpolation=cv2.INTER_LANCZOS4)
            return self._picture(pixels, self.work.painted_by)
        pixels = _merged(list(self.pictures.values())) if self.options.layers else self.pictures["painting"]
        return self._picture(pixels, self.painted_by)

    def layers(self, progress: Progress, quick: bool) -> list[Layer]:
        return [Layer(name, self._picture(each, self.painted_by)) for name, each in self.pictures.items()]

    def _picture(self, pixels: np.ndarray, model: str) -> Picture:
        return painting_picture(pixels, self.work.credit(model), self.options.scale // self.options.enlargement)


def blank_paper(scene: Scene) -> np.ndarray:
    return np.full((scene.height, scene.width, 3), list(bytes.fromhex(scene.settings.paper[1:])), np.uint8)


def flat_labels(scene: Scene) -> np.ndarray:
    """Return the visible layers as one label map, uint8 (H, W), with nearer ones over farther ones."""
    labels = np.zeros((scene.height, scene.width), np.uint8)
    for layer in scene.layers:
        if layer.visible:
            cv2.copyTo(layer.labels, layer.labels, labels)
    return labels


def _merged(layers: list[np.ndarray]) -> np.ndarray:
    """Lay uint8 RGBA layers, given from the top down, over the last one, which may be RGB."""
    merged = np.empty_like(layers[-1])
    for strip in Bounds.of(merged).strips():
        images = [Image.fromarray(layer[strip.slices]).convert("RGBA") for layer in reversed(layers)]
        merged[strip.slices] = np.asarray(reduce(Image.alpha_composite, images))[..., : merged.shape[2]]
    return merged
