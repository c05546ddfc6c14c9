"""Continuing strong edges, such as a lapel's or a roof's, across a wide hole."""
