"""The closing matches: one picks the search, and one measures the network against having none."""

import contextlib
import dataclasses
from collections.abc import Callable
from time import monotonic

from outplay.arena.lineup import Entrant, Limits, Lineup
from outplay.arena.matches import play_out, schedule_for
from outplay.arena.running.executors import Executor
from outplay.arena.schedule import games_a_round, tables_for
from outplay.arena.standings import Tally
from outplay.arena.statistics.shares import Share
from outplay.bots.built_in.auto import Auto
from outplay.contract.hidden import declaration
from outplay.contract.hidden.deals import Dealing
from outplay.networks.network import TREE, UCT, Network, Strength

CHOICE_SHARE = 0.3
"""Of the games and the time, for picking the search."""
SHORTEST_MOVE, LONGEST_MOVE = 0.005, 0.1
LEAST_ROUNDS = 4


class _OutOfTime(Exception):
    pass


@dataclasses.dataclass
class Judge:
    dealing: Dealing
    executor: Executor
    seed: int
    after_game: Callable[[], object]

    def judged(
        self, network: Network, games: int, seconds: float, jobs: int, moves: float
    ) -> Network:
        """In about so many seconds, and at most so many games of so many moves each."""
        end, choice_games = (
            monotonic() + seconds,
            round(games * CHOICE_SHARE / (1 - CHOICE_SHARE)),
        )
        pace = seconds * jobs / ((games + choice_games) * moves)
        pace = float(f"{min(max(pace, SHORTEST_MOVE), LONGEST_MOVE):.2g}")
        if not declaration.is_open(self.dealing.start):  # only ISMCTS can search it
            network = dataclasses.replace(network, search=UCT)
        elif not network.scale.evaluate_gain:  # or else it is made for alpha-beta
            tree, uct = (dataclasses.replace(network, search=search) for search in (TREE, UCT))
            choice = self.match(tree, uct, choice_games, pace, end - (1 - CHOICE_SHARE) * seconds)
            network = tree if choice.score >= 0.5 else uct
        return dataclasses.replace(network, strength=self.match(network, None, games, pace, end))

    def match(
        self, one: Network, other: Network | None, games: int, pace: float, end: float
    ) -> Strength:
        entrants = Entrant("network", Auto(network=one)), Entrant("rival", Auto(network=other))
        players, self.seed = self.dealing.start.num_players, self.seed + 1
        tables = tables_for(2, players, False)
        size = games_a_round(tables[0], players)
        schedule = schedule_for(self.dealing, tables, max(games, 2), None, self.seed)
        tally = Tally([each.name for each in entrants], len(schedule), self.seed, None)

        def after_game() -> None:
            self.after_game()
            is_whole = tally.counted % size == 0 and tally.counted >= LEAST_ROUNDS * size
            if is_whole and monotonic() > end:
                raise _OutOfTime

        with contextlib.suppress(_OutOfTime):
            play_out(
                self.executor,
                Lineup(self.dealing, entrants, Limits(pace)),
                schedule,
                tally,
                after_game,
            )
        (pairing,) = tally.result().pairings
        compared = pairing.wins + pairing.draws + pairing.losses
        trials, squares = (
            min(pairing.games, compared),
            (pairing.wins + pairing.draws / 4) / compared,
        )
        share = Share(trials, trials, pairing.score * trials, squares * trials)
        return Strength(pairing.score, share.error, pairing.games, pace)
