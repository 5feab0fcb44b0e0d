"""`outplay.Network`: the weights, and all that is known of them."""

import math
import os
import zlib
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from outplay.contract.hooks import MAX_PLAYERS
from outplay.engine.network.evaluator import HIDDEN
from outplay.networks import container
from outplay.networks.inputs import InputSet
from outplay.networks.subject import EVALUATE, Subject
from outplay.text import replace_file

WIDTHS = range(64, 513, 64)
TREE, UCT = SEARCHES = "tree", "uct"
"""A tree search is alpha-beta, expectimax or max-n, whichever suits the game."""
ACTIVATIONS = "crelu", "screlu"


class Layers(NamedTuple):
    """As the engine's `Weights`."""

    first: Any
    second: Any
    second_biases: Any
    third: Any
    third_biases: Any


class Scale(NamedTuple):
    """A payoff is `centre + unit * output`."""

    centre: float
    unit: float
    is_squashed: bool
    evaluate_gain: float = 0.0
    """So much of the game's `evaluate` is added before the squashing: the network corrects it."""


class Strength(NamedTuple):
    """Against `auto` with no network, at equal time."""

    score: float
    error: float
    """Half the width of the 95% interval."""
    games: int
    seconds: float
    """For each move."""

    def __str__(self) -> str:
        return (
            f"{self.score:.1%} \N{PLUS-MINUS SIGN} {self.error:.1%} in {self.games:,} games "
            f"against auto with no network, at {self.seconds:.3g} s a move"
        )


class Check(NamedTuple):
    """A point on the curve of training."""

    games: int
    elo: float
    """The lead over the untrained network, when both search as little as self-play does."""


class History(NamedTuple):
    games: int = 0
    positions: int = 0
    seconds: float = 0.0
    seed: int = 0
    symmetries: int = 1
    """With the identity."""
    curve: tuple[Check, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """What `outplay.train` gives, and a bot takes as its option `network`."""

    subject: Subject
    inputs: InputSet
    layers: Layers
    scale: Scale
    history: History = field(default_factory=History)
    search: str = TREE
    """The one that `auto` and the levels use."""
    strength: Strength | None = None
    """None if no match has been played."""
    source: str | None = None
    is_squared: bool = True
    """Whether the first layer's activation is SCReLU, and not a plain clipped ReLU."""
    notices: set[object] = field(default_factory=set, init=False)
    """What has been said of it, so that nothing is said at every move."""

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Network":
        description, tensors = container.read(path)
        try:
            return _network_of(description, tensors, os.fspath(path))
        except (
            KeyError,
            IndexError,
            TypeError,
            ValueError,
            OverflowError,
            AttributeError,
        ) as error:
            raise container.damaged(
                path, f"it does not describe its weights ({error!s:.80})"
            ) from None

    def save(self, path: str | os.PathLike[str]) -> None:
        replace_file(path, self.as_bytes())

    def as_bytes(self) -> bytes:
        description = {
            "game": self.subject._asdict(),
            "inputs": self.inputs.as_json(),
            "scale": self.scale._asdict(),
            "training": self.history._asdict(),
            "activation": ACTIVATIONS[self.is_squared],
            "search": self.search,
            "strength": self.strength and self.strength._asdict(),
        }
        return container.pack(description, self.layers._asdict())

    @property
    def width(self) -> int:
        return int(self.layers.first.shape[1])

    @property
    def has_lost(self) -> bool:
        return self.strength is not None and self.strength.score < 0.5

    @property
    def checksum(self) -> str:
        return f"{zlib.crc32(b''.join(map(np.ndarray.tobytes, self.layers))):08x}"

    def __deepcopy__(self, _: object) -> "Network":
        """It never changes, and a match copies its bots for every game."""
        return self

    def __repr__(self) -> str:
        return f"{self.source or self.subject.name}@{self.checksum}"

    def as_json(self) -> dict[str, Any]:
        history, strength = self.history, self.strength
        return {
            "game": self.subject.name,
            "players": self.subject.players,
            "options": self.subject.options,
            "inputs": self.inputs.counts(),
            "width": self.width,
            "corrects_evaluate": self.scale.evaluate_gain != 0,
            **history._asdict(),
            "curve": [check._asdict() for check in history.curve],
            "search": self.search,
            "score": strength and strength.score,
            "score_error": strength and strength.error,
            "match_games": strength and strength.games,
            "match_seconds": strength and strength.seconds,
            "is_used": not self.has_lost,
        }

    def summary(self) -> str:
        subject, history = self.subject, self.history
        options = ", ".join(f"{name}={text}" for name, text in subject.options.items())
        inputs = ", ".join(f"{path} ({count:,})" for path, count in self.inputs.counts().items())
        rows = {
            "game": f"{subject.name}, for {subject.players}" + (options and f", with {options}"),
            "inputs": f"{len(self.inputs):,}: {inputs}",
            "layers": f"{self.width}, {HIDDEN}, {subject.players}"
            + (", added to evaluate" if self.scale.evaluate_gain else ""),
            "symmetries": str(history.symmetries - 1 or "none"),
            "training": f"{history.games:,} games, {history.positions:,} positions, "
            f"{history.seconds:,.0f} s, seed {history.seed}",
            "search": "Monte Carlo" if self.search == UCT else "depth-first",
            "strength": str(self.strength or "not measured"),
        }
        lines = [f"{name:<11} {text}" for name, text in rows.items()]
        if self.has_lost:
            lines.append("It lost, so a bot uses it only with force_network=true.")
        return "\n".join(lines)


def layer_forms(inputs: int, width: int, players: int) -> Layers:
    """The shape and the dtype of each."""
    heads = players + 1
    return Layers(
        ((inputs + 1, width), "int16"),
        ((heads, width // 2, HIDDEN, 2), "int16"),
        ((heads, HIDDEN), "int32"),
        ((heads, players, HIDDEN), "int32"),
        ((heads, players), "int32"),
    )


def _network_of(description: dict[str, Any], tensors: dict[str, Any], source: str) -> Network:
    """Native code checks no index, so all sizes are checked here."""
    game, training, strength = (description[key] for key in ("game", "training", "strength"))
    options, forms = (
        {str(k): str(v) for k, v in game[key].items()} for key in ("options", "forms")
    )
    attributes = list(map(str, game["attributes"]))
    subject = Subject(
        str(game["name"]), int(game["players"]), options, forms, attributes, game["rules"]
    )
    inputs, layers = InputSet.from_json(description["inputs"]), Layers(**tensors)
    width, scale = layers.first.shape[1], _typed(Scale, description["scale"])
    wanted = layer_forms(len(inputs), width, subject.players)
    fits = all(
        (layer.shape, layer.dtype) == form for layer, form in zip(layers, wanted, strict=True)
    )
    if not fits or width not in WIDTHS or not 1 <= subject.players <= MAX_PLAYERS:
        raise ValueError("the layers have the wrong sizes")
    if description["search"] not in SEARCHES or scale.unit <= 0 or not _can_correct(scale, subject):
        raise ValueError("its search or its scale is unknown")
    curve = tuple(Check(int(games), float(elo)) for games, elo in training.pop("curve"))
    history = _typed(History, training)._replace(curve=curve)
    strength = _typed(Strength, strength) if strength else None
    is_squared = bool(ACTIVATIONS.index(description["activation"]))
    search = description["search"]
    return Network(subject, inputs, layers, scale, history, search, strength, source, is_squared)


def _can_correct(scale: Scale, subject: Subject) -> bool:
    return not scale.evaluate_gain or (
        scale.evaluate_gain > 0 and subject.players == 2 and EVALUATE in subject.forms
    )


def _typed(record: Any, numbers: dict[str, Any]) -> Any:
    if not all(map(math.isfinite, numbers.values())):
        raise ValueError("a number is not finite")
    return record(**{name: record.__annotations__[name](x) for name, x in numbers.items()})
