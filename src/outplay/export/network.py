"""A network's evaluator as one block, which the export copies into each game's memory."""

import ctypes
import struct
from typing import Any

from outplay.compiler.codegen.unit import Unit
from outplay.compiler.driver.payoff_range import payoff_range
from outplay.engine.network.evaluator import NetworkEvaluator
from outplay.engine.standalone.memory import CACHE_LINE
from outplay.export.data import movable
from outplay.native.structs import c_type
from outplay.networks.evaluator import fill_from
from outplay.networks.network import Network
from outplay.networks.schema import Schema
from outplay.networks.tables import Tables


class _Image(Tables):
    """Its own size, the evaluator and the tables. The zeros come last, and are not stored."""

    def __init__(self, base: int, zeros_at: int) -> None:
        self.bytes = bytearray(_whole_lines(8 + ctypes.sizeof(NetworkEvaluator)))
        self._base, self.end = base, zeros_at

    def of(self, item: Any, content: Any) -> Any:
        at = len(self.bytes)
        self.bytes += (
            content.tobytes() if hasattr(content, "tobytes") else super().of(item, content)
        )
        self.bytes += bytes(-len(self.bytes) % (8 if len(self.bytes) - at < 256 else CACHE_LINE))
        return self._pointer(item, at)

    def zeros(self, item: Any, count: int) -> Any:
        at = _whole_lines(self.end)
        self.end = at + count * ctypes.sizeof(c_type(item))
        return self._pointer(item, at)

    def _pointer(self, item: Any, at: int) -> Any:
        return ctypes.cast(self._base + at, ctypes.POINTER(c_type(item)))


def _whole_lines(size: int) -> int:
    return size + -size % CACHE_LINE


def image(network: Network, unit: Unit) -> tuple[bytes, int]:
    """With the memory that it takes."""

    def laid_out(base: int, zeros_at: int) -> _Image:
        tables, own = _Image(base, zeros_at), NetworkEvaluator()
        fill_from(own, network, Schema(network.inputs, unit.layout, tables), unit.room)
        if payoffs := payoff_range(unit.game):
            own.lowest, own.highest = payoffs[:2]
        start = struct.pack("q", len(tables.bytes) - 8) + bytes(own)
        tables.bytes[: len(start)] = start
        return tables

    size = len(laid_out(0, 0).bytes)
    return movable(lambda base: bytes(laid_out(base, size).bytes)), laid_out(0, size).end
