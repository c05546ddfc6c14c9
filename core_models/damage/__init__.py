"""Finding dust, hairs, scratches and cracks. `pipeline.DamageFinder` and `masks.mask` are the entry points."""
