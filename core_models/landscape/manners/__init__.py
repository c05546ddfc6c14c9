"""Painting a scene with the brushwork of real paintings, by patch search. See docs/manners.md."""
