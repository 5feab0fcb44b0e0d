"""Harnesses for UCI and GTP: the servers with a mock search, and the clients with a mock engine."""

import contextlib
import io
import sys
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

import outplay
from outplay.errors import EngineError, InputError, UnsupportedGameError
from outplay.protocols.gtp import framing
from outplay.protocols.gtp.client import GTP
from outplay.protocols.gtp.server import Server as GtpServer
from outplay.protocols.lines import read_lines, without_returns
from outplay.protocols.uci.client import UCI
from outplay.protocols.uci.server import Server as UciServer
from tools.fuzz.targets import names_no_folder, target


def _lines(data: bytes) -> list[str]:
    return list(read_lines(io.BytesIO(data)))


def _first_move(bot: Any, game: Any, root_moves: Any = None, **_: Any) -> outplay.Result:
    """In place of a search, once the bot's options have passed its own checks."""
    bot.__post_init__()
    move = next(iter(root_moves or game.moves()))
    return outplay.Result(move=move, value=0.0, line=(move,))


@target(
    "uci\nsetoption name Hash value 8\r\nucinewgame\nposition startpos moves e2e4 0000\n"
    "go wtime 100 btime -5 winc 1 movestogo 3 searchmoves d2d4\n",
    "setoption name UCI_LimitStrength value true\rposition fen k7/8/1K6/8/8/8/8/7R w - -\r"
    "go ponder depth 3 nodes 1e4 mate 2 movetime 5\rponderhit\rgo infinite\rstop\risready\r",
    words="go position fen moves depth nodes mate movetime setoption name value MultiPV Threads",
)
def uci_server(data: bytes) -> None:
    said: list[str] = []
    lines = [line for line in _lines(data) if "quit" not in line]
    with (
        mock.patch("outplay.bots.bot.Bot.search", _first_move),
        mock.patch("outplay.protocols.uci.player.Player.prepare", lambda _: None),
    ):
        UciServer(said.append).serve([*lines, "isready"])
    assert "readyok" in said
    assert all(len(line.splitlines()) == 1 and "Error in go" not in line for line in said)
    answers = sum(line.startswith("bestmove") for line in said)
    asked = [line.split() for line in lines if "go" in line.split()]
    assert sum(words[0] == "go" for words in asked) <= answers <= len(asked)


@target(
    "boardsize 5\n1 komi 0.5\nplay b C3 # c\n2 genmove w\nundo\nshowboard\nfinal_score\n",
    "boardsize 7\nfixed_handicap 2\ntime_settings 60 10 5\ntime_left b 3 1\nreg_genmove b\n",
    "boardsize 3\nset_free_handicap A1 B2\nkgs-time_settings canadian 1 2 3\nclear_board\n"
    "place_free_handicap 4\nkgs-genmove_cleanup w\nfinal_status_list seki\nloadsgf a.sgf 3\n",
    words="play genmove undo pass black white byoyomi absolute known_command outplay-visits",
)
def gtp_server(data: bytes) -> None:
    said: list[str] = []
    lines = ["boardsize 5", *filter(names_no_folder, without_returns(iter(_lines(data))))]
    commands = [command for command in map(framing.read_command, lines) if command]
    if any(command.name == "quit" for command in commands):
        return
    with (
        mock.patch("outplay.bots.bot.Bot.search", _first_move),
        mock.patch("outplay.games.go.Go.outplay_choose", lambda _, moves, search: search(moves)),
        mock.patch(
            "outplay.games.go.Go.ownership", lambda _: mock.MagicMock(__getitem__=lambda *_: 0)
        ),
        mock.patch("outplay.games.go.Go.dead_stones", lambda _: []),
    ):
        GtpServer(outplay.UCT()).serve(iter(lines), said.append)
    for command, response in zip(commands, said, strict=True):
        assert response[1:].startswith(f"{command.id} ") and response[0] in "=?"
        assert response.endswith("\n") and "\n\n" not in response
        if command.name == "genmove" and command.arguments == ["b"]:
            assert response[0] == "="


class _Engine:
    """In place of a `Program`. It says its lines whatever it is asked, and then dies."""

    name = "mock"

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self.close = mock.Mock(alive=True)

    def send(self, line: str) -> None:
        assert len(line.splitlines()) == 1

    def read(self, seconds: float) -> str:
        if (line := next(self._lines, None)) is None:
            raise self.failure("ended")
        return line.strip()

    def failure(self, what: str) -> EngineError:
        return EngineError(what)


def _two_searches(data: bytes, bot: Any, game: Any) -> None:
    def start(command: object, framing: Callable[[Iterator[str]], Iterator[str]] = iter) -> _Engine:
        return _Engine(framing(iter(_lines(data))))

    with (
        mock.patch("outplay.protocols.external.Program", start),
        mock.patch("outplay.protocols.gtp.client.Program", start),
        contextlib.suppress(EngineError, UnsupportedGameError, InputError),
    ):
        for _ in range(2):
            result = bot.search(game, on_progress=lambda _: None)
            assert result.line[0] == result.move and min(result.depth, result.nodes) >= 0
            try:
                game.after(*result.line)
            except InputError as error:
                raise AssertionError("The line is not legal.") from error
            if (game := game.after(result.move)).is_over():
                return


@target(
    "id name x\noption name Style type combo default A var A var B c\n"
    "option name Hash type spin default 1 min 1 max 9\nuciok\nregistration error\nreadyok\n"
    "info depth 2 multipv 1 score cp 31 lowerbound nodes 9 pv h1h2\nbestmove h1h2 ponder a8b8\n"
    "info multipv 2 score mate -1 pv a8b8\ninfo string x\nbestmove a8b8\n",
    words="info score mate cp pv multipv upperbound bestmove 0000 h1h8 check button string",
)
def uci_client(data: bytes) -> None:
    bot = UCI(cmd=sys.executable, depth=2, memory_mb=8, options={"style": "b c"}, compile=False)
    _two_searches(data, bot, outplay.load_game("chess").from_text("k7/8/1K6/8/8/8/8/7R w - -"))


@target(
    "= undo\nrestricted_genmove\nkgs-genmove_cleanup\n\n=\n\n=\n\n=\n\n"
    "= pass\r\n\r\n=\n\n= Z9\n\n=\n\n= B2\n\n=\n\n=\n\n= resign\n\n",
    words="= ? pass resign A1 time_left",
)
def gtp_client(data: bytes) -> None:
    _two_searches(data, GTP(cmd=sys.executable, compile=False), outplay.load_game("go:size=3"))
