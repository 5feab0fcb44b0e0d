"""The options `network` and `force_network`, and a game's own `outplay_network`."""

import functools
import inspect
import logging
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from outplay.bots import options
from outplay.compiler.hooks.program import Program
from outplay.errors import InputError, RulesError, UnsupportedGameError
from outplay.runtime.sources import source_of
from outplay.text import shown
from outplay.text.files import named_path

if TYPE_CHECKING:
    from outplay.networks.network import Network

GAMES_OWN = "auto"
_LEARNED = ("moves", "play", "is_over", "payoff", "evaluate", "outplay_features")


class Wish(NamedTuple):
    """A network that a bot would like to use."""

    network: "Network"
    is_given: bool
    """If not, it is the game's own, and a search that cannot use it goes on without."""
    is_forced: bool

    def granted(self, game: Any, program: Program | None) -> "Network | None":

        network, name = self.network, type(game).__name__
        title = f"the network {network.source}" if network.source else "the network"
        if program is None:
            if self.is_given:
                raise UnsupportedGameError(
                    f"A network needs compiled rules, and those of {name} run as Python here. "
                    "`outplay check` names what to mend."
                )
            return None
        if difference := network.subject.difference(game, program):
            if self.is_given:
                raise InputError(f"Cannot use {title}: {difference}. Train one for this game.")
            self._tell(f"{title} is not used: {difference}.")
            return None
        if network.has_lost and not self.is_forced:
            self._tell(
                f"{title} is not used, since it lost its match: {network.strength}. "
                "Train it further, or give force_network=true."
            )
            return None
        if (edition := id(type(game))) not in network.notices:
            network.notices.add(edition)
            if network.source and not network.strength:
                self._tell(f"{title} has not been measured in a match, so it may be weak.")
            # A frozen application has no source to compare.
            if source_of(type(game)) and not network.subject.has_rules_of(type(game)):
                self._tell(f"the rules of {name} have changed since {title} was trained.")
        return network

    def _tell(self, text: str) -> None:
        if text not in self.network.notices:
            self.network.notices.add(text)
            logging.getLogger("outplay").warning(f"outplay: {text}")


@dataclass(kw_only=True, eq=False)
class NetworkOptions:
    network: "Network | str | os.PathLike[str] | None" = GAMES_OWN
    """A `Network` or its file. It takes the place of `evaluate` and of playouts."""
    force_network: bool = False
    """Whether to use one that has lost its match."""

    def __post_init__(self) -> None:
        super().__post_init__()  # type: ignore[misc]
        self.force_network = options.switch("force_network", self.force_network)
        if isinstance(self.network, str) and self.network.lower() == "none":
            self.network = None
        if self.network is not None and self.network is not GAMES_OWN:
            self.network = GAMES_OWN if self.network == GAMES_OWN else as_network(self.network)

    def _wish(self, game: Any) -> Wish | None:
        if self.network is None:
            return None
        if self.network != GAMES_OWN:
            return Wish(as_network(self.network), True, self.force_network)
        own = own_network(game)
        return Wish(own, False, self.force_network) if own else None


def as_network(value: Any, option: str = "network") -> "Network":
    from outplay.networks.network import Network

    if isinstance(value, str | os.PathLike):
        return Network.load(named_path(os.fspath(value)))
    if not isinstance(value, Network):
        raise InputError(f"{option} must be a Network or its file, but is {shown(value)}.")
    return value


def network_owner(cls: type) -> type:
    """The class that names the network, and beside whose file it lies."""
    return next((base for base in cls.__mro__ if "outplay_network" in vars(base)), cls)


def own_network(game: Any) -> "Network | None":
    """A subclass that plays or judges differently does not inherit its parent's."""
    file, cls = getattr(game, "outplay_network", None), type(game)
    owner = network_owner(cls)
    heirs = cls.__mro__[: cls.__mro__.index(owner)]
    if file is None or (
        file is getattr(owner, "outplay_network", None)
        and any(name in vars(heir) for heir in heirs for name in _LEARNED)
    ):
        return None
    if not isinstance(file, str | os.PathLike):
        raise RulesError(f"{cls.__name__}.outplay_network must name a file, but is {shown(file)}.")
    methods = [each for each in vars(owner).values() if inspect.isfunction(each)]
    home = getattr(inspect.getmodule(owner), "__file__", None)
    home = home or next((method.__code__.co_filename for method in methods), "")
    path = os.path.join(os.path.dirname(home), file)
    try:
        return _read(path, os.path.exists(path) and os.stat(path).st_mtime_ns)
    except InputError as error:
        raise RulesError(f"{cls.__name__}.outplay_network: {error}") from None


@functools.lru_cache(maxsize=8)
def _read(path: str, _: object) -> "Network":
    return as_network(path)
