"""Blocks from the papers, shared by the networks."""
