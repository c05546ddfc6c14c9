"""Opening pictures, and projects as OpenRaster files. No Qt."""
