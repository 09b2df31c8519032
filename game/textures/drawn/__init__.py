"""Drawn playback: tags, directions and actions, and the animation state that picks among them."""
