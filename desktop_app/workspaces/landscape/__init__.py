"""Landscape's workspace, and the parts of its panel."""
