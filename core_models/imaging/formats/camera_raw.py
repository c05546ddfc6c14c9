"""Camera raw is refused: it needs developing, and all that an image reader finds in it is a preview."""

import re

from core_models.errors import InputError

RAW_SUFFIXES = (
    *(".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".erf", ".fff", ".iiq", ".kdc", ".mef", ".mos", ".mrw"),
    *(".nef", ".nrw", ".orf", ".pef", ".raf", ".raw", ".rw2", ".rwl", ".sr2", ".srf", ".srw", ".x3f"),
)
# Canon's three, Olympus, Panasonic, Fujifilm, Sigma and Minolta. The others are TIFFs with a colour filter array.
_SIGNATURES = re.compile(rb"II\*\0.{4}CR|.{4}ftypcrx |.{6}HEAPCCDR|IIR[OS]|MMOR|IIU\0|FUJIFILM|FOVb|\0MRM", re.DOTALL)


def is_camera_raw(head: bytes, name: str) -> bool:
    return name.lower().endswith(RAW_SUFFIXES) or bool(_SIGNATURES.match(head))


def camera_raw_error(name: str) -> InputError:
    return InputError("{name} is a camera raw file; develop it and export a TIFF first.", name=name)
