"""Make the before-and-after pictures of the empty workspaces: `python docs/make_welcome_pictures.py [TASK...]`."""

import sys

import cv2
import numpy as np
from msgspec.structs import replace
from PIL import Image

from core_models.bounds import Bounds
from core_models.catalog import asset
from core_models.colorize.pipeline import Colorizer
from core_models.landscape.editing.edits import Edit
from core_models.landscape.reading import Part
from core_models.repair.pipeline import Repairer
from desktop_app.projects import samples
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.painting import PaintingSnapshot

HILL = (410, 500), (455, 468), (490, 452), (530, 408), (562, 392), (596, 420), (639, 440), (639, 500)


def colorize():
    grey = samples.grey_photo("sample").snapshot.source
    return grey.pixels, Colorizer().colorize(grey).pixels


def repair():
    photo, part = samples.scratched_photo("sample").snapshot, np.s_[:300, 80:380]
    return photo.source.pixels[part], Repairer().repair(photo.source, photo.mask.dense()).pixels[part]


def painting():
    """One of our own, edited from its pixels alone as any painting is."""
    engines = Engines("cpu")
    before = samples.starter_scene("autumn-shore", "sample").snapshot.finished(engines).result()
    work = PaintingSnapshot.of(before, "sample").read(engines)
    leaves = np.uint8(work.reading.parts == Part.TREES)
    hill = cv2.fillPoly(np.zeros_like(leaves), [np.array(HILL)], 1)
    edits = tuple(
        Edit(action, Bounds.around(mask), mask[Bounds.around(mask).slices], foliage)
        for action, mask, foliage in (("recolor", leaves, "warm"), ("hill", hill, None))
    )
    return before.pixels, replace(work, edits=edits).finished(engines).result().pixels


if __name__ == "__main__":
    makers = {make.__name__: make for make in (colorize, repair, painting)}
    for name in sys.argv[1:] or makers:
        pair = [np.broadcast_to(each, (*each.shape[:2], 3)) for each in makers[name]()]
        Image.fromarray(np.hstack(pair)).save(asset("samples", f"{name}.jpg"), quality=85)
