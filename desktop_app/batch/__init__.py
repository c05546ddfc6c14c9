"""Many files through one operation, for the window and the command line alike. No Qt."""
