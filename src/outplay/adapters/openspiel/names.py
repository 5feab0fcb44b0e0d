"""An OpenSpiel game by its name and parameters."""

import re
from typing import Any

from outplay.adapters import libraries
from outplay.adapters.openspiel.game import from_openspiel, require_playable
from outplay.errors import InputError, UnsupportedGameError
from outplay.game import Game
from outplay.text import suggestion

_KINDS = {bool: "true or false", int: "a whole number", float: "a number"}
_LARGEST = 2**31 - 1
MAX_SIDE = 1000
"""OpenSpiel would try to make a board of any size, and take all the memory."""
_SIDE = re.compile(r"(?:board_|num_)?(?:size|rows|cols|columns|height|width)|[mn]")


def start(name: str, options: dict[str, Any]) -> Game:
    pyspiel = libraries.require("pyspiel")
    game_type = _type_named(pyspiel, name)
    if game_type.default_loadable and "game" not in game_type.parameter_specification:
        require_playable(game_type)
    parameters = {}
    for key, value in options.items():
        key = key.replace("-", "_")
        parameters[key] = _parameter(pyspiel, game_type, key, value)
    try:
        return from_openspiel(pyspiel.load_game(game_type.short_name, parameters))
    except (pyspiel.SpielError, ValueError, IndexError, MemoryError, OverflowError) as error:
        reason = " ".join(str(error).split())
        raise InputError(f"OpenSpiel cannot start {game_type.short_name}: {reason:.300}") from None


def _type_named(pyspiel: Any, name: str) -> Any:
    wanted = name.lower().replace("-", "_")
    if wanted.startswith("python_"):
        libraries.require("open_spiel.python.games")  # which registers them
    types = {each.short_name.lower(): each for each in pyspiel.registered_games()}
    if wanted in types:
        return types[wanted]
    hint = suggestion(wanted, types)
    if not hint.startswith("Did you mean"):
        hint = suggestion("", sorted(key for key, each in types.items() if _is_playable(each)))
    problem = f"OpenSpiel has no game {name!r:.60}." if name else "Write openspiel:NAME."
    raise InputError(f"{problem} {hint}")


def _is_playable(game_type: Any) -> bool:
    try:
        require_playable(game_type)
    except UnsupportedGameError:
        return False
    return bool(game_type.default_loadable)


def _parameter(pyspiel: Any, game_type: Any, key: str, value: Any) -> Any:
    """In the type of its default. OpenSpiel refuses 7 where it wants 7.0."""
    name, defaults = game_type.short_name, game_type.parameter_specification
    if key not in defaults:
        raise InputError(f"OpenSpiel's {name} has no option {key!r}. {suggestion(key, defaults)}")
    kind = type(defaults[key])
    if kind is dict:  # another game, as in misere(game=nim())
        inner, bracket, _ = str(value).partition("(")
        _type_named(pyspiel, inner)
        if bracket and not str(value).endswith(")"):
            raise InputError(f"The option {key!r} lacks a closing bracket: {value!r:.80}.")
        return pyspiel.game_parameters_from_string(str(value))
    if kind not in _KINDS:
        return str(value) if kind is str else value
    fits = type(value) is kind or (kind is float and type(value) is int)
    if not fits or (type(value) is int and abs(value) > _LARGEST):
        raise InputError(f"In {name}, {key} must be {_KINDS[kind]}, but is {value!r:.80}.")
    if _SIDE.fullmatch(key) and not 1 <= value <= MAX_SIDE and value != defaults[key]:
        raise InputError(f"In {name}, {key} must be from 1 to {MAX_SIDE:,}, but is {value}.")
    return kind(value)
