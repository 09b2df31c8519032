"""Names for the leaderboard, since a visitor has no keyboard and stays anonymous."""

import numpy as np

_MOODS = "Amber Bold Bright Calm Clever Daring Gentle Golden Jade Keen Lucky Merry Nimble Silver Sunny Swift"
_ANIMALS = "Badger Crane Egret Finch Firefly Fox Hare Heron Koi Lark Minnow Newt Otter Owl Robin Wren"


def nickname(rng: np.random.Generator) -> str:
    return f"{rng.choice(_MOODS.split())} {rng.choice(_ANIMALS.split())}"
