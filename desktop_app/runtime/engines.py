"""The pipelines, each loaded when first asked for. torch loads with the first, on the thread that asks."""

import copy
from collections.abc import Callable, Iterable
from pathlib import Path, PureWindowsPath
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from core_models import hub
from core_models.catalog import find_model, recorded_name
from core_models.errors import DanqingError, ModelError

if TYPE_CHECKING:
    from core_models.colorize.pipeline import Colorizer
    from core_models.damage.pipeline import DamageFinder
    from core_models.landscape.pipeline import Landscaper
    from core_models.repair.pipeline import Repairer

_PIPELINES = {
    "colorize": "core_models.colorize.pipeline:Colorizer",
    "repair": "core_models.repair.pipeline:Repairer",
    "damage": "core_models.damage.pipeline:DamageFinder",
    "landscape": "core_models.landscape.pipeline:Landscaper",
}


class Engines:
    def __init__(self, device: str = "auto", encoder_folder: Path | None = None) -> None:
        self.device = device
        self.encoder_folder = encoder_folder
        self.download: Callable[[hub.Download], object] = hub.fetch
        """Called for each download that a model needs and that this machine lacks."""
        self.waits_for_downloads = True
        """False in the window, where work that can do without a download goes ahead, and is redone once it is here."""
        self.warn: Callable[[DanqingError], object] = lambda _: None
        self._latest: Any = None
        self._loaded: dict[str, tuple[tuple[str | None, str], Any]] = {}

    @property
    def device_in_use(self) -> str:
        return self._latest.device_name if self._latest else ""

    def colorizer(self, model: str | None) -> "Colorizer":
        return self.pipeline("colorize", model)

    def repairer(self, model: str | None) -> "Repairer":
        return self.pipeline("repair", model)

    def damage_finder(self) -> "DamageFinder":
        return self.pipeline("damage", None)

    def landscaper(self, model: str | None) -> "Landscaper":
        return self.pipeline("landscape", model)

    def pipeline(self, task: str, model: str | None) -> Any:
        if task not in self._loaded or self._loaded[task][0] != (model, self.device):
            self.load(task, model)
        self._latest = self._loaded[task][1]
        return self._latest

    def load(self, task: str, model: str | None) -> None:
        """Read the weights afresh, as a trainer may have rewritten them. If that fails, the last model stays."""
        if model and "@" in model and not Path(model).exists():
            raise ModelError(
                "This work was made with the weights {name}. Load that file (on the command line, with --model), or "
                "choose another model.",
                name=model,
            )
        found = find_model(task, model)
        if found.origin and not hub.cached(found.origin):
            self.download(found.origin)
        for download in found.architecture.downloads:
            self.encoder(download)
        options = {"encoder_folder": self.encoder_folder} if task in ("colorize", "damage") else {}
        pipeline = resolve_name(_PIPELINES[task])(model, self.device, warn=self.warn, **options)
        self._loaded[task] = (model, self.device), pipeline

    def encoder(self, download: hub.Download) -> Path | None:
        """Return the folder that the user chose for the encoder. If there is none, see that the hub cache has it."""
        if not (self.encoder_folder or hub.cached(download)):
            self.download(download)
        return self.encoder_folder

    def pinned(self) -> "Engines":
        """Return a copy that keeps the models which are loaded now, whatever the window goes on to choose."""
        twin = copy.copy(self)
        twin._loaded = dict(self._loaded)
        return twin


def portable_name(model: str) -> str:
    """Return how a project names a model: a weights file by its stem and checksum, since its folder is private."""
    if Path(model).is_file():
        return recorded_name(Path(model))
    return PureWindowsPath(model).name  # It splits at both kinds of slash.


def find_weights(name: str, known: Iterable[Path]) -> str:
    """Return the path of the known file that a project names, or else the name as it is."""
    return next((str(path) for path in known if "@" in name and portable_name(str(path)) == name), name)
