"""The window of batches: its form, its rows and their thumbnails."""
