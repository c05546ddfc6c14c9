"""A landscape being edited: its scene, its undo steps, and how far its painting has followed."""
