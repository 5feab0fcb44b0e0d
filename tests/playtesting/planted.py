"""Small games whose faults are known, since they were put there."""

import random

import outplay


class Purse(outplay.Game):
    """Each player takes a coin in each round, and then a die is added to each purse.

    As it stands it is fair, and the coins are all alike.
    """

    def __init__(self, players=2, rounds=3, head_start=0, coins=(1, 1, 1), die=6):
        self.num_players, self.coins, self.die = players, coins, die
        self.purses = [head_start] + [0] * (players - 1)
        self.step, self.takes = 0, players * rounds

    @property
    def turn(self):
        return self.step % self.num_players if self.step < self.takes else outplay.CHANCE

    def moves(self):
        if self.step >= self.takes + self.num_players:
            return []
        return range(self.die if self.turn == outplay.CHANCE else len(self.coins))

    def play(self, move):
        gain = move if self.turn == outplay.CHANCE else self.coins[move]
        self.purses[self.step % self.num_players] += gain
        self.step += 1

    def payoff(self, player):
        return self.purses[player]

    def format_move(self, move):
        return str(move) if self.turn == outplay.CHANCE else f"coin{move}"

    def outplay_stats(self):
        return {"total": sum(self.purses), "purses": self.purses}


class Endless(Purse):
    def play(self, move):
        self.step = (self.step + 1) % self.num_players


class Whim:
    def __init__(self):
        self.rng = random.Random()

    def search(self, game):
        return self.rng.choice(list(game.moves()))


class Greedy(Whim):
    def search(self, game):
        best = max(game.coins)
        return self.rng.choice([at for at, coin in enumerate(game.coins) if coin == best])
