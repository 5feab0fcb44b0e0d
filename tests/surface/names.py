"""The names of the Python API, their members and their arguments."""

import dataclasses
import inspect
import re
from importlib import import_module

import outplay
from outplay import explain
from outplay.arena import standings
from outplay.arena.statistics import figures, sprt
from outplay.checking import report
from outplay.contract import hooks
from outplay.formats import epd, saved
from outplay.games import BUILT_IN
from outplay.loading import bots
from outplay.result import Line
from tests.support.hidden_games import example
from tests.support.shared import ROOT

BOTS = {name: bots.recipe(name)[1] for name in bots.BOTS | bots.CLIENTS}

MODULES = ("outplay", "outplay.bits", "outplay.explain", "outplay.adapters")
"""All that is in their `__all__` is public."""
WHOLLY_PUBLIC = {
    "Result.lines": Line,
    "check()": report.Report,
    "check().problems": report.Problem,
    "check().obstacles": report.Obstacle,
    "check().timings": report.Timing,
    "match()": standings.MatchResult,
    "match().standings": figures.Standing,
    "match().pairings": figures.Pairing,
    "match().forfeits": figures.ForfeitedGame,
    "match().sprt": sprt.SprtResult,
}
TREE = [[3, 5], [1, 9]]
PARTLY_PUBLIC = {
    "explain.search()": lambda: explain.search(TREE),
    "explain.search().steps": lambda: explain.search(TREE).steps[0],
    "explain.search().steps.node": lambda: explain.search(TREE).steps[0].node,
    "explain.search().mark()": lambda: explain.search(TREE).mark(pruned=[]),
    "explain.uct()": lambda: explain.uct(TREE),
    "explain.ismcts()": lambda: explain.ismcts(example("kuhn_poker", seed=1), simulations=2),
    "explain.move_order()": lambda: explain.move_order(TREE),
    "explain.move_order().by_depth": lambda: explain.move_order(TREE).by_depth[0],
    "explain.bandit()": lambda: explain.bandit([0.1, 0.2], pulls=2),
    "explain.bandit().strategies": lambda: explain.bandit([0.1, 0.2], pulls=2).strategies["ucb1"],
    "pgn.read()": lambda: saved.SavedGame("chess", outplay.load_game("chess")),
    "epd.read()": lambda: epd.Entry("", {}, 1),
    "SearchContext": lambda: Telling().context_of(outplay.load_game("tictactoe")),
    "Chess": lambda: outplay.load_game("chess"),
    "Checkers": lambda: outplay.load_game("checkers"),
    "Go": lambda: outplay.load_game("go:size=5"),
    "Pinpoint": lambda: outplay.load_game("pinpoint"),
    'load_bot("uci")': lambda: BOTS["uci"],
}
"""Only the members that the reference lists for them are public."""
SEEN_ONLY_AS_RESULTS = (explain.Explanation, explain.Step, outplay.SearchContext, outplay.Network)


class Telling(outplay.Bot):
    def context_of(self, game):
        self.search(game)
        return self.context

    def choose(self, context):
        self.context = context
        return context.moves[0]


def reference(heading):
    """The rows under a heading of the reference, each as the code that its cells hold."""
    page = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    section = page.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    rows = (line.split(" | ") for line in section.splitlines() if line.startswith("| `"))
    return [[re.findall(r"`(.+?)`", cell) for cell in row] for row in rows]


def listed(heading):
    return [name for names, *_ in reference(heading) for name in names]


def modules():
    for module in map(import_module, MODULES):
        for name in module.__all__:
            yield from _name(module, name)
    yield from _name(outplay, "__version__")
    for module, _, name in (each.rpartition(".") for each in listed("Other modules")):
        yield from _name(import_module(module), name)


def _name(module, name):
    yield module.__name__, name
    thing, owner = getattr(module, name), f"{module.__name__}.{name}".removeprefix("outplay.")
    if isinstance(thing, type) and issubclass(thing, Exception):
        yield from ((f"{owner} extends", base.__name__) for base in thing.__mro__[1:-3])
    elif callable(thing) and thing not in (*SEEN_ONLY_AS_RESULTS, explain):
        yield from _arguments(f"{owner}(...)", thing)
        if isinstance(thing, type) and not module.__name__.startswith("outplay.games"):
            yield from _members(owner, thing, _all_members(thing))


def results():
    for owner, cls in WHOLLY_PUBLIC.items():
        yield from _members(owner, cls, _all_members(cls))
    for (owner, *_), members, *_ in reference("Members"):
        if owner not in WHOLLY_PUBLIC:
            yield from _members(owner, PARTLY_PUBLIC[owner](), members)


def _all_members(cls):
    """Without a bot's options, which are recorded as its arguments."""
    fields = (
        [each.name for each in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    )
    others = [name for name in dir(cls) if not name.startswith("_") and name not in fields]
    if cls in BOTS.values():
        return [name for name in others if name != "choose"]  # which is for a user's bot
    return [*fields, *others]


def _members(owner, thing, names):
    cls = thing if isinstance(thing, type) else type(thing)
    for name in names:
        if hasattr(thing, name) or name in getattr(cls, "__dataclass_fields__", ()):
            yield owner, name
        if inspect.isfunction(method := getattr(cls, name, None)):
            yield from _arguments(f"{owner}.{name}(...)", method, skipped=1)


def _arguments(owner, function, skipped=0):
    for place, each in enumerate(
        list(inspect.signature(function).parameters.values())[skipped:], 1
    ):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield owner, "*" if each.kind is each.VAR_POSITIONAL else "**"
            continue
        if each.kind is not each.KEYWORD_ONLY:
            yield owner, f"{place}:{each.name}{'/' * (each.kind is each.POSITIONAL_ONLY)}"
        if each.default is not each.empty:
            yield owner, f"{each.name}="
        elif each.kind is each.KEYWORD_ONLY:
            yield owner, f"{each.name}!"


def strings():
    """What GAME and BOT strings can name."""
    yield from (("GAME", name) for name in BUILT_IN)
    for name, cls in BOTS.items():
        yield "BOT", name
        if cls.__name__ not in outplay.__all__:
            # The engine's own options are gathered in `options`, which a string cannot name.
            yield from (each for each in _arguments(f"BOT {name}", cls) if each[1] != "options=")


def game_hooks():
    for name, arguments in hooks.HOOKS.items():
        yield "A game may define", f"{name}({','.join(arguments)})"
    package = ROOT / "src/outplay"
    sources = set(package.rglob("*.py")) - set((package / "games").rglob("*.py"))
    code = "".join(path.read_text(encoding="utf-8") for path in sources)
    quoted = set(re.findall(r'"(outplay_\w+|has_chance|turn)"', code))
    manual = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("games.md", "hooks.md"))
    for name in sorted(quoted & set(re.findall(r"`(\w+)", manual)) - set(hooks.HOOKS)):
        yield "A game may define", name
