"""Screens. Each wires parts together and holds no algorithm."""
