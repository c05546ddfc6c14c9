"""The loaded models, and failures as sentences, for the window and the command line alike. No Qt."""
