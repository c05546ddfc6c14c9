"""Finding a batch's photos among the masks, earlier results and other files that share their folders."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from core_models.checksums import sha256
from core_models.errors import InputError
from desktop_app.batch.folders import identity, walk
from desktop_app.batch.item import UsageError
from desktop_app.batch.operations import Operation
from desktop_app.batch.results import Origin, read_origin
from desktop_app.batch.sidecars import masked_stems

LeftOut = Literal["not images", "masks", "earlier results"]
_OTHER_PHOTO_SUFFIXES = re.compile(r"\.(xcf|kra|afphoto|exr|hdr|tga|pcx|pcd|pict?|pct|p[bgpn]m|jxr|wdp|djvu?)")
"""Pictures that Danqing cannot read. They fail by name, so that nobody takes the batch for complete."""


@dataclass(frozen=True, slots=True)
class Input:
    path: Path
    relative: Path
    """Its path under the folder it was found in."""
    is_named: bool = False
    """The user gave this very file, and not a folder that holds it."""
    error: InputError | None = None
    """Set for a folder that cannot be listed."""


def find_inputs(roots: Sequence[Path], out: Path, operation: Operation) -> tuple[list[Input], Counter[LeftOut]]:
    """Return the files to work on, in order, and a count of the others. The folder `out` is not searched."""
    found: list[Input] = []
    for root in roots:
        if not root.exists():
            raise UsageError("{name} does not exist.", name=root)
        if not root.is_dir():
            found.append(Input(root, Path(root.name), is_named=True))
            continue
        for path, error in walk(root, skip=out):
            found.append(Input(path, path.relative_to(root) if path != root else root, error=error))
    images = [each for each in found if each.is_named or each.error or _is_image(each.path, operation)]
    photos = _without_masks(images, roots, operation.sidecars if ".png" in operation.sidecar_suffixes else None)
    originals = _without_results(photos, operation.action)
    return originals, Counter[LeftOut](
        {
            "not images": len(found) - len(images),
            "masks": len(images) - len(photos),
            "earlier results": len(photos) - len(originals),
        }
    )


def _is_image(path: Path, operation: Operation) -> bool:
    suffix = path.suffix.lower()
    return suffix in operation.suffixes or bool(_OTHER_PHOTO_SUFFIXES.fullmatch(suffix))


def _without_masks(inputs: list[Input], roots: Sequence[Path], masks: Path | None) -> list[Input]:
    """Leave out `x-mask.png` beside a photo `x`, and the mask file or folder `masks` if it lies in an input folder."""
    stems = {(each.path.parent, each.path.stem.casefold()) for each in inputs}
    masks_key = identity(masks) if masks else None
    is_inside = masks_key is not None and masks_key not in map(identity, roots)
    identity_of_folder = cache(identity)

    def is_mask(each: Input) -> bool:
        folders = each.path.parents[: len(each.relative.parts) - 1]
        if is_inside and not each.is_named and masks_key in (identity(each.path), *map(identity_of_folder, folders)):
            return True
        may_be_mask = masks is not None or (each.path.suffix.lower() == ".png" and not each.is_named)
        return may_be_mask and any((each.path.parent, stem) in stems for stem in masked_stems(each.path))

    return [each for each in inputs if each.error or not is_mask(each)]


def _without_results(inputs: list[Input], action: str) -> list[Input]:
    """Leave out a result whose source is an input too, or which lies among originals and has had this same `action`.

    So results do not multiply, and yet a folder of repaired results can be colorized.
    """
    results: dict[Path, Origin] = {}
    by_stem: dict[str, list[Path]] = defaultdict(list)
    for each in inputs:
        by_stem[each.path.stem.casefold()].append(each.path)
        if not each.is_named and (origin := read_origin(each.path)):
            results[each.path] = origin
    has_originals = any(not (each.is_named or each.error or each.path in results) for each in inputs)
    checksum = cache(sha256)

    def is_left_out(path: Path, origin: Origin) -> bool:
        if has_originals and origin.action == action:
            return True
        # Only namesakes are hashed: `x.tif` for `x.png`, `x-p2.tif` or `x-repaired.tif`.
        stem = path.stem.casefold()
        stems = [stem[: end.start()] for end in re.finditer("-|$", stem)]
        for other in (other for name in stems for other in by_stem.get(name, []) if other != path):
            with suppress(OSError):
                # The window's exports record no source.
                if checksum(other) == origin.source_sha256 if origin.recipe else other not in results:
                    return True
        return False

    return [each for each in inputs if not (each.path in results and is_left_out(each.path, results[each.path]))]
