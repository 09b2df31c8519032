"""Trains the posing cascade from BVH files: `python -m inference.training.posing FOLDER`."""
