"""HEIC, through pi-heif. Only the primary image is read: the others are bursts, depth maps and gain maps."""

from typing import BinaryIO

import numpy as np
import pi_heif  # type: ignore[import-untyped]

from core_models.imaging.formats.boxes import boxes
from core_models.imaging.formats.color_spaces import from_cicp
from core_models.imaging.formats.decoded import Decoded
from core_models.imaging.picture import check_size, widen


def page_sizes(file: BinaryIO, name: str) -> list[tuple[int, int]]:
    return [pi_heif.open_heif(file).size]


def read(file: BinaryIO, name: str, page: int) -> Decoded:
    data = file.read()
    images = pi_heif.open_heif(data, convert_hdr_to_8bit=False, hdr_to_16bit=False)
    image = images[images.primary_index]
    check_size(name, *image.size)
    decoded = Decoded.with_blocks(widen(np.asarray(image), image.info["bit_depth"]), image.info)
    if nclx := image.info.get("nclx_profile"):
        decoded.color_space = from_cicp(nclx["color_primaries"], nclx["transfer_characteristics"], name)
    # The decoder obeys the container's own rotation and mirror boxes, which EXIF's orientation only repeats.
    properties = next(body for kind, body in boxes(data) if kind == b"meta")
    if b"irot" not in properties and b"imir" not in properties:
        decoded.orientation = 1
    decoded.is_upright, decoded.is_premultiplied = True, image.premultiplied_alpha
    return decoded
