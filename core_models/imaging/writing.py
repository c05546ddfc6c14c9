"""A Picture to a TIFF, PNG, JPEG or WebP file, with its metadata."""

import io
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO

import imagecodecs
import numpy as np
from PIL import Image, PngImagePlugin

from core_models.atomic import atomic_write
from core_models.errors import OutputError
from core_models.imaging.formats.tiff_writer import write_tiff
from core_models.imaging.metadata import exif, iptc
from core_models.imaging.metadata.checksum import fill_checksum, with_blank_checksum
from core_models.imaging.metadata.jpeg_xmp import split_xmp, xmp_segments
from core_models.imaging.metadata.lineage import as_derivative
from core_models.imaging.metadata.output import metadata_for_output
from core_models.imaging.picture import Picture, as_float, quantise
from core_models.imaging.profiles import SRGB, gamma_of

FORMAT_SUFFIXES = {
    "png": (".png",),
    "tiff": (".tiff", ".tif"),
    "jpeg": (".jpg", ".jpeg", ".jpe", ".jfif"),
    "webp": (".webp",),
}
_LONGEST_SIDE = {"jpeg": 65500, "webp": 16383}
_JPEG_SEGMENT = 65500
_PNG_HEADER, _RIFF_HEADER = 33, 12

Encoder = Callable[[BinaryIO, Picture], object]


def format_of(path: Path) -> str | None:
    return next((name for name, suffixes in FORMAT_SUFFIXES.items() if path.suffix.lower() in suffixes), None)


def write_picture(picture: Picture, path: str | Path, jpeg_quality: int = 98) -> None:
    """Write whole or not at all, in the format that the suffix names. An existing file is replaced.

    A picture with metadata is written as a derivative: with its own IDs, and with today's date.
    """
    path = Path(path)
    if (kind := format_of(path)) is None:
        raise OutputError("{name} must end in .png, .tif, .jpg or .webp.", name=path.name)
    write_jpeg = partial(_write_jpeg, quality=jpeg_quality)
    encoders: dict[str, Encoder] = {"png": _write_png, "tiff": write_tiff, "jpeg": write_jpeg, "webp": _write_webp}
    write_encoded(picture, path, kind, encoders[kind])


def write_encoded(picture: Picture, path: Path, kind: str, encode: Encoder) -> None:
    """As `write_picture`, in a format that `encode` writes. It must put the XMP, unchanged, before the pixels."""
    metadata = picture.metadata
    if metadata.exif or metadata.xmp:
        picture = replace(picture, metadata=as_derivative(metadata, datetime.now().astimezone()))
    picture = for_output(picture, kind)
    if is_result := b"danqing:Steps" in picture.metadata.xmp:
        picture = replace(picture, metadata=with_blank_checksum(picture.metadata))
    _check_fit(picture, path.name, kind)
    with open_output(path) as file:
        encode(file, picture)
        if is_result:
            fill_checksum(file)


def for_output(picture: Picture, kind: str) -> Picture:
    """With metadata that is true of the new file: above all, that it is upright."""
    return replace(picture, metadata=metadata_for_output(picture, kind))


@contextmanager
def open_output(path: Path) -> Iterator[BinaryIO]:
    try:
        with atomic_write(path) as file:
            yield file
    except OSError as error:
        raise OutputError(
            "{name} could not be written: {cause}.", name=path.name, cause=error.strerror or error
        ) from error


def _check_fit(picture: Picture, name: str, kind: str) -> None:
    if max(picture.size) > _LONGEST_SIDE.get(kind, np.inf):
        raise OutputError("{name} is too large for its format; choose PNG or TIFF.", name=name)
    if kind != "jpeg":
        return
    if picture.alpha is not None and picture.alpha.min() < np.iinfo(picture.alpha.dtype).max:
        raise OutputError("{name} would lose its transparency as a JPEG; choose PNG, TIFF or WebP.", name=name)
    metadata = picture.metadata
    blocks = metadata.exif, split_xmp(metadata.xmp)[0], metadata.iptc, metadata.texts.get("Comment", "").encode()
    if max(map(len, blocks)) > _JPEG_SEGMENT:
        raise OutputError("{name} has more metadata than a JPEG can hold; choose PNG, TIFF or WebP.", name=name)


def png_pieces(picture: Picture) -> list[memoryview]:
    encoded = memoryview(imagecodecs.png_encode(picture.interleaved(), level=2, filter=imagecodecs.PNG.FILTER.SUB))
    chunks = io.BytesIO()
    for kind, data in _png_chunks(picture):
        PngImagePlugin.putchunk(chunks, kind, data)
    return [encoded[:_PNG_HEADER], chunks.getbuffer(), encoded[_PNG_HEADER:]]


def _write_png(file: BinaryIO, picture: Picture) -> None:
    file.writelines(png_pieces(picture))


def _png_chunks(picture: Picture) -> Iterable[tuple[bytes, bytes]]:
    metadata, chunks = picture.metadata, PngImagePlugin.PngInfo()
    if picture.profile:
        chunks.add(b"iCCP", b"ICC profile\0\0" + zlib.compress(picture.profile))
        if gamma := gamma_of(picture.profile):  # For programs that read no profiles.
            chunks.add(b"gAMA", round(100000 / gamma).to_bytes(4))
    if metadata.ppi:
        chunks.add(b"pHYs", struct.pack(">IIB", *(round(ppi / 0.0254) for ppi in metadata.ppi), 1))
    if metadata.exif:
        chunks.add(b"eXIf", metadata.exif.removeprefix(exif.PREFIX))
    if metadata.xmp:
        chunks.add_itxt("XML:com.adobe.xmp", metadata.xmp)
    if metadata.iptc:
        chunks.add_text(iptc.PNG_KEYWORD, iptc.as_png_text(metadata.iptc))
    for keyword, text in metadata.texts.items():
        chunks.add_text(keyword, text)
    return [(kind, data) for kind, data, _ in chunks.chunks]


def _eight_bit(picture: Picture) -> Image.Image:
    samples = picture.interleaved()
    return Image.fromarray(samples if samples.dtype == np.uint8 else quantise(as_float(samples), np.uint8))


def _write_jpeg(file: BinaryIO, picture: Picture, quality: int) -> None:
    metadata = picture.metadata
    _eight_bit(replace(picture, alpha=None)).save(
        file,
        "JPEG",
        quality=quality,
        subsampling=0,
        dpi=metadata.ppi or (0, 0),
        icc_profile=picture.profile,
        exif=metadata.exif,
        comment=metadata.texts.get("Comment", "").encode(),
        extra=xmp_segments(metadata.xmp) + (iptc.as_jpeg_segment(metadata.iptc) if metadata.iptc else b""),
    )


def _write_webp(file: BinaryIO, picture: Picture) -> None:
    if picture.pixels.shape[2] == 1 and picture.profile:  # WebP is always RGB, which a grey profile cannot label.
        picture = replace(picture, pixels=quantise(picture.srgb(), picture.pixels.dtype), profile=SRGB)
    metadata = picture.metadata
    buffer = io.BytesIO()
    _eight_bit(picture).save(
        buffer, "WEBP", lossless=True, exact=True, icc_profile=picture.profile, exif=metadata.exif, xmp=metadata.xmp
    )
    file.writelines(_with_pixels_last(buffer.getbuffer()))


def _with_pixels_last(webp: memoryview) -> list[memoryview]:
    """libwebp puts the metadata at the end, where a half-copied result would lose the mark that makes it ours."""
    chunks, position = [], _RIFF_HEADER
    while position < len(webp):
        size = int.from_bytes(webp[position + 4 : position + 8], "little")
        chunks.append(webp[position : position + 8 + size + size % 2])
        position += len(chunks[-1])
    return [webp[:_RIFF_HEADER], *sorted(chunks, key=lambda chunk: chunk[:4] == b"VP8L")]
