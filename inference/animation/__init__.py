"""Keyed animation of a posed body: keys, the curves between them, and the ready ones."""
