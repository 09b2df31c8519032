"""The editor in which an artist reviews and mends in-betweens. Its worker imports this, so it loads no pygame."""
