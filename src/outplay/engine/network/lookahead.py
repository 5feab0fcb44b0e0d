"""The search of self-play: best-first minimax (Korf and Chickering, 1996), on a tree that is kept.

To expand a node is to evaluate all its children. That gives the node a better value than the
network's own, so every expanded node is a sample, and not only those on the game's line: tree
learning (Veness and others, 2009; Cohen-Solal, 2020). Values are on the scale of the network's
outputs, and each player goes by their own.
"""

import math

from outplay.contract.hooks import EVERYONE
from outplay.engine.network.evaluator import NetworkEvaluator, squashed
from outplay.engine.network.learner import Samples
from outplay.engine.network.reader import MAX_ACTIVE
from outplay.native.rules import OVER, Rules
from outplay.native.structs import Array, Struct, struct

MAX_CHOICES = 256
"""Of more moves, only a sample is looked at."""
MAX_DEPTH = 8
"""Of the tree, beyond the game's line."""
POSITION_COST = 16
"""In evaluations, by which a round's work is counted."""
NO_SAMPLE = -1

SURVEY, LEARN, TRIAL = range(3)


@struct
class Settings(Struct):
    purpose: int
    """SURVEY plays at random. TRIAL sets one network against another, and keeps no samples."""
    longest: int
    opening: int
    """Each game begins with up to so many random moves."""
    exploration: float
    """The share of moves that are random."""
    temperature: float
    expansions: float
    """For each move, on average, beside that of its own position."""
    nodes: int
    """If not zero, alpha-beta chooses the moves, and starts no iteration after so many."""
    trace_decay: float
    discount: float
    decisive: float
    adjudication: float
    """The chance that a game stops at a position whose value is beyond `decisive`."""
    guidance: float
    """The weight of the game's own `evaluate` beside the network's value."""
    evaluate_centre: float
    evaluate_scale: float


@struct
class Node(Struct):
    move: int
    is_closed: bool
    """Whether the tree ends here: the game is over, or luck or a joint move has a say."""
    count: int
    """Of its children, which lie side by side. It is zero until the node is expanded."""
    first: int
    best: int
    mover: int
    sample: int


@struct
class Appraiser(Struct):
    """Values the leaves."""

    rules: Rules
    settings: Settings
    values: Array[float]
    """For each player."""
    work: int

    def appraise(self, ply: int, turn: int, evaluator: NetworkEvaluator) -> None:
        rules, values, players = self.rules, self.values, self.rules.num_players
        self.work += 1
        if turn == OVER:
            for player in range(players):
                values[player] = (rules.payoff(ply, player) - evaluator.centre) / evaluator.scale
            return
        evaluator.propagate(ply, turn)
        for player in range(players):
            values[player] = evaluator.output(player)
        if self.settings.guidance:
            self.heed_evaluate(ply)

    def heed_evaluate(self, ply: int) -> None:
        settings = self.settings
        for player in range(self.rules.num_players):
            lead = self.rules.evaluate(ply, player) - settings.evaluate_centre
            guess = 0.8 * squashed(min(max(lead / settings.evaluate_scale, -9.0), 9.0))
            self.values[player] += settings.guidance * (guess - self.values[player])

    def keep(self, target: Array[float], row: int) -> None:
        for player in range(self.rules.num_players):
            target[row * self.rules.num_players + player] = self.values[player]

    def recall(self, source: Array[float], row: int) -> None:
        for player in range(self.rules.num_players):
            self.values[player] = source[row * self.rules.num_players + player]


@struct
class Lookahead(Appraiser):
    evaluators: Array[NetworkEvaluator]
    """In a trial, the second is the rival's."""
    nodes: Array[Node]
    node_values: Array[float]
    """For each node and player: the network's, or once it is expanded, that of its best child."""
    node_count: int
    samples: Samples
    sample_room: int
    row_room: int

    def new_root(self) -> int:
        self.nodes[0].count, self.node_count = 0, 1
        return 0

    def extend(self, number: int, ply: int, depth: int) -> bool:
        """Expand the end of the principal variation, if it lies within this depth."""
        node = self.nodes[number]
        if node.count == 0:
            self.expand(number, ply, self.rules.turn(ply), self.evaluators[0])
            node.sample = self.record(ply, node.mover)
            self.aim(node.sample, self.node_values, number)
            return True
        if depth == 0 or self.nodes[node.best].is_closed or self.rules.halted():
            return False
        self.rules.play(ply, self.nodes[node.best].move)
        if not self.extend(node.best, ply + 1, depth - 1):
            return False
        self.back_up(number)
        return True

    def expand(self, number: int, ply: int, mover: int, evaluator: NetworkEvaluator) -> None:
        rules, node = self.rules, self.nodes[number]
        is_joint = rules.has_moves_of and rules.turn(ply) == EVERYONE
        count, luck = self.list_choices(ply, mover, is_joint), rules.luck_state
        node.first, node.count, node.mover, node.sample = self.node_count, count, mover, NO_SAMPLE
        self.node_count += count
        for place in range(count):
            if rules.halted():
                return
            child = self.nodes[node.first + place]
            child.move, child.count = rules.move_stack[place], 0
            rules.luck_state = luck  # all moves meet one luck, but not the real move's
            if is_joint:
                rules.choose(ply, mover, child.move)
                rules.play_all(ply, True)
            else:
                rules.play(ply, child.move)
            turn = rules.turn(ply + 1)
            child.is_closed = turn < 0 or rules.luck_state != luck
            self.appraise(ply + 1, turn, evaluator)
            self.keep(self.node_values, node.first + place)
        self.back_up(number)

    def list_choices(self, ply: int, mover: int, is_joint: bool) -> int:
        rules, moves = self.rules, self.rules.move_stack
        count = rules.moves_of(ply, 0, mover) if is_joint else rules.moves(ply, 0)
        for place in range(MAX_CHOICES if count > MAX_CHOICES else 0):
            other = place + rules.random_below(count - place)
            moves[place], moves[other] = moves[other], moves[place]
        return min(count, MAX_CHOICES)

    def back_up(self, number: int) -> None:
        node, values, players = self.nodes[number], self.node_values, self.rules.num_players
        best, highest = node.first, -math.inf
        for child in range(node.first, node.first + node.count):
            if values[child * players + node.mover] > highest:
                best, highest = child, values[child * players + node.mover]
        node.best = best
        self.recall(values, best)
        self.delay()
        self.keep(values, number)
        self.aim(node.sample, values, number)

    def delay(self) -> None:
        """A discount draws `values` towards a draw, or for a lone player towards the worst."""
        values, players, rest = self.values, self.rules.num_players, 0.0
        for player in range(players):
            rest += values[player] / players
        rest = rest if players > 1 else -1.0
        for player in range(players):
            values[player] = rest + self.settings.discount * (values[player] - rest)

    def choose(self, number: int, explores: bool) -> int:
        """A child. Gumbel noise makes the choice a softmax."""
        rules, node, temperature = self.rules, self.nodes[number], self.settings.temperature
        if explores:
            return node.first + rules.random_below(node.count)
        chosen, highest = node.first, -math.inf
        lowest = self.node_values[node.best * rules.num_players + node.mover] - 6 * temperature
        for child in range(node.first, node.first + node.count):
            value = self.node_values[child * rules.num_players + node.mover]
            if value >= lowest:
                value -= temperature * math.log(-math.log(rules.random_fraction() + 1e-18))
                if value > highest:
                    chosen, highest = child, value
        return chosen

    # Samples

    def has_room(self) -> bool:
        samples = self.samples
        has_rows = samples.starts[samples.count] + 2 * MAX_ACTIVE <= self.row_room
        return has_rows and samples.count + 2 <= self.sample_room

    def record(self, ply: int, turn: int) -> int:
        samples, evaluator, number = self.samples, self.evaluators[0], self.samples.count
        if not evaluator.is_ready:
            evaluator.propagate(ply, turn)
        evaluator.inputs.list_all(ply, turn)
        reader, start = evaluator.inputs.reader, samples.starts[number]
        for place in range(reader.count):
            samples.rows[start + place] = reader.rows[place]
        samples.heads[number], samples.leads[number] = (
            evaluator.weights.head(turn),
            evaluator.lead_at(ply),
        )
        samples.count += 1
        samples.starts[samples.count] = start + reader.count
        self.work += POSITION_COST
        return number

    def aim(self, sample: int, source: Array[float], row: int) -> None:
        """Set its targets."""
        players = self.rules.num_players
        limit = 1.0 if self.evaluators[0].weights.is_squashed else math.inf
        for player in range(players if sample != NO_SAMPLE else 0):
            target = min(max(source[row * players + player], -limit), limit)
            self.samples.targets[sample * players + player] = target
