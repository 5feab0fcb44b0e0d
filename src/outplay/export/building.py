"""From a game to code that has been checked. It is built again until its guesses hold."""

import logging
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from outplay.bots.built_in.calibration import Calibration
from outplay.compiler.codegen.heap import ROOM, Room
from outplay.compiler.driver import building, precedents
from outplay.compiler.unsupported import Unsupported
from outplay.contract import hooks
from outplay.contract.guards import quiet
from outplay.contract.hidden.deals import Dealing
from outplay.contract.values.fields import overrides
from outplay.errors import CompileError
from outplay.export import comparison, lineup, linking, manifests, rules, survey, targets, wasm
from outplay.export.hosts import MOST_TEXT, Failure, Host, NativeHost, WasmHost
from outplay.export.manifests import Contents, Program
from outplay.native.rules import FIRST_CHECK

MARGIN = 4
"""There is room for so many times the moves, the heap and the text that the games needed."""
LEAST_ROOM = Room(heap=2**18, arenas=2**21, stack=2**17, moves=256, lanes=16)
"""For WebAssembly, LLVM 22 gets the mask of 32 lanes wrong."""
LEAST_TEXT = 2**16
TEXT_FOR_A_MOVE = 80
SAMPLES = 24
DEALS = 1024


class Build(NamedTuple):
    game: Any
    target: targets.Target
    prefix: str
    code: bytes
    """An object file."""
    contents: Contents
    rules: rules.Rules
    players: list[lineup.Player]
    notices: list[str]
    survey: survey.Survey


class _Subject:
    """The game or a model of it, and what has been learnt of its needs."""

    def __init__(self, game: Any, kind: Any, samples: list[Any], wishes: rules.Wishes) -> None:
        self.game, self.kind, self.samples, self.wishes = game, kind, samples, wishes
        self.players: list[lineup.Player] = []
        self.starts = [game]
        self.notices: list[str] = []
        self._rules: rules.Rules | None = None

    def add(self, player: lineup.Player) -> None:
        self.players.append(player)
        if player.shortlist and player.shortlist not in self.wishes.shortlists:
            self.wishes = self.wishes._replace(
                shortlists=(*self.wishes.shortlists, player.shortlist)
            )

    def program(self) -> Program:
        while not self._rules or self._rules.wishes != self.wishes:
            try:
                self._rules = rules.translate(self.game, self.wishes)
                self.wishes = self._rules.wishes
            except Unsupported as problem:
                if not self.wishes.showing:
                    raise survey.refusal(self.game, problem) from None
                hook = problem.hook if problem.hook in self.wishes.showing else None
                self.do_without(hook or self.wishes.showing[-1], str(problem))
        return Program(self._rules, self.kind, self.samples, self.players, self.starts)

    def do_without(self, hook: str, reason: str) -> None:
        self.notices.append(f"The page does without {hook}().\n  {reason}")
        showing = tuple(x for x in self.wishes.showing if x != hook)
        if hook in rules.PICTURES and set(showing).isdisjoint(rules.PICTURES):
            showing += _defined(self.game, rules.TEXTS)
        self.wishes = self.wishes._replace(showing=showing)

    def grow(self, **more: int) -> bool:
        room = self.wishes.room
        sizes = {name: min(size, getattr(ROOM, name)) for name, size in more.items()}
        self.wishes = self.wishes._replace(room=room._replace(**sizes))
        return self.wishes.room != room

    def check_of(self, fault: int) -> Any:
        assert self._rules
        return list(self._rules.unit.checks)[fault - FIRST_CHECK]

    def mend(self, fault: int) -> bool:
        """Whether another translation may pass where this check failed."""
        check, wishes, room = self.check_of(fault), self.wishes, self.wishes.room
        if "too many moves" in check.what:
            return self.grow(moves=room.moves * MARGIN)
        if "so long a line" in check.what:
            return self.grow(arenas=room.arenas * MARGIN)
        if any(phrase in check.what for phrase in ("scratch memory", "a huge list")):
            # It needs more than it had, so the margin would soon ask for one more doubling.
            return self.grow(heap=room.heap * MARGIN * 2)
        if not check.widens <= wishes.wide:
            self.wishes = wishes._replace(wide=wishes.wide | check.widens)
        elif self._rules and self._rules.unit.use.is_general and check.refusal:
            self.wishes = wishes._replace(wide=precedents.step_back(wishes.wide))
        return self.wishes != wishes


@quiet.silenced()
def build(
    dealing: Dealing,
    target: targets.Target,
    prefix: str,
    calibration: Calibration | None,
    **learning: Any,
) -> Build:
    game, say = dealing.start, logging.getLogger("outplay").info
    say(f"outplay: playing random games of {type(game).__name__}.")
    starts = [dealing.deal(n) for n in range(DEALS)] if dealing.is_fresh else [game]
    found = survey.survey(starts)
    players = lineup.players(game, found.kind, calibration, **learning)
    subjects = _subjects(game, found, players, target)
    subjects[0].starts = starts
    # Code for another machine is checked as the same module, finished for this one.
    runnable = target if target.is_web else targets.for_this_process()
    text_room = max(LEAST_TEXT, _power_of_two(MARGIN * TEXT_FOR_A_MOVE * found.most_moves))
    while True:
        say("outplay: compiling the export, and comparing it with Python.")
        programs = [each.program() for each in subjects]
        contents = manifests.contents(programs, players, text_room, target.pointer_size)
        translated = [each.rules for each in programs]
        code = linking.object_code(contents, translated, runnable, prefix)
        host = (
            WasmHost(contents, wasm.link(code))
            if target.is_web
            else NativeHost(contents, code, prefix)
        )
        is_good = _passes(
            host, subjects, partial(comparison.compare, host, translated[0], found, players)
        )
        if MARGIN * host.longest_text > text_room and text_room < MOST_TEXT:
            text_room, is_good = _power_of_two(MARGIN * host.longest_text), False
        if is_good:
            break
    if runnable != target:
        code = linking.object_code(contents, translated, target, prefix)
    return Build(
        game, target, prefix, code, contents, translated[0], players, subjects[0].notices, found
    )


def _defined(game: Any, wanted: Iterable[str]) -> tuple[str, ...]:
    # An adapter's `__str__` only passes on what its library prints.
    has_text = overrides(game, "__str__") and not hasattr(game, "_outplay_library")
    return tuple(x for x in wanted if (has_text if x == "__str__" else hooks.defines(game, x)))


def _power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()


def _subjects(
    game: Any, found: survey.Survey, players: list[lineup.Player], target: targets.Target
) -> list[_Subject]:
    room = LEAST_ROOM._replace(
        moves=min(max(LEAST_ROOM.moves, MARGIN * found.most_moves), ROOM.moves)
    )
    showing: tuple[str, ...] = ()
    if target.is_web:
        drawings = _defined(game, rules.PICTURES) or _defined(game, rules.TEXTS)
        showing = (*_defined(game, [rules.LABEL]), *drawings)
    positions = found.spread(SAMPLES)
    ends = [steps[-1].position for steps in found.games[:SAMPLES]]
    wishes = rules.Wishes(room, survey.keyed_attributes(game), showing)
    subjects: dict[Any, _Subject] = {
        None: _Subject(game, found.kind, [game, *positions, *ends], wishes)
    }
    for player in players:
        if player.model and player.model not in subjects:
            pairs = [(each, player.model(hooks.copy_of(each))) for each in positions]
            model = pairs[0][1]
            wishes = rules.Wishes(room, survey.keyed_attributes(model))
            subjects[player.model] = _Subject(model, survey.kind_of(model), pairs, wishes)
        subjects[player.model].add(player)
    return list(subjects.values())


def _passes(host: Host, subjects: list[_Subject], compare: Callable[[], None]) -> bool:
    """If not, the subjects have learnt what to change, or the text needs more room."""
    try:
        compare()
    except comparison.CannotShow as problem:
        failure = problem.failure
        if not failure or not (failure.is_too_long or _is_mended(subjects, failure)):
            subjects[0].do_without(problem.hook, str(problem))
        return False
    except Failure as failure:
        if failure.is_too_long or _is_mended(subjects, failure):
            return False
        subject = subjects[failure.program]
        if failure.fault >= FIRST_CHECK:
            check = building.problem_at(subject.check_of(failure.fault))
            raise survey.refusal(subject.game, check) from None
        raise CompileError(
            f"The export of {type(subject.game).__name__} failed a check: {failure}"
        ) from None
    has_grown = False
    for index, subject in enumerate(subjects):
        heap = subject.wishes.room.heap
        has_grown |= subject.grow(
            heap=max(heap, _power_of_two(MARGIN * host.heap_used(index, heap)))
        )
    return not has_grown


def _is_mended(subjects: list[_Subject], failure: Failure) -> bool:
    return failure.fault >= FIRST_CHECK and subjects[failure.program].mend(failure.fault)
