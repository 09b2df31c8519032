"""What each piece of evidence adds to the logarithm of an explanation's odds. docs/figures/lab.md has the fit."""

WEIGHTS = {
    # Each kind of explanation, before any evidence. A grid has that of each direction that it divides.
    "picture": 3.6,
    "divided": 5.3,
    "loose": 3.6,
    "packed": -6.8,
    # Along one direction: whether cuts fall between sprites or on seams.
    "crossing": -2.6,
    "crossing fills": -7.8,
    "cuts off the valley": -3.4,
    "seams across art": 6.7,
    # Whether the cells are alike and steady, and each holds one thing.
    "repeats": 1.5,
    "unlike profiles": -7.3,
    "drift": -7.2,
    "repeats within": -8.8,
    "gaps within": -2.7,
    "blank lines": -6.1,
    "count": -0.7,
    # The cells of a whole grid.
    "side by side": -4.5,
    "severed": -4.1,
    "blanks": -6.0,
    "shadows": -4.0,
    "pair": -2.3,
    "picture: crowding": -1.4,
    # How artists usually size them.
    "square": 3.0,
    "round sides": 2.4,
    "oblong": -1.4,
    "inexact": -1.6,
    "inexact, of no power of two": -4.3,
    "margin": -2.2,
    "unlike gutters": -4.0,
    # Sprites on no grid.
    "loose: sprites": -1.6,
    "loose: pair": -5.4,
    "loose: unlike sizes": -4.5,
    "loose: unlike colours": -4.0,
    "loose: out of rows": -1.4,
    "loose: hung from the top": -2.3,
    "packed: sprites": -0.4,
    "packed: snug": 8.8,
}
