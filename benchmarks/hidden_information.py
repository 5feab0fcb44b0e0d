"""ISMCTS: its speed and strength in Hearts, and how near it comes to equilibria."""

import argparse
import itertools
import math
import random
import statistics
import time
from collections import Counter
from functools import partial

import pyspiel
from open_spiel.python import policy
from open_spiel.python.algorithms import exploitability

import outplay
from benchmarks.measuring import ROOT, heading, in_turns, read_command, row

# The example's rules. OpenSpiel numbers a card as 4 * rank + suit, with hearts before spades.
HEARTS = pyspiel.load_game("hearts", {"pass_cards": False})
THEIR_SUITS = (0, 1, 3, 2)
THEIR_EXPLORATION = 10.0
"""In points. It is what our default comes to: 1.4 deviations of about 7."""
VOTERS_SHARE = 3
"""A simulation of open-handed UCT costs a third to two thirds of ours, so it gets this many."""


def example(name, **options):
    written = ",".join(f"{key}={value}" for key, value in options.items())
    return outplay.load_game(f"{ROOT / 'examples' / name}.py:{written}")


def action_of(card):
    return 4 * (card % 13) + THEIR_SUITS[card // 13]


def their_state(game):
    state = HEARTS.new_initial_state()
    state.apply_action(0)  # no passing
    for cards in zip(*game.hands, strict=True):
        for card in cards:
            state.apply_action(action_of(card))
    return state


def their_bot(seed, simulations, exploration=THEIR_EXPLORATION):
    playouts = pyspiel.RandomRolloutEvaluator(1, seed)
    final = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    return pyspiel.ISMCTSBot(seed, playouts, exploration, simulations, -1, final, False, False)


def processor_rate(work):
    start = time.process_time()
    return work() / (time.process_time() - start)


def places(games):
    """Each position of some random games at which there is a choice, as ours and as theirs."""
    rng = random.Random(0)
    for seed in range(games):
        game = example("hearts", seed=seed)
        state = their_state(game)
        while not game.is_over():
            if len(moves := game.moves()) > 1:
                yield game, state.clone()
            game = game.after(card := rng.choice(moves))
            state.apply_action(action_of(card))


def speed(options):
    heading(
        "Hearts: simulations a second of processor time", "when", "outplay", "OpenSpiel", "ratio"
    )
    found = list(places(2))
    for when, first, last in (
        ("trick 1", 0, 4),
        ("tricks 2 to 7", 4, 28),
        ("tricks 8 to 12", 28, 52),
    ):
        some = [each for each in found if first <= each[0].played < last][::3][:4]
        bot = outplay.ISMCTS(simulations=20_000, seed=1, compile=True)
        bot.search(some[0][0])
        ours, theirs, ratio = in_turns(
            lambda some=some, bot=bot: processor_rate(
                lambda: sum(bot.search(game).simulations for game, _ in some)
            ),
            lambda some=some: processor_rate(
                lambda: 3000 * len([their_bot(1, 3000).step(state) for _, state in some])
            ),
            rounds=3,
        )
        row(when, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ratio:.1f}x")


class Timed:
    """Its work is counted, and adjusted so that a move takes so much processor time on average."""

    def __init__(self, choose, seconds):
        self._choose, self._seconds = choose, seconds
        self.work, self.spent, self.moves = 200, 0.0, 0

    def __call__(self, game, state, seed):
        start = time.process_time()
        card = self._choose(game, state, seed, round(self.work))
        spent = time.process_time() - start
        self.spent, self.moves = self.spent + spent, self.moves + 1
        self.work = max(self.work * math.exp(0.05 * max(1 - spent / self._seconds, -5)), 20)
        return card


def ours(**settings):
    def choose(game, state, seed, work):
        return outplay.ISMCTS(simulations=work, seed=seed, **settings).search(game).move

    return choose


def theirs(exploration=THEIR_EXPLORATION):
    def choose(game, state, seed, work):
        action = their_bot(seed, work, exploration).step(state)
        return next(card for card in game.moves() if action_of(card) == action)

    return choose


def vote(deals):
    """Perfect-information Monte Carlo: each of some sampled deals gets a UCT search, and votes."""

    def choose(game, state, seed, work):
        rng, votes = random.Random(seed), Counter()
        for _ in range(deals):
            bot = outplay.UCT(
                simulations=max(work // deals, 1), seed=rng.getrandbits(32), peek=True
            )
            for each in bot.search(outplay.redeal(game, game.turn, rng)).candidates:
                votes[each.move] += each.visits
        return votes.most_common(1)[0][0]

    return choose


def level(name):
    return lambda game, state, seed: outplay.load_bot(f"{name}:seed={seed}").search(game).move


def lead(first, second, deals):
    """In points a player and deal. Each deal is played twice, with the seats swapped."""
    leads = []
    for deal in range(deals):
        total = 0
        for shift in range(2):
            game = example("hearts", seed=deal)
            state = their_state(game)
            while not game.is_over():
                choose, moves = (first, second)[(game.turn + shift) % 2], game.moves()
                seed = 104 * deal + 52 * shift + game.played
                card = choose(game, state, seed) if len(moves) > 1 else moves[0]
                game.play(card)
                state.apply_action(action_of(card))
            total += sum(game.payoff(seat) * (-1) ** (seat + shift) for seat in range(4))
        leads.append(total / 4)
    error = 1.96 * statistics.stdev(leads) / math.sqrt(deals)
    return f"{statistics.fmean(leads):+.2f} +/- {error:.2f}"


def openspiel(options):
    columns = "deals", "lead, in points", "ms a move", "its own", "simulations", "its own"
    heading("Hearts against OpenSpiel's ISMCTSBot, at equal processor time", *columns)
    sides = Timed(ours(), options.seconds), Timed(theirs(), options.seconds)
    lead(*sides, 2)  # compiles, and finds how much work fits
    for side in sides:
        side.spent = side.moves = 0
    found = lead(*sides, options.deals)
    times = (f"{1000 * side.spent / side.moves:.1f}" for side in sides)
    row(str(options.deals), found, *times, *(f"{side.work:,.0f}" for side in sides))


def voting(options):
    """Counted, since the cost of starting several searches would handicap a timed vote."""
    heading(f"Hearts against a vote on {options.votes} deals", "deals", "lead, in points")
    rival = partial(vote(options.votes), work=VOTERS_SHARE * options.simulations)
    row(str(options.deals), lead(partial(ours(), work=options.simulations), rival, options.deals))


def bluffing(options):
    """Against opponents' trees that learn from the player's true hand."""
    heading("Hearts against the same search with wide_bluff=0", "deals", "lead, in points")
    sides = (partial(each, work=options.simulations) for each in (ours(), ours(wide_bluff=0)))
    row(str(options.deals), lead(*sides, options.deals))


def levels(options):
    heading("Hearts: each level against the one below", "level", "deals", "lead, in points")
    for below, name in itertools.pairwise(options.levels.split(",")):
        row(name, str(options.deals), lead(level(name), level(below), options.deals))


def strategy(game, player, seeds):
    """Of the expert, over some seeds."""
    shares = Counter()
    for seed in range(seeds):
        for each in outplay.load_bot(f"expert:seed={seed}").search(game, player=player).candidates:
            shares[each.move] += each.probability / seeds
    return shares


def kuhn_position(state):
    game = example("kuhn_poker")
    game.cards = state.history()[:2]
    game.spare = 3 - sum(game.cards)
    return game.after(*state.history()[2:]), 0


def goofspiel_position(state):
    """From the game in turns, whose second bid is made without seeing the first."""
    game, actions = example("goofspiel", cards=4), state.history()
    prizes = [1 + action for action in actions[::3]]
    game.prize, *later = prizes + [card for card in range(1, 5) if card not in prizes]
    game.deck = later[::-1]
    for bids in zip(actions[1::3], actions[2::3], strict=False):
        game.play(tuple(1 + bid for bid in bids))
    return game, 1


def equilibria(options):
    heading("Exploitability, by OpenSpiel's best response", "game", "expert", "random", "ratio")
    games = {
        "Kuhn poker": (pyspiel.load_game("kuhn_poker"), kuhn_position, 20),
        "Goofspiel, 4 cards": (
            pyspiel.load_game_as_turn_based("goofspiel(num_cards=4)"),
            goofspiel_position,
            1,
        ),
    }
    for name, (rules, position_of, seeds) in games.items():
        table, known = policy.TabularPolicy(rules), {}
        uniform = exploitability.exploitability(rules, table)
        for state, shares in zip(table.states, table.action_probability_array, strict=True):
            game, offset = position_of(state)
            player = state.current_player()
            key = player, str(game) if offset else state.information_state_string()
            if offset:  # neither the points' sum nor the order of the deck matters
                lead = game.scores[player] - game.scores[1 - player]
                hands = game.hands[player], game.hands[1 - player]
                key = str((hands, lead, game.prize, sorted(game.deck)))
            if key not in known:
                known[key] = strategy(game, player, seeds)
            shares[:] = [known[key][action + offset] for action in range(len(shares))]
        found = exploitability.exploitability(rules, table)
        row(name, f"{found:.3f}", f"{uniform:.3f}", f"{found / uniform:.2f}")


class Biased(outplay.Game):
    """Rock, paper, scissors, with the stakes of Lanctot and others (2013)."""

    turn = outplay.EVERYONE

    def __init__(self):
        self.gain = None

    def outplay_moves_of(self, player):
        return range(3 if self.gain is None else 0)

    def play(self, moves):
        self.gain = ((0, -25, 50), (25, 0, -5), (-50, 5, 0))[moves[0]][moves[1]]

    def payoff(self, player):
        return -self.gain if player else self.gain


def frequencies(options):
    heading("Biased rock, paper, scissors", "the expert's", "rock", "paper", "scissors")
    row("equilibrium", *(f"{share / 16:.3f}" for share in (1, 10, 5)))
    results = [outplay.load_bot(f"expert:seed={n}").search(Biased(), player=0) for n in range(2000)]
    played = Counter(result.move for result in results)
    row("moves in 2,000 searches", *(f"{played[move] / len(results):.3f}" for move in range(3)))
    errors = (
        max(abs(result.candidates[move].probability - share / 16) for result in results)
        for move, share in enumerate((1, 10, 5))
    )
    row("worst error of a probability", *(f"{error:.3f}" for error in errors))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=400, help="each is played twice")
    parser.add_argument("--seconds", type=float, default=0.01, help="for each move")
    parser.add_argument("--simulations", type=int, default=600, help="where they are counted")
    parser.add_argument("--levels", default="random,easy,medium,hard,expert")
    parser.add_argument("--votes", type=int, default=4)
    options, parts = read_command(
        parser, [speed, openspiel, voting, bluffing, levels, equilibria, frequencies]
    )
    for part in parts:
        part(options)
