"""How it works: from a pair of eyes to a point, and from the point to a sprite's next frame."""
