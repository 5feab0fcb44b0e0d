"""One call of a search: its position, its clock, and what to do when the rules fault."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, nullcontext
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakSet

from outplay.bots import options
from outplay.bots.clock import Clock
from outplay.bots.network_options import Wish
from outplay.bots.scope import DUELS, MetChance, Scope, SumVaries, WouldPeek
from outplay.compiler.driver import choice
from outplay.compiler.driver.payoff_range import payoff_range
from outplay.compiler.fallback import bridge
from outplay.compiler.fallback.callbacks import CallbackRules
from outplay.compiler.hooks.program import NativeRules, Program
from outplay.contract import fingerprints, hooks, notation
from outplay.contract.guards import isolation, quiet, steadiness
from outplay.contract.hidden import deals, declaration
from outplay.contract.hidden.declaration import Secrets
from outplay.contract.hidden.worlds import Worlds, no_deal
from outplay.contract.joint import some_of
from outplay.contract.repetition import History
from outplay.contract.values import contents
from outplay.engine.core.evaluator import Evaluator
from outplay.errors import CompileError, GameOver, InputError, LimitError, RulesError
from outplay.native import rules as abi
from outplay.native.binding import Binding
from outplay.native.entry import entry_of, is_loaded
from outplay.native.structs import Struct
from outplay.runtime.deadline import Deadline, Job
from outplay.runtime.watchdog import SearchWatchdog

if TYPE_CHECKING:
    from outplay.networks.network import Network

T = TypeVar("T")

_surveyed: WeakSet[Program] = WeakSet()


class _NativeFault(Exception):
    def __init__(self, binding: NativeRules) -> None:
        self.binding = binding


class Task:
    def __init__(self, game: Any, mode: choice.Mode, deadline: Deadline) -> None:
        hooks.validate(game)
        self.game = self.truth = hooks.copy_of(game)
        """A search that must not peek has one world of its player's as its `game`."""
        self.secrets = declaration.validate(self.game)
        self._is_blind, self._draws = False, self.secrets.draws
        self.deadline = deadline
        self.moves = hooks.legal_moves(self.game)
        hooks.require_unhidden(self.game)
        hooks.require_hashable(self.game, self.moves)
        self.clock: Clock | None = None
        self.history: History | None = None
        self.wish: Wish | None = None
        self.network: Network | None = None
        """The one that is in use, once the rules have been chosen."""
        self._repeated_keys: list[int] = []
        self._all_moves = self.moves
        self._mode = mode
        self._program: Program | None = None

    def require_searchable(
        self,
        root_moves: Iterable[Any] | None,
        scope: Scope = DUELS,
        player: int | None = None,
        peeks: bool = False,
    ) -> None:
        """Refuse a game outside the bot's scope, hide its secrets, and keep only these moves."""
        game, name = self.game, type(self.game).__name__
        if not self.moves:
            raise GameOver(f"This game of {name} is over, so there is no move to choose.")
        self.turn = hooks.turn_of(game)
        with self.deadline.paused():
            deals.mention_ambiguity(game)
        if self.secrets and not (scope.secrets or peeks):
            raise WouldPeek(game, self.secrets)
        scope.require(game)
        self.player = _chooser(game, self.turn, player)
        """Whose value the search gives. At a chance node that is the first player's by default."""
        if self.secrets and not peeks:
            game = self._hide()
        self.secrets = self.secrets if self._is_blind else Secrets()
        if self.turn == hooks.EVERYONE:
            self.moves = hooks.legal_moves(game, self.player)
        if root_moves is not None:
            chosen = notation.checked_moves(game, root_moves, self.player)
            kept = {(type(move), contents.freeze(move)) for move in chosen}
            self.moves = [m for m in self.moves if (type(m), contents.freeze(m)) in kept]
            if not self.moves:
                raise InputError("root_moves is empty: give at least one legal move.")

    def set_history(self, history: History) -> None:
        self.history = None if self._is_blind else history  # its positions hold the secrets
        # A game with draws of its own has said by now whether it is over.
        if history.is_draw and not hasattr(self.game, "play_on"):
            raise GameOver(
                f"This game of {type(self.game).__name__} is over: its position stands for the "
                "third time, which is a draw."
            )

    def see_all(self) -> None:
        """For self-play: the true position, whose generators draw from the engine's stream."""
        self._is_blind, self.player = True, 0

    def _hide(self) -> Any:
        with self.deadline.paused():
            self.game, self._is_blind = Worlds(self.truth, self.player, self.secrets).first(), True
        self.moves = self._all_moves = hooks.legal_moves(self.game)
        if self.turn != hooks.CHANCE:
            own, true = (hooks.legal_moves(each, self.player) for each in (self.game, self.truth))
            if _tally(own) != _tally(true) or hooks.turn_of(self.game) != self.turn:
                raise self._depends_on_secrets()
        return self.game

    def _depends_on_secrets(self) -> RulesError:
        return RulesError(
            f"In {type(self.game).__name__}, the turn or the moves of player {self.player} depend "
            "on what that player cannot see. Name a hidden item by its place, and keep what has "
            "been shown in an attribute of its own. `outplay check` finds where."
        )

    @property
    def is_open(self) -> bool:
        """Whether the search sees everything, and players take turns."""
        return not self.secrets and not hooks.defines(self.game, "outplay_moves_of")

    @property
    def fingerprint(self) -> int:
        """Of what the search can see."""
        return fingerprints.as_seed(self.game) ^ (self.player if self.turn == hooks.EVERYONE else 0)

    @property
    def identity(self) -> object:
        return self._program or (type(self.game), self.game.num_players)

    @property
    def conditions(self) -> object:
        """What a table kept from an earlier search rests on, beside the positions' keys."""
        return self._surroundings, self._repeated_keys, self.network

    @cached_property
    def _surroundings(self) -> object:
        with self.deadline.paused():
            return isolation.conditions(self.game)

    @property
    def is_compiled(self) -> bool:
        return self._program is not None

    @property
    def has_plain_binding(self) -> bool:
        """Whether `bind` gives rules that hold nothing of this task's but its position."""
        return self.is_compiled and not self._repeated_keys

    def carry_out(self, work: Callable[[], T]) -> T:
        """Do the work, and do it again on other rules each time that compiled ones fault."""
        if self._draws and not self._is_blind:
            self._follow_generators()
        with self.deadline.paused():
            known = None if self._mode is False else choice.recall(self.game)
        if isinstance(known, Program) and known in _surveyed:
            self._program = known
        else:
            self._program = self._compile(self._choose, self._mode is False or known is not None)
        return self.resume(work)

    def resume(self, work: Callable[[], T]) -> T:
        """As `carry_out`, on the rules that it has chosen."""
        while True:
            if self.history and self.history.repeated:
                self._find_repeated_keys(self.history.repeated)
            if self.wish:
                with self.deadline.paused():
                    self.network = self.wish.granted(self.game, self._program)
            try:
                return work()
            except _NativeFault as fault:
                binding = fault.binding
            # Outside the `except`, so that the user's own exception stands alone.
            self._program = self._compile(partial(choice.recover, self.game, self._mode, binding))

    def _choose(self) -> Program | None:
        program = choice.choose(self.game, self._mode)
        if program and program not in _surveyed:
            steadiness.survey(self.game)  # Python rules are checked as they run
            _surveyed.add(program)
        return program

    def _compile(self, work: Callable[[], T], is_quick: bool = False) -> T:
        """Off the clock. LLVM cannot be interrupted, so a search that may be stopped leaves it to
        another thread, and raises `Abandoned` if the stop comes first."""

        def guarded() -> T:
            guard = isolation.guarding(self.game, nullcontext, is_timed=True)
            with quiet.silenced(), SearchWatchdog(self.game, self.deadline), guard:
                return work()

        with self.deadline.paused():
            if is_quick or self.deadline.stop is None:
                return work()
            from outplay.runtime import background  # slow to load, and seldom needed

            return background.unless_stopped(guarded, self.deadline.stop)

    def load(self, engine: type[Struct]) -> None:
        """The machine code for a part of the engine, and for its calls of Python rules."""
        if not is_loaded(engine):
            self._compile(partial(entry_of, engine))
        if not self._program and not bridge.is_loaded():
            self._compile(bridge.addresses)

    @property
    def has_estimates(self) -> bool:
        """Whether a depth-first search is to choose the move, and not only look for a proof."""
        return (
            self.network.search == "tree" if self.network else hooks.defines(self.game, "evaluate")
        )

    def network_evaluator(self, binding: Any, is_duel: bool = False) -> Evaluator:
        """One that is absent, if there is no network."""
        if not self.network:
            return Evaluator()
        from outplay.networks import evaluator

        self.load(evaluator.NetworkEvaluator)
        with self.deadline.paused():
            return evaluator.leaf_evaluator(self.network, binding, payoff_range(self.game), is_duel)

    def _find_repeated_keys(self, repeated: dict[int, Any]) -> None:
        """Compiled rules have keys of their own, and are given up if they cannot find these."""
        if self._program:
            with closing(NativeRules(self.game, self._program)) as native:
                keys = [native.repetition_key_of(position) for position in repeated.values()]
            self._repeated_keys = sorted(key for key in keys if key is not None)
            if None not in keys:
                return
        self._program, self._repeated_keys = None, sorted(repeated)

    def _follow_generators(self) -> None:
        """Compiled rules draw from a stream of their own, which is not the true position's."""
        if self._mode is True:
            raise CompileError(
                f"To follow what the generator of {type(self.game).__name__} will really draw, "
                "its rules must run as Python, and compile=True."
            )
        self._mode = False

    def _require_unchanged(self) -> None:
        """Only copies were played on, so any change here means that they are not independent."""
        now, before = hooks.legal_moves(self.game), self._all_moves
        if now != before and _tally(now) != _tally(before):
            raise RulesError(
                f"Playing on copies of this {type(self.game).__name__} changed its own moves, so "
                "the copies share state, or the rules are random. `outplay check` finds where."
            )

    def bind(self, search: type[Struct]) -> Binding:
        """New rules, for a search of this kind."""
        self.load(search)
        with self.deadline.paused():
            binding = choice.bind(self.game, self._program)
        if keys := self._repeated_keys:
            binding.rules.repeated_keys = binding.memory.array(int, len(keys))
            for place, key in enumerate(keys):
                binding.rules.repeated_keys[place] = key
            binding.rules.repeated_count = len(keys)
        return binding

    def codes(self, binding: Binding, moves: list[Any]) -> list[int]:
        codes = [code for code in map(binding.code_of, moves) if code is not None]
        if len(codes) < len(moves) and isinstance(binding, NativeRules):
            binding.rules.fault = abi.NO_FAULT
            raise _NativeFault(binding)
        return codes

    def run(self, jobs: Sequence[Job]) -> None:
        try:
            self.deadline.run(entry_of(type(jobs[0][1])), jobs)
        except TypeError:
            binding = jobs[0][0]
            for position in binding.positions if isinstance(binding, CallbackRules) else ():
                hooks.require_unhidden(position)
            raise
        except RulesError:
            self._require_unchanged()
            raise
        if not self.is_compiled:
            self._require_unchanged()
        for binding, search in jobs:
            fault = binding.rules.fault
            if fault == abi.MET_CHANCE:
                raise MetChance(self.game)
            if fault == abi.SUM_VARIES:
                raise SumVaries(self.game, search.payoffs.seen)
            if fault == abi.DEAL_CHANGES_TURN:
                raise self._depends_on_secrets()
            if fault == abi.NO_DEAL:
                raise no_deal(self.game, self.player)
            if fault == abi.TOO_MANY_MOVES:
                raise LimitError(
                    f"One line of {type(self.game).__name__} has more than {abi.MOVE_STACK:,} "
                    "moves to choose from in all, the limit. Search less deeply."
                )
            if fault >= abi.FIRST_CHECK and isinstance(binding, NativeRules):
                raise _NativeFault(binding)


def _tally(moves: list[Any]) -> Counter[Any]:
    return Counter(map(contents.freeze, some_of(moves)))


def _chooser(game: Any, turn: int, player: int | None) -> int:
    name = type(game).__name__
    if player is None:
        if turn == hooks.EVERYONE:
            raise InputError(
                f"All players of {name} choose at once here, so say whose move is wanted, "
                "as in search(game, player=0)."
            )
        return max(turn, 0)
    player = options.whole("player", player, least=0, most=game.num_players - 1)
    if turn not in (player, hooks.EVERYONE) and (turn != hooks.CHANCE or declaration.is_open(game)):
        whose = "chance's" if turn == hooks.CHANCE else f"player {turn}'s"
        raise InputError(f"player is {player}, but in this position of {name} it is {whose} turn.")
    return player
