"""What a placement does, in short sentences. Each is a fact of the position, whoever chose it."""

from collections import Counter
from collections.abc import Iterator

from outplay.games.pinpoint.board import (
    CELLS,
    LINE,
    LONG_LINE,
    LONG_LINE_POINTS,
    PLUS_POINTS,
    SQUARE,
    SQUARE_POINTS,
    patterns,
)
from outplay.games.pinpoint.evaluation import HELD_LINE, NOBODY, Evaluation
from outplay.games.pinpoint.notation import NAMES, cell_name, move_text
from outplay.games.pinpoint.pins import (
    FIRST_DEAL,
    JOKER,
    OPPOSITE,
    cell_of,
    colour_of,
    uses_joker,
)

TERM_NAMES = ("lines", "centre", "dividing line", "block")
PAIR = (LINE, 2)


def reasons_for(game: Evaluation, move: int) -> list[str]:
    if move >= FIRST_DEAL:
        return []
    after = game.copy()
    after.play(move)
    return [
        f"Scores {game.points(move)}: {pattern_names(game.board, cell_of(move), colour_of(move))}.",
        *_reversal(game, after, move),
        *_blocks(game, move),
        *_kept_joker(game, move),
        *_trap(game, after, move),
        *_evaluation(game, after, move),
    ]


def pattern_names(board: list[int], cell: int, colour: int) -> str:
    found = Counter(patterns(board, cell, colour))
    parts = [
        f"{_pattern_name(kind, points)} ({f'{count} x ' * (count > 1)}{points})"
        for (kind, points), count in sorted(found.items(), key=lambda item: -item[0][1])
    ]
    return ", ".join(parts) or "a lone pin"


def _pattern_name(kind: int, points: int) -> str:
    if (kind, points) == PAIR:
        return "pair"
    if kind == LINE:
        return f"line of {f'{LONG_LINE} or more' if points == LONG_LINE_POINTS else points}"
    if kind == SQUARE:
        return "square" if points == SQUARE_POINTS else "square on a centre"
    return "plus" if points == PLUS_POINTS else "plus on a dividing line"


def _reversal(game: Evaluation, after: Evaluation, move: int) -> Iterator[str]:
    colour = colour_of(move)
    opposite = OPPOSITE[colour]
    if turned := after.board.count(opposite) - game.board.count(opposite):
        pins = f"{turned} pin{'s' * (turned > 1)}"
        holders = _holders(after, opposite, game.placer)
        outlook = "" if after.is_over() else f", which {holders}"
        yield f"Reverses {pins} from {NAMES[colour]} to {NAMES[opposite]}{outlook}."


def _holders(game: Evaluation, colour: int, player: int) -> str:
    if game.is_held(colour, player):
        return "an opponent holds"
    return "only this player holds" if game.can_play(player, colour) else "nobody holds"


def _blocks(game: Evaluation, move: int) -> Iterator[str]:
    cell = cell_of(move)
    for colour, step, length in game.blocked_lines(move, HELD_LINE):
        ends = "-".join(cell_name(each) for each in sorted((cell + step, cell + step * length)))
        yield (
            f"Blocks the line of {length} on {ends}: an opponent holds {NAMES[colour]}, "
            f"which would have scored {game.offers[colour][cell]} here."
        )


def _kept_joker(game: Evaluation, move: int) -> Iterator[str]:
    if game.hands[game.placer][JOKER] and not uses_joker(move):
        best = max(filter(uses_joker, game.placements()), key=game.points)
        if game.points(best) > game.points(move):
            yield f"Keeps a Joker, though {move_text(best)} would score {game.points(best)}."
        else:
            yield "Keeps a Joker."


def _trap(game: Evaluation, after: Evaluation, move: int) -> Iterator[str]:
    """A cell that this pin has made a double threat, in a colour that only its player holds."""
    player, colour = game.placer, after.board[cell_of(move)]
    if not after.can_play(player, colour) or after.is_held(colour, player):
        return
    threats = [
        cell
        for cell in CELLS
        if after.offers[colour][cell] > game.offers[colour][cell]
        and _is_double_threat(after, cell, colour)
    ]
    if threats and after.empty_cells >= after.num_players:
        cell = max(threats, key=after.offers[colour].__getitem__)
        yield (
            f"Sets a trap on {cell_name(cell)}, where {NAMES[colour]}, which no opponent holds, "
            f"would score {after.offers[colour][cell]}: {pattern_names(after.board, cell, colour)}."
        )


def _is_double_threat(game: Evaluation, cell: int, colour: int) -> bool:
    """Pairs alone are too common to be worth a word."""
    found = list(patterns(game.board, cell, colour))
    return len(found) >= 2 and set(found) != {PAIR}


def _evaluation(game: Evaluation, after: Evaluation, move: int) -> Iterator[str]:
    if after.is_over():
        return
    player = game.placer
    terms = {"points": float(game.points(move))}
    terms.update(zip(TERM_NAMES, (game.scale * each for each in game.terms(move)), strict=True))
    listed = ", ".join(f"{name} {value:+.4g}" for name, value in terms.items() if value)
    yield f"Is worth {sum(terms.values()):+.4g} in the evaluation: {listed}."
    if not any(after.hands[player]):
        yield f"Empties the hand. A fresh one can expect {after.fresh_hand_points():.1f} here."
    if (leader := game.leader_against(player, game.scores)) != NOBODY:
        yield (
            f"Player {leader + 1} leads by {game.payoff(leader)}, so the evaluation gives them "
            f"{game.leader_share:.0%} of its defence."
        )
