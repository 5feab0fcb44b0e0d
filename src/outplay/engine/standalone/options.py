"""What a host asks of one search, and the result that it is given."""

import math

from outplay.engine.core.limits import Limits
from outplay.engine.standalone import manifest, phrases
from outplay.engine.standalone.bots import Thinker
from outplay.engine.standalone.json import text
from outplay.engine.standalone.json.text import Text
from outplay.engine.standalone.manifest import (
    BOT_BYTES,
    MAX_PLY,
    Bot,
)
from outplay.engine.standalone.memory import text_length
from outplay.native.structs import (
    Struct,
    copy_struct,
    native,
    pointer_to,
    struct,
)
from outplay.native.vectors import byte_at

DEFAULT_SECONDS = 1.0


@native
def bot_at(address: int) -> Bot:
    return pointer_to(address)


@native
def are_same(one: int, other: int) -> bool:
    while byte_at(one) and byte_at(one) == byte_at(other):
        one, other = one + 1, other + 1
    return byte_at(one) == byte_at(other)


@native
def is_too_deep(depth: int, out: Text) -> bool:
    if not 0 <= depth <= MAX_PLY:
        out.fail(text.BAD_ARGUMENT, phrases.BAD_DEPTH)
        out.integer(MAX_PLY)
        out.put(text.POINT)
    return out.status != text.OK


@struct
class Options(Struct):
    """As in the C header. Zero stands for what is not given."""

    level: int
    bot: int
    seconds: float
    depth: int
    nodes: int
    simulations: int
    has_seed: int
    seed: int
    player: int
    stop: int

    def drop_empty_names(self) -> None:
        """Many languages that call C have an empty string more readily than a null pointer."""
        if self.level and not byte_at(self.level):
            self.level = 0
        if self.bot and not byte_at(self.bot):
            self.bot = 0

    def choose_bot(self, thinker: Thinker, data: int, out: Text) -> bool:
        known, is_level = thinker.task.manifest, self.level != 0
        name = self.level if is_level else self.bot
        for index in range(known.bot_count):
            bot = bot_at(data + known.bots + index * BOT_BYTES)
            if not name or (bot.is_level == is_level and are_same(name, data + bot.name)):
                copy_struct(thinker.bot, bot)
                return True
        out.status = text.BAD_ARGUMENT
        out.quote(name, name + text_length(name))
        out.add(known.level_names if is_level else known.bot_names)
        return False

    def set_limits(self, thinker: Thinker, limits: Limits, out: Text) -> None:
        bot = thinker.bot
        counts_nodes = bot.kind != manifest.SAMPLE and bot.kind != manifest.RANDOM
        counts_simulations = bot.kind == manifest.SAMPLE or bot.kind == manifest.AUTO
        if self.level and self.bot:
            out.fail(text.BAD_ARGUMENT, phrases.LEVEL_AND_BOT)
        elif not self.seconds >= 0 or self.nodes < 0 or self.simulations < 0:
            out.fail(text.BAD_ARGUMENT, phrases.BAD_LIMIT)
        elif (
            (self.depth and (bot.is_level or not counts_nodes or bot.kind == manifest.SOLVE))
            or (self.nodes and (bot.is_level or not counts_nodes))
            or (self.simulations and (bot.is_level or not counts_simulations))
        ):
            out.fail(text.BAD_ARGUMENT, phrases.NO_SUCH_LIMIT)
        elif not is_too_deep(self.depth, out) and not bot.is_level:
            bot.depth, bot.nodes, bot.simulations = self.depth, self.nodes, self.simulations
        bot.seconds = self.seconds if self.seconds else bot.seconds
        has_end = thinker.has_count_limit() or bot.kind == manifest.SOLVE
        limits.seconds = (
            bot.seconds if bot.seconds >= 0 else math.inf if has_end else DEFAULT_SECONDS
        )
        limits.target.stop, limits.target.clock_context = 0, pointer_to(self.stop)
        limits.phase_seconds, limits.started = math.inf, limits.target.now()


@struct
class Result(Struct):
    """As in the C header."""

    move: int
    json: int
    value: float
    is_proven: int
    plies_to_end: int
    depth: int
    nodes: int
    simulations: int
    seconds: float


@native
def options_at(address: int) -> Options:
    return pointer_to(address)


@native
def result_at(address: int) -> Result:
    return pointer_to(address)
