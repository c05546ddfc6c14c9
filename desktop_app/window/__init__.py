"""The main window, and all that it does with files."""
