"""Shipped art and models, and the code that draws the art."""
