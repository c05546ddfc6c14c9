"""Each workspace wires a document, the canvas and the worker together."""
