"""Listing the files under a folder, and telling when two paths are the same file."""

import os
from collections.abc import Hashable, Iterator
from pathlib import Path

from core_models.errors import InputError

_SYSTEM_FOLDERS = ("__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information", "lost+found")


def identity(path: Path) -> Hashable | None:
    """Return a key that is equal for every name of a file, through links of either kind; None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    # On Windows, some network drives give every file the number 0.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(os.path.realpath(path))


def walk(root: Path, skip: Path | None = None) -> Iterator[tuple[Path, InputError | None]]:
    """Yield each visible file under `root` in order, with None, and each folder that cannot be listed, with why.

    Links are followed, but no folder is entered twice. The folder `skip` is not entered.
    """
    seen = {identity(root), identity(skip) if skip else None}
    errors: list[OSError] = []
    for folder, subfolders, names in os.walk(root, onerror=errors.append, followlinks=True):
        visible = sorted(name for name in subfolders if not name.startswith(".") and name not in _SYSTEM_FOLDERS)
        subfolders.clear()
        for name in visible:
            # A folder that cannot be examined is tried anyway, so that its error is reported.
            if (key := identity(Path(folder, name))) is None or key not in seen:
                seen.add(key)
                subfolders.append(name)
        yield from ((Path(folder, name), None) for name in sorted(names) if not name.startswith("."))
    for error in errors:
        path = Path(error.filename)
        yield path, InputError("{name} cannot be opened: {cause}.", name=path, cause=error.strerror)
