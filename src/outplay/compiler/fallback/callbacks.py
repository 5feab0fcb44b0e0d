"""Rules that run as Python, behind the same table as compiled ones."""

import ctypes
from array import array
from bisect import bisect
from collections.abc import Callable
from functools import partial
from itertools import accumulate, chain
from time import perf_counter
from typing import Any

from outplay.compiler.fallback import bridge
from outplay.compiler.fallback.deals import Deals
from outplay.compiler.fallback.interning import MoveCodes
from outplay.contract import hooks
from outplay.contract.guards import move_checks, steadiness
from outplay.contract.hidden.declaration import Secrets
from outplay.contract.hooks import CHANCE, EVERYONE, MAX_PLAYERS
from outplay.contract.joint import JointMoves
from outplay.contract.values import contents
from outplay.native import memory
from outplay.native.binding import POLL_SECONDS, Binding
from outplay.native.forms import HOOKS
from outplay.native.random import INCREMENT, MASK, MULTIPLIER, Random
from outplay.native.rules import JOINT_MOVE, MAX_PLY, MOVE_STACK, OVER, STOPPED

# Such a result needs no further check. These hooks run at every node, where each call counts.
_PLAIN = (int, float)
_LARGE = 1e300


class CallbackRules(Binding):
    """Each of the table's hooks is the method of that name. `Rules` says what it must do."""

    compiled = False

    def __init__(self, game: Any, is_search: bool = False) -> None:
        super().__init__(game)
        self._checks = move_checks.for_game(game) if is_search else None
        self._class = type(game)
        self.positions: list[Any] = [None] * (MAX_PLY + 1)
        self._known_moves: list[list[Any] | None] = [None] * (MAX_PLY + 1)
        self._codes = MoveCodes()
        self._move_stack = memory.view(self.rules.move_stack, MOVE_STACK, "q")
        self._priorities = memory.view(self.rules.priorities, MOVE_STACK, "d")
        self._next_poll = 0.0
        self._plays_checked, self._estimates_checked = steadiness.pace(), steadiness.pace()

        self._players = range(CHANCE, game.num_players) if hooks.defines(game, "moves") else ()
        self._deals: Deals | None = None
        self._knows_end = hooks.defines(game, "is_over")
        self._weighs_chance = hooks.defines(game, "chance_weight")
        self._has_policy = hooks.defines(game, "playout_move")

        functions = [getattr(self, hook) for hook in HOOKS]
        self._functions = (ctypes.py_object * len(HOOKS))(*functions)
        self.rules.constants = ctypes.addressof(self._functions)
        for hook, address in bridge.addresses().items():
            setattr(self.rules, f"{hook}_hook", address)

    def set_root(self, game: Any) -> None:
        self.positions[0] = hooks.copy_of(game)
        self._known_moves[0] = None
        self._digest: Callable[[Any], int] = (
            _digest_own_key if hooks.defines(game, "position_key") else _digest_fields
        )

    def hide(self, game: Any, secrets: Secrets) -> None:
        super().hide(game, secrets)
        self._deals, self._checks = (
            Deals(self, game, secrets),
            None if secrets.draws else self._checks,
        )

    def close(self) -> None:
        super().close()
        self._deals = None
        del self._functions  # these refer back to this object, and would keep it alive

    def code_of(self, move: Any) -> int:
        return self._encode(self.positions[0], [move])[0]

    def _encode(self, game: Any, moves: list[Any], hook: str = "moves") -> list[int]:
        try:
            return self._codes.of(moves)
        except TypeError:
            hooks.require_hashable(game, moves, hook)
            raise

    def decode(self, game: Any, code: int) -> Any:
        if self._codes.by_identity:
            # Such a move may point into its position, so take this position's own.
            moves: Any = hooks.drain(game, "moves")
            for move in chain(*moves.choices) if hooks.is_simultaneous(game) else moves:
                if self.code_of(move) == code:
                    return move
        return self._codes.moves[code]

    def _look_at_clock(self) -> None:
        if self.poll:
            self.poll()
        self._next_poll = perf_counter() + POLL_SECONDS

    def play(self, ply: int, code: int, keeps: bool = True) -> int:
        if perf_counter() >= self._next_poll:
            self._look_at_clock()
        game = parent = self.positions[ply]
        if next(self._plays_checked):
            steadiness.check_moves(parent)
        if checks := self._checks:
            checks.before(parent, self.decode(parent, code))
        if keeps:
            game = parent.copy()
            if game is parent or type(game) is not self._class:
                game = hooks.copy_of(parent)
            if self._deals and ply:
                self._deals.luck.plant(game)
        self.positions[ply + 1] = game
        self._known_moves[ply + 1] = None
        codes = self._codes
        returned = game.play(self.decode(game, code) if codes.by_identity else codes.moves[code])
        if returned is not None and keeps:
            steadiness.check_play(parent, game, returned)
        if checks and keeps:
            checks.after(parent, self.decode(parent, code))
        return 0

    def play_once(self, ply: int, code: int) -> int:
        return self.play(ply, code, ply == 0)

    def play_all(self, ply: int, place: int, keeps: int) -> int:
        if perf_counter() >= self._next_poll:
            self._look_at_clock()
        game = self.positions[ply]
        if keeps or not ply:
            game = hooks.copy_of(game)
            if self._deals and ply:
                self._deals.luck.plant(game)
        self.positions[ply + 1], self._known_moves[ply + 1] = game, None
        codes = self.rules.choices[place * MAX_PLAYERS : place * MAX_PLAYERS + game.num_players]
        game.play(tuple(self.decode(game, code) for code in codes))
        return 0

    def deal(self, ply: int, asker: int) -> int:
        assert self._deals
        if perf_counter() >= self._next_poll:
            self._look_at_clock()
        self.positions[ply + 1], count = self._deals.deal(self.positions[ply], asker)
        self._known_moves[ply + 1] = None
        return count

    def redeal(self, ply: int, viewer: int) -> int:
        assert self._deals
        self.positions[ply].outplay_redeal(viewer, self._deals.luck.rng)
        self._known_moves[ply] = None
        return 0

    def view(self, ply: int, viewer: int) -> int:
        assert self._deals
        return self._deals.view(self.positions[ply], viewer)

    def describe(self, ply: int, player: int) -> int:
        found = hooks.features(self.positions[ply], player)
        for place, number in enumerate([len(found), *found]):
            self.rules.features[place] = number
        return len(found)

    def null_move(self, ply: int) -> int:
        self.positions[ply + 1] = game = hooks.copy_of(self.positions[ply])
        self._known_moves[ply + 1] = None
        return bool(game.outplay_null_move())

    def turn(self, ply: int) -> int:
        game = self.positions[ply]
        if self._knows_end:
            if game.is_over():
                return OVER
        else:
            self._known_moves[ply] = moves = hooks.drain(game, "moves")
            if not moves:
                return OVER
        turn = game.turn
        if type(turn) is int and turn in self._players:
            return turn
        return hooks.turn_of(game, self.rules.num_players)

    def _legal(self, ply: int) -> list[Any]:
        game = self.positions[ply]
        if self._weighs_chance:
            return hooks.legal_moves(game)
        moves = self._known_moves[ply] or hooks.drain(game, "moves")
        if not moves:
            raise hooks.stuck(game)
        return moves

    def moves(self, ply: int, start: int) -> int:
        game = self.positions[ply]
        may_be_over = self.rules.lists_finished_games and game.is_over()
        moves = hooks.drain(game, "moves") if may_be_over else self._legal(ply)
        return self._write(ply, start, "moves", moves)

    def moves_of(self, ply: int, start: int, player: int) -> int:
        return self._write(ply, start, "outplay_moves_of", self._choices(ply, player))

    def _choices(self, ply: int, player: int) -> list[Any]:
        game, known = self.positions[ply], self._known_moves[ply]
        choices = known.choices[player] if isinstance(known, JointMoves) else None
        if not (choices := choices or hooks.choices_of(game, player)):
            raise hooks.no_choice(game, player)
        return choices

    def noisy_moves(self, ply: int, start: int) -> int:
        return self._write(ply, start, "noisy_moves")

    def safe_moves(self, ply: int, start: int) -> int:
        return self._write(ply, start, "outplay_safe_moves")

    def _write(self, ply: int, start: int, hook: str, moves: list[Any] | None = None) -> int:
        game = self.positions[ply]
        moves = hooks.drain(game, hook) if moves is None else moves
        codes = array("q", self._encode(game, moves, hook))
        self._move_stack[start : start + len(codes)] = codes
        return len(codes)

    def prioritise(self, ply: int, start: int, end: int) -> int:
        game = self.positions[ply]
        for place in range(start, end):
            priority = game.move_priority(self.decode(game, self._move_stack[place]))
            self._priorities[place] = hooks.number(game, "move_priority", priority)
        return 0

    def weigh_chance(self, ply: int, start: int, end: int) -> int:
        game = self.positions[ply]
        for place in range(start, end):
            move = self.decode(game, self._move_stack[place])
            self._priorities[place] = hooks.chance_weight(game, move)
        return 0

    def priors(self, ply: int, start: int, end: int) -> int:
        game, visits = self.positions[ply], self.rules.prior_visits
        for place in range(start, end):
            move = self.decode(game, self._move_stack[place])
            self._priorities[place], visits[place] = hooks.prior(game, move)
        return 0

    def must_respond(self, ply: int) -> int:
        return bool(self.positions[ply].outplay_must_respond())

    def is_quiet(self, ply: int, code: int) -> int:
        game = self.positions[ply]
        return bool(game.outplay_is_quiet(self.decode(game, code)))

    def move_index(self, ply: int, code: int) -> int:
        return hooks.move_index(self.positions[ply], self._codes.moves[code])

    def soonest_win(self, ply: int, player: int) -> float:
        game = self.positions[ply]
        return hooks.number(game, "outplay_soonest_win", game.outplay_soonest_win(player))

    def key_horizon(self, ply: int, player: int) -> float:
        game = self.positions[ply]
        return hooks.number(game, "outplay_key_horizon", game.outplay_key_horizon(player))

    def lowest_value(self, ply: int, player: int) -> float:
        return hooks.value_bounds(self.positions[ply], player)[0]

    def highest_value(self, ply: int, player: int) -> float:
        return hooks.value_bounds(self.positions[ply], player)[1]

    def payoff(self, ply: int, player: int) -> float:
        game = self.positions[ply]
        value = game.payoff(player)
        if type(value) in _PLAIN and -_LARGE < value < _LARGE:
            return value  # type: ignore[no-any-return]
        return hooks.number(game, "payoff", value)

    def evaluate(self, ply: int, player: int) -> float:
        game = self.positions[ply]
        if next(self._estimates_checked):
            value = steadiness.calling(game, "evaluate", partial(game.evaluate, player))
        else:
            value = game.evaluate(player)
        if type(value) in _PLAIN and -_LARGE < value < _LARGE:
            return value  # type: ignore[no-any-return]
        return hooks.number(game, "evaluate", value)

    def key(self, ply: int) -> int:
        return self._digest(self.positions[ply])

    def repetition_key(self, ply: int) -> int:
        return contents.digest(self.positions[ply].repetition_key())

    def symmetry_key(self, ply: int) -> int:
        return contents.digest(self.positions[ply].outplay_symmetry_key())

    def playout(self, ply: int, _: int, most_moves: int) -> int:
        game, rules = self.positions[ply], self.rules
        rng, keeps_trail = Random(rules.random_state & MASK), rules.has_move_index
        turn = hooks.turn_of(game, rules.num_players)
        for place in range(ply, ply + most_moves):
            if perf_counter() >= self._next_poll:
                self._look_at_clock()
                if rules.stop:
                    rules.fault = STOPPED
                    return OVER
            if turn == CHANCE:
                move = self._draw_outcome(ply, rng)
            elif turn == EVERYONE:
                own = (self._choices(ply, player) for player in range(rules.num_players))
                move = tuple(moves[rng.randrange(len(moves))] for moves in own)
            elif self._has_policy:
                move = game.playout_move(rng)
            else:
                moves = self._legal(ply)
                rng.state = state = (rng.state * MULTIPLIER + INCREMENT) & MASK
                move = moves[(state >> 32) * len(moves) >> 32]
            if keeps_trail:
                rules.trail[place], rules.movers[place] = (
                    JOINT_MOVE if turn == EVERYONE else self.code_of(move),
                    turn,
                )
                rules.playout_length += 1
            try:
                game.play(move)
            except Exception as error:
                if self._has_policy and turn >= 0:
                    error.add_note(f"The move was {move!r}, from playout_move().")
                raise
            turn = self.turn(ply)
            if turn == OVER:
                break
        rules.random_state = rng.state
        return turn

    def _draw_outcome(self, ply: int, rng: Random) -> Any:
        self.rules.met_chance = True
        game, moves = self.positions[ply], self._legal(ply)
        if not self._weighs_chance:
            return moves[rng.randrange(len(moves))]
        totals = list(accumulate(hooks.chance_weight(game, move) for move in moves))
        return moves[bisect(totals, rng.random() * totals[-1], hi=len(moves) - 1)]


def _digest_fields(game: Any) -> int:
    return contents.hash_of(contents.of_position(game))


def _digest_own_key(game: Any) -> int:
    return contents.digest(game.position_key())
