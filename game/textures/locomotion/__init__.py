"""How a sprite travels: speed, facing, jumps and collisions."""
