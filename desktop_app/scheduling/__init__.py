"""Background threads for models, files, screen copies and downloads."""
