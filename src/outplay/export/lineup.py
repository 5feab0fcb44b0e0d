"""The bots and the levels of an export, and the searches that they need."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from types import FunctionType
from typing import Any, NamedTuple

from outplay.bots.built_in import depth_first, levels
from outplay.bots.built_in.auto import Auto
from outplay.bots.built_in.calibration import Calibration
from outplay.bots.built_in.ismcts import ISMCTS
from outplay.bots.built_in.random_bot import Random
from outplay.bots.built_in.uct import UCT
from outplay.bots.mcts.forest import FINAL_MOVES, LEAVES, SELECTIONS, config_of
from outplay.bots.network_options import NetworkOptions
from outplay.bots.probing import Kind
from outplay.bots.queries.solving import SOLVING, Solver
from outplay.bots.searchers.plan import USUAL_SAMPLES, Plan
from outplay.bots.searchers.two_players import SelectiveSearcher, SolverSearcher
from outplay.compiler.driver import choice
from outplay.contract import hooks
from outplay.contract.hidden import declaration
from outplay.engine.alphabeta.selective import Techniques
from outplay.engine.ismcts import config as secret
from outplay.engine.mcts.config import Tunables, suited
from outplay.engine.standalone import manifest
from outplay.errors import RulesError, UnsupportedGameError
from outplay.loading.bots import NamedLevel
from outplay.networks.network import Network

HOOK = "outplay_export"
_KINDS: dict[type, int] = {
    Random: manifest.RANDOM,
    Auto: manifest.AUTO,
    levels.Level: manifest.LEVEL,
    UCT: manifest.SAMPLE,
    ISMCTS: manifest.SAMPLE,
    Solver: manifest.SOLVE,
    depth_first.MaxN: manifest.EACH_ALONE,
    **dict.fromkeys((depth_first.AlphaBeta, depth_first.Minimax), manifest.DUEL),
    **dict.fromkeys(
        (depth_first.Expectimax, depth_first.Paranoid, depth_first.BestReply), manifest.PRUNING
    ),
}


class Player(NamedTuple):
    name: str
    is_level: bool
    original: Any
    """What plays in Python."""
    bot: Any
    """One of outplay's own."""
    model: Callable[[Any], Any] | None = None
    shortlist: Callable[..., Any] | None = None
    network: Network | None = None

    @property
    def kind(self) -> int:
        return _KINDS[type(self.bot)]


def players(
    game: Any, kind: Kind, calibration: Calibration | None, **learning: Any
) -> list[Player]:
    """The first is the default. `learning` has the options `network` and `force_network`."""
    bots = {"auto": Auto(), "uct": UCT(), "random": Random(), **_suited_bots(game, kind)}
    found = [Player(name, False, bot, bot) for name, bot in bots.items()]
    found += [_fair(game, _level(game, name, calibration)) for name in levels.STRENGTHS]
    found = [_with_network(game, each, learning) for each in found]
    if len({each.network.checksum for each in found if each.network}) > 1:
        raise UnsupportedGameError(
            f"The levels of {type(game).__name__} use several networks, and an export holds one. "
            "Choose it with --network."
        )
    return found


def _with_network(game: Any, player: Player, learning: dict[str, Any]) -> Player:
    if player.model or not isinstance(player.bot, NetworkOptions):
        return player
    vars(player.bot).update(learning)
    wish = player.bot._wish(game)
    return player._replace(network=wish and wish.granted(game, choice.choose(game, True)))


def _suited_bots(game: Any, kind: Kind) -> dict[str, Any]:
    if not declaration.is_open(game):
        return {"ismcts": ISMCTS()}
    bots: dict[str, Any] = {"solve": Solver()}
    if kind.is_duel:
        bots["alphabeta"] = depth_first.AlphaBeta()
    if kind.is_rivalry or kind.players == 1:
        return bots | {"expectimax": depth_first.Expectimax()}
    names = "MaxN", "Paranoid", "BestReply"
    return bots | {name.lower(): getattr(depth_first, name)() for name in names}


def _level(game: Any, name: str, calibration: Calibration | None) -> Player:
    level = NamedLevel(calibration=calibration)
    level.name = name
    bot = level.bot_for(game)
    if type(bot) in _KINDS:
        return Player(name, True, bot, bot)
    place = f"{type(game).__name__}.outplay_levels[{name!r}]"
    if not hasattr(bot, HOOK):
        raise UnsupportedGameError(
            f"{place} is a bot of its own, {type(bot).__name__}, which needs Python. Give it a "
            f"method {HOOK}(game), or export with a --calibration, which takes its place."
        )
    parts = getattr(bot, HOOK)(hooks.copy_of(game))
    is_known = isinstance(parts, Mapping) and parts.keys() <= {"bot", "model", "shortlist"}
    if (
        not is_known
        or type(parts.get("bot")) not in _KINDS
        or not isinstance(parts.get("shortlist"), FunctionType | None)
        or not callable(parts.get("model", type))
    ):
        raise RulesError(
            f'{type(bot).__name__}.{HOOK}() must return a dict with a built-in bot as "bot", '
            f'and perhaps a class as "model" and a function as "shortlist", but gave {parts!r}.'
        )
    return Player(name, True, bot, **parts)


def _fair(game: Any, player: Player) -> Player:
    """An export never peeks, and has ISMCTS only for a game that needs it."""
    is_fair = player.kind in (manifest.RANDOM, manifest.AUTO, manifest.LEVEL, manifest.SAMPLE)
    is_fair &= not (player.model or player.shortlist or getattr(player.bot, "peek", False))
    if isinstance(player.bot, ISMCTS) if declaration.is_open(game) else not is_fair:
        raise UnsupportedGameError(
            f"{type(game).__name__}.outplay_levels[{player.name!r}] cannot be exported. ISMCTS "
            "searches just the games with secrets or with moves made at once, and never peeks."
        )
    return player


def searches(player: Player, game: Any, kind: Kind) -> Iterator[int]:
    """A game with chance may have positions with none left, and so for a sum that varies."""
    alphabeta = manifest.SELECTIVE if SelectiveSearcher.suits(game) else manifest.ALPHABETA
    if player.network:
        yield manifest.NETWORK
    if not declaration.is_open(game):
        yield manifest.ISMCTS
        return
    yield from (manifest.PROBE, manifest.UCT)
    if isinstance(player.bot, depth_first.Minimax):
        yield manifest.MINIMAX
    elif player.kind == manifest.EACH_ALONE:
        yield manifest.MAXN
    elif player.kind not in (manifest.RANDOM, manifest.SAMPLE):
        chooses = player.kind not in (manifest.DUEL, manifest.PRUNING)
        if kind.players == 2:
            yield alphabeta
            if player.network:
                yield manifest.SELECTIVE
            if player.kind == manifest.SOLVE and SolverSearcher.suits(game):
                yield manifest.SOLVER
        if chooses and kind.players > 1 and not kind.is_rivalry:
            yield manifest.MAXN
        is_for_one_or_two = kind.players == 1 or (kind.players == 2 and kind.has_chance)
        if is_for_one_or_two or (player.kind == manifest.PRUNING and not kind.is_duel):
            yield manifest.EXPECTIMAX


def as_native(player: Player, game: Any) -> manifest.Bot:
    """All but where its name, its program and its shortlist are."""
    bot = player.bot
    own = manifest.Bot(is_level=player.is_level, kind=player.kind, search=manifest.NONE)
    own.has_network = player.network is not None
    own.seconds = -1 if bot.seconds is None else max(bot.seconds, 1e-9)
    own.depth, own.nodes, own.simulations = (
        getattr(bot, limit, None) or 0 for limit in ("depth", "nodes", "simulations")
    )
    if declaration.is_open(game):
        own.sampling = _sampling(bot if isinstance(bot, UCT) else UCT(), game, own.has_network)
    else:
        own.sampling = _secret_sampling(bot)
    own.needs_rivalry = isinstance(bot, depth_first.Expectimax)
    if isinstance(bot, depth_first.Minimax):
        own.search = manifest.MINIMAX
    if isinstance(bot, levels.Level):
        own.nodes = levels.NODES.at(bot.strength, True)
        own.simulations = levels.SIMULATIONS.at(bot.strength, True)
    own.plan, own.plan_with_depth = (_native_plan(_plan(bot, depth)) for depth in (None, 1))
    return own


def _plan(bot: Any, depth: int | None) -> Plan:
    if hasattr(bot, "_plan"):
        return dataclasses.replace(bot, depth=depth)._plan(False)  # type: ignore[no-any-return]
    if isinstance(bot, levels.Level):
        return Plan(samples=USUAL_SAMPLES, skill=bot.skill(0))
    return SOLVING if isinstance(bot, Solver) else Plan(samples=getattr(bot, "chance_samples", 0))


def _native_plan(plan: Plan) -> manifest.Plan:
    changed = {
        "depth": 0,
        "nodes": 0,
        "samples": plan.samples or 0,
        "techniques": Techniques(*plan.techniques),
        "evaluates": plan.evaluator is not None,
    }
    given = plan._asdict() | changed
    return manifest.Plan(**{name: given[name] for name in manifest.Plan.__annotations__})


def _sampling(bot: UCT, game: Any, has_network: bool) -> manifest.Sampling:
    rave = bot.rave and not has_network and hooks.defines(game, "outplay_move_index")
    priors = bot.priors and not has_network and hooks.defines(game, "outplay_prior")
    numbers = {each.name: getattr(bot, each.name) for each in dataclasses.fields(Tunables)}
    given = {name: value for name, value in numbers.items() if value is not None}
    return manifest.Sampling(
        config_of(suited(rave, priors, bot.selection == "tuned", has_network) | given),
        SELECTIONS.index(bot.selection),
        LEAVES.index(bot.leaf),
        FINAL_MOVES.index(bot.final_move),
        rave,
        priors,
    )


def _secret_sampling(bot: Any) -> manifest.Sampling:
    source = bot if isinstance(bot, ISMCTS) else secret.Tunables()
    config = secret.Config(
        **{x.name: getattr(source, x.name) for x in dataclasses.fields(secret.Tunables)}
    )
    if isinstance(bot, UCT) and bot.exploration is not None:
        config.exploration = 2 * bot.exploration
    leaf = LEAVES.index(getattr(bot, "leaf", "auto"))
    return manifest.Sampling(config_of({}), leaf=leaf, secret_config=config)
