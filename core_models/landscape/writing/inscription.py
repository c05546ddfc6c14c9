"""An inscription: columns of brushed characters, read downwards and from right to left."""

import re
import unicodedata
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Annotated

import cv2
import numpy as np
from msgspec import Meta

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.landscape.writing import fonts, hand
from core_models.landscape.writing.imprint import Imprint, encode

MAX_CHARACTERS = 300
_INK = "#1b1815"
_COLUMN_PITCH, _ROW_PITCH, _MARGIN = 1.36, 1.08, 0.8
"""In ems. Columns stand farther apart than the characters in them, as in Lan Ying's colophons."""
_MAX_PIXELS = 24 * 10**6

_PAUSES = "，。、．,."
_CLOSING = _PAUSES + "！？；：!?;:）》〉」』】”’)"
_OPENING = "（《〈「『【(["
_TURNED = "（）《》〈〉「」『』【】()[]—–-…～~"
_CORNER_QUOTES = str.maketrans("“”", "「」")
_WORD = r"[0-9A-Za-z\u00c0-\u052f\u1e00-\u1eff]"
_TOKEN = re.compile(rf"{_WORD}(?:{_WORD}|['’.,:/-](?={_WORD})){{0,23}}|.")


@dataclass(frozen=True)
class InscriptionSettings:
    text: str = ""
    """A new line starts a new column."""
    size: Annotated[int, Meta(ge=8, le=200, title="Character size", extra={"unit": "px"})] = 26
    column_length: Annotated[int, Meta(ge=1, le=40, title="Characters in a column")] = 7
    font: str = ""
    """The path of a font file. When empty, the best one installed is used."""
    seed: int = 0


@dataclass(frozen=True, kw_only=True)
class Inscription(Imprint):
    settings: InscriptionSettings

    def end(self) -> tuple[float, float]:
        """Return the point on the canvas just under the last character, where a seal goes."""
        box, em = self.bounds, self.settings.size
        column = box._replace(right=min(box.left + round((_MARGIN + 0.5) * em), box.right))
        rows = np.flatnonzero(self.coverage(column).max(1) > 0.2)
        return box.left + _MARGIN * em, box.top + int(rows.max(initial=0)) + 0.35 * em


def write_inscription(settings: InscriptionSettings, x: float = 0, y: float = 0) -> Inscription:
    """Write the text, centred on a point of the canvas. Raise InputError if it is empty, too long or in no font."""
    lines = [_TOKEN.findall(line) for line in visible_text(settings.text).translate(_CORNER_QUOTES).splitlines()]
    tokens = [token for line in lines for token in line if not token.isspace()]
    if not tokens:
        raise InputError("Type the words of the inscription.")
    if sum(map(len, tokens)) + len(lines) // 2 > MAX_CHARACTERS:
        raise InputError("An inscription holds up to {limit} characters.", limit=MAX_CHARACTERS)
    faces = dict(zip(tokens, fonts.choose_faces(tokens, settings.font, fonts.FOR_WRITING), strict=True))
    places = _lay_out(lines, faces, settings.column_length)

    left = min(across for _, across, _ in places) - _MARGIN
    width = _MARGIN - left
    height = max(down + _advance(token, faces) / 2 for token, _, down in places) + _MARGIN
    # Enough for a 4× export, and for enlarging a small inscription afterwards.
    em = int(min(max(4 * settings.size, 128), (_MAX_PIXELS / width / height) ** 0.5))
    sheet = np.zeros((round(height * em), round(width * em)), np.float32)
    for index, (token, across, down, mood) in enumerate(_by_hand(places, settings.seed)):
        rng = np.random.default_rng([settings.seed, index, zlib.crc32(token.encode())])
        _put(sheet, hand.write(faces[token], token, em, mood, rng), token, (across - left) * em, down * em, em, rng)
    return Inscription(png=encode(sheet), color=_INK, x=x, y=y, height=height * settings.size, settings=settings)


def visible_text(text: str) -> str:
    """Return the text composed, and without the controls and variation selectors that come with pasting."""
    composed = unicodedata.normalize("NFC", text).strip("\r\n")
    return "".join(c for c in composed if c.isspace() or unicodedata.category(c) not in ("Cc", "Cf", "Cs", "Mn"))


def _is_turned(token: str) -> bool:
    """Words and brackets lie on their side. A lone letter, or a number of two digits, stands upright."""
    return token in _TURNED or (len(token) > 1 and not (len(token) == 2 and token.isdigit()))


def _advance(token: str, faces: dict[str, fonts.Face]) -> float:
    if token.isspace():
        return _ROW_PITCH if token == "\u3000" else 0.3
    if _is_turned(token):
        return fonts.glyph(faces[token], token).shape[1] / fonts.EM + 0.15
    return 0.45 if token in _PAUSES else _ROW_PITCH


def _lay_out(lines: list[list[str]], faces: dict[str, fonts.Face], length: int) -> list[tuple[str, float, float]]:
    """Return each token with its centre, in ems from the top of the first column."""
    places: list[tuple[str, float, float]] = []
    column = 0
    for line in lines:
        down, filled = _MARGIN / 2, 0.0
        for token, following in zip(line, [*line[1:], ""], strict=False):
            advance = _advance(token, faces)
            # An opening bracket goes to the next column with what it opens.
            needed = advance + (_advance(following, faces) if following and token in _OPENING else 0)
            # Punctuation hangs below a full column, and takes no character's place, so verses keep their lines.
            if token not in _CLOSING or (places and places[-1][0] in _CLOSING and down > 2 * length + 2):
                if filled and filled + needed > length * _ROW_PITCH + 0.01:
                    column, down, filled = column + 1, _MARGIN / 2, 0.0
                filled += advance
            if not token.isspace():
                places.append((token, -column * _COLUMN_PITCH, down + advance / 2))
            down += advance
        column += 1
    return places


def _by_hand(places: list[tuple[str, float, float]], seed: int) -> Iterator[tuple[str, float, float, hand.Mood]]:
    """Yield each token where a hand would put it. Columns sway, and go in phrases, each from one dip of the brush."""
    rng, load = np.random.default_rng(seed), 1.0
    for across, entries in groupby(places, lambda place: place[1]):
        tokens, _, ruled = zip(*entries, strict=True)
        loads = np.empty(len(tokens))
        for index in range(len(tokens)):
            loads[index], load = load, load - rng.uniform(0.13, 0.32)
            load = load if load > 0.08 else rng.uniform(0.85, 1)
        # A full brush writes large. As it runs dry the characters shrink and crowd, and there is a pause to dip it.
        sizes = (0.95 + 0.11 * loads**2) * rng.uniform(0.92, 1.08, len(tokens))
        gaps = np.diff(ruled)
        steps = gaps * ((sizes[1:] + sizes[:-1]) / 2 + 0.14 * (np.diff(loads) > 0) + rng.normal(0, 0.04, len(gaps)))
        is_free = np.array([len(token) == 1 for token in tokens])  # A word on its side needs all of its room.
        steps = np.where(is_free[1:] & is_free[:-1], steps, gaps)
        drift = np.append(0, (steps - gaps).cumsum())
        drift += np.linspace(0, np.clip(drift[-1], -0.25, 0.1) - drift[-1], len(drift)) + rng.uniform(-0.02, 0.08)
        sway = 0.07 * np.sin(rng.uniform(0.6, 1.3) * np.array(ruled) + rng.uniform(0, 6.3))
        tails = np.append(np.full(len(gaps), 0.1), 0.3)
        for index, token in enumerate(tokens):
            mood = hand.Mood(loads[index], sizes[index], tails[index])
            yield token, across + sway[index], ruled[index] + drift[index], mood


def _put(sheet: np.ndarray, ink: np.ndarray, token: str, x: float, y: float, em: int, rng: np.random.Generator) -> None:
    freedom = 1 / len(token)
    turn = rng.normal(1, 3.4) * freedom - 90 * _is_turned(token)
    x += em * (0.3 * (token in _PAUSES) + rng.normal(0, 0.025))
    centre = np.array(ink.shape[::-1]) / 2
    matrix = cv2.getRotationMatrix2D(tuple(centre), turn, 1)
    area = Bounds(0, 0, 0, 0).grown(max(ink.shape) // 2).moved(round(x), round(y)).clipped(Bounds.of(sheet))
    matrix[:, 2] += (x - area.left, y - area.top) - centre
    sheet[area.slices] = np.maximum(sheet[area.slices], cv2.warpAffine(ink, matrix, (area.width, area.height)))
