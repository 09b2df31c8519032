"""Filmed playback: frames chosen through the graph, which move the sprite by their own motion."""
