"""From a hint's clicks and strokes to the pixels that it colours."""
