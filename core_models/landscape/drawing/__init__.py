"""From a scene to its lines and washes, as geometry that can be rasterised in any part at any scale."""
