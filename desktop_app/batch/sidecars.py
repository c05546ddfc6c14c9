"""Matching masks and hints to photos by name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from core_models.errors import InputError
from core_models.imaging.reading import IMAGE_SUFFIXES
from desktop_app.batch.folders import identity, walk
from desktop_app.batch.item import Item, UsageError

_MASK_NAME = re.compile(r"(?P<page>(?P<document>.+?)(-p[0-9]+)?)[-_]mask")


def masked_stems(path: Path) -> set[str]:
    """Return the casefolded stems of the photos that `path` is named as a mask for: `x` for `x-mask.png`."""
    match = _MASK_NAME.fullmatch(path.stem.casefold())
    return set(match.group("page", "document")) if match else set()


class Sidecars:
    """The masks or hints of a batch: one file for all, or a folder in which `x`, `x-mask` or `x-hints` serves `x`."""

    def __init__(self, root: Path | None, suffixes: Sequence[str], items: Iterable[Item]) -> None:
        self._root = root
        self._are_masks = not set(suffixes).isdisjoint(IMAGE_SUFFIXES)
        self._endings = ("-mask", "_mask") if self._are_masks else ("-hints", "_hints")
        sources = {item.source for item in items}
        self._photo_stems = Counter(source.stem.casefold() for source in sources)
        self._by_name: dict[tuple[Path, str], list[Path]] = defaultdict(list)
        self._unreadable: dict[Path, InputError] = {}
        self.paths = [root] if root and not root.is_dir() else []
        """Every file that may serve as a sidecar."""
        if root and not root.exists():
            raise UsageError("{name} does not exist.", name=root)
        if root and root.is_dir():
            self._index(root, suffixes, sources)

    def _index(self, root: Path, suffixes: Sequence[str], sources: set[Path]) -> None:
        photos = {identity(source) for source in sources}
        photo_folders = {identity(folder) for folder in {source.parent for source in sources}}
        for path, error in walk(root):
            if error:
                self._unreadable[path] = error
            elif path.suffix.lower() in suffixes and identity(path) not in photos:
                # Among the photos, `x.jpg` is a copy or a result of `x.tif`: only its name makes a file a mask there.
                if self._are_masks and not masked_stems(path) and identity(path.parent) in photo_folders:
                    continue
                self.paths.append(path)
                self._by_name[path.parent, path.stem.casefold()].append(path)

    def find(self, item: Item) -> Path | None:
        """Return the item's sidecar, if it has one. Raises InputError if that cannot be decided.

        A page's own file (`name-p2`) comes before its document's, and the same subfolder before the top one.
        The top one serves a subfolder's photo only if no other input has its stem.
        """
        if self._root is None or not self._root.is_dir():
            return self._root
        stem = item.source.stem.casefold()
        mirrored = self._root / item.relative.parent
        for folder, error in self._unreadable.items():
            if mirrored.is_relative_to(folder):
                raise InputError(error.template, **error.values)
        for name in [stem] if item.page is None else [f"{stem}-p{item.page + 1}", stem]:
            for folder in [mirrored, self._root] if self._photo_stems[stem] == 1 else [mirrored]:
                match self._named_for(name, folder):
                    case [path]:
                        return path
                    case [first, second, *_]:
                        raise InputError(
                            "Both {first} and {second} match {name}.",
                            first=first.name,
                            second=second.name,
                            name=item.label,
                        )
        return None

    def _named_for(self, name: str, folder: Path) -> list[Path]:
        # Where a photo is itself called `gas-mask`, the file of that name is its mask, and not that of `gas`.
        stems = [name + ending for ending in self._endings if name + ending not in self._photo_stems]
        explicit = [path for stem in stems for path in self._by_name.get((folder, stem), [])]
        return explicit or self._by_name.get((folder, name), [])
