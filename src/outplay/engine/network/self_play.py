"""Self-play that looks one move ahead, and the targets of TD(lambda) (Sutton, 1988; Tesauro, 1995).

A position's backed-up value is that of its mover's best move, or the mean over chance. Its target
adds the later positions' errors, with weights that decay by lambda. Each error is measured against
the move that was really made, so exploration and luck add little bias and little noise (as in
Q(lambda) with off-policy corrections: Harutyunyan and others, 2016).
"""

import math

from outplay.contract.hooks import CHANCE, EVERYONE, MAX_PLAYERS
from outplay.engine.network.evaluator import NetworkEvaluator, squashed
from outplay.engine.network.learner import Learner, Samples
from outplay.engine.network.reader import MAX_ACTIVE
from outplay.engine.network.vocabulary import extended
from outplay.native.rules import OVER, Rules
from outplay.native.structs import Array, Struct, atomic_add, struct
from outplay.native.vectors import put_word

MAX_LENGTH = 1900
MAX_CHOICES = 256
MAX_OUTCOMES = 12
"""Of more moves, or more outcomes of chance, only a sample is looked at."""
LOOP_PLIES = 24
JOINT_EXPLORATION = 0.25
POSITION_COST = 16
"""In evaluations, by which a round's work is counted."""

START_PATCHES = 3

SURVEY, LEARN, TRIAL = range(3)


@struct
class Settings(Struct):
    purpose: int
    """SURVEY plays at random. TRIAL sets one network against another, and keeps no samples."""
    trace_decay: float
    discount: float
    exploration: float
    """The share of moves that are random."""
    temperature: float
    opening: int
    """Each game begins with up to so many random moves."""
    longest: int
    guidance: float
    """The weight of the game's own `evaluate` beside the network's value."""
    evaluate_centre: float
    evaluate_scale: float


@struct
class Patch(Struct):
    """Words to be copied to an address. START_PATCHES of them put a deal at the root."""

    target: int
    words: Array[int]
    count: int


@struct
class Player(Struct):
    """Chooses moves. Its values are on the scale of the network's outputs."""

    rules: Rules
    settings: Settings
    evaluators: Array[NetworkEvaluator]
    """In a trial, the second is the rival's."""
    values: Array[float]
    backed: Array[float]
    taken: Array[float]
    """For each ply and player: the backed-up value, and that of the move that was made."""
    work: int

    def appraise(self, ply: int, evaluator: NetworkEvaluator) -> None:
        rules, values, players = self.rules, self.values, self.rules.num_players
        turn = rules.turn(ply)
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

    def keep(self, target: Array[float], ply: int) -> None:
        for player in range(self.rules.num_players):
            target[ply * self.rules.num_players + player] = self.values[player]

    def decide(self, ply: int, mover: int, explores: bool, evaluator: NetworkEvaluator) -> int:
        """Gumbel noise makes the choice a softmax."""
        rules, temperature = self.rules, self.settings.temperature
        is_joint = rules.has_moves_of and rules.turn(ply) == EVERYONE
        count = rules.moves_of(ply, 0, mover) if is_joint else rules.moves(ply, 0)
        moves, best, highest, chosen = rules.move_stack, -math.inf, -math.inf, 0
        if count > MAX_CHOICES:
            for place in range(MAX_CHOICES):
                other = place + rules.random_below(count - place)
                moves[place], moves[other] = moves[other], moves[place]
            count = MAX_CHOICES
        forced = rules.random_below(count) if explores else -1
        luck = rules.luck_state
        for place in range(count):
            if rules.halted():
                break
            # All moves meet one luck, but not the one that the real move will.
            move, rules.luck_state = moves[place], luck
            self.try_move(ply, mover, move, is_joint)
            self.appraise(ply + 1, evaluator)
            value = self.values[mover]
            if value > best:
                best = value
                self.keep(self.backed, ply)
            if explores:
                value = 1.0 if place == forced else 0.0
            elif value > highest - 6 * temperature:
                value -= temperature * math.log(-math.log(rules.random_fraction() + 1e-18))
            if value > highest:
                highest, chosen = value, move
                self.keep(self.taken, ply)
        return chosen

    def try_move(self, ply: int, mover: int, move: int, is_joint: bool) -> None:
        if is_joint:
            self.rules.choose(ply, mover, move)
            self.rules.play_all(ply, True)
        else:
            self.rules.play(ply, move)

    def make(self, ply: int, turn: int, move: int) -> None:
        rules = self.rules
        rules.luck_state = extended(rules.random_state, rules.random_below(2))
        if turn == EVERYONE:
            rules.play_all(ply, True)
        elif not rules.fault:
            rules.play(ply, move)

    def decide_all(self, ply: int, exploration: float, seat: int) -> None:
        """Each player answers a random guess at the others. Only `seat`, if any, is no rival."""
        rules, players = self.rules, self.rules.num_players
        for player in range(players):
            self.any_move(ply, EVERYONE)
            evaluator = self.evaluators[1 if 0 <= seat != player else 0]
            move = self.decide(ply, player, rules.random_fraction() < exploration, evaluator)
            rules.choose(ply + 1, player, move)  # out of the way of the later guesses
        for player in range(players):
            rules.choose(ply, player, rules.choices[(ply + 1) * MAX_PLAYERS + player])
        rules.play_all(ply, True)
        self.appraise(ply + 1, self.evaluators[0])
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
            self.appraise(ply + 1, self.evaluators[0])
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
    samples: Samples
    sample_room: int
    row_room: int
    starts: Array[Array[Patch]]
    start_count: int
    """With none, all games begin at the root."""
    start: int
    keys: Array[int]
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

    def has_room(self) -> bool:
        samples = self.samples
        has_rows = samples.starts[samples.count] + MAX_ACTIVE <= self.row_room
        return has_rows and samples.count < self.sample_room

    def deal(self) -> None:
        if self.start_count:
            self.start = self.rules.random_below(self.start_count)
            for number in range(START_PATCHES):
                patch = self.starts[self.start][number]
                for place in range(patch.count):
                    put_word(patch.target + 8 * place, patch.words[place])

    def play_game(self) -> None:
        rules, settings, first = self.rules, self.settings, self.samples.count
        opening = rules.random_below(settings.opening + 1)
        self.deal()
        ply, move, turn = 0, 0, rules.turn(0)
        while turn != OVER and ply < settings.longest and self.has_room() and not rules.halted():
            self.record(ply, turn)
            if settings.purpose == SURVEY:
                move = self.any_move(ply, turn)
            elif turn == CHANCE:
                move = self.roll(ply)
            elif turn == EVERYONE:
                self.decide_all(ply, max(settings.exploration, JOINT_EXPLORATION), -1)
            else:
                is_random = ply < opening or rules.random_fraction() < settings.exploration
                move = self.decide(ply, turn, self.goes_round(ply) or is_random, self.evaluators[0])
            self.make(ply, turn, move)
            ply += 1
            turn = rules.turn(ply)
        if rules.halted():
            self.samples.count = first
            return
        self.set_targets(first, ply)
        self.games += 1
        self.plies += ply

    def goes_round(self, ply: int) -> bool:
        """Two players who both wait would teach nothing. After chance, a repeat is no fault."""
        self.keys[ply] = key = self.rules.key(ply)
        heads, now = self.samples.heads, self.samples.count - 1
        for back in range(1, min(ply, LOOP_PLIES) + 1):
            if heads[now - back] == self.rules.num_players:
                break
            if self.keys[ply - back] == key:
                return True
        return False

    def record(self, ply: int, turn: int) -> None:
        samples, evaluator = self.samples, self.evaluators[0]
        if not evaluator.is_ready:
            evaluator.propagate(ply, turn)
        evaluator.inputs.viewer = max(turn, 0)
        evaluator.inputs.list_all(ply)
        reader, start = evaluator.inputs.reader, samples.starts[samples.count]
        for place in range(reader.count):
            samples.rows[start + place] = reader.rows[place]
        samples.heads[samples.count] = evaluator.weights.head(turn)
        samples.count += 1
        samples.starts[samples.count] = start + reader.count
        self.work += POSITION_COST

    def set_targets(self, first: int, length: int) -> None:
        """A discount draws values towards a draw, or for a lone player towards the worst."""
        settings, players = self.settings, self.rules.num_players
        limit = 1.0 if self.evaluators[0].weights.is_squashed else math.inf
        for ply in range(length - 1, -1, -1):
            at, rest = ply * players, 0.0
            for player in range(players):
                later = self.backed[at + players + player] - self.taken[at + player]
                self.backed[at + player] += settings.trace_decay * later if ply < length - 1 else 0
                rest += self.backed[at + player] / players
            rest = rest if players > 1 else -1.0
            for player in range(players):
                target = rest + settings.discount * (self.backed[at + player] - rest)
                self.backed[at + player] = target
                self.samples.targets[first * players + at + player] = min(
                    max(target, -limit), limit
                )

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
            if turn == CHANCE or ply < opening:
                move = self.any_move(ply, turn)
            elif turn == EVERYONE:
                self.decide_all(ply, 0.0, seat)
            else:
                move = self.decide(ply, turn, False, self.evaluators[0 if turn == seat else 1])
            self.make(ply, turn, move)
        return 0

    def share_beaten(self, ply: int, seat: int) -> float:
        rules, points = self.rules, 0.0
        mine = rules.payoff(ply, seat)
        for player in range(rules.num_players):
            theirs = rules.payoff(ply, player)
            points += (1.0 + (mine > theirs) - (mine < theirs)) / 2
        return (points - 0.5) / (rules.num_players - 1)
