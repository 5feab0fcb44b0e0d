"""Pinpoint's four levels, which its `outplay_levels` name."""

import dataclasses
import math
from collections.abc import Iterator
from typing import Any, ClassVar, Protocol

from outplay.bots.bot import Bot
from outplay.bots.built_in.depth_first import AlphaBeta, BestReply
from outplay.bots.built_in.random_bot import Random
from outplay.bots.context import SearchContext
from outplay.errors import UnsupportedGameError
from outplay.game import CHANCE
from outplay.games.pinpoint.evaluation import DANGEROUS_LINE, HELD_LINE, Evaluation
from outplay.games.pinpoint.game import Pinpoint
from outplay.games.pinpoint.lookahead import Lookahead
from outplay.games.pinpoint.pins import cell_of, uses_joker
from outplay.result import Candidate, Result

POINTS_FOR_A_JOKER = 8
OPENING_SAMPLES = 3
"""Of each deal, where several are due: four have 24 million outcomes."""


class Lots(Protocol):
    """`context.rng`, or what an export gives a shortlist."""

    def randrange(self, stop: int, /) -> int: ...

    def random(self) -> float: ...


class _Level(Bot):
    def choose(self, context: SearchContext) -> Result:
        game = context.game
        if not isinstance(game, Pinpoint):
            raise UnsupportedGameError(f"This bot plays only Pinpoint, not {type(game).__name__}.")
        if game.turn != CHANCE:
            return self._place(game, context)
        deals = sum(not any(hand) for hand in game.hands)
        samples = OPENING_SAMPLES if deals > 1 else None
        return BestReply(depth=1, chance_samples=samples, **self._common_options()).search(
            game,
            root_moves=context.moves,
            on_progress=context.on_progress,
            stop=context.stop,
            clock=context.clock,
        )

    def _place(self, game: Pinpoint, context: SearchContext) -> Result:
        raise NotImplementedError

    def _common_options(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(Bot)}


class Easy(_Level):
    """Any legal move. It draws from `context.rng`, so that an export chooses alike."""

    def choose(self, context: SearchContext) -> Result:
        if context.game.turn == CHANCE:
            return Random(**self._common_options()).search(context.game, root_moves=context.moves)
        return super().choose(context)

    def _place(self, game: Pinpoint, context: SearchContext) -> Result:
        return Result(move=_any_of(game, context.moves, context.rng), value=0.0)

    def outplay_export(self, game: Pinpoint) -> dict[str, Any]:
        return {"bot": Random(), "shortlist": _any_placement}


def _any_placement(game: Pinpoint, rng: Lots) -> Iterator[int]:
    yield _any_of(game, list(game.placements()), rng)


def _any_of(game: Pinpoint, moves: list[int], rng: Lots) -> int:
    for _ in range(game.empty_cells):  # or one seed would choose alike in every position
        rng.random()
    return moves[rng.randrange(len(moves))]


class Medium(_Level):
    """Takes the most points, unless closing a held line denies more than that gives up."""

    def _place(self, game: Pinpoint, context: SearchContext) -> Result:
        margin = float(game.payoff(game.turn))
        values = {move: margin + game.points(move) + _denied(game, move) for move in context.moves}
        move = _best_of(game, context.moves, context.rng)
        return Result(
            move=move,
            value=values[move],
            line=(move,),
            candidates=tuple(Candidate(each, value, "exact", 1) for each, value in values.items()),
            depth=1,
            nodes=len(values),
        )

    def outplay_export(self, game: Pinpoint) -> dict[str, Any]:
        return {"bot": Random(), "shortlist": _best_placement}


def _best_placement(game: Pinpoint, rng: Lots) -> Iterator[int]:
    yield _best_of(game, list(game.placements()), rng)


def _best_of(game: Pinpoint, moves: list[int], rng: Lots) -> int:
    merits = [(game.points(m) + _denied(game, m), game.points(m), -uses_joker(m)) for m in moves]
    best = max(merits)
    ties = [move for move, merit in zip(moves, merits, strict=True) if merit == best]
    return _any_of(game, ties, rng)


def _denied(game: Pinpoint, move: int) -> int:
    blocked = game.blocked_lines(move, HELD_LINE)
    return max((game.offers[colour][cell_of(move)] for colour, _, _ in blocked), default=0)


class Hard(_Level):
    """Looks at its own placement and the replies, which come from hands that it can see."""

    _DEPTH: ClassVar[int] = 2

    def _place(self, game: Pinpoint, context: SearchContext) -> Result:
        moves, on_progress = context.moves, context.on_progress

        def report(result: Result) -> object:
            return on_progress and on_progress(_in_the_real_game(result, game, moves))

        result = self._engine(game).search(
            Lookahead(game),
            root_moves=_conserving_jokers(game, moves),
            on_progress=report if on_progress else None,
            stop=context.stop,
            clock=context.clock,
        )
        return _in_the_real_game(result, game, moves)

    def _engine(self, game: Pinpoint) -> Bot:
        if game.num_players == 2:
            return AlphaBeta(depth=self._DEPTH, table=False, **self._common_options())
        return BestReply(depth=self._DEPTH, **self._common_options())

    def outplay_export(self, game: Pinpoint) -> dict[str, Any]:
        return {"bot": self._engine(game), "model": Lookahead, "shortlist": _worth_searching}


class Expert(Hard):
    """Also looks at its own next placement; from a fresh hand, at what that can expect."""

    _DEPTH = 3


def _worth_searching(game: Lookahead, rng: Lots) -> list[int]:
    return _conserving_jokers(game, list(game.placements()))


def _conserving_jokers(game: Evaluation, moves: list[int]) -> list[int]:
    if all(map(uses_joker, moves)):
        return moves
    return [
        move
        for move in moves
        if not uses_joker(move)
        or game.points(move) >= POINTS_FOR_A_JOKER
        or game.blocks(move, DANGEROUS_LINE)
    ]


def _in_the_real_game(result: Result, game: Pinpoint, moves: list[int]) -> Result:
    """Moves were left out, so nothing is proven; and the line cannot go on past a deal."""
    found = {each.move: each for each in result.candidates}
    return dataclasses.replace(
        result,
        proven=False,
        plies_to_end=None,
        line=result.line[: _placements_before_a_deal(game)],
        candidates=tuple(found.get(m) or Candidate(m, math.inf, "at_most", 0) for m in moves),
    )


def _placements_before_a_deal(game: Pinpoint) -> int:
    in_turn = game.hands[game.turn :] + game.hands[: game.turn]
    return min(seat + (sum(hand) - 1) * len(in_turn) for seat, hand in enumerate(in_turn, 1))
