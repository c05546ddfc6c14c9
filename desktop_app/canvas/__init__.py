"""One zoomable canvas and its tools, for all three workspaces."""
