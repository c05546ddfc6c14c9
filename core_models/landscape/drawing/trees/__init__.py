"""Trees for the four foliage classes, after the conventions of the Mustard Seed Garden manual."""

from core_models.landscape.drawing.trees.choices import keep_trees, move_trees, with_species
from core_models.landscape.drawing.trees.grove import draw_trees
from core_models.landscape.drawing.trees.planting import vary_tree
from core_models.landscape.drawing.trees.species import SPECIES

__all__ = ["SPECIES", "draw_trees", "keep_trees", "move_trees", "vary_tree", "with_species"]
