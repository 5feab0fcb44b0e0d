"""`outplay uci`: reads commands, and never waits for a search. Nothing slow is imported early."""

import threading
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from outplay import __version__
from outplay.errors import InputError
from outplay.protocols.lines import TOO_LONG, is_too_long
from outplay.protocols.uci import settings
from outplay.text import suggestion

if TYPE_CHECKING:
    from outplay.protocols.uci.player import Player


class Server:
    def __init__(self, write: Callable[[str], object]) -> None:
        self._write = write
        self._writing = threading.Lock()
        self._settings = settings.defaults()
        self._commands: dict[str, Callable[[list[str]], object]] = {
            "uci": self._identify,
            "isready": self._get_ready,
            "setoption": self._set_option,
            "ucinewgame": lambda _: self._player.forget(),
            "position": lambda words: self._player.position.set(words),
            "go": lambda words: self._player.go(words, self._settings),
            "stop": lambda _: self._player.stop() if self._has_player else None,
            "ponderhit": lambda _: self._player.ponderhit() if self._has_player else None,
            **dict.fromkeys(("debug", "register"), lambda _: None),
        }

    def serve(self, lines: Iterable[str]) -> None:
        """Until `quit`. If the input just ends, a search that has a limit is let finish."""
        try:
            if all(map(self._obey, lines)) and self._has_player:
                self._player.finish()
        finally:
            if self._has_player:
                self._player.close()

    def _obey(self, line: str) -> bool:
        """Whether to go on. Words before the first that is a command are passed over."""
        words = line.split()
        for at, word in enumerate(words):
            if word == "quit":
                return False
            if word in self._commands:
                try:
                    self._carry_out(word, words[at + 1 :], is_too_long(line))
                except InputError as error:
                    self._say(f"info string Error in {word}: {error}")
                return True
        if words:
            hint = suggestion(words[0], [*self._commands, "quit"])
            self._say(f"info string Unknown command {words[0][:40]!r}. {hint}")
        return True

    def _carry_out(self, command: str, words: list[str], is_cut_short: bool) -> None:
        if is_cut_short and command in ("position", "setoption"):
            if command == "position":
                self._player.position.refuse()
            raise InputError(f"{TOO_LONG}.")
        self._commands[command](words)

    def _say(self, line: str) -> None:
        with self._writing:
            self._write(line)

    @cached_property
    def _player(self) -> "Player":
        from outplay.protocols.uci.player import Player

        return Player(self._say)

    @property
    def _has_player(self) -> bool:
        return "_player" in vars(self)

    def _identify(self, _: list[str]) -> None:
        self._say(f"id name outplay {__version__}")
        self._say("id author the outplay developers")
        for option in settings.OPTIONS:
            self._say(option.declaration())
        self._say("uciok")

    def _get_ready(self, _: list[str]) -> None:
        self._player.prepare()
        self._say("readyok")

    def _set_option(self, words: list[str]) -> None:
        option, value = settings.read_setting(words)
        if option is settings.EVAL_FILE:
            self._player.use_network(value)
        self._settings = self._settings | {option: value}
        if option is settings.CLEAR_HASH and self._has_player:
            self._player.forget()
