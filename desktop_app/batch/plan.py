"""Which files a batch reads and writes, settled before any work starts."""

import os
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from core_models.errors import DanqingError, InputError
from core_models.imaging import count_pages
from core_models.imaging.writing import FORMAT_SUFFIXES, format_of
from core_models.imaging.xmp import is_result
from desktop_app.projects.openraster import SUFFIX

_SYSTEM_FOLDERS = ("__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information")


class UsageError(DanqingError):
    """A batch that cannot start as it was asked for."""


@dataclass(frozen=True, slots=True)
class Item:
    source: Path
    relative: Path
    """Its path under the folder it was found in."""
    page: int | None
    """From 0; None for a file of one page."""
    output: Path

    @property
    def label(self) -> str:
        return str(self.relative) if self.page is None else f"{self.relative} (p{self.page + 1})"


@dataclass
class Plan:
    items: list[Item] = field(default_factory=list)
    folder: Path | None = None
    """Where the results and the report go; None for a single file."""
    passed_over: int = 0


def plan_batch(
    inputs: Sequence[Path],
    out: Path,
    suffixes: Sequence[str],
    file_format: str | None,
    also_read: Iterable[Path],
    to_folder: bool,
    is_exact: bool,
) -> Plan:
    """`also_read` are masks and hints, which are inputs too. With `to_folder`, `out` is a folder even for one file.

    With `is_exact`, a JPEG input gives a PNG unless `out` or `file_format` says otherwise.
    """
    for path in inputs:
        if not path.exists():
            raise UsageError("{name} does not exist.", name=path)
    single = len(inputs) == 1 and not inputs[0].is_dir() and not to_folder
    if not single and out.exists() and not out.is_dir():
        raise UsageError("{name} is a file, and several results need a folder.", name=out)
    plan = Plan(folder=None if single else out)
    for root in inputs:
        for source in files_under(root, skip=out) if root.is_dir() else [root]:
            if source != root and source.suffix.lower() not in suffixes:
                plan.passed_over += 1
                continue
            relative = source.relative_to(root) if source != root else Path(source.name)
            is_named = single and not out.is_dir()
            target = _named_output(out, file_format) if is_named else out / relative
            lossless = "png" if is_exact and not is_named and format_of(target) == "jpeg" else None
            plan.items += _pages(source, relative, _with_format(target, file_format or lossless))
    if not plan.items:
        raise UsageError("There are no images in {name}.", name=", ".join(map(str, inputs)))
    if out.is_dir() and any(out.resolve().is_relative_to(root.resolve()) for root in inputs):
        # That folder was not searched, but what Danqing did not make there is the user's own.
        also_read = [*also_read, *(item.output for item in plan.items if not is_result(item.output))]
    _check_outputs(plan.items, also_read)
    return plan


def files_under(root: Path, skip: Path | None = None) -> Iterator[Path]:
    """In order, less hidden files, and less the folder `skip` so that results never become inputs."""

    def refuse(error: OSError) -> None:
        raise UsageError("{name} cannot be opened: {cause}.", name=error.filename, cause=error.strerror)

    seen = {identity(root), identity(skip) if skip else None}
    for folder, folders, names in os.walk(root, onerror=refuse, followlinks=True):
        visible = sorted(name for name in folders if not name.startswith(".") and name not in _SYSTEM_FOLDERS)
        folders.clear()
        for name in visible:
            if (found := identity(Path(folder, name))) not in seen:
                seen.add(found)
                folders.append(name)
        yield from (Path(folder, name) for name in sorted(names) if not name.startswith("."))


def identity(path: Path) -> tuple[int, int] | None:
    """The same for every name of a file, through links of either kind; None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _named_output(out: Path, file_format: str | None) -> Path:
    if not out.suffix and not file_format:
        raise UsageError("{name} is neither a folder nor a file name with a suffix such as .png.", name=out)
    return out


def _with_format(path: Path, file_format: str | None) -> Path:
    wanted = file_format or format_of(path) or "png"
    return path if format_of(path) == wanted else path.with_suffix(FORMAT_SUFFIXES[wanted][0])


def _pages(source: Path, relative: Path, output: Path) -> list[Item]:
    try:
        count = 1 if source.suffix.lower() == SUFFIX else count_pages(source)
    except InputError:
        count = 1  # It fails in its turn, and the report says why.
    if count == 1:
        return [Item(source, relative, None, output)]
    return [Item(source, relative, page, output.with_stem(f"{output.stem}-p{page + 1}")) for page in range(count)]


def _check_outputs(items: Sequence[Item], also_read: Iterable[Path]) -> None:
    inputs = {identity(path) for path in (*(item.source for item in items), *also_read)} - {None}
    claimed: dict[str, Item] = {}
    for item in items:
        if identity(item.output) in inputs:
            raise UsageError("{name} is an input, and an input is never replaced.", name=item.output)
        # Windows, macOS and most memory cards take names that differ only in case or accents' form for one name.
        key = unicodedata.normalize("NFC", os.path.realpath(item.output)).casefold()
        if (first := claimed.setdefault(key, item)) is not item:
            raise UsageError(
                "{first} and {second} would both become {name}.",
                first=first.source,
                second=item.source,
                name=item.output,
            )
