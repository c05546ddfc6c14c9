"""Training images, read one at a time from folders, zips and HDF5 files."""

import hashlib
import io
import logging
import os
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path, PurePath
from typing import Any

import cv2
import numpy as np

from core_models.atomic import atomic_write
from core_models.errors import InputError
from core_models.imaging.reading import IMAGE_SUFFIXES, decode_picture
from trainers.records import LOG, SAMPLES

_HDF5_SUFFIXES = (".h5", ".hdf5")
_ZIP_ENCRYPTED_FLAG = 1
_ZIP_DEFLATE64 = 9
_ATTEMPTS = 200
"""Drawing gives up after this many unusable images in a row."""
_DIGEST_SAMPLE = 256
_KEPT_BYTES = 2**30
"""Each image of a pool stays in memory if it fits its share of this. So a large set takes none."""
_READ_ERRORS = (InputError, OSError, zipfile.BadZipFile, zlib.error)
log = logging.getLogger(__name__)

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True, slots=True)
class Source:
    root: Path
    name: str
    """Its path in the folder or zip. In an HDF5 file, its label and its index."""

    @property
    def key(self) -> str:
        """An identifier that is the same wherever the data is mounted."""
        return hashlib.sha1(f"{self.root.name}/{self.name}".encode()).hexdigest()

    @property
    def label(self) -> str:
        """Its subfolder; empty if it has none."""
        return self.name.rpartition("/")[0]

    def read(self) -> np.ndarray:
        """Return the image as the app sees it: upright, colour-managed sRGB, uint8 (H, W, 3)."""
        stored = self.stored()
        return stored if isinstance(stored, np.ndarray) else decode_picture(io.BytesIO(stored), self.name).srgb8()

    def stored(self) -> bytes | np.ndarray:
        """Return the encoded file, or the pixels if an HDF5 file holds those."""
        if self.root.is_dir():
            return (self.root / self.name).read_bytes()
        if self.root.suffix.lower() in _HDF5_SUFFIXES:
            stored = _open_hdf5(self.root, os.getpid())["images"][int(self.name.rpartition("/")[2])]
            return stored if stored.ndim == 3 else stored.tobytes()
        return _open_zip(self.root, os.getpid()).read(self.name)


# Cached by process too, as forked loaders would share one file position.
@cache
def _open_zip(path: Path, process: int) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


@cache
def _open_hdf5(path: Path, process: int) -> Any:
    import h5py

    return h5py.File(path)


def list_sources(roots: Sequence[Path]) -> list[Source]:
    """Return the images in these folders, zips and HDF5 files, in a fixed order."""
    sources = []
    for root in roots:
        if root.is_file() and root.suffix.lower() in _HDF5_SUFFIXES:
            images = _hdf5_names(root)
        else:
            images = sorted(name for name in _file_names(root) if _is_image(PurePath(name)))
        if not images:
            raise InputError("{root} holds no images in a format that Danqing reads.", root=root)
        sources += [Source(root, name) for name in images]
    return sources


def data_digest(sources: Sequence[Source]) -> str:
    """Return a hash of every image's name and of the contents of an even sample, as there may be millions."""
    digest = hashlib.sha256("".join(source.key for source in sources).encode())
    for source in sources[:: len(sources) // _DIGEST_SAMPLE + 1]:
        with suppress(*_READ_ERRORS):  # Training skips it too.
            digest.update(bytes(source.stored()))
    return digest.hexdigest()


def _file_names(root: Path) -> list[str]:
    if root.is_dir():
        found = ((Path(folder).relative_to(root), names) for folder, _, names in os.walk(root, followlinks=True))
        # A run's own sample sheet is not data, should its --out lie inside the folder.
        found = ((folder, [name for name in names if name != SAMPLES or LOG not in names]) for folder, names in found)
        return [(folder / name).as_posix() for folder, names in found for name in names]
    if not zipfile.is_zipfile(root):
        raise InputError("{root} is not a folder, a zip or an HDF5 file.", root=root)
    entries = _open_zip(root, os.getpid()).infolist()
    if any(entry.flag_bits & _ZIP_ENCRYPTED_FLAG or entry.compress_type == _ZIP_DEFLATE64 for entry in entries):
        raise InputError("{root} is encrypted or packed with Deflate64; unpack it to a folder.", root=root)
    return [entry.filename for entry in entries]


def _hdf5_names(root: Path) -> list[str]:
    if not find_spec("h5py"):
        raise InputError("HDF5 files need the “train” extra: run “python run.py add train”.")
    import h5py

    file = _open_hdf5(root, os.getpid()) if h5py.is_hdf5(root) else {}
    images: Any = file.get("images")
    labels = file.get("labels")
    is_usable = isinstance(images, h5py.Dataset) and (
        (images.ndim, images.shape[3:], images.dtype) == (4, (3,), np.uint8)
        or h5py.check_vlen_dtype(images.dtype) == "u1"
    )
    if not is_usable or not (labels is None or (labels.shape == images.shape[:1] and labels.dtype.kind in "iu")):
        raise InputError(
            "{root} needs a dataset “images”, of N × H × W × 3 bytes or N encoded files, and may have N “labels”.",
            root=root,
        )
    numbers = [-1] * len(images) if labels is None else labels[:].tolist()
    return [f"{label}/{index}" if label >= 0 else str(index) for index, label in enumerate(numbers)]


def _is_image(path: PurePath) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES and not path.name.startswith(".")


def split(sources: Sequence[Source]) -> tuple[list[Source], list[Source]]:
    """Return the training and validation images. About one in forty is held out, always the same ones."""
    if len(sources) < 2:
        raise InputError("Training needs at least two images, as one is held out for validation.")
    ordered = sorted(sources, key=lambda source: source.key)
    held_out = max(len(ordered) // 40, 1)
    return ordered[held_out:], ordered[:held_out]


def centre_square(rgb: np.ndarray, size: int) -> np.ndarray:
    side = min(rgb.shape[:2])
    top, left = ((length - side) // 2 for length in rgb.shape[:2])
    method = cv2.INTER_AREA if side > size else cv2.INTER_CUBIC
    return cv2.resize(rgb[top : top + side, left : left + side], (size, size), interpolation=method)


def _read_rgb(source: Source) -> Arrays:
    return {"rgb": source.read()}


def _cache_name(source: Source) -> str:
    # Two folders of one name may hold files of one name, so the key alone will not do.
    return f"{source.key}-{zlib.crc32(bytes(source.root.absolute())):08x}.npz"


class Pool:
    """Draws random prepared images, skipping the unreadable ones and those for which `prepare` returns None.

    The arrays that it gives are shared, and must not be changed.
    """

    def __init__(
        self,
        sources: Sequence[Source],
        prepare: Callable[[Source], Arrays | None] = _read_rgb,
        cache_folder: Path | None = None,
    ) -> None:
        self.sources = sources
        self._prepare = prepare
        self._cache_folder = cache_folder
        self._kept: dict[Source, Arrays | None] = {}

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
        if source in self._kept:
            return self._kept[source]
        arrays = self._load(source)
        if arrays is None or sum(each.nbytes for each in arrays.values()) * len(self.sources) <= _KEPT_BYTES:
            self._kept[source] = arrays
        return arrays

    def _load(self, source: Source) -> Arrays | None:
        cached = self._cache_folder / _cache_name(source) if self._cache_folder else None
        if cached and cached.exists():
            with np.load(cached) as stored:
                return dict(stored)
        try:
            arrays = self._prepare(source)
        except _READ_ERRORS as error:
            log.warning("Skipping %s in %s: %s", source.name, source.root, error)
            arrays = None
        if arrays is not None and cached:
            cached.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(cached) as file:
                np.savez(file, allow_pickle=False, **arrays)
        return arrays


def split_pools(
    sources: Sequence[Source],
    prepare: Callable[[Source], Arrays | None] = _read_rgb,
    cache_folder: Path | None = None,
) -> tuple[Pool, Pool]:
    """Return the training and validation pools. A small set has more held out, until one of those is usable."""
    training, held_out = split(sources)
    validation = Pool(held_out, prepare, cache_folder)
    while not any(map(validation.get, held_out[:_ATTEMPTS])) and len(training) > 1 and len(held_out) < _ATTEMPTS:
        held_out.append(training.pop(0))
    return Pool(training, prepare, cache_folder), validation
