"""From a scene, or a label map of any size, to a painting."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.landscape.manners import painter
from core_models.landscape.manners.palette import Palette
from core_models.landscape.manners.paper import paper_like
from core_models.landscape.painting.sheet import Brushwork, as_transparent, bare_paper, paper_color, scaled
from core_models.landscape.raster import SCALES
from core_models.landscape.scene import Scene
from core_models.landscape.settings import MAX_EXPORT_MEGAPIXELS, PaintSettings
from core_models.landscape.writing import Imprint, imprint_layer, stamp
from core_models.progress import Progress, no_progress, part_of
from core_models.runtime.pipeline import Pipeline, Warn, log_warning

_TILE, _SMALLEST_TILE = 512, 128
"""In output pixels."""
_WHITE = PaintSettings(paper="#ffffff")


class LandscapeModel(Protocol):
    """The interface that every landscape model has."""

    reach: int
    """A change to the drawing changes no pixel of the painting farther away than this, in canvas pixels."""

    def paint(self, scene: Scene, tile: Bounds, scale: int) -> Brushwork | None:
        """Paint `tile` of the canvas at `scale` times its size, or return None if it stays bare."""


class PaintingLayers(NamedTuple):
    """From bottom to top, in uint8 sRGB. Laid over each other in the normal way, they give the painting."""

    paper: np.ndarray
    """(H, W, 3). The others are (H, W, 4), with alpha that is not premultiplied."""
    color: np.ndarray
    ink: np.ndarray
    inscription: np.ndarray
    """Inscriptions and seals."""


class Landscaper(Pipeline[LandscapeModel]):
    def __init__(self, model: str | Path | None = None, device: str = "auto", warn: Warn = log_warning) -> None:
        self._tile = _TILE
        super().__init__("landscape", model, device, warn)

    @property
    def reach(self) -> int:
        """How far past a change to the drawing the painting can change, in canvas pixels."""
        return self._loaded.reach

    def paint(
        self,
        labels: np.ndarray,
        settings: PaintSettings | None = None,
        part: Bounds | None = None,
        progress: Progress = no_progress,
    ) -> np.ndarray:
        """Paint uint8 labels (H, W) in 0-5 as uint8 sRGB (H, W, 3), or just that `part` of it."""
        return self.render(Scene.of(labels, settings), part, 1, progress)

    def render(
        self,
        scene: Scene,
        bounds: Bounds | None = None,
        scale: int = 1,
        progress: Progress = no_progress,
        *,
        paper: bool = True,
    ) -> np.ndarray:
        """Paint the scene, or `bounds` of its canvas, at 1, 2 or 4 times the canvas's size.

        Returns uint8 sRGB (H, W, 3). Without `paper` it is (H, W, 4), clear where nothing is painted.
        """

        def finish(work: Brushwork | None, tile: Bounds) -> list[np.ndarray]:
            sheet = self._sheet(scene, tile, scale) if paper else bare_paper(_WHITE, tile, scale)
            if work:
                sheet = work.on(sheet)
            sheet = stamp(sheet, _imprints(scene), tile, scale)
            return [sheet if paper else as_transparent(sheet)]

        return self._within_memory(
            partial(self._by_tiles, scene, bounds, scale, progress, finish, [3 if paper else 4])
        )[0]

    def render_layers(
        self, scene: Scene, bounds: Bounds | None = None, scale: int = 1, progress: Progress = no_progress
    ) -> PaintingLayers:
        """Paint as `render` does, keeping the paper, the colour, the ink and the inscription apart."""

        def finish(work: Brushwork | None, tile: Bounds) -> list[np.ndarray]:
            sheet = self._sheet(scene, tile, scale)
            work = work or Brushwork.of(np.ones_like(sheet))
            ground = paper_color(self._paper(scene))
            color = as_transparent(work.color_on(ground), ground)
            ink = np.dstack([np.zeros_like(sheet), 1 - work.ink])
            return [sheet, color, ink, imprint_layer(_imprints(scene), tile, scale)]

        work = partial(self._by_tiles, scene, bounds, scale, progress, finish, [3, 4, 4, 4])
        return PaintingLayers(*self._within_memory(work))

    def _by_tiles(
        self,
        scene: Scene,
        bounds: Bounds | None,
        scale: int,
        progress: Progress,
        finish: Callable[[Brushwork | None, Bounds], list[np.ndarray]],
        channels: Sequence[int],
    ) -> list[np.ndarray]:
        """Gather each tile's finished float pictures into whole ones of uint8, which alone grow with the canvas."""
        bounds = bounds or scene.bounds
        whole = scaled(bounds, scale)
        if scale not in SCALES:
            raise InputError("A landscape is painted at scale 1, 2 or 4, not {scale}.", scale=scale)
        if whole.width * whole.height > MAX_EXPORT_MEGAPIXELS * 10**6:
            raise InputError(
                "At scale {scale} this painting would be over {area} megapixels; choose a smaller scale.",
                scale=scale,
                area=MAX_EXPORT_MEGAPIXELS,
            )
        pictures = [np.empty((whole.height, whole.width, count), np.uint8) for count in channels]
        tiles = list(bounds.tiles(self._tile // scale, self._tile // scale))
        for done, tile in enumerate(tiles):
            progress(done / len(tiles))
            if palette := self._palette(scene):
                share = part_of(progress, done / len(tiles), (done + 1) / len(tiles))
                work: Brushwork | None = painter.paint(scene, tile, scale, palette, share)
            else:
                work = self._loaded.paint(scene, tile, scale)
            for picture, part in zip(pictures, finish(work, tile), strict=True):
                picture[scaled(tile.inside(bounds), scale).slices] = cv2.convertScaleAbs(part, alpha=255)
        return pictures

    def _palette(self, scene: Scene) -> Palette | None:
        """The scene's own manner takes the network's place, unless that has no choice of style."""
        return painter.palette_of(scene.manner.paintings) if scene.manner and self.model.honors("style") else None

    def _sheet(self, scene: Scene, tile: Bounds, scale: int) -> np.ndarray:
        palette = self._palette(scene)
        return paper_like(palette, scene, tile, scale) if palette else bare_paper(self._paper(scene), tile, scale)

    def _paper(self, scene: Scene) -> PaintSettings:
        """A model that ignores the paper's tone has painted its own."""
        return scene.settings if self.model.honors("paper") else _WHITE

    def _use_smaller_tiles(self) -> bool:
        if self._tile <= _SMALLEST_TILE:
            return False
        self._tile //= 2
        return True


def _imprints(scene: Scene) -> list[Imprint]:
    return [*scene.inscriptions, *scene.seals]
