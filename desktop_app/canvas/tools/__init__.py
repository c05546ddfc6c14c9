"""Each workspace's tools, in the order of its rail. The first is the default."""

from typing import Any

from desktop_app.canvas.tool import Tool
from desktop_app.canvas.tools import color_strokes, crop, face_frames, hints, painting, retouch
from desktop_app.canvas.tools.landscape import arranging, drawing, labels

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
        retouch.MaskEraser,
        retouch.CloneBrush,
        retouch.RevertBrush,
        face_frames.FrameTool,
        crop.CropTool,
    ),
    "landscape": (
        drawing.MountainTool,
        drawing.TreeTool,
        drawing.WaterfallTool,
        drawing.InkBrush,
        arranging.ThingTool,
        arranging.InscriptionTool,
        arranging.SealTool,
        arranging.Move,
        arranging.Select,
        arranging.Vary,
        labels.LabelEraser,
        labels.LabelBrush,
        labels.LassoFill,
        labels.Fill,
        labels.Swap,
        labels.ClassPicker,
    ),
    "painting": (painting.SelectMass, painting.AddHill, painting.AddTrees, painting.ErasePaint, painting.BringBack),
}
