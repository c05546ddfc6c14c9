"""Grey or sepia in, colour out. `pipeline.Colorizer` is the entry point; the other modules here load without it."""
