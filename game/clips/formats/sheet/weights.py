"""What each piece of evidence adds to the logarithm of an explanation's odds. docs/figures/lab.md has the fit."""

WEIGHTS = {
    # Each kind of explanation, before any evidence. A grid has that of each direction that it divides.
    "picture": 2.0,
    "divided": 5.1,
    "loose": 3.0,
    "packed": -7.2,
    # Along one direction: whether cuts fall between sprites or on seams.
    "crossing": -2.3,
    "crossing fills": -8.6,
    "cuts off the valley": -3.3,
    "seams across art": 6.9,
    # Whether the cells are alike and steady, and each holds one thing.
    "repeats": 1.4,
    "unlike profiles": -7.9,
    "drift": -7.4,
    "repeats within": -8.7,
    "gaps within": -3.6,
    "blank lines": -6.8,
    "count": -0.5,
    # The cells of a whole grid.
    "side by side": -3.2,
    "stacked": -10.0,
    "severed": -4.4,
    "blanks": -5.9,
    "shadows": -4.4,
    "pair": -2.2,
    "picture: crowding": -1.2,
    # How artists usually size them.
    "square": 3.3,
    "round": 4.5,
    "oblong": -1.6,
    "inexact": -1.0,
    "inexact, of no power of two": -8.9,
    "gutters": -2.8,
    "unlike gutters": -3.7,
    # Sprites on no grid.
    "loose: sprites": -1.8,
    "loose: pair": -5.1,
    "loose: unlike sizes": -5.8,
    "loose: unlike colours": -3.9,
    "loose: out of rows": -3.1,
    "loose: hung from the top": -2.5,
    "packed: sprites": -0.9,
    "packed: snug": 8.6,
}
