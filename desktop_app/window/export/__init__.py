"""Handing a photo over: the export dialog, its products, and the caption that goes with them."""
