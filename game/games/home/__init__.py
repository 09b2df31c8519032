"""Your pond: a place with no goal, where the koi that you earned live with the creatures that you add."""
