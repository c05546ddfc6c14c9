"""A scene's pieces, each in the painter's brushwork, laid over each other from far to near."""

from functools import lru_cache, reduce

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.manners.blending import blended
from core_models.landscape.manners.manner import Exemplar
from core_models.landscape.manners.palette import Leaf, Palette
from core_models.landscape.manners.pieces import MARGIN, pieces_of
from core_models.landscape.manners.washes import strengthened
from core_models.landscape.painting.sheet import Brushwork, scaled
from core_models.landscape.raster import covered
from core_models.landscape.scene import Scene
from core_models.progress import Progress, no_progress


@lru_cache(2)
def palette_of(paintings: tuple[Exemplar, ...]) -> Palette:
    return Palette([Leaf.of(each.rgb(), each.parts(), each.zoom) for each in paintings])


def paint(scene: Scene, tile: Bounds, scale: int, palette: Palette, progress: Progress = no_progress) -> Brushwork:
    """Paint `tile` of the canvas at 1, 2 or 4 times its size. `progress` is called only so that it can cancel."""
    kept = np.ones((scale * tile.height, scale * tile.width), np.float32)
    on_white, cover = cv2.merge([kept] * 3), np.zeros_like(kept)
    for piece in pieces_of(scene):
        own = tile.moved(-piece.x, -piece.y)
        if (seen := piece.bounds.clipped(own)).is_empty:
            continue
        progress(0)
        area = seen.grown(MARGIN).clipped(piece.bounds)
        here, there = (scaled(seen.inside(each), scale).slices for each in (own, area))
        layer = blended(piece, area, scale, palette, scene.settings.style, progress)
        paint, shows, mineral = (each[there] for each in layer)
        if piece.is_slight:  # On the painter's own rock, it would be a patch in another hand.
            paint, shows = strengthened(paint, 0.3 + 0.7 * kept[here]), np.maximum(shows, 1 - kept[here])
        on_white[here] = (1 + (on_white[here] - 1) * shows[..., None]) * paint
        cover[here] = np.maximum(cover[here] * shows, mineral)
        kept[here] *= shows
    # What is lighter than the paper must hide it.
    lighter = reduce(np.maximum, cv2.split((on_white - 1) * (palette.paper / (1.001 - palette.paper))))
    cover = np.maximum(cover, lighter).clip(0, 1)
    return Brushwork.of(on_white * palette.paper / covered(palette.paper, cover))._replace(cover=cover)
