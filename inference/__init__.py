"""Eye tracking, in-betweening and posing: arrays in, arrays out."""
