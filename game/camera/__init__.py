"""The camera and the eye tracker, in a process of their own. Nothing here imports pygame."""
