"""Checks on what each hook gives in one position."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any

from outplay.checking.independence import reading
from outplay.checking.solver_hooks import require_true_safe_moves, require_true_soonest_win
from outplay.checking.visit import Finding, Visit, outlook
from outplay.contract import hooks, notation
from outplay.contract.joint import some_of
from outplay.contract.pictures import picture_of
from outplay.contract.values import contents
from outplay.contract.values.fields import fields_of
from outplay.errors import InputError
from outplay.native.random import Random


def legal_moves(visit: Visit) -> list[Any]:
    game = visit.game
    if hooks.defines(game, "is_over") and reading(visit, "is_over()", game.is_over):
        return []
    moves: list[Any] = reading(visit, "moves()", partial(hooks.legal_moves, game))
    hooks.require_hashable(game, moves)
    return moves


def examine_ending(visit: Visit) -> list[float]:
    game = visit.game
    payoffs = [reading(visit, "payoff()", partial(game.payoff, p)) for p in range(game.num_players)]
    numbers = [hooks.number(game, "payoff", payoff) for payoff in payoffs]
    _examine_picture(visit)
    return numbers


def examine(visit: Visit, moves: list[Any], move: Any, rng: Random) -> Iterator[tuple[str, str]]:
    """Raises on an error, and yields each warning with its kind. `move` is the one to be played."""
    game = visit.game
    reading(visit, "turn", partial(hooks.turn_of, game))
    moves = some_of(moves)
    known = Counter((type(each), contents.freeze(each)) for each in moves)
    if len(known) < len(moves):
        yield "twice", "moves() gives a move twice, so perft counts it twice and UCT favours it."

    def require_legal(hook: str, given: list[Any]) -> None:
        for each in given:
            if each not in moves and (type(each), contents.freeze(each)) not in known:
                raise Finding(f"{hook}() gives {each!r}, which is not a legal move.", visit)

    def require_listed(hook: str) -> None:
        require_legal(hook, hooks.drain(game, hook))

    def check_safe_moves() -> None:
        require_listed("outplay_safe_moves")
        require_true_safe_moves(visit, moves)

    calls: dict[str, Callable[[], Any]] = {
        "evaluate": lambda: _numbers(game, "evaluate", range(game.num_players)),
        "outplay_key_horizon": lambda: _numbers(
            game, "outplay_key_horizon", range(game.num_players)
        ),
        "outplay_features": lambda: [hooks.features(game, p) for p in range(game.num_players)],
        "position_key": lambda: _require_hashable(visit, "position_key"),
        "repetition_key": lambda: _require_hashable(visit, "repetition_key"),
    }
    of_choices: dict[str, Callable[[], Any]] = {
        "move_priority": lambda: _numbers(game, "move_priority", moves),
        "noisy_moves": lambda: require_listed("noisy_moves"),
        "playout_move": lambda: require_legal("playout_move", [game.playout_move(rng)]),
        "outplay_symmetry_key": lambda: _require_hashable(visit, "outplay_symmetry_key"),
        "outplay_null_move": lambda: hooks.copy_of(game).outplay_null_move(),
        "outplay_must_respond": lambda: game.outplay_must_respond(),
        "outplay_is_quiet": lambda: game.outplay_is_quiet(move),
        "outplay_move_index": lambda: hooks.move_index(game, move),
        "outplay_prior": lambda: hooks.prior(game, move),
    }
    if game.num_players == 2:
        of_choices["outplay_safe_moves"] = check_safe_moves
        of_choices["outplay_soonest_win"] = partial(require_true_soonest_win, visit, moves)
    if hooks.turn_of(game) >= 0:
        calls |= of_choices
    for hook, call in calls.items():
        if hooks.defines(game, hook):
            reading(visit, f"{hook}()", call)
    _require_fresh_caches(visit)
    for player, choice in enumerate(move) if hooks.is_simultaneous(game) else [(None, move)]:
        yield from _notation(visit, choice, player)
    yield from _text_form(visit)
    _examine_picture(visit)


def _examine_picture(visit: Visit) -> None:
    if hasattr(visit.game, "outplay_picture"):
        reading(visit, "outplay_picture()", partial(picture_of, visit.game))


def _require_fresh_caches(visit: Visit) -> None:
    for name, value in list(fields_of(visit.game).items()):
        member = getattr(type(visit.game), name, None)
        if isinstance(member, cached_property) and contents.freeze(
            member.func(visit.game)
        ) != contents.freeze(value):
            raise Finding(f"The cached_property `{name}` is out of date after a move.", visit)


def _numbers(game: Any, hook: str, arguments: Any) -> list[float]:
    return [hooks.number(game, hook, getattr(game, hook)(argument)) for argument in arguments]


def _require_hashable(visit: Visit, hook: str) -> None:
    key = getattr(visit.game, hook)()
    try:
        hash(key)
    except TypeError as error:
        raise Finding(f"{hook}() is not hashable ({error}). Use tuples for lists.", visit) from None


def _notation(visit: Visit, move: Any, player: int | None) -> Iterator[tuple[str, str]]:
    text = reading(visit, "format_move()", partial(visit.game.format_move, move))
    if not isinstance(text, str) or len(text.split()) != 1:
        yield "spaces", f"format_move() gives {text!r}. It should be text without spaces."
        return
    try:
        parsed = notation.read_move(visit.game, text, player)
    except InputError as error:
        yield "notation", f"The move {move!r} is written {text!r}, but cannot be read back: {error}"
        return
    if contents.freeze(parsed) != contents.freeze(move):
        yield "notation", f"The move {move!r} is written {text!r}, which reads back as {parsed!r}."


def _text_form(visit: Visit) -> Iterator[tuple[str, str]]:
    game = visit.game
    if hooks.defines(game, "to_text") and hooks.defines(game, "from_text"):
        text = reading(visit, "to_text()", game.to_text)
        if outlook(game.from_text(text)) != outlook(game):
            yield "text", f"from_text({text!r}) is not the position that to_text() wrote."
