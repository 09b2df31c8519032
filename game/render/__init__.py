"""Sprite surfaces, the drawn character and effects."""
