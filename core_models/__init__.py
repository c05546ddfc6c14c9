"""Danqing's three pipelines as a library: numpy in, numpy out, no Qt. See docs/api.md."""

__version__ = "0.2.0"
