"""Image files, colour management and metadata."""

from core_models.imaging.picture import Metadata, Picture
from core_models.imaging.reading import count_pages, read_picture
from core_models.imaging.writing import write_picture

__all__ = ["Metadata", "Picture", "count_pages", "read_picture", "write_picture"]
