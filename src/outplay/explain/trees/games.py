"""The top few plies of a game, as a tree. The player to move is MAX."""

import logging
import math
import random
from collections import deque
from collections.abc import Hashable
from typing import Any, NamedTuple

from outplay.contract import hooks, notation
from outplay.contract.chance import weights_of
from outplay.contract.values import contents
from outplay.errors import LimitError
from outplay.explain.trees.drafts import CHANCE, MAX, MAX_DEPTH, MAX_NAME_LENGTH, MIN, Draft
from outplay.explain.trees.survey import Survey
from outplay.explain.values import LOSS, WIN, Ranked, Value, whole
from outplay.explain.wording import printable

DEFAULT_DEPTH = 2
MAX_GAME_NODES = 200_000
ROOT_LABEL = "start"

# Slow rules take long to reach the limit, so a far larger tree is refused on an estimate. By
# Markov's inequality, a tree within the limit is taken for huge less than once in 100,000 times.
_HUGE = 4 * MAX_GAME_NODES
_PROBES, _CONVINCING_PROBES = 40, 24


def draft_game(game: Any, depth: int, quiescence: bool) -> Draft:
    survey = Survey(game)
    if quiescence and not hooks.defines(game, "noisy_moves"):
        notice = "%s has no noisy_moves(), so quiescence has nothing to follow."
        logging.getLogger("outplay").warning(notice, type(game).__name__)
    while True:
        assumed = survey.has_chance, survey.is_duel, survey.draw
        root = _Drafting(game, survey, depth, quiescence).run()
        # The tree may hold what random play did not meet, and then its values are of another kind.
        if assumed == (survey.has_chance, survey.is_duel, survey.draw):
            return root


def move_label(position: Any, move: Any, is_choice: bool = False) -> str:
    """A choice is one player's part of a move that all make at once."""
    text = str(position.format_move(move)) if is_choice else notation.text_of(position, move)
    return printable(text[:MAX_NAME_LENGTH])


class _Place(NamedTuple):
    """A position in the tree, with the moves that are followed from it."""

    draft: Draft
    position: Any
    moves: list[Any]
    depth: int
    level: int
    earlier: tuple[Hashable, ...]
    """The repetition keys on the way here."""


class _Drafting:
    """Breadth first, so that a tree past the limit is refused before most of it is made."""

    def __init__(self, game: Any, survey: Survey, depth: int, quiescence: bool) -> None:
        self.game = game
        self.survey = survey
        self.depth = depth
        self.quiescence = quiescence and hooks.defines(game, "noisy_moves")
        self.me = max(hooks.turn_of(game), 0)
        self.has_tuples = survey.players > 1 and not survey.is_duel
        self.ranks_wins = survey.is_duel and not survey.has_chance

    def run(self) -> Draft:
        root = self.visit(Draft(ROOT_LABEL), hooks.copy_of(self.game), self.depth, 0, ())
        rng = random.Random(0)
        if sum(self.looks_huge(root, rng) for _ in range(_PROBES)) >= _CONVINCING_PROBES:
            raise self.too_large(f"{MAX_GAME_NODES:,} nodes")
        waiting, promised = deque([root]), 1 + len(root.moves)
        while waiting:
            parent = waiting.popleft()
            for move in parent.moves:
                child = self.follow(parent, move)
                parent.draft.children.append(child.draft)
                waiting += [child] if child.moves else []
                promised += len(child.moves)
                if promised > MAX_GAME_NODES:
                    raise self.too_large(f"{MAX_GAME_NODES:,} nodes")
        return root.draft

    def looks_huge(self, place: _Place, rng: random.Random) -> bool:
        """Knuth's estimate of a tree's size from one random path, whose mean is the true size."""
        nodes = width = 1
        while place.moves and nodes <= _HUGE:
            width *= len(place.moves)
            nodes += width
            place = self.follow(place, rng.choice(place.moves))
        return nodes > _HUGE

    def follow(self, parent: _Place, move: Any) -> _Place:
        if parent.level == MAX_DEPTH:
            raise self.too_large(f"{MAX_DEPTH} levels")
        draft = Draft(move_label(parent.position, move), noisy=parent.depth == 0)
        depth = max(parent.depth - 1, 0)
        if parent.draft.player == CHANCE:
            depth, (draft.weight,) = parent.depth, weights_of(parent.position, [move])
        position = hooks.copy_of(parent.position)
        position.play(move)
        return self.visit(draft, position, depth, parent.level + 1, parent.earlier)

    def visit(
        self, draft: Draft, position: Any, depth: int, level: int, earlier: tuple[Hashable, ...]
    ) -> _Place:
        """Fill in the draft, and find which moves are to be followed from it."""
        moves = hooks.legal_moves(position)
        if moves and hooks.defines(position, "repetition_key"):
            earlier = (*earlier, position.repetition_key())
        if not moves:
            draft.value = self.final_value(position, level)
        elif earlier and earlier[-1] in earlier[:-1]:
            draft.value, moves = self.for_players([self.survey.draw] * self.survey.players), []
        else:
            turn = self.survey.turn_of(position)
            draft.value, draft.player = self.estimate(position), self.player(turn)
            if depth == 0:
                follows = self.quiescence and turn != hooks.CHANCE
                moves = hooks.drain(position, "noisy_moves") if follows else []
        if moves:
            draft.key = contents.digest(position.position_key())
        return _Place(draft, position, moves, depth, level, earlier)

    def too_large(self, limit: str) -> LimitError:
        return LimitError(
            f"{type(self.game).__name__}'s tree to depth {self.depth} has more than {limit}, the "
            f"limit. Ask for less depth{', or leave out quiescence' * self.quiescence}."
        )

    def player(self, turn: int) -> str:
        if turn == hooks.CHANCE:
            return CHANCE
        if self.has_tuples:
            return f"P{turn + 1}"
        return MAX if turn == self.me else MIN

    def for_players(self, numbers: list[float]) -> Value:
        return tuple(numbers) if self.has_tuples else numbers[self.me]

    def final_value(self, position: Any, level: int) -> Value:
        payoffs = self.survey.payoffs_of(position)
        if self.ranks_wins and payoffs[0] != payoffs[1]:
            mine, theirs = payoffs[self.me], payoffs[1 - self.me]
            return Ranked(mine, WIN if mine > theirs else LOSS, level)
        return self.for_players(payoffs)

    def estimate(self, position: Any) -> Value:
        if not hooks.defines(position, "evaluate"):
            return self.for_players([self.survey.draw] * self.survey.players)
        players = range(self.survey.players) if self.has_tuples else [self.me]
        numbers = [whole(hooks.number(position, "evaluate", position.evaluate(p))) for p in players]
        if self.has_tuples:
            return tuple(numbers)
        return Ranked(numbers[0]) if self.ranks_wins and math.isinf(numbers[0]) else numbers[0]
