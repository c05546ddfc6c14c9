from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from core_models.errors import InputError
from desktop_app.batch.plan import Item, UsageError, files_under


class Sidecars:
    """The masks or hints of a batch: one file for all, or a folder matched by stem."""

    def __init__(self, root: Path | None, suffixes: Sequence[str]) -> None:
        if root and not root.exists():
            raise UsageError("{name} does not exist.", name=root)
        self.root = root
        self.paths = [root] if root else []
        self._by_stem: dict[str, list[Path]] = defaultdict(list)
        if root and root.is_dir():
            self.paths = [path for path in files_under(root) if path.suffix.lower() in suffixes]
            for path in self.paths:
                self._by_stem[path.stem.casefold()].append(path)

    def find(self, item: Item, is_only_one: bool) -> Path | None:
        """A page's own file (`name-p2`) comes before its document's, and the same subfolder before the top one.

        The top one serves a subfolder's photo only if that is the only input with its stem.
        """
        if self.root is None or not self.root.is_dir():
            return self.root
        stem = item.source.stem.casefold()
        mirrored = self.root / item.relative.parent
        for name in [stem] if item.page is None else [f"{stem}-p{item.page + 1}", stem]:
            for folder in [mirrored, self.root] if is_only_one else [mirrored]:
                match [path for path in self._by_stem.get(name, []) if path.parent == folder]:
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
