"""Harnesses for networks, an export's calls, sealed deals and `--vary`."""

import contextlib
import functools
import json
import os

import outplay
from outplay.cli.matches.balance import _choices_in
from outplay.contract.hidden.deals import Dealing
from outplay.export import building, targets
from outplay.export.hosts import Failure, NativeHost
from outplay.networks import container
from outplay.playtesting.variants import starts_of
from outplay.web.sealing import KEY_VARIABLE, Sealer
from tools.fuzz.targets import as_argument, as_file, refusable, target


@functools.cache
def _network() -> tuple[dict, dict]:
    network = outplay.train("tictactoe", games=20, seed=1, width=64, match_games=0)
    return container.read(as_file(network.as_bytes(), "whole.net"))


def _leaves(holder: dict | list) -> list[tuple[dict | list, object]]:
    found = []
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        is_nested = isinstance(holder[key], dict | list)
        found += [(holder, key), *(_leaves(holder[key]) if is_nested else ())]
    return found


@target(
    b"\x03" + b'"x"', b"\x20[]", b"\x40" + b"-1", b"\x02\0\0\0\0\0\0\0{}", words="null 1e308 [] {}"
)
def networks(data: bytes) -> None:
    """As a file; and, since a checksum stops most of those, as a value in a true description."""
    with refusable():
        outplay.Network.load(as_file(data, "any.net"))
    description, tensors = _network()
    leaves = _leaves(description := json.loads(json.dumps(description)))
    holder, key = leaves[sum(data[:1]) % len(leaves)]
    try:
        holder[key] = json.loads(data[1:])
    except (ValueError, RecursionError):
        return
    with refusable():
        network = outplay.Network.load(as_file(container.pack(description, tensors), "odd.net"))
        network.summary()
        outplay.AlphaBeta(depth=2, network=network).search(outplay.load_game("tictactoe"))


class Market(outplay.Game):
    """It has a field of each sort that an export reads."""

    def __init__(self) -> None:
        self.stalls, self.sold, self.bids = [[1, 2], [3]], {0}, {"tea": 0.5}
        self.last, self.name, self.turn = None, "", 0

    def moves(self) -> list[tuple[int, int]]:
        return [(at, item) for at, stall in enumerate(self.stalls) for item in stall]

    def play(self, move: tuple[int, int]) -> None:
        self.stalls[move[0]].remove(move[1])
        self.sold.add(move[1])
        self.bids["tea" if move[0] else "salt"] = self.bids["tea"] + 1
        self.last, self.name, self.turn = move, self.name + "ab"[self.turn], 1 - self.turn

    def payoff(self, player: int) -> float:
        lead = len(self.sold) + self.name.count("a") + (self.last is None) - self.bids["tea"]
        return -lead if player else lead


@functools.cache
def _export() -> NativeHost:
    built = building.build(Dealing(Market()), targets.for_c(), "market_", None)
    return NativeHost(built.contents, built.code, built.prefix)


@target(
    '{"stalls": [[2], [3]], "sold": [0, 1], "bids": {"tea": 0.5, "salt": 1.5}, "last": [0, 1], '
    '"name": "a", "turn": 1}',
    "[0, 2]",
    words='null true "inf" \\u0061 "same_as" "type" 1e3',
)
def exported_calls(data: bytes) -> None:
    """The C calls that read text. JavaScript's `fromFields` and `play` are the same code."""
    host = _export()
    for call in ("from_fields", "play"):
        host.ask("new_game", 0)
        before = host.json("fields")
        try:
            host.give_text(call, data)
        except Failure:
            assert host.json("fields") == before
            continue
        host.give("from_fields", fields := host.json("fields"))
        assert host.json("fields") == fields
        with contextlib.suppress(Failure):
            host.search("auto", False, 1, nodes=50)


@target("~1AAAA", "7", words="~1 = -_")
def sealed_deals(data: bytes) -> None:
    os.environ.setdefault(KEY_VARIABLE, "the key of the fuzzer, and of no real server")
    sealer, text = Sealer(), data.decode(errors="replace")
    assert sealer.opened(as_argument(data), b"game") is None
    assert sealer.opened(sealed := sealer.sealed(text, b"game"), b"game") == text
    assert sealer.opened(sealed, b"another") is None


@target("size=5,7 komi=0.5,\u22123", "playouts='light' size=3", words="size= komi= (1,2) , ..")
def variants(data: bytes) -> None:
    with refusable():
        assert starts_of("go:size=5", _choices_in(as_argument(data).split(" ")))
