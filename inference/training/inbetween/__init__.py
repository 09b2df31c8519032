"""Trains the in-betweener: `python -m inference.training.inbetween --help`."""
