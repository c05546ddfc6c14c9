"""Any supported image file to an upright Picture."""

import logging
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import imagecodecs
import numpy as np
from PIL import Image, PngImagePlugin, UnidentifiedImageError
from PIL.ExifTags import Base

from core_models.errors import DanqingError, InputError
from core_models.imaging import iptc
from core_models.imaging.decoded import make_picture
from core_models.imaging.exif import descriptive_exif, exif_ppi
from core_models.imaging.jpeg2000 import read_jpeg2000
from core_models.imaging.jpeg_xmp import joined_xmp
from core_models.imaging.picture import Metadata, Picture, check_size, widen
from core_models.imaging.writing import FORMAT_SUFFIXES

_READ_ONLY = (".jp2", ".j2k", ".jpf", ".jpx", ".avif", ".bmp", ".gif")
IMAGE_SUFFIXES = (*(suffix for suffixes in FORMAT_SUFFIXES.values() for suffix in suffixes), *_READ_ONLY)
_PILLOW_FORMATS = ("PNG", "JPEG", "WEBP", "JPEG2000", "AVIF", "BMP", "GIF")
_ANIMATIONS = ("GIF", "WEBP", "PNG", "AVIF")
_TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_STOCK_PPI = ((72, 72), (96, 96))
_BMP_HEADER, _BMP_COLOUR_SPACE, _BMP_PROFILE = 14, 70, 126

Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit is below a large scan; check_size stands in for it.
PngImagePlugin.MAX_TEXT_CHUNK = 2**25  # Photoshop's XMP and printer profiles outgrow the default of 1 MB.
logging.getLogger("imagecodecs").setLevel(logging.ERROR)  # libpng remarks on every interlaced file.


def read_picture(path: str | Path, page: int = 0) -> Picture:
    """Raise InputError, with the file's name and the cause, if it cannot be read."""
    with open_input(Path(path)) as file:
        return decode_picture(file, Path(path).name, page)


def count_pages(path: str | Path) -> int:
    """A TIFF's pages or an animation's frames; 1 for other files."""
    with open_input(Path(path)) as file, _explained(Path(path).name):
        if _is_tiff(file):
            from core_models.imaging.tiff import count_tiff_pages  # tifffile would slow the window's launch.

            return count_tiff_pages(file)
        image = _open_image(file)
        return getattr(image, "n_frames", 1) if image.format in _ANIMATIONS else 1


def open_input(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError("{name} cannot be opened: {cause}.", name=path.name, cause=error.strerror) from error


def decode_picture(file: BinaryIO, name: str, page: int = 0) -> Picture:
    with _explained(name):
        if _is_tiff(file):
            from core_models.imaging.tiff import read_tiff

            return read_tiff(file, name, page)
        image = _open_image(file)
        check_size(name, *image.size)
        image.seek(page)
        samples = _samples(image, file)
        metadata, orientation = _metadata(image)
        colours = 4 if image.mode == "CMYK" else 1 if np.atleast_3d(samples).shape[2] < 3 else 3
        return make_picture(samples, colours, orientation, image.info.get("icc_profile"), metadata)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (DanqingError, MemoryError):
        raise
    except UnidentifiedImageError as error:
        raise InputError("{name} is not an image in a format that Danqing reads.", name=name) from error
    except imagecodecs.CmsError as error:
        raise InputError("{name} has a damaged colour profile.", name=name) from error
    except Exception as error:  # Three libraries and their codecs each have their own words for bad bytes.
        raise InputError("{name} is cut off or damaged.", name=name) from error


def _is_tiff(file: BinaryIO) -> bool:
    signature = file.read(4)
    file.seek(0)
    return signature in _TIFF_SIGNATURES


def _open_image(file: BinaryIO) -> Image.Image:
    signature = file.read(16)
    try:
        return Image.open(file, formats=_PILLOW_FORMATS)
    except UnidentifiedImageError:
        # Pillow says the same of a letter and of an image whose header is cut.
        if any(accepts(signature) for kind, (_, accepts) in Image.OPEN.items() if accepts and kind in _PILLOW_FORMATS):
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
        if image.format == "BMP" and data.startswith(b"DEBM", _BMP_COLOUR_SPACE):  # Pillow passes over the profile.
            start, length = struct.unpack_from("<II", data, _BMP_PROFILE)
            image.info["icc_profile"] = data[_BMP_HEADER + start :][:length]
    if image.mode in ("L", "RGB", "RGBA", "CMYK") and "transparency" not in image.info:
        return np.asarray(image)
    return np.asarray(image.convert("L" if image.mode == "1" else "RGBA" if image.has_transparency_data else "RGB"))


def _metadata(image: Image.Image) -> tuple[Metadata, int]:
    """And the orientation."""
    texts = {key: str(text) for key, text in getattr(image, "text", {}).items()}
    info = image.info
    for key in ("exif", "xmp", "iptc"):
        if raw := texts.get(f"Raw profile type {key}"):  # ImageMagick's convention: a name, a length, then hex.
            length, *lines = raw.split("\n", 2)[2].split()
            info.setdefault(key, bytes.fromhex("".join(lines)[: 2 * int(length)]))
    records = info.get("photoshop", {}).get(iptc.PHOTOSHOP_RESOURCE) or iptc.from_photoshop_block(info.get("iptc", b""))
    texts = {key: text for key, text in texts.items() if not key.startswith(("Raw profile type", "XML:"))}
    if isinstance(comment := info.get("comment"), bytes):
        texts["Comment"] = comment.rstrip(b"\0").decode(errors="backslashreplace")
    xmp = joined_xmp(info.get("xmp") or b"", (segment for _, segment in getattr(image, "applist", [])))
    try:
        tags = image.getexif()
        exif = descriptive_exif(tags, tags.get_ifd, tags.endian)
    except (SyntaxError, struct.error):
        tags, exif, texts["Unreadable EXIF"] = Image.Exif(), b"", info.get("exif", b"").hex()
    return Metadata(_ppi(image, exif_ppi(tags)), exif, xmp, records, texts), tags.get(Base.Orientation, 1)


def _ppi(image: Image.Image, in_exif: tuple[float, float] | None) -> tuple[float, float] | None:
    # Pillow makes up 72 for a JPEG that states none.
    stated = image.info.get("dpi") if image.info.get("jfif_unit") or image.format not in ("JPEG", "MPO") else None
    if not stated or min(stated) <= 0:
        return in_exif
    # PNG and BMP count whole pixels a metre, so that 300 comes back as 299.9994.
    x, y = (float(round(ppi) if abs(ppi - round(ppi)) < 0.013 else ppi) for ppi in stated)
    return in_exif if in_exif and (x, y) in _STOCK_PPI and in_exif not in _STOCK_PPI else (x, y)
