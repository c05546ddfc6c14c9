"""Changing a real painting in its own brushwork. `pipeline.carry_out` makes one edit."""
