"""The games by name. Each is imported when it is chosen."""

import pkgutil
from dataclasses import dataclass
from pathlib import Path

from game.games.game import Game, Lead
from inference.support.errors import InputError


@dataclass(frozen=True)
class Listing:
    title: str
    icon: str
    goal: str
    takes_clip: bool


GAMES = {
    "pond": Listing("Pond", "fish", "Feed the koi, gather a school", True),
    "meadow": Listing("Meadow", "firefly", "Run after the fireflies", True),
    "reach": Listing("Reach", "bubbles", "Stretch to pop the bubbles", False),
}
# Those are rounds against the clock. These have none, and are not for a booth.
LISTINGS = GAMES | {
    "river": Listing("The river", "river", "Lead your school past the heron", True),
    "home": Listing("Your pond", "heart", "Nothing to win. Just look", True),
}


def open_game(name: str, lead: Lead = None) -> Game:
    if isinstance(lead, Path) and not LISTINGS[name].takes_clip:
        raise InputError(
            f"{lead}: {GAMES[name].title} poses its own character; --clip is for pond and meadow"
        )
    create = pkgutil.resolve_name(f"game.games.{name}.game:{name.title()}Game")
    return create(lead)
