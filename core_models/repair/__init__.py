"""Filling masked damage. `pipeline.Repairer` is the entry point."""
