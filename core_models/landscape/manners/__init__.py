"""Painting a scene with the forms and leaves of real paintings. See docs/methods.md."""
