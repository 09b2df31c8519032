"""Triangles to pixels: the camera, the rasteriser and the ink that every character is drawn with."""
