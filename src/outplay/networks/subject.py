"""The game that a network is for, and how another differs from it."""

import re
import zlib
from typing import Any, NamedTuple

from outplay.compiler.hooks.program import Program
from outplay.compiler.reading.probes import field_value
from outplay.compiler.reading.source import MISSING
from outplay.contract import hooks
from outplay.networks.inputs import FEATURES
from outplay.runtime.sources import source_of

EVALUATE = "evaluate"
_LONGEST_OPTION = 200
_NAMING = re.compile(r"\n +outplay_network\b.*")
_NO_RULE = re.compile(r"__\w+__|_abc_impl|outplay_(network|picture|reasons)|(format|parse)_move")


class Subject(NamedTuple):
    name: str
    players: int
    options: dict[str, str]
    """The attributes that the rules read and never change, as text."""
    forms: dict[str, str]
    """Of the fields and methods that the network reads. It is empty if the form varies."""
    attributes: list[str]
    """All that the game had."""
    rules: str
    """A digest of their source."""

    def has_rules_of(self, cls: type) -> bool:
        """Whether the class is as it was, or only adds to a base class that is."""
        added: set[str] = set()
        for base in cls.__mro__:
            if base.__name__ == self.name and rules_digest(base) == self.rules:
                return all(_NO_RULE.fullmatch(name) for name in added.intersection(dir(base)))
            added.update(vars(base))
        return False

    def difference(self, game: Any, program: Program) -> str | None:
        """A clause that says why the network is not for this game."""
        if self.name not in (base.__name__ for base in type(game).__mro__):
            return f"it is for {self.name}, not for {type(game).__name__}"
        if game.num_players != self.players:
            return f"it is for {self.players} players, not for {game.num_players}"
        for name, text in self.options.items():
            value = field_value(game, name)
            if value is not MISSING and (now := option_text(value)) != text:
                return f"it is for {name}={text}, and this game has {name}={now or '...'}"
        for method in self.forms.keys() & {FEATURES, EVALUATE}:
            if not hooks.defines(game, method):
                return f"it needs the method {method}"
        if FEATURES in self.forms:
            return None
        for name, form in self.forms.items():
            if (value := field_value(game, name)) is MISSING and form:
                return f"it reads self.{name}, which this game lacks"
            if form and not (now := form_of(value)).startswith(form):
                return f"its self.{name} is {form}, and this game's is {now}"
        for name in program.layout.cells.keys() - program.layout.ignored:
            if name.partition(".")[0] not in self.attributes:
                return f"this game has self.{name}, which it has never seen"
        return None


def option_text(value: Any) -> str | None:
    """None for what is not plain and short."""
    if type(value) in (tuple, list) and len(value) < _LONGEST_OPTION:
        items = list(map(option_text, value))
        text = None if None in items else f"({', '.join(map(str, items))})"
    else:
        text = repr(value) if value is None or type(value) in (bool, int, float, str) else None
    return text if text is not None and len(text) <= _LONGEST_OPTION else None


def form_of(value: Any) -> str:
    """Its sort, and then its size, as in "a sequence [9][9]"."""
    if isinstance(value, dict | set | frozenset):
        return "a dict" if isinstance(value, dict) else "a set"
    sizes = ""
    while hasattr(value, "__len__") and not isinstance(value, str | type | dict | set | frozenset):
        if not hasattr(value, "__getitem__") or len(sizes) > 40:
            break
        sizes += f"[{len(value)}]"
        value = value[0] if len(value) else None
    return f"a sequence {sizes}" if sizes else "a single value"


def rules_digest(cls: type) -> str:
    """The line that names a game's own network is written after the training, and is no rule."""
    texts = [_NAMING.sub("", text) for text in source_of(cls)]
    return f"{zlib.crc32(ascii(texts).encode()):08x}"
