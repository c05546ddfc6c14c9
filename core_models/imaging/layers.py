"""Layers as a Photoshop document, which is the one format that Photoshop, GIMP and Krita all open at 16 bits."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from psd_tools.constants import BlendMode, ChannelID, ColorMode, Compression, Resource, Tag
from psd_tools.psd import PSD, layer_and_mask
from psd_tools.psd.header import FileHeader
from psd_tools.psd.image_data import ImageData
from psd_tools.psd.image_resources import ImageResource, ImageResources, ResoulutionInfo
from psd_tools.psd.tagged_blocks import TaggedBlocks

from core_models.bounds import Bounds
from core_models.errors import OutputError
from core_models.imaging.metadata import exif
from core_models.imaging.picture import Picture, as_float, quantise
from core_models.imaging.profiles import SRGB
from core_models.imaging.writing import write_encoded

_LONGEST_SIDE, _MOST_BYTES = 30_000, 2**31
_PER_INCH, _FIXED_POINT_ONE = 1, 2**16


class Layer(NamedTuple):
    name: str
    picture: Picture
    """Of the document's size."""
    is_color: bool = False
    """It blends in Color mode: its hue and saturation, with the lightness of what lies below."""


def write_layers(layers: Sequence[Layer], merged: Picture, path: Path) -> None:
    """Write a PSD, whole or not at all. `layers` run from the bottom up; `merged` gives the depth and the metadata.

    A document has one profile, so pictures that differ in theirs all become sRGB.
    """
    planes = (len(layers) + 1) * merged.pixels.nbytes
    if max(merged.size) > _LONGEST_SIDE or planes >= _MOST_BYTES:
        raise OutputError(
            "{name} is too large for a Photoshop document, which holds 30,000 pixels a side and 2 GB.", name=path.name
        )
    if len({_space_of(picture) for picture in (merged, *(layer.picture for layer in layers))}) > 1:
        merged = _in_srgb(merged, merged.pixels.dtype)
        layers = [layer._replace(picture=_in_srgb(layer.picture, merged.pixels.dtype)) for layer in layers]
    write_encoded(merged, path, "psd", partial(_write_psd, layers))


def _space_of(picture: Picture) -> tuple[object, ...]:
    return picture.profile or SRGB, picture.pixels.shape[2], picture.pixels.dtype


def _in_srgb(picture: Picture, dtype: np.dtype) -> Picture:
    if _space_of(picture) == (SRGB, 3, dtype):
        return replace(picture, profile=SRGB)
    pixels = np.empty((*picture.pixels.shape[:2], 3), dtype)
    for strip in Bounds.of(pixels).strips():
        pixels[strip.slices] = quantise(picture.srgb(strip), dtype)
    alpha = None if picture.alpha is None else quantise(as_float(picture.alpha), dtype)
    return Picture(pixels, alpha, SRGB, picture.metadata)


def _write_psd(layers: Sequence[Layer], file: BinaryIO, merged: Picture) -> None:
    height, width, colors = merged.pixels.shape
    depth, mode = 8 * merged.pixels.itemsize, ColorMode.RGB if colors == 3 else ColorMode.GRAYSCALE
    planes = _planes(merged.pixels, *[] if merged.alpha is None else [merged.alpha])
    header = FileHeader(channels=len(planes), height=height, width=width, depth=depth, color_mode=mode)
    preview = ImageData()
    preview.set_data(planes, header)
    del planes
    records, channels = zip(*map(_encoded, layers), strict=True)
    # A negative count says that the merged picture's extra channel is its transparency.
    count = len(layers) if merged.alpha is None else -len(layers)
    info = count, layer_and_mask.LayerRecords(list(records)), layer_and_mask.ChannelImageData(list(channels))
    blocks = TaggedBlocks()
    if depth == 16:  # Photoshop looks for deep layers in a block of their own.
        blocks.set_data(Tag.LAYER_16, *info)
    shallow = layer_and_mask.LayerInfo(*info) if depth == 8 else layer_and_mask.LayerInfo()
    stack = layer_and_mask.LayerAndMaskInformation(shallow, layer_and_mask.GlobalLayerMaskInfo(), blocks)
    PSD(header, image_resources=_resources(merged), layer_and_mask_information=stack, image_data=preview).write(file)


def _encoded(layer: Layer) -> tuple[layer_and_mask.LayerRecord, layer_and_mask.ChannelDataList]:
    pixels, alpha = layer.picture.pixels, layer.picture.alpha
    height, width, colors = pixels.shape
    record = layer_and_mask.LayerRecord(bottom=height, right=width, name=layer.name.encode("ascii", "replace").decode())
    record.blend_mode = BlendMode.COLOR if layer.is_color else BlendMode.NORMAL
    record.tagged_blocks.set_data(Tag.UNICODE_LAYER_NAME, layer.name)
    opacity = np.full((height, width), np.iinfo(pixels.dtype).max, pixels.dtype) if alpha is None else alpha
    channels = layer_and_mask.ChannelDataList()
    for number, plane in zip(range(-1, colors), _planes(opacity, pixels), strict=True):
        # Packing gains nothing on a photo's grain, and nearly all on an empty layer or on plain opacity.
        data = layer_and_mask.ChannelData(Compression.RAW if alpha is None and number >= 0 else Compression.RLE)
        length = data.set_data(plane, width, height, 8 * pixels.itemsize)
        record.channel_info.append(layer_and_mask.ChannelInfo(ChannelID(number), length))
        channels.append(data)
    return record, channels


def _planes(*arrays: np.ndarray) -> list[bytes]:
    planes = (plane for array in arrays for plane in np.moveaxis(np.atleast_3d(array), 2, 0))
    return [plane.astype(plane.dtype.newbyteorder(">")).tobytes() for plane in planes]


def _resources(picture: Picture) -> ImageResources:
    metadata, resolution = picture.metadata, b""
    if metadata.ppi:
        across, down = (round(min(ppi, 30_000) * _FIXED_POINT_ONE) for ppi in metadata.ppi)
        resolution = ResoulutionInfo(across, _PER_INCH, _PER_INCH, down, _PER_INCH, _PER_INCH).tobytes()
    blocks = {
        Resource.RESOLUTION_INFO: resolution,
        Resource.XMP_METADATA: metadata.xmp,
        Resource.IPTC_NAA: metadata.iptc,
        Resource.EXIF_DATA_1: metadata.exif.removeprefix(exif.PREFIX),
        Resource.ICC_PROFILE: picture.profile or (SRGB if picture.pixels.shape[2] == 3 else b""),
    }
    resources = ImageResources()
    resources.update({key: ImageResource(key=key, data=data) for key, data in blocks.items() if data})
    return resources
