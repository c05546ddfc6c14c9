"""Which files a batch reads and writes, settled before any work starts."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from core_models.checksums import sha256
from core_models.errors import InputError
from core_models.imaging import count_pages
from core_models.imaging.writing import FORMAT_SUFFIXES, format_of
from desktop_app.batch.folders import identity
from desktop_app.batch.inputs import Input, LeftOut, find_inputs
from desktop_app.batch.item import Item, UsageError
from desktop_app.batch.operations import Operation
from desktop_app.batch.results import read_origin
from desktop_app.batch.sidecars import Sidecars
from desktop_app.projects.openraster import SUFFIX


@dataclass(frozen=True)
class Plan:
    items: list[Item]
    sidecars: Sidecars
    folder: Path | None
    """Where the results and the report go; None for a single file."""
    left_out: Counter[LeftOut]
    """How many of the files that were found are not inputs, by reason."""
    inputs: Container[object]
    """The identities of all the files that it reads."""


def plan_batch(
    operation: Operation, roots: Sequence[Path], out: Path, file_format: str | None, to_folder: bool
) -> Plan:
    """Plan a batch on `roots`, or raise UsageError. With `to_folder`, `out` is a folder even for one file."""
    inputs, left_out = find_inputs(roots, out, operation)
    is_single = len(roots) == 1 and not roots[0].is_dir() and not to_folder
    is_single &= not operation.splitter or (bool(format_of(out)) and not out.is_dir())
    if not is_single and out.exists() and not out.is_dir():
        raise UsageError("{name} is a file, and several results need a folder.", name=out)
    out_is_file = is_single and not out.is_dir()
    if out_is_file and not out.suffix and not file_format:
        raise UsageError("{name} is neither a folder nor a file name with a suffix such as .png.", name=out)
    items = []
    for each in inputs:
        target = out if out_is_file else out / each.relative
        lossless = "png" if operation.is_exact and not out_is_file and format_of(target) == "jpeg" else None
        items += _pages(each, target if each.error else _with_format(target, file_format or lossless))
    if not items:
        raise UsageError("There are no images in {name}.", name=", ".join(map(str, roots)))
    own_outputs = _own_outputs(items)
    left_out["earlier results"] += len(own_outputs)
    items = [item for item in items if item.source not in own_outputs]
    if operation.splitter:
        _check_print_names(items)
    sidecars = Sidecars(operation.sidecars, operation.sidecar_suffixes, items)
    read = {identity(path) for path in (*(item.source for item in items), *sidecars.paths, *operation.references)} - {
        None
    }
    _check_outputs(items, read)
    return Plan(items, sidecars, None if is_single else out, left_out, read)


def _with_format(path: Path, file_format: str | None) -> Path:
    wanted = file_format or format_of(path) or "png"
    return path if format_of(path) == wanted else path.with_suffix(FORMAT_SUFFIXES[wanted][0])


def _pages(source: Input, output: Path) -> list[Item]:
    path, relative = source.path, source.relative
    try:
        count = 1 if source.error or path.suffix.lower() == SUFFIX else count_pages(path)
    except InputError as error:  # A new error, as this one's traceback would keep the file's contents in memory.
        return [Item(path, relative, None, output, InputError(error.template, **error.values))]
    if count == 1:
        return [Item(path, relative, None, output, source.error)]
    return [Item(path, relative, page, output.with_stem(f"{output.stem}-p{page + 1}")) for page in range(count)]


def _own_outputs(items: Sequence[Item]) -> set[Path]:
    """Return the sources that an earlier run of this same batch wrote, or began to write, beside its inputs."""
    sources, found = {identity(item.source): item.source for item in items}, set()
    for item in items:
        key = identity(item.output)
        if key and key in sources and key != identity(item.source):
            with suppress(OSError):
                origin = read_origin(item.output)
                if not item.output.stat().st_size or (origin and origin.source_sha256 == sha256(item.source)):
                    found.add(sources[key])
    return found


def _check_print_names(items: Sequence[Item]) -> None:
    """How many prints a scan holds is not known yet, so no other result may be named like one of them."""
    scans = {str(item.output).casefold(): item for item in items}
    for item in items:
        stem = re.sub(r"(?<=.)-print[0-9]+$", "", item.output.stem.casefold())
        if (scan := scans.get(str(item.output.with_stem(stem)).casefold(), item)) is not item:
            raise UsageError(
                "{first} and {second} would both become {name}.",
                first=scan.source,
                second=item.source,
                name=item.output,
            )


def _check_outputs(items: Sequence[Item], inputs: Container[object]) -> None:
    claimed: dict[str, Item] = {}
    for item in (item for item in items if not item.error):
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
