"""Trains the network that finds a figure in a drawing, on drawings that are generated as it learns."""
