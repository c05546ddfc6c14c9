"""TIFF, through tifffile."""

import struct
from fractions import Fraction
from typing import Any, BinaryIO

import numpy as np
import tifffile
from PIL import Image, TiffImagePlugin
from PIL.ExifTags import Base
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffFile, TiffPage

from core_models.errors import InputError
from core_models.imaging.decoded import make_picture
from core_models.imaging.exif import SUB_DIRECTORIES, descriptive_exif, exif_ppi, tags_of
from core_models.imaging.iptc import from_photoshop_block
from core_models.imaging.picture import Metadata, Picture, as_float, check_size, quantise, widen

_COLOURS = {
    PHOTOMETRIC.MINISWHITE: 1,
    PHOTOMETRIC.MINISBLACK: 1,
    PHOTOMETRIC.PALETTE: 1,
    PHOTOMETRIC.RGB: 3,
    PHOTOMETRIC.YCBCR: 3,
    PHOTOMETRIC.SEPARATED: 4,
}


def count_tiff_pages(file: BinaryIO) -> int:
    with TiffFile(file) as tiff:
        return len(_pages(tiff))


def _pages(tiff: TiffFile) -> list[TiffPage]:
    """Thumbnails and the lower levels of a pyramid are not pages."""
    pages = [page.aspage() for page in tiff.pages]
    # tifffile stops without an error at a page that was cut off.
    tiff.filehandle.seek(tiff.pages.next_page_offset or 0)
    if tiff.filehandle.read(tiff.tiff.offsetsize) != bytes(tiff.tiff.offsetsize):
        raise EOFError
    return [page for page in pages if not (page.is_reduced or page.is_mask)] or pages[:1]


def read_tiff(file: BinaryIO, name: str, index: int) -> Picture:
    with TiffFile(file) as tiff:
        page = _pages(tiff)[index]
        check_size(name, page.imagewidth, page.imagelength)
        if page.photometric not in _COLOURS or page.sampleformat != 1 or page.bitspersample > 16:
            raise InputError(
                "{name} is a kind of TIFF that Danqing cannot read; save it as 8 or 16-bit grey or RGB.", name=name
            )
        if max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))) > tiff.filehandle.size:
            raise EOFError
        tags = _directory(file, tiff, page.offset)
        exif = descriptive_exif(tags, lambda code: _directory(file, tiff, tags[code], code), tiff.byteorder)
        # ImageMagick cuts the first of these short.
        iptc = max(_raw(page, Base.IPTCNAA), from_photoshop_block(_raw(page, Base.ImageResources)), key=len)
        metadata = Metadata(exif_ppi(tags), exif, _raw(page, Base.XMLPacket), iptc)
        if page.photometric == PHOTOMETRIC.YCBCR and page.compression != COMPRESSION.JPEG:
            # tifffile decodes neither subsampled YCbCr nor the JPEG of TIFF 6. Pillow does, and turns it upright.
            with Image.open(file) as image:
                image.seek(page.index)
                return make_picture(np.asarray(image.convert("RGB")), 3, 1, page.iccprofile, metadata)
        return make_picture(*_samples(page), page.tags.valueof(Base.Orientation, 1), page.iccprofile, metadata)


def _directory(file: BinaryIO, tiff: TiffFile, offset: int, group: int | None = None) -> dict[int, Any]:
    """Through Pillow, which writes these values again. It knows BigTIFF by a little-endian header only."""
    header = b"II+\0" + bytes(12) if tiff.is_bigtiff else b"II*\0" + bytes(4)
    directory = TiffImagePlugin.ImageFileDirectory_v2(header, b"MM" if tiff.byteorder == ">" else b"II", group)
    file.seek(offset)
    directory.load(file)
    values = {tag: directory[tag] for tag in directory if tag != Base.IPTCNAA}
    return {tag: value[0] if isinstance(value, tuple) and len(value) == 1 else value for tag, value in values.items()}


def _raw(page: TiffPage, code: int) -> bytes:
    if (tag := page.tags.get(code)) is None:
        return b""
    page.parent.filehandle.seek(tag.valueoffset)
    return page.parent.filehandle.read(tag.valuebytecount)


def _samples(page: TiffPage) -> tuple[np.ndarray, int]:
    stored = page.asarray()
    stored = np.moveaxis(stored, page.axes.index("S"), -1) if "S" in page.axes else stored[..., None]
    if page.photometric == PHOTOMETRIC.PALETTE:
        rgb = (np.asarray(page.colormap).T >> 8).astype(np.uint8)[stored[..., 0].astype(np.intp)]
        return np.dstack([rgb, quantise(as_float(widen(stored[..., 1:2], page.bitspersample)), np.uint8)]), 3
    colours = _COLOURS[PHOTOMETRIC(page.photometric)]
    extra = page.extrasamples[0] if page.extrasamples else EXTRASAMPLE.UNSPECIFIED
    # An unspecified channel is not transparency: scanners keep the infrared pass there.
    samples = widen(stored[..., : colours + (extra != EXTRASAMPLE.UNSPECIFIED)], page.bitspersample)
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        samples[..., 0] = ~samples[..., 0]
    if extra == EXTRASAMPLE.ASSOCALPHA:
        straight = as_float(samples[..., :colours]) / as_float(samples[..., colours:].clip(1))
        samples[..., :colours] = quantise(straight, samples.dtype)
    return samples, colours


def write_tiff(file: BinaryIO, picture: Picture) -> None:
    """Uncompressed, as archives keep their masters."""
    metadata, tags = picture.metadata, tags_of(picture.metadata.exif)
    directories = {code: tags.pop(code) for code in SUB_DIRECTORIES if code in tags}
    description, software = (_as_bytes(tags.pop(code, b"")) for code in (Base.ImageDescription, Base.Software))
    extra: list[tuple[Any, ...]] = [_extra_tag(code, value) for code, value in tags.items()]
    # tifffile will not write the tags that point at the EXIF and GPS directories, so stand-ins hold their places.
    extra += [(code - 1, "I", 1, 0, True) for code in directories]
    for tag, kind, data in ((Base.XMLPacket, 1, metadata.xmp), (Base.IPTCNAA, 7, metadata.iptc)):
        extra += [(int(tag), kind, len(data), data, True)] if data else []
    tifffile.imwrite(
        file,
        picture.interleaved(),
        photometric="rgb" if picture.pixels.shape[2] == 3 else "minisblack",
        planarconfig="contig",
        extrasamples=None if picture.alpha is None else ["unassalpha"],
        resolution=metadata.ppi
        and tuple(Fraction(ppi).limit_denominator(10**4).as_integer_ratio() for ppi in metadata.ppi),  # type: ignore[arg-type]
        resolutionunit="inch" if metadata.ppi else None,
        rowsperstrip=64,
        iccprofile=picture.profile,
        description=description or None,
        software=software or "Danqing",
        metadata=None,
        extratags=extra,
        byteorder="<",
        bigtiff=False,
    )
    for code, entries in directories.items():
        _append_directory(file, code, entries)


def _as_bytes(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else text


def _extra_tag(code: int, value: Any) -> tuple[Any, ...]:
    if isinstance(value, int):
        return code, "H", 1, value, True
    is_windows_text = Base.XPTitle <= code <= Base.XPSubject
    return (code, "B", len(value), bytes(value), True) if is_windows_text else (code, "s", 0, _as_bytes(value), True)


def _append_directory(file: BinaryIO, code: int, entries: dict[int, Any]) -> None:
    file.seek(0)
    with TiffFile(file) as tiff:
        stand_in = tiff.pages.first.tags[code - 1].offset
    directory = TiffImagePlugin.ImageFileDirectory_v2(group=code)
    directory.update(entries)
    end = file.seek(0, 2)
    start = end + end % 2
    file.write(bytes(start - end) + directory.tobytes(start))
    file.seek(stand_in)
    file.write(struct.pack("<HHII", code, tifffile.DATATYPE.LONG, 1, start))
