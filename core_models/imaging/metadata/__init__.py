"""EXIF, IPTC and XMP: what is read from a master, and what is written to a derivative."""
