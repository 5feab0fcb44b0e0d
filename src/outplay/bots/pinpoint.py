"""Pinpoint's medium, hard and expert. They reach the engine only through the public bots."""

import dataclasses
import random
import time
from collections.abc import Iterable
from typing import Any, ClassVar

from outplay.bots.bot import Bot, Progress
from outplay.bots.depth_first import AlphaBeta
from outplay.contract import notation
from outplay.errors import InputError, UnsupportedGameError
from outplay.game import CHANCE, Game
from outplay.games.pinpoint import Pinpoint
from outplay.games.pinpoint.evaluation import DANGEROUS_LINE, HELD_LINE
from outplay.games.pinpoint.lookahead import Lookahead
from outplay.games.pinpoint.pins import cell_of, uses_joker
from outplay.result import Candidate, Result, unreached

POINTS_FOR_A_JOKER = 8


@dataclasses.dataclass(kw_only=True, eq=False)
class _Level(Bot):
    def search(
        self, game: Game, *, root_moves: Iterable[Any] | None = None, **arguments: Any
    ) -> Result:
        self.__post_init__()
        if not isinstance(game, Pinpoint):
            raise UnsupportedGameError(f"This bot plays only Pinpoint, not {type(game).__name__}.")
        if game.is_over() or game.turn == CHANCE:
            return self._engine(game, depth=1).search(game, root_moves=root_moves, **arguments)
        moves = list(game.moves())
        if root_moves is not None:
            chosen = {notation.checked_move(game, move) for move in root_moves}
            if not (moves := [move for move in moves if move in chosen]):
                raise InputError("root_moves is empty: give at least one legal move.")
        return self._place(game, moves, **arguments)

    def _place(self, game: Pinpoint, moves: list[int], **arguments: Any) -> Result:
        raise NotImplementedError

    def _engine(self, game: Game, depth: int) -> Bot:
        common = {field.name: getattr(self, field.name) for field in dataclasses.fields(Bot)}
        return AlphaBeta(depth=depth, table=False, **common)


class Medium(_Level):
    """Takes the most points, unless closing a held line denies more than that gives up."""

    def _place(self, game: Pinpoint, moves: list[int], **arguments: Any) -> Result:
        started, margin = time.perf_counter(), game.payoff(game.turn)
        values = {move: margin + game.points(move) + _denied(game, move) for move in moves}
        # The position is part of the seed, or one seed would break every tie alike.
        rng = random.Random(None if self.seed is None else f"{self.seed} {game.to_text()}")
        move = max(moves, key=lambda m: (values[m], game.points(m), -uses_joker(m), rng.random()))
        return Result(
            move=move,
            value=float(values[move]),
            line=(move,),
            candidates=tuple(Candidate(each, float(values[each]), "exact", 1) for each in moves),
            depth=1,
            nodes=len(moves),
            seconds=time.perf_counter() - started,
        )


def _denied(game: Pinpoint, move: int) -> int:
    blocked = game.blocked_lines(move, HELD_LINE)
    return max((game.offers[colour][cell_of(move)] for colour, _, _ in blocked), default=0)


class Hard(_Level):
    """Looks at its own placement and the reply, which never comes from a hand yet to be dealt."""

    DEPTH: ClassVar[int] = 2

    def _place(
        self,
        game: Pinpoint,
        moves: list[int],
        on_progress: Progress | None = None,
        **arguments: Any,
    ) -> Result:
        def report(result: Result) -> object:
            return on_progress and on_progress(_in_the_real_game(result, game, moves))

        lookahead = Lookahead(game)
        thrifty = [move for move in moves if _is_thrifty(game, move)] or moves
        result = self._engine(lookahead, self.DEPTH).search(
            lookahead, root_moves=thrifty, on_progress=on_progress and report, **arguments
        )
        return _in_the_real_game(result, game, moves)


class Expert(Hard):
    """Also looks at its own next placement; from a fresh hand, at what that can expect."""

    DEPTH = 3


def _is_thrifty(game: Pinpoint, move: int) -> bool:
    return (
        not uses_joker(move)
        or game.points(move) >= POINTS_FOR_A_JOKER
        or game.blocks(move, DANGEROUS_LINE)
    )


def _in_the_real_game(result: Result, game: Pinpoint, moves: list[int]) -> Result:
    """Moves were left out, so nothing is proven; and the line cannot go on past a deal."""
    found = {each.move: each for each in result.candidates}
    position, line = game.copy(), []
    for move in result.line:
        if position.turn == CHANCE:
            break
        position.play(move)
        line.append(move)
    return dataclasses.replace(
        result,
        proven=False,
        plies_to_end=None,
        line=tuple(line),
        candidates=tuple(found.get(move) or unreached(move) for move in moves),
    )
