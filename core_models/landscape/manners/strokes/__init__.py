"""Paints a drawing stroke by stroke with a painter's own lines, dots, colours and grain, and copies no passage.

Paint is a density: the logarithm of paint over its paper. Ink is the same as a positive tone. Points are complex
pixels of the `Sample`, sizes are in its units, and an `area` has `ratio` pixels to one of those.
"""
