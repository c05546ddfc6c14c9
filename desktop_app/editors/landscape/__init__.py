"""Landscape's tool state, and the work that keeps its picture up to date."""
