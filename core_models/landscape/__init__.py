"""Label map in, Chinese landscape out. `pipeline.Landscaper` is the entry point."""
