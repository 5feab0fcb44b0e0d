"""Plays the games that `check` examines."""

import random
import time
import traceback
from collections import Counter, deque
from pathlib import Path
from typing import Any

from outplay.bots import options
from outplay.bots.network_options import own_network
from outplay.checking import hook_checks, independence, leaks, move_order, timing
from outplay.checking.bounds import BoundsCheck
from outplay.checking.keys import KeyCheck
from outplay.checking.report import Obstacle, Problem, Report
from outplay.checking.secrecy import SecrecyCheck
from outplay.checking.visit import Finding, Visit, outlook
from outplay.compiler.codegen.unit import Check
from outplay.compiler.driver import building, choice, translation
from outplay.compiler.hooks.program import Program
from outplay.compiler.unsupported import Unsupported
from outplay.contract import chance, hooks
from outplay.contract.guards import isolation, quiet
from outplay.contract.hidden import deals, declaration
from outplay.contract.joint import some_of
from outplay.contract.notation import play
from outplay.contract.values import contents
from outplay.contract.values.fields import fields_of
from outplay.engine.core.payoffs import differ
from outplay.errors import OutplayError, RulesError
from outplay.game import Game
from outplay.native.random import Random, first_state
from outplay.native.rules import MAX_PLAYOUT

CLOSE_PLIES = 300
"""Past this, a game is only played on, to see whether it ends."""
NEAR_POSITIONS = 1500
"""How many positions near the start, where lines often meet, have their keys compared."""
ORDER_SAMPLES = 30
MOVES_SHOWN = 40
SECRET_POSITIONS = 400
"""How many are dealt afresh."""
LEAK_SECONDS = 2.0


@quiet.silenced()
def check(game: Game, *, games: int = 100, seconds: float = 10.0, seed: int = 0) -> Report:
    """Test a game's rules on random games from this position, and see whether they compile.

    It plays `games` games, or as many as fit in `seconds`. The game is not changed.
    """
    games, seconds = options.whole("games", games), options.amount("seconds", seconds)
    checker = _Checker(game, options.seed(seed))
    error = checker.find_error(games, time.perf_counter() + seconds)
    problems = (*([error] if error else []), *checker.warnings.values())
    if error:
        return Report(problems, False, "the rules have an error.", checker.positions)
    outcome = choice.attempt(start := hooks.copy_of(game))
    if isinstance(outcome, Program):
        times = timing.of_methods(start, outcome, seed)
        problems += tuple(
            _deferred(each)
            for each in outcome.checks.values()
            if each.refusal and not each.is_of_order
        )
        problems += tuple(Problem("warning", x, ()) for x in _network_faults(start, outcome))
        return Report(problems, True, None, checker.positions, (), times)
    refusals = translation.all_refusals(start, outcome) if outcome.place else [outcome]
    obstacles = tuple(map(_obstacle, refusals))
    why_not, times = "\n  ".join(map(str, refusals)), timing.of_methods(start, None, seed)
    return Report(problems, False, why_not, checker.positions, obstacles, times)


def _network_faults(game: Any, program: Program) -> list[str]:
    """Only a warning, since the class may name its network before that is trained."""
    try:
        own = own_network(game)
    except RulesError as error:
        return [str(error)]
    difference = own and own.subject.difference(game, program)
    return [f"{type(game).__name__}.outplay_network is not used: {difference}."] * bool(difference)


def _deferred(check: Check) -> Problem:
    message = f"A search that reaches this line runs as Python. {building.problem_at(check)}"
    return Problem("warning", message, ())


def _obstacle(refusal: Unsupported) -> Obstacle:
    file, line = refusal.place or (None, None)
    return Obstacle(file, line, refusal.construct, refusal.advice)


class _Checker:
    def __init__(self, game: Any, seed: int) -> None:
        self.warnings: dict[str, Problem] = {}
        self.positions = 0
        self._root = self._visit = Visit(game)
        self._rng = random.Random(seed)
        self._playout_rng = Random(first_state(seed))
        self._longest = 0
        self._fields: set[str] = set()
        self._movers: set[int] = set()
        self._payoffs: list[float] | None = None

    def find_error(self, games: int, deadline: float) -> Problem | None:
        try:
            hooks.validate(self._root.game)
            declaration.validate(self._root.game)
            shared = isolation.Shared(self._root.game)
            try:
                self._play_games(games, deadline)
                shared.review(isolation.TRIAL_SECONDS)
            finally:
                shared.restore()
            shared.vet()
            self._examine_deals(time.perf_counter() + LEAK_SECONDS)
        except Finding as finding:
            return finding.problem
        except OutplayError as error:
            return Problem("error", str(error), self._visit.path)
        except Exception as error:
            return Problem("error", _describe(error), self._visit.path)
        return None

    def _examine_deals(self, deadline: float) -> None:
        game = self._root.game
        if message := deals.ambiguity(game):
            self._warn("set-up", message, self._root)
        if message := leaks.find_leak(game, self._rng.getrandbits(31), deadline):
            raise Finding(message, self._root)

    def _play_games(self, games: int, deadline: float) -> None:
        self._start()
        for _ in range(games):
            self._play_game(deadline)
            if time.perf_counter() > deadline:
                break
        self._compare_near_keys(deadline)
        self._sum_up()
        self._visit = self._root

    def _start(self) -> None:
        game = self._root.game
        independence.require_faithful_copy(self._root)
        self._root = self._visit = Visit(hooks.copy_of(game))
        self._surroundings = independence.Surroundings(game)
        self._keys = KeyCheck(game)
        self._secrecy = SecrecyCheck(game, random.Random(0))

    def _warn(self, kind: str, message: str, visit: Visit | None = None) -> None:
        if kind not in self.warnings:
            self.warnings[kind] = Problem("warning", message, (visit or self._visit).path)

    def _play_game(self, deadline: float) -> None:
        self._visit = self._root
        line: list[tuple[Visit, Any]] = []
        repeats: Counter[int] = Counter()
        bounds = BoundsCheck()
        for ply in range(MAX_PLAYOUT):
            visit, self._longest = self._visit, max(self._longest, ply)
            is_close = ply < CLOSE_PLIES and (ply < 2 or time.perf_counter() < deadline)
            moves = hook_checks.legal_moves(visit) if is_close else hooks.legal_moves(visit.game)
            if not moves:
                self._note_ending(hook_checks.examine_ending(visit))
            bounds.add(visit, is_over=not moves)
            move = self._pick(visit.game, moves) if moves else None
            if is_close:
                self._examine(visit, moves, move)
                line.append((visit, outlook(visit.game)))
            if not moves or self._is_drawn(repeats):
                independence.require_same_again(self._root, line, self._surroundings)
                return
            self._visit = visit.before(move)
            if is_close:
                independence.step(visit, self._visit, self._surroundings)
            else:
                play(self._visit.game, move)
        raise self._endless()

    def _pick(self, game: Any, moves: list[Any]) -> Any:
        if hooks.turn_of(game) == hooks.CHANCE:
            return chance.outcome_at(game, moves, self._rng.random())
        return self._rng.choice(moves)

    def _examine(self, visit: Visit, moves: list[Any], move: Any) -> None:
        self.positions += 1
        self._fields |= fields_of(visit.game).keys()
        independence.require_faithful_copy(visit)
        if moves:
            for kind, message in hook_checks.examine(visit, moves, move, self._playout_rng):
                self._warn(kind, message)
            self._movers.add(hooks.turn_of(visit.game))
            self._examine_order(visit.game, some_of(moves))
            if self.positions <= SECRET_POSITIONS:
                self._secrecy.examine(visit, move)
        if self._keys.is_needed:
            self._keys.add(visit)

    def _examine_order(self, game: Any, moves: list[Any]) -> None:
        again = some_of(hooks.legal_moves(game))
        if set(map(contents.freeze, again)) != set(map(contents.freeze, moves)):
            raise self._surroundings.blame("moves() gave two different answers", self._visit)
        is_sampled = self.positions <= ORDER_SAMPLES and not hooks.is_simultaneous(game)
        is_shuffled = contents.freeze(again) != contents.freeze(moves)
        if is_shuffled or (is_sampled and move_order.can_vary(game, moves)):
            self._warn(
                "order",
                "The order of moves() can vary between runs, so a seed will not repeat a search. "
                "Do not shuffle the moves, and use sorted() on a set.",
            )

    def _note_ending(self, payoffs: list[float]) -> None:
        first = self._payoffs = self._payoffs or payoffs
        if len(payoffs) == 2 and differ(sum(payoffs), sum(first), sum(map(abs, payoffs))):
            self._warn(
                "sum",
                f"The payoffs add up to {sum(payoffs):g} here, and to {sum(first):g} in another "
                "ending. Max-n and UCT can play such a game, but alpha-beta cannot. "
                "Does payoff() look at its argument `player`?",
            )

    def _is_drawn(self, repeats: Counter[int]) -> bool:
        game = self._visit.game
        can_draw = hooks.defines(game, "repetition_key")
        key = contents.digest(game.repetition_key() if can_draw else contents.of_position(game))
        repeats[key] += 1
        if repeats[key] > 1 and not can_draw:
            self._warn(
                "cycle",
                "A position came up again, so the game can go on for ever and solve may not "
                "finish. Define repetition_key() to make that a draw, or end it by a move count.",
            )
        return can_draw and repeats[key] >= hooks.REPEATS_TO_DRAW

    def _endless(self) -> Finding:
        cycle = self.warnings.pop("cycle", None)
        shown = len(cycle.moves) if cycle else MOVES_SHOWN
        for _ in range(MAX_PLAYOUT - shown):
            self._visit = self._visit.parent or self._visit
        return Finding(
            f"The game never ends: random play was still going after {MAX_PLAYOUT:,} moves. "
            + ("These moves return to an earlier position. " if cycle else "It began like this. ")
            + "Does play() change the position, and is_over() cover every ending?",
            self._visit,
        )

    def _compare_near_keys(self, deadline: float) -> None:
        queue, room = deque([self._root] if self._keys.is_needed else []), NEAR_POSITIONS
        while queue and room > 0 and time.perf_counter() < deadline:
            visit = queue.popleft()
            for move in hooks.legal_moves(visit.game)[:room]:
                self._visit = visit.before(move)
                play(self._visit.game, move)
                self._keys.add(self._visit)
                queue.append(self._visit)
                room -= 1

    def _sum_up(self) -> None:
        game, name = self._root.game, type(self._root.game).__name__
        self._visit = self._root
        if hooks.CHANCE in self._movers:
            self._examine_chance()
        for unknown in sorted(set(game.ignore_fields) - self._fields):
            self._warn("ignored", f"ignore_fields names {unknown!r}, which is no attribute.")
        is_stuck = len(self._movers - {hooks.CHANCE}) == 1 and hooks.EVERYONE not in self._movers
        if is_stuck and game.num_players > 1 and self._longest > 2:
            self._warn("turn", f"The turn never changed. Does {name}.play() set it?", self._root)

    def _examine_chance(self) -> None:
        game = self._root.game
        is_meant = getattr(game, "has_chance", False) or hooks.defines(game, "chance_weight")
        if self._movers == {1, hooks.CHANCE} and self._longest > 2 and not is_meant:
            raise Finding(
                "`turn` is 1 and -1, but players count from 0, and -1 is outplay.CHANCE. Use 0 and "
                "1; `turn` can be a property that converts yours. If you do mean chance, set "
                "has_chance = True.",
                self._root,
            )
        if not getattr(game, "has_chance", True):
            self._warn("chance", "has_chance is false, but the game has chance nodes.", self._root)


def _describe(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    package = Path(__file__).parents[1]
    own = [frame for frame in frames if package not in Path(frame.filename).parents] or frames
    frame = next((each for each in reversed(own) if each.filename == own[0].filename), own[-1])
    return (
        f"{frame.name}() raised {type(error).__name__}: {error} "
        f"({frame.filename}, line {frame.lineno})"
    )
