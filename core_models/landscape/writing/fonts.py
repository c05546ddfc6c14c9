"""Finds a font for each character, and draws its glyph."""

from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from core_models.errors import InputError

EM = 128
"""The side of a character's square in a glyph, in pixels."""


class Face(NamedTuple):
    file: str
    """A path, or a name that Pillow looks for in the system's font folders."""
    number: int = 0
    """Its place in a collection."""
    is_print: bool = False
    """Whether it is a printing type, whose strokes have to be written anew to look brushed."""
    spur: float = 1.5
    """How far a serif or a corner sticks out of its stroke, in a glyph's pixels. What is longer is a stroke."""
    is_regular: bool = False
    """Whether it is a regular script, whose strokes are a brush's already, but too even and too separate."""


_KAI_FILES = "STKAITI.TTF simkai.ttf kaiu.ttf Kaiti.ttc ukai.ttc gkai00mp.ttf bkai00mp.ttf LXGWWenKai-Regular.ttf"
_KAI = tuple(Face(name, is_regular=True) for name in _KAI_FILES.split())
_SERIF = (
    Face("NotoSerifCJK-Regular.ttc", 2, True, 3),
    Face("SourceHanSerif-Regular.ttc", 2, True, 3),
    *(Face(name, 0, True, 3) for name in ("Songti.ttc", "simsun.ttc", "mingliu.ttc", "uming.ttc")),
)
_SANS = (
    Face("NotoSansCJK-Regular.ttc", 2, True),
    *(Face(name, 0, True) for name in ("msyh.ttc", "STHeiti Light.ttc", "wqy-microhei.ttc", "wqy-zenhei.ttc")),
)
_LATIN = tuple(Face(name) for name in ("DejaVuSerif.ttf", "times.ttf", "Times.ttc", "DejaVuSans.ttf"))

FOR_WRITING = _KAI + _SERIF + _SANS + _LATIN
FOR_CARVING = _SANS + _SERIF + _KAI + _LATIN
"""A sans serif's even, square strokes are the nearest to those of a Han seal."""


def choose_faces(texts: list[str], chosen: str, installed: tuple[Face, ...]) -> list[Face]:
    """Return for each text the first face that has it: the font file `chosen` if one is named, then `installed`."""
    if chosen and not (Path(chosen).is_file() and _load(Face(chosen))):
        raise InputError("{name} cannot be read as a font. Choose a TTF, OTF or TTC file.", name=Path(chosen).name)
    faces = (Face(chosen), *installed) if chosen else installed

    def having(text: str) -> Iterator[Face]:
        return (face for face in faces if all(_has(face, character) for character in text))

    found = [next(having(text), None) for text in texts]
    if missing := dict.fromkeys(text for text, face in zip(texts, found, strict=True) if face is None):
        raise InputError(
            "No font on this computer has {characters}. Install a Chinese font, or choose a font file.",
            characters=" ".join(list(missing)[:12]),
        )
    return [face for face in found if face]


@lru_cache(1024)
def glyph(face: Face, text: str) -> np.ndarray:
    """Return `text` on one line, as uint8 coverage cropped to its ink, at `EM` pixels to the em."""
    font = _load(face)
    assert font is not None
    left, top, right, bottom = font.getbbox(text)
    image = Image.new("L", (int(right - left) + 1, int(bottom - top) + 1))
    ImageDraw.Draw(image).text((-left, -top), text, 255, font)
    return np.asarray(image.crop(image.getbbox()))


def _has(face: Face, character: str) -> bool:
    """A font draws the same placeholder for all that it lacks, and it lacks the non-character U+10FFFF."""
    if _load(face) is None:
        return False
    drawn = glyph(face, character)
    return bool(drawn.any()) and not np.array_equal(drawn, glyph(face, "\U0010ffff"))


def _load(face: Face) -> ImageFont.FreeTypeFont | None:
    # A file that the user names may appear or be mended later, so it is remembered by its date.
    return _open(face, Path(face.file).is_file() and Path(face.file).stat().st_mtime_ns)


@cache
def _open(face: Face, _version: int) -> ImageFont.FreeTypeFont | None:
    try:
        return ImageFont.truetype(face.file, EM, face.number, layout_engine=ImageFont.Layout.BASIC)
    except OSError:
        return None
