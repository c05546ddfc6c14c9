"""Landscape's tools."""
