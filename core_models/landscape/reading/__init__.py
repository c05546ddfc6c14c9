"""What a real painting shows where: paper, rock, trees, things, writing and its mount."""

from core_models.landscape.reading.paper import paper_of
from core_models.landscape.reading.parts import Part, Reading
from core_models.landscape.reading.reader import read_painting

__all__ = ["Part", "Reading", "paper_of", "read_painting"]
