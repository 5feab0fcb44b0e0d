"""What all adapted games share.

outplay reads a game's hooks from its class, and tells games apart by their classes: in a bot's
kept table, in a match's log, in a calibration. So each foreign game gets a class of its own.
"""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, ClassVar, Self

from outplay.errors import InputError
from outplay.game import Game

MAX_CLASSES = 256
"""How many of its classes each adapter remembers."""

Recipe = tuple[Callable[..., type["Adapted"]], tuple[Any, ...]]


class Adapted(Game):
    _outplay_library: ClassVar[str]
    """Whose game it is."""
    _outplay_adapts: ClassVar[dict[str, Any]]
    """The user's function behind each hook. Only a game with these is offered to the compiler."""
    _recipe: ClassVar[Recipe]
    """The call that makes this class, which another process cannot import by name."""

    def _twin(self, **fields: Any) -> Self:
        """A copy that shares all but these fields."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, **fields)
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank, self._recipe, self.__getstate__()


def _blank(make_class: Callable[..., type[Adapted]], arguments: tuple[Any, ...]) -> Adapted:
    return object.__new__(make_class(*arguments))


def new_class(name: str, base: type[Adapted], recipe: Recipe, **members: Any) -> Any:
    """A member that is None is left out."""
    given = {key: member for key, member in members.items() if member is not None}
    return type(name, (base,), {"__module__": base.__module__, "_recipe": recipe, **given})


def optional_function(name: str, function: Any) -> Any:
    """It comes back hashable, since it is a part of what makes a class."""
    if function is not None and not callable(function):
        raise InputError(f"{name} must be a function, but is {function!r:.80}.")
    return function if isinstance(function, Hashable) else partial(function)


def described(value: object) -> str:
    """For a message on an argument of the wrong kind."""
    return f"the class {value.__name__}" if isinstance(value, type) else f"{value!r:.80}"
