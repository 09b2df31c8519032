"""Simulated players on the river: `python -m tests.benchmarks.river [--seeds 3] [--levels 1 2] [--players planner]`."""

import argparse
import sys

import numpy as np

from game.games.pond.game import cast_koi
from game.games.river.game import RiverGame
from game.games.river.levels import LEVELS
from game.games.river.round import RiverRound
from game.games.rules import FIELD, Terms
from game.pointer.source import EXACT, Miss
from tests.benchmarks.player import TICK_S, SimulatedPlayer

# `clicks`' person in glasses, in play: a mean miss of .246 of the screen, with 17% of the looks unread.
GLASSES = Miss(0.14 * FIELD[0], 0.175 * FIELD[1])
_UNREAD, _UNREAD_S = 0.17, 0.4
# A game's scene never allows for more error than this.
_ALLOWED = 130
_GIVE_UP_S, _STARE_S = 300, 180
_LEARNING_S = 4.0


class Planner(SimulatedPlayer):
    """Looks where the guide says, half a second late. It sees where its light falls, and slowly allows for that."""

    learns = True

    def __init__(self, seed, error):
        super().__init__(seed, error, delay_s=0.5)
        self._unread = _UNREAD if any(error) else 0
        self._allowance, self._lost = np.zeros(2), False

    def point(self, river):
        point = super().point(river)
        if self._rng.random() < TICK_S / _UNREAD_S:
            self._lost = self._rng.random() < self._unread
        return None if self._lost else point

    def _aim(self, river):
        aim = np.array(river.aim())
        if self.learns:
            self._allowance = np.clip(self._allowance + (aim - river.light) * TICK_S / _LEARNING_S, -300, 300)
        return aim + self._allowance


class Stubborn(Planner):
    """Never allows for its tracker's error."""

    learns = False


class Starer(Planner):
    def _aim(self, river):
        return river.pool.outlet


PLAYERS = {
    "planner": (Planner, GLASSES, _GIVE_UP_S),
    "stubborn": (Stubborn, GLASSES, _GIVE_UP_S),
    "exact": (Stubborn, EXACT, _GIVE_UP_S),
    "starer": (Starer, GLASSES, _STARE_S),
    "exact-starer": (Starer, EXACT, _STARE_S),
}


def play_level(level, kind, error, seconds, seed=0, **terms):
    allowed = Miss(*(min(miss, _ALLOWED) for miss in error))
    river, player = (
        RiverRound(cast_koi(RiverGame.koi_part), Terms(np.inf, allowed, seed, **terms), level, {}),
        kind(seed, error),
    )
    while river.level == level and not river.over and river.time_s < seconds:
        river.step(player.point(river), TICK_S)
    return river


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--levels", type=int, nargs="+", default=range(1, LEVELS + 1))
    parser.add_argument("--players", nargs="+", choices=PLAYERS, default=PLAYERS)
    parser.add_argument("--seconds", type=float, help="after which a level is given up")
    args = parser.parse_args()
    for name in args.players:
        for seed in args.seeds:
            rivers = {}
            for level in args.levels:
                rivers[level] = river = play_level(
                    level, *PLAYERS[name][:2], args.seconds or PLAYERS[name][2], seed
                )
                outcome = "finished" if level in river.found else f"in pool {river.pool_number + 1}"
                print(f"level {level}: {outcome} after {river.time_s:.0f} s", file=sys.stderr)
            done = [level for level, river in rivers.items() if level in river.found]
            times = (
                f"{river.time_s:.0f}" if level in done else f"(pool {river.pool_number + 1})"
                for level, river in rivers.items()
            )
            minutes = sum(rivers[level].time_s for level in done) / 60
            fails = sum(river.fails for river in rivers.values())
            print(
                f"{name}, seed {seed}: {len(done)} finished in {minutes:.1f} min, caught {fails} times:",
                *times,
                flush=True,
            )


if __name__ == "__main__":
    main()
