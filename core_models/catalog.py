"""Where the bundled files are, and which weights a name or a path means. Loads no torch."""

import hashlib
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from core_models.errors import ModelError

BUNDLED_MODELS = {
    "colorize": ("colorize-dinov2", "colorize-global", "colorize-dense"),
    "repair": ("repair-rn",),
    "landscape": ("landscape-spade",),
}
"""The first of each is its task's default."""
NEEDS_ENCODER = "colorize-dinov2"


def asset(*parts: str) -> Path:
    return Path(str(files("danqing_assets"))).joinpath(*parts)


@dataclass(frozen=True)
class ModelFile:
    path: Path
    name: str
    """The file's stem and the start of its SHA-256, as results and reports record it."""

    @staticmethod
    def at(path: Path) -> "ModelFile":
        with path.open("rb") as file:
            return ModelFile(path, f"{path.stem}@{hashlib.file_digest(file, 'sha256').hexdigest()[:12]}")


def find_model(task: str, model: str | Path | None = None) -> ModelFile:
    """Resolve a bundled model's name, a weights file, or None for the task's default."""
    bundled = BUNDLED_MODELS[task]
    model = model or bundled[0]
    path = asset("weights", f"{model}.safetensors") if model in bundled else Path(model)
    try:
        return ModelFile.at(path)
    except OSError as error:
        raise ModelError(
            "{model} is neither a readable weights file nor a bundled model for this job ({bundled}).",
            model=model,
            bundled=", ".join(bundled),
        ) from error
