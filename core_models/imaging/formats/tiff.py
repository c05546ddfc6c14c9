"""Reading TIFF, and the DNG that scanners write, through tifffile."""

from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import Image
from PIL.ExifTags import IFD, Base
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffFile, TiffPage

from core_models.errors import InputError
from core_models.imaging.formats.camera_raw import camera_raw_error
from core_models.imaging.formats.color_spaces import ColorSpace
from core_models.imaging.formats.decoded import Decoded
from core_models.imaging.metadata.exif import read_exif
from core_models.imaging.metadata.ifd import DirectoryReader, child, number, numbers
from core_models.imaging.metadata.iptc import from_photoshop_block, without_padding
from core_models.imaging.picture import as_float, check_size, quantise, widen

_COLOR_CHANNELS = {
    PHOTOMETRIC.MINISWHITE: 1,
    PHOTOMETRIC.MINISBLACK: 1,
    PHOTOMETRIC.PALETTE: 1,
    PHOTOMETRIC.RGB: 3,
    PHOTOMETRIC.YCBCR: 3,
    PHOTOMETRIC.LINEAR_RAW: 3,
    PHOTOMETRIC.SEPARATED: 4,
}


class _Page(NamedTuple):
    image: TiffPage
    head: TiffPage
    """The preview that comes before the image and holds the metadata, or the image itself."""


def page_sizes(file: BinaryIO, name: str) -> list[tuple[int, int]]:
    with TiffFile(file) as tiff:
        pages = [page.image for page in _pages(tiff)]
    if any(page.photometric == PHOTOMETRIC.CFA for page in pages):
        raise camera_raw_error(name)
    return [(page.imagewidth, page.imagelength) for page in pages]


def _pages(tiff: TiffFile) -> list[_Page]:
    """Previews, thumbnails and the lower levels of a pyramid are not pages."""
    heads = [page.aspage() for page in tiff.pages]
    # tifffile stops without an error at a page that was cut off.
    tiff.filehandle.seek(tiff.pages.next_page_offset or 0)
    if tiff.filehandle.read(tiff.tiff.offsetsize) != bytes(tiff.tiff.offsetsize):
        raise EOFError
    pages = [_Page(_full_size(head), head) for head in heads]
    full = [page for page in pages if not (page.image.is_reduced or page.image.is_mask)] or pages[:1]
    return [_Page(full[0].image, heads[0]), *full[1:]]


def _full_size(head: TiffPage) -> TiffPage:
    """The largest of a directory and its SubIFDs."""
    children = [page.aspage() for page in head.pages or ()]
    if len(children) < len(head.subifds or ()):
        raise EOFError
    candidates = [head, *(page for page in children if not page.is_mask)]
    return max(candidates, key=lambda page: (not page.is_reduced, page.imagewidth * page.imagelength))


def read(file: BinaryIO, name: str, index: int) -> Decoded:
    with TiffFile(file) as tiff:
        page, head = _pages(tiff)[index]
        reader = DirectoryReader(file)
        tags = read_exif(reader, head.offset) | read_exif(reader, page.offset)
        is_linear = page.photometric == PHOTOMETRIC.LINEAR_RAW
        has_lens = any(number(child(tags, IFD.Exif), tag) for tag in (Base.FNumber, Base.FocalLength))
        if page.photometric == PHOTOMETRIC.CFA or (is_linear and has_lens):
            raise camera_raw_error(name)
        _check_readable(page, name)

        def block(code: int) -> bytes:
            return _raw(page, code) or _raw(head, code)

        # ImageMagick cuts the first of these short.
        iptc = max(without_padding(block(Base.IPTCNAA)), from_photoshop_block(block(Base.ImageResources)), key=len)
        xmp, profile = block(Base.XMLPacket), None if is_linear else block(Base.InterColorProfile)
        samples = _through_pillow(file, page) if _needs_pillow(page) else _samples(page, reader)
        decoded = Decoded.with_tags(samples, tags, xmp, iptc, profile)
        decoded.orientation, decoded.is_upright = int(number(tags, Base.Orientation, 1)), _needs_pillow(page)
        decoded.is_cmyk = page.photometric == PHOTOMETRIC.SEPARATED
        decoded.is_premultiplied = page.extrasamples[:1] == (EXTRASAMPLE.ASSOCALPHA,)
        if is_linear:
            decoded.color_space = ColorSpace(gamma=1)
        return decoded


def _check_readable(page: TiffPage, name: str) -> None:
    check_size(name, page.imagewidth, page.imagelength)
    is_known = page.photometric in _COLOR_CHANNELS and page.sampleformat == 1 and page.bitspersample <= 16
    if not is_known or (page.is_subifd and _needs_pillow(page)):  # Pillow would give the preview.
        raise InputError(
            "{name} is a kind of TIFF that Danqing cannot read; save it as 8 or 16-bit grey or RGB.", name=name
        )
    if max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))) > page.parent.filehandle.size:
        raise EOFError


def _raw(page: TiffPage, code: int) -> bytes:
    if (tag := page.tags.get(code)) is None:
        return b""
    page.parent.filehandle.seek(tag.valueoffset)
    return page.parent.filehandle.read(tag.valuebytecount)


def _needs_pillow(page: TiffPage) -> bool:
    """tifffile decodes neither subsampled YCbCr nor the JPEG of TIFF 6. Pillow does, and turns it upright."""
    return page.photometric == PHOTOMETRIC.YCBCR and page.compression != COMPRESSION.JPEG


def _through_pillow(file: BinaryIO, page: TiffPage) -> np.ndarray:
    with Image.open(file) as image:
        image.seek(page.index)
        return np.asarray(image.convert("RGB"))


def _samples(page: TiffPage, reader: DirectoryReader) -> np.ndarray:
    stored = page.asarray()
    stored = np.moveaxis(stored, page.axes.index("S"), -1) if "S" in page.axes else stored[..., None]
    if page.photometric == PHOTOMETRIC.PALETTE:
        rgb = (np.asarray(page.colormap).T >> 8).astype(np.uint8)[stored[..., 0].astype(np.intp)]
        return np.dstack([rgb, quantise(as_float(widen(stored[..., 1:2], page.bitspersample)), np.uint8)])
    if page.photometric == PHOTOMETRIC.LINEAR_RAW:
        return _linear_light(stored[..., : 3 if stored.shape[2] >= 3 else 1], page, reader)
    channels = _COLOR_CHANNELS[PHOTOMETRIC(page.photometric)]
    extra = page.extrasamples[0] if page.extrasamples else EXTRASAMPLE.UNSPECIFIED
    # An unspecified channel is not transparency: scanners keep the infrared pass there.
    samples = widen(stored[..., : channels + (extra != EXTRASAMPLE.UNSPECIFIED)], page.bitspersample)
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        samples[..., 0] = ~samples[..., 0]
    return samples


def _linear_light(stored: np.ndarray, page: TiffPage, reader: DirectoryReader) -> np.ndarray:
    """A DNG's samples as uint16, through its linearization table and between its black and white levels."""
    tags = reader.read(page.offset, (Base.LinearizationTable, Base.BlackLevel, Base.WhiteLevel))
    top = 2**page.bitspersample - 1
    levels = np.array(numbers(tags, Base.LinearizationTable) or range(top + 1), float)
    blacks = np.resize(numbers(tags, Base.BlackLevel) or 0, 3)
    whites = np.resize(numbers(tags, Base.WhiteLevel) or top, 3)
    light = np.empty(stored.shape, np.uint16)
    for channel in range(stored.shape[2]):
        table = quantise((levels - blacks[channel]) / (whites[channel] - blacks[channel]), np.uint16)
        light[..., channel] = table[np.minimum(stored[..., channel], min(len(table) - 1, top))]
    return light
