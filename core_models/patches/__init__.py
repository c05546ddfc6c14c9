"""Guided patch search: a new picture, or a part of one, made of small pieces of a source.

It is PatchMatch (Barnes et al. 2009) inside the coarse-to-fine voting of Wexler et al. (2007). Repair continues a
photo's texture with it, and Landscape a painting's brushwork.
"""

from core_models.patches.matches import Matches
from core_models.patches.source import Source
from core_models.patches.synthesis import Search, find_matches, synthesize

__all__ = ["Matches", "Search", "Source", "find_matches", "synthesize"]
