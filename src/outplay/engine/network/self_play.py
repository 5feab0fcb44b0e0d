"""Games of self-play, and the targets of TD(lambda) (Sutton, 1988; Tesauro, 1995).

A position's backed-up value is that of its mover's best move, or the mean over chance. Its target
adds the later positions' errors, with weights that decay by lambda. Each error is measured against
the move that was really made, so exploration and luck add little bias and little noise (as in
Q(lambda) with off-policy corrections: Harutyunyan and others, 2016).
"""

import math

from outplay.contract.hooks import CHANCE, EVERYONE, MAX_PLAYERS
from outplay.engine.network.evaluator import NetworkEvaluator
from outplay.engine.network.learner import Learner
from outplay.engine.network.lookahead import (
    MAX_CHOICES,
    MAX_DEPTH,
    NO_SAMPLE,
    SURVEY,
    TRIAL,
    Lookahead,
)
from outplay.engine.network.teacher import Teacher
from outplay.engine.network.vocabulary import extended
from outplay.native.rules import OVER
from outplay.native.structs import Array, Struct, atomic_add, struct
from outplay.native.vectors import put_word

MAX_LENGTH = 1900
MAX_NODES = 2**16
"""A tree that has outgrown this is begun anew."""
MAX_EXPANSIONS = 16
NODE_ROOM = MAX_NODES + (MAX_EXPANSIONS + 2) * MAX_CHOICES
MAX_OUTCOMES = 12
"""Of more outcomes of chance, only a sample is looked at."""
LOOP_PLIES = 24
JOINT_EXPLORATION = 0.25
START_PATCHES = 3


@struct
class Patch(Struct):
    """Words to be copied to an address. START_PATCHES of them put a deal at the root."""

    target: int
    words: Array[int]
    count: int


@struct
class Step(Struct):
    """What is kept of each position on the game's line."""

    turn: int
    key: int
    sample: int
    has_value: bool
    is_traced: bool
    """Whether the later positions' errors count for it."""


@struct
class Player(Lookahead):
    """Chooses the move at each kind of turn."""

    teacher: Teacher
    steps: Array[Step]
    backed: Array[float]
    taken: Array[float]
    """For each ply and player: the backed-up value, and that of the move that was made."""
    root: int
    """The node of the position at hand."""

    def decide(self, ply: int, explores: bool) -> int:
        rules, root = self.rules, self.root
        if self.nodes[root].count == 0:
            self.extend(root, ply, 0)
        expansions = min(int(self.settings.expansions + rules.random_fraction()), MAX_EXPANSIONS)
        while expansions and self.has_room() and self.extend(root, ply, MAX_DEPTH):
            expansions -= 1
        if rules.halted():
            return 0
        self.steps[ply].sample, child = self.nodes[root].sample, self.choose(root, explores)
        self.recall(self.node_values, self.nodes[root].best)
        self.keep(self.backed, ply)
        self.recall(self.node_values, child)
        self.keep(self.taken, ply)
        is_kept = self.nodes[child].count > 0 and self.node_count < MAX_NODES
        self.root = child if is_kept else self.new_root()
        return self.nodes[child].move

    def consult(self, ply: int, turn: int, is_opening: bool, explores: bool) -> int:
        """As `decide`, by alpha-beta. That gives no value for a random move."""
        step, teacher = self.steps[ply], self.teacher
        if is_opening or not self.ask(ply, self.evaluators[0]):
            step.has_value = False
            return self.any_move(ply, turn)
        if teacher.is_quiet(self.rules, ply):
            step.sample = self.record(ply, turn)
        self.values[0], self.values[1], step.is_traced = teacher.value, -teacher.value, not explores
        self.keep(self.backed, ply)
        self.keep(self.taken, ply)
        return self.any_move(ply, turn) if explores else teacher.move

    def ask(self, ply: int, evaluator: NetworkEvaluator) -> bool:
        has_move = self.teacher.think(self.rules, ply, self.settings.nodes, evaluator)
        self.work += self.teacher.searches[0].nodes
        return has_move

    def glance(self, ply: int, mover: int, explores: bool, evaluator: NetworkEvaluator) -> int:
        """A move, after a look at the children alone."""
        self.expand(self.new_root(), ply, mover, evaluator)
        move = 0 if self.rules.halted() else self.nodes[self.choose(0, explores)].move
        self.root = self.new_root()
        return move

    def make(self, ply: int, turn: int, move: int) -> None:
        rules = self.rules
        rules.luck_state = extended(rules.random_state, rules.random_below(2))
        if turn == EVERYONE:
            rules.play_all(ply, True)
        elif not rules.halted():
            rules.play(ply, move)

    def decide_all(self, ply: int, exploration: float, seat: int) -> None:
        """Each player answers a random guess at the others. Only `seat`, if any, is no rival."""
        rules, players = self.rules, self.rules.num_players
        for player in range(players):
            self.any_move(ply, EVERYONE)
            evaluator = self.evaluators[1 if 0 <= seat != player else 0]
            move = self.glance(ply, player, rules.random_fraction() < exploration, evaluator)
            rules.choose(ply + 1, player, move)  # out of the way of the later guesses
        if rules.halted():
            return
        for player in range(players):
            rules.choose(ply, player, rules.choices[(ply + 1) * MAX_PLAYERS + player])
        rules.play_all(ply, True)
        self.appraise(ply + 1, rules.turn(ply + 1), self.evaluators[0])
        self.keep(self.backed, ply)
        self.keep(self.taken, ply)

    def roll(self, ply: int) -> int:
        """With few outcomes their mean is backed up, and else that of a sample."""
        rules, players, weights = self.rules, self.rules.num_players, self.rules.priorities
        count = self.list_outcomes(ply)
        is_sampled, drawn, weight_so_far = count > MAX_OUTCOMES, self.draw(count), 0.0
        for number in range(MAX_OUTCOMES // 2 if is_sampled else count):
            place = (self.draw(count) if number else drawn) if is_sampled else number
            weight = 1.0 if is_sampled else weights[place] - (weights[place - 1] if place else 0.0)
            if rules.halted() or weight <= 0:
                continue
            rules.play(ply, rules.move_stack[place])
            self.appraise(ply + 1, rules.turn(ply + 1), self.evaluators[0])
            weight_so_far += weight
            for player in range(players):
                mean = self.backed[ply * players + player] if weight < weight_so_far else 0.0
                mean += (self.values[player] - mean) * weight / weight_so_far
                self.backed[ply * players + player] = mean
            if place == drawn:
                self.keep(self.taken, ply)
        return rules.move_stack[drawn]

    def list_outcomes(self, ply: int) -> int:
        """It leaves their cumulative weights in `priorities`."""
        rules = self.rules
        count = rules.moves(ply, 0)
        rules.weigh_chance(ply, 0, count)
        for place in range(1, count):
            rules.priorities[place] += rules.priorities[place - 1]
        return count

    def draw(self, count: int) -> int:
        weights, low, high = self.rules.priorities, 0, max(count - 1, 0)
        lot = self.rules.random_fraction() * weights[high]
        while low < high:
            middle = (low + high) >> 1
            if weights[middle] > lot:
                high = middle
            else:
                low = middle + 1
        return low

    def any_move(self, ply: int, turn: int) -> int:
        rules = self.rules
        self.work += 1
        if turn == CHANCE:
            return rules.move_stack[self.draw(self.list_outcomes(ply))]
        if turn == EVERYONE:
            for player in range(rules.num_players):
                place = rules.random_below(rules.moves_of(ply, 0, player))
                rules.choose(ply, player, rules.move_stack[place])
            return 0
        return rules.move_stack[rules.random_below(rules.moves(ply, 0))]


@struct
class SelfPlay(Player):
    """One thread's part in a round. It may first have batches to learn."""

    learner: Array[Learner]
    batches: int
    work_left: Array[int]
    """All threads draw on it."""
    starts: Array[Array[Patch]]
    start_count: int
    """With none, all games begin at the root."""
    start: int
    game_limit: int
    games: int
    plies: int
    score: float
    """Of a trial, in which `games` counts contests: a game in each seat."""

    def run(self) -> None:
        while self.batches and not self.rules.halted():
            self.learner[0].learn_batch()
            self.batches -= 1
        spent = 0
        while not self.rules.halted() and self.has_room() and self.games < self.game_limit:
            if atomic_add(self.work_left, 0, -spent) <= spent:
                break
            spent = -self.work
            if self.settings.purpose == TRIAL:
                self.play_contest()
            else:
                self.play_game()
            spent += self.work

    def deal(self) -> None:
        if self.start_count:
            self.start = self.rules.random_below(self.start_count)
            for number in range(START_PATCHES):
                patch = self.starts[self.start][number]
                for place in range(patch.count):
                    put_word(patch.target + 8 * place, patch.words[place])

    def play_game(self) -> None:
        rules, settings, first = self.rules, self.settings, self.samples.count
        opening, self.root = rules.random_below(settings.opening + 1), self.new_root()
        self.deal()
        if settings.nodes:
            opening = max(opening, settings.opening // 2)
            self.teacher.begin(self.evaluators[0], rules.random_state)
        ply, turn = 0, rules.turn(0)
        while turn != OVER and ply < settings.longest and self.has_room() and not rules.halted():
            self.make(ply, turn, self.next_move(ply, turn, ply < opening))
            ply += 1
            turn = OVER if self.is_adjudicated(ply - 1) else rules.turn(ply)
        if rules.halted():
            self.samples.count = first
            return
        self.set_targets(ply)
        self.games += 1
        self.plies += ply

    def next_move(self, ply: int, turn: int, is_opening: bool) -> int:
        settings, step = self.settings, self.steps[ply]
        step.turn, step.key, step.sample = turn, self.rules.key(ply), NO_SAMPLE
        step.has_value = step.is_traced = True
        if settings.nodes:
            self.teacher.note(ply)
        if turn >= 0 and settings.purpose != SURVEY:
            explores = self.rules.random_fraction() < settings.exploration or self.goes_round(ply)
            if settings.nodes:
                return self.consult(ply, turn, is_opening, explores)
            return self.decide(ply, is_opening or explores)
        step.sample = self.record(ply, turn)
        if settings.purpose == SURVEY:
            return self.any_move(ply, turn)
        if turn == CHANCE:
            return self.roll(ply)
        self.decide_all(ply, max(settings.exploration, JOINT_EXPLORATION), -1)
        return 0

    def goes_round(self, ply: int) -> bool:
        """Two players who both wait would teach nothing. After chance, a repeat is no fault."""
        for back in range(1, min(ply, LOOP_PLIES) + 1):
            if self.steps[ply - back].turn < 0:
                break
            if self.steps[ply - back].key == self.steps[ply].key:
                return True
        return False

    def is_adjudicated(self, ply: int) -> bool:
        """The rest of a game that is as good as won teaches little."""
        settings, players, highest = self.settings, self.rules.num_players, 0.0
        for player in range(players if self.steps[ply].has_value else 0):
            highest = max(highest, self.taken[ply * players + player])
        return highest > settings.decisive and self.rules.random_fraction() < settings.adjudication

    def set_targets(self, length: int) -> None:
        players = self.rules.num_players
        for ply in range(length - 1, -1, -1):
            is_traced = (
                ply < length - 1 and self.steps[ply].is_traced and self.steps[ply + 1].has_value
            )
            self.recall(self.backed, ply)
            for player in range(players if is_traced else 0):
                later = self.backed[(ply + 1) * players + player]
                error = later - self.taken[ply * players + player]
                self.values[player] += self.settings.trace_decay * error
            self.delay()
            self.keep(self.backed, ply)
            self.aim(self.steps[ply].sample, self.backed, ply)

    # Trials

    def play_contest(self) -> None:
        """The network takes each seat in turn, with one opening. A lone player meets one luck."""
        rules, players, points = self.rules, self.rules.num_players, 0.0
        self.deal()
        state, alone = rules.random_state, 0.0
        for seat in range(max(players, 2)):
            rules.random_state = state
            ply = self.play_trial(seat)
            if players == 1:
                mine = rules.payoff(ply, 0) if ply else -math.inf
                points, alone = (1.0 + (alone > mine) - (alone < mine)) / 2, mine
            else:
                points += (self.share_beaten(ply, seat) if ply else 0.5) / players
        if not rules.halted():
            self.games += 1
            self.score += points

    def play_trial(self, seat: int) -> int:
        """The ply at which the game has ended, or zero."""
        rules, settings = self.rules, self.settings
        move, opening = 0, settings.opening // 2 + rules.random_below(2)
        for ply in range(settings.longest):
            turn = rules.turn(ply)
            if turn == OVER or rules.halted():
                return ply
            evaluator = self.evaluators[0 if turn == seat else 1]
            if settings.nodes:
                self.teacher.begin(evaluator, rules.random_state + ply)
                self.teacher.note(ply)
            if turn == CHANCE or ply < opening:
                move = self.any_move(ply, turn)
            elif turn == EVERYONE:
                self.decide_all(ply, 0.0, seat)
            elif settings.nodes and self.ask(ply, evaluator):
                move = self.teacher.move
            else:
                move = self.glance(ply, turn, False, evaluator)
            self.make(ply, turn, move)
        return 0

    def share_beaten(self, ply: int, seat: int) -> float:
        rules, points = self.rules, 0.0
        mine = rules.payoff(ply, seat)
        for player in range(rules.num_players):
            theirs = rules.payoff(ply, player)
            points += (1.0 + (mine > theirs) - (mine < theirs)) / 2
        return (points - 0.5) / (rules.num_players - 1)
