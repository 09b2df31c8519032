"""Clips: frames with their timing and tags, read from whatever the artist or the camera saved."""

from game.clips.clip import Clip
from game.clips.loading import load_clip
from game.clips.sheet_layout import SheetOptions

__all__ = ["Clip", "SheetOptions", "load_clip"]
