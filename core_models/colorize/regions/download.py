"""Where SAM is on this machine. Loads no torch."""

from pathlib import Path

from core_models import hub

SUBFOLDER = hub.SAM2.repo.rpartition("/")[2]
"""Where `danqing models fetch --to FOLDER` puts it, within that folder."""


def find_sam(encoder_folder: Path | None) -> Path | None:
    """Return the folder of SAM's files, in the encoder's folder or else the hub cache, or None. Makes no request."""
    if encoder_folder and all((encoder_folder / SUBFOLDER / name).is_file() for name in hub.SAM2.files):
        return encoder_folder / SUBFOLDER
    return hub.cached(hub.SAM2)
