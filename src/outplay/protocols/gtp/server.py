"""`outplay gtp`: the table of commands, and the loop that answers them."""

import logging
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import Any

from outplay import __version__
from outplay.errors import OutplayError
from outplay.games.go import rulesets
from outplay.protocols.gtp import framing
from outplay.protocols.gtp.framing import Command, Refusal
from outplay.protocols.gtp.player import Player
from outplay.protocols.gtp.table import Table
from outplay.protocols.lines import TOO_LONG, without_returns
from outplay.text import nearest

GOGUI_MENU = "dboard/Ownership/outplay-ownership\nsboard/Visits/outplay-visits"

_notices = logging.getLogger("outplay")


class Server:
    def __init__(
        self,
        bot: Any,
        may_resign: bool = True,
        ponders: bool = False,
        rules: str = rulesets.DEFAULT,
    ) -> None:
        table = Table(rules)
        player = Player(table, bot, may_resign)
        self._waiting = player.pondering if ponders else nullcontext
        self._commands: dict[str, Callable[..., str | None]] = {
            "protocol_version": lambda: "2",
            "name": lambda: "outplay",
            "version": lambda: __version__,
            "known_command": self._known_command,
            "list_commands": lambda: "\n".join(self._commands),
            "quit": lambda: None,
            "boardsize": player.boardsize,
            "clear_board": player.clear_board,
            "komi": table.komi,
            "fixed_handicap": table.fixed_handicap,
            "place_free_handicap": table.place_free_handicap,
            "set_free_handicap": table.set_free_handicap,
            "play": table.play,
            "genmove": player.genmove,
            "undo": table.undo,
            "time_settings": player.time_settings,
            "time_left": player.time_left,
            "final_score": table.final_score,
            "final_status_list": table.final_status_list,
            "loadsgf": player.loadsgf,
            "reg_genmove": player.reg_genmove,
            "showboard": table.showboard,
            "kgs-rules": player.kgs_rules,
            "kgs-time_settings": player.kgs_time_settings,
            "kgs-genmove_cleanup": player.kgs_genmove_cleanup,
            "gogui-analyze_commands": lambda: GOGUI_MENU,
            "outplay-ownership": player.outplay_ownership,
            "outplay-visits": player.outplay_visits,
        }

    def _known_command(self, name: str) -> str:
        return "true" if name.lower() in self._commands else "false"

    def serve(self, lines: Iterator[str], write: Callable[[str], object]) -> None:
        commands = filter(None, map(framing.read_command, without_returns(lines)))
        while True:
            with self._waiting():
                command = next(commands, None)
            if command is None:
                return
            write(self._respond(command))
            if command.name == "quit" and not command.arguments:
                return

    def _respond(self, command: Command) -> str:
        if command.is_cut_short:
            return command.response(TOO_LONG, False)
        if command.name not in self._commands:
            if meant := nearest(command.name, self._commands, 0.8):  # the protocol fixes the words
                _notices.warning(f"outplay: for {command.name!a}, did you mean {meant!r}?")
            return command.response("unknown command", False)
        try:
            answer = framing.call(self._commands[command.name], command.arguments)
        except (Refusal, OutplayError) as error:
            if isinstance(error.__cause__, OutplayError):  # the protocol has no room for it
                _notices.warning(f"outplay: {error.__cause__}")
            return command.response(str(error), False)
        return command.response(answer or "", True)
