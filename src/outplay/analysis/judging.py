"""Values each move of a game beside the one that a bot prefers."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from outplay.analysis.scale import Scale, Value
from outplay.contract import hooks, notation
from outplay.contract.hidden.declaration import is_open
from outplay.contract.repetition import History
from outplay.formats.saved import NULL_MOVE, SavedGame
from outplay.formats.transcript import text_of
from outplay.result import Result

BLUNDER, MISTAKE, INACCURACY = "blunder", "mistake", "inaccuracy"
LEAST_LOSS = {BLUNDER: 0.15, MISTAKE: 0.10, INACCURACY: 0.05}
"""As a share of the way from a won game to a lost one."""
LEAST_SHARE_OF_SIMULATIONS = 0.1
LEAST_PROBABILITY = 0.05
"""A move that a mixed strategy plays this often is as good as its others."""
SECONDS_A_MOVE = 0.25


@dataclass(frozen=True)
class Verdict:
    """Values are for the player who moves. A roll of the dice or a null move has none."""

    ply: int
    """From 1."""
    player: int
    move: str
    value: Value | None = None
    best: str | None = None
    """The bot's choice, unless the move played is as good."""
    best_value: Value | None = None
    line: tuple[str, ...] = ()
    """What the bot expects after, and with, `best`."""
    standing: float | None = None
    """`value` on a scale from -1 to 1."""
    loss: float | None = None
    mark: str | None = None

    @property
    def better(self) -> str | None:
        return None if self.best == self.move else self.best


class Judge:
    def __init__(self, bot: Any, scale: Scale, history: History | None = None) -> None:
        """`history` is that of the position whose move is judged."""
        self._bot, self.scale, self._history = bot, scale, history or History()
        self._latest: tuple[Any, Result] | None = None

    def verdicts(self, saved: SavedGame) -> Iterator[Verdict]:
        positions = saved.positions()
        game = next(positions)
        history = History([game])
        for ply, move in enumerate(saved.moves, 1):
            after = next(positions)
            if hooks.is_simultaneous(game):
                yield from (self._blind(ply, game, *each) for each in enumerate(move))
            else:
                yield self.verdict(ply, game, move, history, None if ply in saved.edits else after)
            game = after
            history = History([game]) if saved.starts_afresh(ply) else history.then(game)

    def verdict(
        self, ply: int, game: Any, move: Any, history: History, after: Any = None
    ) -> Verdict:
        """On a move of a record. A search of `after` also serves the next move."""
        self._history = history.copy()
        self._history.is_draw = False  # a record may go on past it
        verdict = Verdict(ply, hooks.turn_of(game), text_of(game, move))
        if move is NULL_MOVE or verdict.player == hooks.CHANCE:
            return verdict
        move = notation.checked_move(game, move)
        if not is_open(game):
            return self._blind(ply, game, verdict.player, move)
        return self.judged(verdict, game, move, game.after(move) if after is None else after)

    def _blind(self, ply: int, game: Any, player: int, move: Any) -> Verdict:
        """By what the player could know. What the move led to would be hindsight."""
        verdict = Verdict(ply, player, str(game.format_move(move)))
        result = self._bot.search(game, player=player)
        verdict = replace(verdict, best=(best := str(game.format_move(result.move))), line=(best,))
        if not has_value(result):
            return verdict
        best_value = value = value_in(result, game, self.scale)
        shares = {str(game.format_move(x.move)): x.probability for x in result.candidates}
        if best != verdict.move and (shares.get(verdict.move) or 0) < LEAST_PROBABILITY:
            alone = self._bot.search(game, player=player, root_moves=[move])
            if game.format_move(alone.move) != verdict.move:
                return replace(verdict, best_value=best_value)
            value = value_in(alone, game, self.scale)
        return self._compared(verdict, value, best_value)

    def judged(self, verdict: Verdict, game: Any, move: Any, after: Any) -> Verdict:
        """The verdict with its values filled in, for this move from `game` to `after`."""
        result = self.search(game)
        best, line = str(game.format_move(result.move)), notation.format_line(game, result.line)
        verdict = replace(verdict, best=best, line=tuple(line))
        if not has_value(result):
            return verdict
        best_value = value_in(result, game, self.scale)
        value = best_value if best == verdict.move else self._played(game, move, after, result)
        if value is None:
            return replace(verdict, best_value=best_value)
        return self._compared(verdict, value, best_value)

    def _compared(self, verdict: Verdict, value: Value, best_value: Value) -> Verdict:
        standing = self.scale.standing(value)
        if (standing, value.number) >= (self.scale.standing(best_value), best_value.number):
            if verdict.best != verdict.move:
                verdict = replace(verdict, best=verdict.move, line=(verdict.move,))
            best_value = value
        loss = (self.scale.standing(best_value) - standing) / 2
        mark = next((name for name, least in LEAST_LOSS.items() if loss >= least), None)
        could, does = self.scale.outcome(best_value), self.scale.outcome(value)
        if could is not None and does is not None and does < could:
            mark = BLUNDER  # however small the margins are
        return replace(
            verdict, value=value, best_value=best_value, standing=standing, loss=loss, mark=mark
        )

    def search(self, game: Any, history: History | None = None) -> Result:
        """The bot's own choice. That of the latest position is kept."""
        if self._latest is None or self._latest[0] is not game:
            self._latest = game, self._bot.search(game, history=history or self._history)
        return self._latest[1]

    def _played(self, game: Any, move: Any, after: Any, best: Result) -> Value | None:
        """Of a move that it rejects, a search learns only a bound. So that move gets its own."""
        player = hooks.turn_of(game)
        if not hooks.legal_moves(after):
            return Value(hooks.payoffs_of(after)[player], "proven")
        stop = threading.Event()

        def stop_at_equal_depth(result: Result) -> None:
            if not best.proven and not best.simulations and result.depth >= best.depth > 0:
                stop.set()

        alone = self._bot.search(
            game,
            root_moves=[move],
            stop=stop,
            on_progress=stop_at_equal_depth,
            history=self._history,
        )
        if game.format_move(alone.move) != game.format_move(move):
            return self._from_next_search(player, after)  # the bot knows no `root_moves`
        value = value_in(alone, game, self.scale)
        if alone.proven or _is_as_thorough(alone, best):
            return value
        return self._from_next_search(player, after) or value

    def _from_next_search(self, player: int, after: Any) -> Value | None:
        turn, history = hooks.turn_of(after), self._history.then(after)
        if history.is_draw or turn == hooks.CHANCE or (turn != player and self.scale.total is None):
            return None
        value = value_in(self.search(after, history), after, self.scale)
        return value if turn == player else self.scale.for_opponent(value)


def has_value(result: Result) -> bool:
    """Some bots give only moves."""
    return bool(result.value or result.proven or result.nodes or result.depth or result.simulations)


def value_in(result: Result, game: Any, scale: Scale) -> Value:
    if result.proven:
        return Value(result.value, "proven")
    if result.simulations or not hooks.defines(game, "evaluate"):
        return Value(result.value, "mean")
    if scale.is_duel and _ends_decisively(result, game, scale):
        return Value(result.value, "proven")
    return Value(result.value, "estimate")


def _ends_decisively(result: Result, game: Any, scale: Scale) -> bool:
    """A win by a margin is certain long before it is proven that none is wider."""
    end = hooks.copy_of(game)
    for move in result.line:
        notation.play(end, move)
    if hooks.legal_moves(end) or hooks.payoffs_of(end)[hooks.turn_of(game)] != result.value:
        return False
    return bool(scale.outcome(Value(result.value, "proven")))


def _is_as_thorough(alone: Result, best: Result) -> bool:
    """Some bots hardly look at a move when they are left no other."""
    if best.simulations:
        return alone.simulations >= LEAST_SHARE_OF_SIMULATIONS * best.simulations
    return alone.depth >= best.depth or alone.simulations > 0
