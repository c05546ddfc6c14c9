"""Pictures to test on, and measures that owe nothing to the product's own code."""

import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest
from skimage import color, data

from core_models.imaging import Picture, write_picture

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
FACE = (224, 101, 186)
"""The frame of the face in `portrait`."""
SEPIA = np.array([0.8, 1, 1.3])
needs_exiftool = pytest.mark.skipif(not (shutil.which("exiftool") or os.environ.get("CI")), reason="no ExifTool")


def portrait():
    return data.astronaut()


def grey(rgb):
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)


def sepia(tones):
    return np.uint8(255 * (tones[..., None] / 255) ** SEPIA + 0.5)


def deepened(pixels):
    """16 bits, with low bytes that 8 bits could not hold."""
    return pixels.astype(np.uint16) * 256 + np.random.default_rng(0).integers(256, size=pixels.shape, dtype=np.uint16)


def small_photo(side=96):
    return cv2.resize(grey(portrait())[:256, 96:352], (side, side), interpolation=cv2.INTER_AREA)


def noise(shape, dtype=np.uint8, seed=0):
    return np.random.default_rng(seed).integers(np.iinfo(dtype).max, size=shape, dtype=dtype, endpoint=True)


def hills(width=256, height=192):
    """A label map with a mountain and a dab of each vegetation class."""
    labels = np.zeros((height, width), np.uint8)
    outline = np.array([(0.05, 0.9), (0.3, 0.15), (0.5, 0.5), (0.7, 0.3), (0.95, 0.9)]) * (width, height)
    cv2.fillPoly(labels, [outline.astype(np.int32)], 1)
    for label in range(2, 6):
        cv2.circle(labels, (width * (label - 1) // 5, height * 3 // 4), 20, label, -1)
    return labels


def saved(path, pixels, **fields):
    path.parent.mkdir(parents=True, exist_ok=True)
    write_picture(Picture(pixels, **fields), path)
    return path


def lab(pixels):
    pixels = np.atleast_3d(pixels)
    return color.rgb2lab(np.broadcast_to(pixels, (*pixels.shape[:2], 3)) / np.iinfo(pixels.dtype).max)


def chroma_of(colour):
    return lab(np.uint8([[list(bytes.fromhex(colour[1:]))]]))[0, 0, 1:]


def mean_chroma(pixels):
    return np.linalg.norm(lab(pixels)[..., 1:], axis=2).mean()


def gap(first, second):
    """The largest difference in levels."""
    return np.abs(first.astype(int) - second).max()


def error(first, second):
    return np.sqrt(np.square(first.astype(float) - second).mean())


def exiftool(path, *arguments):
    """Tags by `group:name`, or, given assignments, write them."""
    options = (
        ["-overwrite_original", *arguments]
        if arguments
        else ["-json", "-G1", "-n", "-validate", "-warning", "-a", "-all"]
    )
    command = "\n".join(["-charset", "filename=utf8", *options, str(path)])
    output = subprocess.run(["exiftool", "-@", "-"], input=command.encode(), capture_output=True, check=True).stdout
    return None if arguments else json.loads(output)[0]


@cache
def violet_painting():
    """Return a landscape in violet ink, with green seals on its rock and in its sky, and its true parts."""
    from core_models.landscape.drawing import rasterize
    from core_models.landscape.edits import add_mountain
    from core_models.landscape.reading import Part
    from core_models.landscape.scene import Scene

    ridge = (5, 260), (60, 90), (110, 130), (180, 30), (250, 120), (300, 80), (375, 260)
    scene = add_mountain(Scene.of(np.zeros((300, 380), np.uint8)), 0, ridge)
    grey = rasterize(scene, scene.bounds, 1.5).flat().mean(2, keepdims=True)
    grain = np.random.default_rng(0).normal(1, 0.01, grey.shape)
    rgb = ((226, 214, 196) * grey ** (0.9, 1.6, 0.6) * grain).clip(0, 255).astype(np.uint8)
    parts = cv2.resize(scene.layers[0].labels, rgb.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    for x, y in ((250, 200), (120, 290), (500, 30)):
        cv2.putText(rgb, "#", (x, y + 30), cv2.FONT_HERSHEY_SIMPLEX, 1.2, (0, 150, 0), 3)
        parts[y - 4 : y + 42, x - 4 : x + 40] = Part.WRITING
    return rgb, parts
