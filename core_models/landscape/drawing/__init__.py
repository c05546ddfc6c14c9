"""From a scene to its lines and washes, as geometry that can be rasterised in any part at any scale."""

from core_models.landscape.drawing.changes import changed_bounds
from core_models.landscape.drawing.composition import rasterize

__all__ = ["changed_bounds", "rasterize"]
