"""The only code that touches the network: one download, by name, of a public pretrained model."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core_models.errors import EncoderMissingError
from core_models.progress import Progress, no_progress

ENCODER = "facebook/dinov2-small"
WEIGHTS_FILE = "model.safetensors"


@dataclass(frozen=True)
class Download:
    """Files of a public model on the Hugging Face hub, at one revision."""

    repo: str
    revision: str
    megabytes: int
    license: str
    files: tuple[str, ...] = (WEIGHTS_FILE,)


def cached_file(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(name, WEIGHTS_FILE)
    return Path(found) if isinstance(found, str) else None


def fetch_file(name: str, progress: Progress = no_progress) -> Path:
    """A hub model's weights, from the hub cache if they are there, with no request made."""
    if cached := cached_file(name):
        return cached
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Reporter(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), file=io.StringIO())

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            progress(self.n / self.total if self.total else 0)

    progress(0)
    return Path(hf_hub_download(name, WEIGHTS_FILE, tqdm_class=Reporter))


def find_encoder(folder: Path | None = None, progress: Progress = no_progress) -> Path:
    """The encoder's file: in `folder` if one is given, else in the hub cache, downloaded if need be."""
    if folder is not None:
        if not (folder / WEIGHTS_FILE).is_file():
            raise EncoderMissingError(
                "{folder} does not hold the {file} of {encoder}; choose another folder.",
                folder=folder,
                file=WEIGHTS_FILE,
                encoder=ENCODER,
            )
        return folder / WEIGHTS_FILE
    try:
        return fetch_file(ENCODER, progress)
    except Exception as error:  # The hub client lets its HTTP library's errors through, whichever that is.
        raise EncoderMissingError(
            "Colorize needs the {encoder} encoder (88 MB), and it could not be downloaded. Connect and try again,"
            " or run “danqing models fetch --to FOLDER” on a connected machine and choose that folder here (on "
            "the command line, with --encoder FOLDER). The duller colorize-global and colorize-dense models need no "
            "download.",
            encoder=ENCODER,
        ) from error


def fetch(download: Download, progress: Progress = no_progress, folder: Path | None = None) -> Path:
    return find_encoder(folder, progress).parent
