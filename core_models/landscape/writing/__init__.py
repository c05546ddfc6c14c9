"""What is written and stamped on a finished painting: inscriptions and seals."""

from core_models.landscape.writing.imprint import Imprint, imprint_layer, stamp
from core_models.landscape.writing.inscription import Inscription, InscriptionSettings, write_inscription
from core_models.landscape.writing.seal import Seal, SealSettings, carve_seal, import_seal

__all__ = [
    "Imprint",
    "Inscription",
    "InscriptionSettings",
    "Seal",
    "SealSettings",
    "carve_seal",
    "import_seal",
    "imprint_layer",
    "stamp",
    "write_inscription",
]
