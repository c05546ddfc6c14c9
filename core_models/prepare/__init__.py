"""Getting a scan ready, with no model: its geometry, a negative's inversion, its tone, and the prints on it."""
