"""Snapshots of work, and their OpenRaster files. No Qt."""
