"""Training images, read one at a time from folders and zips."""

import hashlib
import io
import logging
import os
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePath

import numpy as np
from PIL import Image, ImageOps

from core_models.atomic import atomic_write
from core_models.errors import InputError

SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff"}
_ATTEMPTS = 200
log = logging.getLogger(__name__)

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Source:
    root: Path
    name: str

    @property
    def key(self) -> str:
        """The same wherever the data is mounted."""
        return hashlib.sha1(f"{self.root.name}/{self.name}".encode()).hexdigest()

    def read(self) -> np.ndarray:
        """Upright RGB, uint8."""
        is_folder = self.root.is_dir()
        data = (self.root / self.name).read_bytes() if is_folder else _open_zip(self.root, os.getpid()).read(self.name)
        image = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
        if image.mode.startswith("I;16"):
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        return np.array(image.convert("RGB"))


@cache
def _open_zip(path: Path, process: int) -> zipfile.ZipFile:
    """Cached by process too, as forked loaders would share one file position."""
    return zipfile.ZipFile(path)


def list_sources(roots: Sequence[Path]) -> list[Source]:
    sources = []
    for root in roots:
        if root.is_dir():
            names = [path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()]
        elif zipfile.is_zipfile(root):
            names = _open_zip(root, os.getpid()).namelist()
        else:
            raise InputError("{root} is neither a folder nor a zip file.", root=root)
        images = sorted(name for name in names if _is_image(PurePath(name)))
        if not images:
            raise InputError("{root} holds no images ({suffixes}).", root=root, suffixes=", ".join(sorted(SUFFIXES)))
        sources += [Source(root, name) for name in images]
    return sources


def _is_image(path: PurePath) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(".")


def split(sources: Sequence[Source]) -> tuple[list[Source], list[Source]]:
    """Training and validation images. About one in forty is held out, always the same ones."""
    if len(sources) < 2:
        raise InputError("Training needs at least two images, as one is held out for validation.")
    ordered = sorted(sources, key=lambda source: source.key)
    held_out = max(len(ordered) // 40, 1)
    return ordered[held_out:], ordered[:held_out]


class Pool:
    """Draws random prepared images, passing over the unreadable ones and those that `prepare` turns down."""

    def __init__(
        self,
        sources: Sequence[Source],
        prepare: Callable[[Source], Arrays | None] = lambda source: {"rgb": source.read()},
        cache_folder: Path | None = None,
    ) -> None:
        self.sources = sources
        self._prepare = prepare
        self._cache_folder = cache_folder
        self._unusable: set[Source] = set()

    def draw(self, rng: np.random.Generator) -> Arrays:
        for _ in range(_ATTEMPTS):
            if (arrays := self.get(self.sources[int(rng.integers(len(self.sources)))])) is not None:
                return arrays
        raise InputError(
            "None of {count} images drawn from {root} is readable and suitable.",
            count=_ATTEMPTS,
            root=self.sources[0].root,
        )

    def get(self, source: Source) -> Arrays | None:
        if source in self._unusable:
            return None
        cached = self._cache_folder / f"{source.key}.npz" if self._cache_folder else None
        if cached and cached.exists():
            with np.load(cached) as stored:
                return dict(stored)
        try:
            arrays = self._prepare(source)
        except (OSError, SyntaxError, zipfile.BadZipFile, Image.DecompressionBombError) as error:
            log.warning("Skipping %s in %s: %s", source.name, source.root, error)
            arrays = None
        if arrays is None:
            self._unusable.add(source)
        elif cached:
            cached.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(cached) as file:
                np.savez(file, allow_pickle=False, **arrays)
        return arrays
