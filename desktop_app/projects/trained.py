"""The styles that the user has trained. Projects name weights by checksum, so each is a copy that never changes."""

import re
import shutil
from pathlib import Path

from core_models.checksums import sha256
from core_models.hub import WEIGHTS_FILE

_FOLDER = "trained styles"
_UNFINISHED = re.compile(r" \(\d+%\)$")


def keep_style(home: Path, weights: Path, name: str, done: float) -> Path:
    """Copy the weights of a run, of which the share `done` is over, and return the copy."""
    kept = home / _FOLDER / sha256(weights)[:12] / (f"{name} ({done:.0%})" if done < 1 else name) / WEIGHTS_FILE
    kept.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(weights, kept)
    return kept


def kept_styles(home: Path) -> list[Path]:
    """Return the latest weights of each name."""
    by_age = sorted((home / _FOLDER).glob(f"*/*/{WEIGHTS_FILE}"), key=lambda path: path.stat().st_mtime_ns)
    return list({_UNFINISHED.sub("", path.parent.name): path for path in by_age}.values())


def picture_of(weights: Path) -> Path:
    """Return where a picture of the paintings is kept, for the style's tile."""
    return weights.with_name("paintings.png")
