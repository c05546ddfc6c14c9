"""The registry of model architectures, and which weights a name or a path means. Loads no torch."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

import safetensors

from core_models.checksums import sha256
from core_models.errors import ModelError
from core_models.hub import DINOV2, Download, cached, snapshot_folder
from core_models.settings import tr_noop

WEIGHTS_FORMAT = 1
_BUNDLED_LICENSE = tr_noop("Non-commercial use only")
_UNKNOWN_LICENSE = tr_noop("The terms of its training data")
_DAMAGE_ENCODER = replace(
    DINOV2,
    failure=tr_noop(
        "Finding damage needs the {repo} encoder ({megabytes} MB), and it could not be downloaded ({cause}). Connect "
        "and try again, or run “danqing models fetch --to FOLDER” on a connected machine and choose that folder here "
        "(on the command line, with --encoder FOLDER). A brushed mask is repaired without it."
    ),
)


@dataclass(frozen=True)
class Architecture:
    """What one kind of network can do, and where its code is."""

    task: str
    name: str
    """As its weights files record it."""
    loader: str
    """`module:callable`. It takes the weights' path, a device and a folder for each download, and returns the task's
    interface: a `ColorModel`, `RepairModel` or `LandscapeModel`."""
    bundled: tuple[str, ...] = ()
    """The names of its weights in assets/weights."""
    source: str = "Danqing"
    """Whose design it is."""
    downloads: tuple[Download, ...] = ()
    ignores: tuple[str, ...] = ()
    """The fields of its task's settings that have no effect on it."""


ARCHITECTURES = (
    Architecture(
        "colorize",
        "colorize-dinov2-head",
        "core_models.colorize.dinov2:Dinov2Model",
        bundled=("colorize-dinov2",),
        downloads=(DINOV2,),
    ),
    Architecture(
        "colorize",
        "colorize-global-unet",
        "core_models.papers.wan_global_unet:load",
        bundled=("colorize-global",),
        source="Wan, Wang, Zhang, Li and Chen",
    ),
    Architecture(
        "colorize",
        "colorize-dense-net",
        "core_models.papers.zhang_dense_net:load",
        bundled=("colorize-dense",),
        source="Zhang, Qin, Zeng and Li",
    ),
    Architecture("repair", "repair-region-norm", "core_models.repair.inpainting:load", bundled=("repair-rn",)),
    Architecture("repair", "repair-region-net", "core_models.papers.yu_region_net:load", source="Yu et al."),
    Architecture(
        "features", "feature-flow", "core_models.repair.features.candidates:Sampler", bundled=("repair-features",)
    ),
    Architecture(
        "landscape", "landscape-brush", "core_models.landscape.painting.brush:BrushModel", bundled=("landscape-spade",)
    ),
    Architecture("landscape", "landscape-spade-unet", "core_models.landscape.painting.format1:SpadeUNetModel"),
    Architecture(
        "landscape",
        "landscape-uspa-net",
        "core_models.landscape.painting.uspa:USpaModel",
        bundled=("landscape-uspa",),
        source="Lin, Chen and Ye",
        ignores=("style", "paper", "warm_hue", "cool_hue", "foliage_strength", "texture", "shores"),
    ),
    Architecture(
        "damage",
        "damage-unet",
        "core_models.damage.detector:Detector",
        bundled=("damage-unet",),
        downloads=(_DAMAGE_ENCODER,),
    ),
    Architecture("mend", "mend-unet", "core_models.damage.mender:load", bundled=("mend-unet",)),
)

BUNDLED_MODELS = {
    task: tuple(name for each in ARCHITECTURES if each.task == task for name in each.bundled)
    for task in dict.fromkeys(each.task for each in ARCHITECTURES)
}
"""Each task's bundled names. The first is its default."""

COMMUNITY = {
    "colorize": Architecture("colorize", "ddcolor", "core_models.community.ddcolor:DDColorModel", source="Kang et al."),
    "repair": Architecture("repair", "lama", "core_models.community.lama:load", source="Suvorov et al."),
}
"""For each task, what a weights file is taken for if no Danqing trainer wrote it. These need the community extra."""
PUBLISHED_MODELS = {
    "colorize": {
        name: Download("piddnad/DDColor-models", "main", "Apache 2.0", size, {f"ddcolor_{variant}.pth": None})
        for name, variant, size in (
            ("ddcolor-tiny", "paper_tiny", 220_000_000),
            ("ddcolor", "modelscope", 912_000_000),
            ("ddcolor-artistic", "artistic", 912_000_000),
        )
    }
}
"""Community weights by name, from their authors' repository. Not pinned: we have never had the files to check."""
PICKLE_SUFFIXES = (".pth", ".pt", ".ckpt", ".bin")


@dataclass(frozen=True)
class ModelFile:
    """A weights file, and what its model can do."""

    path: Path
    architecture: Architecture
    license: str
    origin: Download | None = None
    """Where the file comes from, if `path` is in the hub cache."""

    @cached_property
    def name(self) -> str:
        """See `recorded_name`. It is worked out on first use, as a large file takes a second to hash."""
        return recorded_name(self.path)

    @property
    def source(self) -> str:
        return self.architecture.source

    @property
    def downloads(self) -> tuple[Download, ...]:
        """What must be on this machine before the model can load."""
        return self.architecture.downloads + ((self.origin,) if self.origin else ())

    def honors(self, setting: str) -> bool:
        """Return whether the settings field of this name has any effect on the model's results."""
        return setting not in self.architecture.ignores


def asset(*parts: str) -> Path:
    """Return the path of a file in the installed assets folder."""
    return Path(str(files("danqing_assets"))).joinpath(*parts)


def has_community_extra() -> bool:
    return find_spec("spandrel_extra_arches") is not None


def model_names(task: str) -> tuple[str, ...]:
    """Return the names that `find_model` takes on this machine, the default first."""
    return BUNDLED_MODELS[task] + (tuple(PUBLISHED_MODELS.get(task, ())) if has_community_extra() else ())


def find_model(task: str, model: str | Path | None = None) -> ModelFile:
    """Describe a model's name, a weights file, or with None the task's default. Raise ModelError if it is no use."""
    bundled = BUNDLED_MODELS[task]
    model = model or bundled[0]
    if origin := PUBLISHED_MODELS.get(task, {}).get(str(model)):
        path = (cached(origin) or snapshot_folder(origin)) / next(iter(origin.files))
        return ModelFile(path, _community_architecture(task, str(model)), origin.license, origin)
    path = asset("weights", f"{model}.safetensors") if model in bundled else Path(model)
    if not (path.is_file() and os.access(path, os.R_OK)):
        raise ModelError(
            "{model} is neither a readable weights file nor a bundled model for this job ({bundled}).",
            model=model,
            bundled=", ".join(model_names(task)),
        )
    if task in COMMUNITY and _is_foreign(path):
        return ModelFile(path, _community_architecture(task, path.name), _UNKNOWN_LICENSE)
    known = {each.name: each for each in ARCHITECTURES if each.task == task}
    architecture = known[read_metadata(path, known)["architecture"]]
    return ModelFile(path, architecture, _BUNDLED_LICENSE if model in bundled else _UNKNOWN_LICENSE)


def _is_foreign(path: Path) -> bool:
    return path.suffix.lower() in PICKLE_SUFFIXES or "danqing_format" not in _header(path)


def _community_architecture(task: str, name: str) -> Architecture:
    if not has_community_extra():
        raise ModelError(
            "{name} was not made by a Danqing trainer. DDColor and LaMa need the “community” extra: run “python run.py "
            "add community”.",
            name=name,
        )
    return COMMUNITY[task]


def recorded_name(path: Path) -> str:
    """Return the file's stem and the start of its SHA-256, as results and reports record a model."""
    return f"{path.stem}@{sha256(path)[:12]}"


def read_metadata(path: Path, architectures: Mapping[str, object]) -> dict[str, str]:
    """Return a weights file's metadata. Raise ModelError unless it holds one of `architectures`, which are by name."""
    metadata = _header(path)
    if "danqing_format" not in metadata:
        raise ModelError("{name} was not made by a Danqing trainer.", name=path.name)
    try:
        if int(metadata["danqing_format"]) > WEIGHTS_FORMAT:
            raise ModelError("{name} was made by a newer Danqing; upgrade to use it.", name=path.name)
        found = metadata["architecture"]
    except (KeyError, ValueError) as error:
        raise damaged_weights(path) from error
    if found not in architectures:
        raise ModelError(
            "{name} holds a {found} model, and this job needs {architecture}.",
            name=path.name,
            found=found,
            architecture=" / ".join(architectures),
        )
    return metadata


def _header(path: Path) -> dict[str, str]:
    try:
        with safetensors.safe_open(path, "np") as file:
            return file.metadata() or {}
    except (OSError, safetensors.SafetensorError) as error:
        raise damaged_weights(path) from error


def damaged_weights(path: Path) -> ModelError:
    return ModelError("{name} is damaged or is not a safetensors weights file.", name=path.name)
