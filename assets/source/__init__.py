"""Code that draws the shipped art."""
