"""The formats whose headers Pillow reads. Where it would lose depth, imagecodecs decodes the samples."""

import struct
from dataclasses import replace
from typing import Any, BinaryIO

import imagecodecs
import numpy as np
from PIL import Image, ImageOps, PngImagePlugin, UnidentifiedImageError

from core_models.imaging.formats.color_spaces import ColorSpace, from_chromaticities, from_cicp
from core_models.imaging.formats.decoded import Decoded
from core_models.imaging.formats.jpeg2000 import read_jpeg2000
from core_models.imaging.metadata import iptc
from core_models.imaging.metadata.jpeg_xmp import joined_xmp
from core_models.imaging.picture import check_size, widen

_FORMATS = ("PNG", "JPEG", "WEBP", "JPEG2000", "AVIF", "BMP", "GIF")
_ANIMATIONS = ("GIF", "WEBP", "PNG", "AVIF")
_STOCK_PPI = ((72, 72), (96, 96))
_BMP_HEADER, _BMP_COLOR_SPACE, _BMP_PROFILE = 14, 70, 126
_CICP_MARKS = {"PNG": b"\0\0\0\4cICP", "AVIF": b"colrnclx"}

Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit is below a large scan; check_size stands in for it.
PngImagePlugin.MAX_TEXT_CHUNK = 2**25  # Photoshop's XMP and printer profiles outgrow the default of 1 MB.


def page_sizes(file: BinaryIO, name: str) -> list[tuple[int, int]]:
    image = _open(file)
    return [image.size] * (getattr(image, "n_frames", 1) if image.format in _ANIMATIONS else 1)


def read(file: BinaryIO, name: str, frame: int) -> Decoded:
    image = _open(file)
    check_size(name, *image.size)
    image.seek(frame)
    samples = _samples(image, file)
    texts = {key: str(text) for key, text in getattr(image, "text", {}).items()}
    decoded = Decoded.with_blocks(samples, _blocks(image, texts))
    texts = {key: text for key, text in texts.items() if not key.startswith(("Raw profile type", "XML:"))}
    if isinstance(comment := image.info.get("comment"), bytes):
        texts["Comment"] = comment.rstrip(b"\0").decode(errors="backslashreplace")
    metadata = decoded.metadata
    decoded.metadata = replace(metadata, ppi=_ppi(image, metadata.ppi), texts=metadata.texts | texts)
    decoded.is_cmyk = image.mode == "CMYK"
    if not decoded.profile:
        decoded.color_space = _declared_color_space(image, file, name) or decoded.color_space
    return decoded


def palette_indices(file: BinaryIO, frame: int) -> np.ndarray | None:
    """Upright uint8 (H, W), or None if the file is not an indexed image."""
    try:
        image = Image.open(file, formats=("PNG", "GIF", "BMP", "TIFF"))
    except UnidentifiedImageError:
        return None
    image.seek(frame)
    return np.asarray(ImageOps.exif_transpose(image)) if image.mode == "P" else None


def _open(file: BinaryIO) -> Image.Image:
    signature = file.read(16)
    try:
        return Image.open(file, formats=_FORMATS)
    except UnidentifiedImageError:
        # Pillow says the same of a letter and of an image whose header is cut.
        if any(accepts(signature) for kind, (_, accepts) in Image.OPEN.items() if accepts and kind in _FORMATS):
            raise EOFError from None
        raise


def _samples(image: Image.Image, file: BinaryIO) -> np.ndarray:
    if image.format in ("PNG", "JPEG2000", "AVIF", "BMP"):
        file.seek(0)
        data = file.read()
        if image.format == "PNG" and not getattr(image, "is_animated", False):
            return imagecodecs.png_decode(data)
        if image.format == "JPEG2000":
            samples, info = read_jpeg2000(data)
            image.info.update(info.items())
            return samples
        if image.format == "AVIF" and (depth_flags := data[data.index(b"av1C") + 6]) & 0x40:
            return widen(imagecodecs.avif_decode(data, index=image.tell()), 12 if depth_flags & 0x20 else 10)
        if image.format == "BMP" and data.startswith(b"DEBM", _BMP_COLOR_SPACE):  # Pillow passes over the profile.
            start, length = struct.unpack_from("<II", data, _BMP_PROFILE)
            image.info["icc_profile"] = data[_BMP_HEADER + start :][:length]
    if image.mode in ("L", "RGB", "RGBA", "CMYK") and "transparency" not in image.info:
        return np.asarray(image)
    return np.asarray(image.convert("L" if image.mode == "1" else "RGBA" if image.has_transparency_data else "RGB"))


def _blocks(image: Image.Image, texts: dict[str, str]) -> dict[Any, Any]:
    """The file's EXIF, XMP, IPTC and profile, out of whatever its format wraps them in."""
    blocks = dict(image.info)
    for key in ("exif", "xmp", "iptc"):
        if raw := texts.get(f"Raw profile type {key}"):  # ImageMagick's convention: a name, a length, then hex.
            length, *lines = raw.split("\n", 2)[2].split()
            blocks.setdefault(key, bytes.fromhex("".join(lines)[: 2 * int(length)]))
    in_jpeg = blocks.get("photoshop", {}).get(iptc.PHOTOSHOP_RESOURCE)
    blocks["iptc"] = in_jpeg or iptc.from_photoshop_block(blocks.get("iptc", b""))
    blocks["xmp"] = joined_xmp(blocks.get("xmp") or b"", (segment for _, segment in getattr(image, "applist", [])))
    return blocks


def _declared_color_space(image: Image.Image, file: BinaryIO, name: str) -> ColorSpace | None:
    """What a PNG's or an AVIF's own header says, in the PNG standard's order of precedence."""
    if mark := _CICP_MARKS.get(image.format or ""):
        file.seek(0)
        if codes := file.read(2**16).partition(b"IDAT" if image.format == "PNG" else b"mdat")[0].partition(mark)[2]:
            primaries, transfer = struct.unpack_from(">BB" if image.format == "PNG" else ">HH", codes)
            return from_cicp(primaries, transfer, name)
    if "srgb" in image.info:
        return ColorSpace()
    encoding_gamma, points = image.info.get("gamma"), image.info.get("chromaticity", ())
    if not (encoding_gamma or points):
        return None
    return from_chromaticities(1 / encoding_gamma if encoding_gamma else None, points)


def _ppi(image: Image.Image, in_exif: tuple[float, float] | None) -> tuple[float, float] | None:
    # Pillow makes up 72 for a JPEG that states none.
    stated = image.info.get("dpi") if image.info.get("jfif_unit") or image.format not in ("JPEG", "MPO") else None
    if not stated or min(stated) <= 0:
        return in_exif
    # PNG and BMP count whole pixels a metre, so that 300 comes back as 299.9994.
    x, y = (float(round(ppi) if abs(ppi - round(ppi)) < 0.013 else ppi) for ppi in stated)
    return in_exif if in_exif and (x, y) in _STOCK_PPI and in_exif not in _STOCK_PPI else (x, y)
