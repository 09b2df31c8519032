"""The theme and the widgets."""
