"""One result for each print on a scan. A scan is searched in its turn: a box of them would take minutes to read."""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from core_models.errors import InputError
from core_models.imaging import Picture, read_picture
from core_models.prepare.geometry import Geometry
from core_models.prepare.prints import find_prints
from desktop_app.batch.item import Item
from desktop_app.batch.results import format_recipe, read_origin

_COUNT = re.compile(r" print=1/([0-9]{1,3})\b")


class Splitter:
    """It keeps the latest scan, so that this is decoded once for all its prints."""

    def __init__(self) -> None:
        self._search = lru_cache(1)(_search)

    def items_for(self, item: Item, source_sha256: str | None) -> list[Item]:
        """Return an item for each print. Given the scan's checksum, an earlier run's count saves decoding it."""
        count = _earlier_count(item, source_sha256) if source_sha256 else 0
        count = count or len(self._scan(item)[1]) or 1
        outputs = [_output(item, part) for part in range(count)] if count > 1 else [item.output]
        return [replace(item, output=output, part=part, parts=count) for part, output in enumerate(outputs)]

    def read(self, item: Item) -> tuple[Picture, Geometry | None]:
        """Return an item's scan, and where its print lies; None if the scan is one photo."""
        scan, prints = self._scan(item)
        if item.part == item.parts - 1:
            self._search.cache_clear()
        if item.parts and item.parts != (len(prints) or 1):
            raise InputError("{name} now shows another number of prints; overwrite its results.", name=item.relative)
        return scan, prints[item.part] if prints else None

    def _scan(self, item: Item) -> tuple[Picture, list[Geometry]]:
        return self._search(item.source, item.page or 0, item.source.stat().st_mtime_ns)


def print_name(stem: str, part: int) -> str:
    return f"{stem}-print{part + 1}"


def _output(item: Item, part: int) -> Path:
    return item.output.with_stem(print_name(item.output.stem, part))


def _search(path: Path, page: int, _modified: int) -> tuple[Picture, list[Geometry]]:
    scan = read_picture(path, page)
    return scan, find_prints(scan)


def _earlier_count(item: Item, source_sha256: str) -> int:
    for path in (_output(item, 0), item.output):
        recipe = (origin := read_origin(path)) and origin.recipe
        if (
            recipe
            and recipe.startswith(format_recipe(source_sha256, item.page, ""))
            and (count := _COUNT.search(recipe))
        ):
            return int(count[1])
    return 0
