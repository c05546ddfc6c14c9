"""Writing baseline TIFF: uncompressed, as archives keep their masters. tifffile cannot write EXIF's directories."""

from typing import BinaryIO

from PIL.ExifTags import Base

from core_models.imaging.metadata.exif import parse_exif, resolution_tags
from core_models.imaging.metadata.ifd import (
    BYTE,
    LITTLE_ENDIAN_HEADER,
    LONG,
    SHORT,
    UNDEFINED,
    Directory,
    Field,
    encode_directory,
)
from core_models.imaging.metadata.lineage import SOFTWARE
from core_models.imaging.picture import Picture

_ROWS_PER_STRIP = 64
_UNCOMPRESSED, _BLACK_IS_ZERO, _RGB, _INTERLEAVED, _STRAIGHT_ALPHA = 1, 1, 2, 1, 2


def write_tiff(file: BinaryIO, picture: Picture) -> None:
    samples = picture.interleaved()
    samples = samples.astype(samples.dtype.newbyteorder("<"), copy=False)
    strips = [samples[top : top + _ROWS_PER_STRIP] for top in range(0, len(samples), _ROWS_PER_STRIP)]
    tags = _descriptive_tags(picture) | _layout_tags(picture)
    tags[Base.StripOffsets] = tags[Base.StripByteCounts] = Field.of(LONG, *(strip.nbytes for strip in strips))
    start = len(LITTLE_ENDIAN_HEADER) + len(encode_directory(tags, 0))
    tags[Base.StripOffsets] = Field.of(LONG, *range(start, start + samples.nbytes, strips[0].nbytes))
    file.write(LITTLE_ENDIAN_HEADER + encode_directory(tags, len(LITTLE_ENDIAN_HEADER)))
    file.writelines(strip.tobytes() for strip in strips)


def _descriptive_tags(picture: Picture) -> Directory:
    metadata = picture.metadata
    blocks = {
        Base.XMLPacket: Field(BYTE, metadata.xmp),
        Base.IPTCNAA: Field(LONG, metadata.iptc + bytes(-len(metadata.iptc) % 4)),  # As Photoshop types it.
        Base.InterColorProfile: Field(UNDEFINED, picture.profile or b""),
    }
    return {
        Base.Software: Field.of_text(SOFTWARE),
        **parse_exif(metadata.exif),
        **resolution_tags(metadata.ppi),
        **{tag: field for tag, field in blocks.items() if field.data},
    }


def _layout_tags(picture: Picture) -> Directory:
    height, width, colors = picture.pixels.shape
    channels = colors + (picture.alpha is not None)
    tags: Directory = {
        Base.ImageWidth: Field.of(LONG, width),
        Base.ImageLength: Field.of(LONG, height),
        Base.BitsPerSample: Field.of(SHORT, *[8 * picture.pixels.itemsize] * channels),
        Base.Compression: Field.of(SHORT, _UNCOMPRESSED),
        Base.PhotometricInterpretation: Field.of(SHORT, _RGB if colors == 3 else _BLACK_IS_ZERO),
        Base.SamplesPerPixel: Field.of(SHORT, channels),
        Base.RowsPerStrip: Field.of(LONG, _ROWS_PER_STRIP),
        Base.PlanarConfiguration: Field.of(SHORT, _INTERLEAVED),
    }
    if picture.alpha is not None:
        tags[Base.ExtraSamples] = Field.of(SHORT, _STRAIGHT_ALPHA)
    return tags
