"""Image files, colour management and metadata."""

from core_models.imaging.metadata.regions import transform_regions
from core_models.imaging.metadata.sidecar import xmp_sidecar
from core_models.imaging.picture import Metadata, Picture
from core_models.imaging.reading import IMAGE_SUFFIXES, count_pages, count_pixels, decode_picture, read_picture
from core_models.imaging.writing import write_picture

__all__ = [
    "IMAGE_SUFFIXES",
    "Metadata",
    "Picture",
    "count_pages",
    "count_pixels",
    "decode_picture",
    "read_picture",
    "transform_regions",
    "write_picture",
    "xmp_sidecar",
]
