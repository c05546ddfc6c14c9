"""From a mass of rock to a mountain: its terrain is measured, forms are laid out on it, and each form is painted."""
