"""Each workspace's tools, in the order of its rail. The first is the default."""

from typing import Any

from desktop_app.canvas.tool import Tool
from desktop_app.canvas.tools import brush, color_strokes, crop, face_frames, hints, labels, retouch

TOOLS: dict[str, tuple[type[Tool[Any]], ...]] = {
    "colorize": (
        hints.HintTool,
        color_strokes.ColorBrush,
        color_strokes.ColorLasso,
        color_strokes.ColorEraser,
        hints.Eyedropper,
        crop.CropTool,
    ),
    "repair": (
        retouch.MaskBrush,
        brush.Eraser,
        retouch.CloneBrush,
        retouch.RevertBrush,
        face_frames.FrameTool,
        crop.CropTool,
    ),
    "landscape": (
        brush.Brush,
        brush.Eraser,
        labels.Fill,
        labels.LassoFill,
        labels.ClassPicker,
        labels.Select,
        labels.Swap,
    ),
}
