"""Draw the pictures of gallery.md with the shipped models: python docs/make_gallery.py"""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from skimage import data

from core_models.bounds import Bounds
from core_models.catalog import asset
from core_models.colorize.hints import Hint
from core_models.colorize.pipeline import Colorizer
from core_models.colorize.settings import ColorSettings
from core_models.imaging import Picture
from core_models.landscape.classes import PALETTE, Label
from core_models.landscape.label_maps import read_labels
from core_models.landscape.pipeline import Landscaper
from core_models.landscape.settings import STYLES, PaintSettings
from core_models.repair.pipeline import Repairer
from desktop_app.projects.starters import STARTERS

Rows = list[list[np.ndarray]]


def save(name: str, rows: Rows) -> None:
    """Each row at the height of its first picture, and then all at the width of the first row."""

    def scaled(image: np.ndarray, factor: float) -> np.ndarray:
        return cv2.resize(
            image, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
        )

    def framed(image: np.ndarray) -> np.ndarray:
        return np.pad(Picture(image).srgb8(), ((3, 3), (3, 3), (0, 0)), constant_values=255)

    strips = [np.hstack([framed(scaled(each, len(row[0]) / len(each))) for each in row]) for row in rows]
    sheet = np.vstack([scaled(strip, strips[0].shape[1] / strip.shape[1]) for strip in strips])
    cv2.imwrite(str(Path(__file__).parent / "images" / f"{name}.jpg"), sheet[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])


def grey(rgb: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)


def landscapes() -> None:
    landscaper = Landscaper()
    paint, scenes = landscaper.paint, {name: starter.scene() for name, starter in STARTERS.items()}
    whole = {name: landscaper.render(scene) for name, scene in scenes.items()}
    beside = np.vstack([whole["misty-gorge"], np.full((12, 640, 3), 255, np.uint8), whole["long-river"][:, 830:1470]])
    detail = landscaper.render(scenes["high-peak"], Bounds(130, 190, 310, 478), 4)
    save("works", [[whole["high-peak"], beside, detail]])
    gorge, papers = scenes["misty-gorge"], ("#efe9db", "#efe6d2", "#c9ad78")
    manners = [PaintSettings(style=style, paper=paper) for style, paper in zip(STYLES, papers, strict=True)]
    save("styles", [[landscaper.render(replace(gorge, settings=manner)) for manner in manners]])
    labels = read_labels(asset("samples", "autumn-shore.png"))
    detail = landscaper.render(scenes["autumn-shore"], Bounds(70, 330, 270, 490), 4)
    save(
        "gallery-landscape", [[PALETTE[labels], paint(labels)], [whole["autumn-shore"], detail], [whole["long-river"]]]
    )
    stroke, touching = np.zeros((2, 320, 320), np.uint8)
    cv2.polylines(
        stroke, [np.array([(20, 220), (110, 110), (170, 170), (220, 130), (300, 230)])], False, (Label.ROCK,), 6
    )
    for x, y in ((120, 200), (210, 260)):
        cv2.ellipse(touching, (x, y), (100, 110), 0, 180, 360, (Label.ROCK,), cv2.FILLED)
    cv2.circle(touching, (260, 60), 24, (Label.WARM,), cv2.FILLED)
    maps = [stroke, np.full_like(stroke, Label.ROCK), np.full_like(stroke, Label.COOL), touching]
    save("gallery-landscape-hard", [[PALETTE[each] for each in maps], [paint(each) for each in maps]])


def colours() -> None:
    colorize = Colorizer().colorize
    photos = [
        cv2.resize(each, None, fx=300 / len(each), fy=300 / len(each), interpolation=cv2.INTER_AREA)
        for each in (data.astronaut(), data.chelsea(), data.coffee(), data.rocket())
    ]
    greys = [grey(each) for each in photos]
    save("gallery-colorize", [greys, [colorize(Picture(each)).pixels for each in greys], photos])
    portrait, hints = Picture(grey(data.astronaut())), (Hint(185, 315, "#d9622b"), Hint(60, 420, "#d9622b"))
    save(
        "gallery-hints",
        [
            [
                colorize(Picture(data.camera())).pixels,
                *(colorize(portrait, ColorSettings(hints[:count])).pixels for count in (0, 2)),
            ]
        ],
    )


def repairs() -> None:
    repair, head = Repairer().repair, np.s_[:230, 110:340]
    scratches, eye, mouth, half = masks = np.zeros((4, 512, 512), np.uint8)
    cv2.polylines(
        scratches,
        [
            np.array([(150, 40), (196, 96), (222, 128), (262, 150), (330, 225)]),
            np.array([(262, 30), (250, 84), (200, 170)]),
        ],
        False,
        (1,),
        8,
    )
    cv2.ellipse(eye, (203, 101), (20, 13), 0, 0, 360, (1,), cv2.FILLED)
    cv2.ellipse(mouth, (224, 146), (32, 16), 0, 0, 360, (1,), cv2.FILLED)
    cv2.circle(half, (255, 105), 52, (1,), cv2.FILLED)
    photos = [data.astronaut(), grey(data.astronaut())[..., None]] * 2
    damaged = [photo | 255 * mask[..., None] for photo, mask in zip(photos, masks, strict=True)]
    repaired = [repair(Picture(photo), mask > 0).pixels for photo, mask in zip(damaged, masks, strict=True)]
    save("gallery-repair", [[each[head] for each in row] for row in (damaged, repaired, photos)])


if __name__ == "__main__":
    landscapes()
    colours()
    repairs()
