"""Reading a PSD with psdtags, which shares no code with the library that writes it."""

import io

import numpy as np
from psdtags import PsdFormat, PsdKey, PsdLayers


def psd_layers(path):
    """Each layer's name, bottom first, with its blend mode and its samples, alpha last."""
    data, position = path.read_bytes(), 26
    for _ in ("colour table", "resources"):
        position += 4 + int.from_bytes(data[position : position + 4])
    if int.from_bytes(data[22:24]) == 8:
        key, start = PsdKey.LAYER, position + 8
    else:
        key, start = PsdKey.LAYER_16, data.index(b"8BIMLr16", position) + 12
    layers = PsdLayers.read(io.BytesIO(data[start:]), PsdFormat.BE32BIT, key, length=len(data) - start)
    return {
        layer.name: (layer.blendmode.name, np.dstack([each.data for each in layer.channels[1:] + layer.channels[:1]]))
        for layer in layers
    }
