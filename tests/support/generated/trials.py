"""Every generator of programs, and a way to put any of their programs to the test."""

import itertools
import random
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import outplay
from outplay.compiler.driver import choice
from outplay.compiler.unsupported import Unsupported
from outplay.contract.guards import quiet
from tests.compiler.generated import test_random_functions
from tests.compiler.library import test_iterators
from tests.support.compiled import function_cases
from tests.support.compiled.native_calls import NativeFunction
from tests.support.compiled.native_games import SideBySide
from tests.support.generated import (
    idioms,
    programs,
    random_arrays,
    random_programs,
    references,
    set_history,
    set_order,
    special_methods,
)
from tests.support.sources import module_from

CALLS = 20
GAMES = 8


class Generator(NamedTuple):
    source: Callable
    """Of a module with a `function`, or with a game named `Generated`."""
    arguments: Callable | None = None
    """For one call of the function."""
    branches: int = 0
    """If the function is `grammar.one_of` so many. One that is refused then only stops."""
    deals: int = 0
    """If the game takes a seed: so many are also searched, as a user's would be."""


def _of_branches(module):
    return Generator(module.function, lambda rng: None, module.BRANCHES)


def _of_f(source, calls):
    """For a generator whose function is named `f`."""
    return Generator(lambda rng: f"{source(rng)}\nfunction = f\n", lambda rng: rng.choice(calls))


def _of_iterators(body):
    return _of_f(lambda rng: test_iterators.source_of(body(rng)), test_iterators.CALLS)


GENERATORS = {
    "data": Generator(programs.function, programs.arguments),
    "data-games": Generator(programs.game),
    "references": Generator(references.game, deals=5),
    "special-methods": _of_branches(special_methods),
    "set-order": _of_branches(set_order),
    "set-history": _of_branches(set_history),
    "idioms": _of_branches(idioms),
    "expressions": Generator(random_programs.expression_function, random_programs.arguments),
    "statements": Generator(random_programs.statement_function, random_programs.arguments),
    "number-games": Generator(random_programs.game_class),
    "arrays": Generator(
        lambda rng: random_arrays.function(random_arrays.random_body(rng)), random_arrays.arguments
    ),
    "recursion": _of_f(
        lambda rng: function_cases.IMPORTS + test_random_functions.program(rng),
        function_cases.CALLS,
    ),
    "iterators": _of_iterators(test_iterators.random_chain),
    "exceptions": _of_iterators(test_iterators.random_statements),
}


@dataclass
class Tally:
    counts: Counter = field(default_factory=Counter)
    reasons: Counter = field(default_factory=Counter)
    """For each refusal or stop, the programs that met it."""


def source_of(name, seed):
    return GENERATORS[name].source(random.Random(seed))


@quiet.silenced()
def trial(name, seed, tally):
    """Raises if native code differs from Python, or the compiler itself fails."""
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        module, arguments = module_from(source_of(name, seed)), GENERATORS[name].arguments
    tally.counts["programs"] += 1
    try:
        if branches := GENERATORS[name].branches:
            every = list(itertools.product(range(branches), range(3), range(3)))
            calls, stops = call_all(module.function, every, defers=True)
        elif arguments:
            rng = random.Random(seed)
            calls, stops = call_all(module.function, [arguments(rng) for _ in range(CALLS)])
        else:
            games = SideBySide(module.Generated()).play_games(GAMES)
            calls, stops = games.calls, games.stops
            tally.reasons["a later position compiles again"] += bool(games.unsuited)
            for deal in range(GENERATORS[name].deals):
                tally.reasons["a deal runs as Python"] += not _search(module.Generated(deal))
    except Unsupported as problem:
        tally.reasons[f"refused: {problem.construct}"] += 1
        return
    tally.counts.update(compiled=1, calls=calls, stops=len(stops))
    tally.reasons.update({f"stopped: {check.what}" for check in stops})


def _search(game):
    """A search goes back to earlier positions, and trusts their keys."""
    expected = outplay.Minimax(depth=4, compile=False).search(game)
    full, pruned = (bot(depth=4).search(game) for bot in (outplay.Minimax, outplay.AlphaBeta))
    if (full.candidates, pruned.value) != (expected.candidates, expected.value):
        raise AssertionError(f"native code gave {full} and {pruned}, and Python {expected}")
    if isinstance(problem := choice.attempt(game), Unsupported):
        assert "different answers" not in problem.construct, f"native code gave: {problem}"
    return full.compiled


def call_all(function, calls, wide=frozenset(), defers=False):
    """As a search would, it compiles again after a guess has failed."""
    native = NativeFunction(function, calls, wide, defers)
    stops = [native.stops[-1] for each in calls if native.answers(each) == (True, False)]
    wider = wide.union(*(check.widens for check in stops))
    return call_all(function, calls, wider, defers) if wider != wide else (len(calls), stops)
