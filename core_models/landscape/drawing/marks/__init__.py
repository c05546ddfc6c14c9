"""Brush marks as geometry: a `Sketch` collects them into a `Figure`, which is then rasterised."""

from core_models.landscape.drawing.marks.figure import Clip, Figure
from core_models.landscape.drawing.marks.memory import forget_rasters, rasterize_changed
from core_models.landscape.drawing.marks.rasterizer import rasterize_figures
from core_models.landscape.drawing.marks.sketch import Sketch

__all__ = ["Clip", "Figure", "Sketch", "forget_rasters", "rasterize_changed", "rasterize_figures"]
