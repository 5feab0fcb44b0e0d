"""One game in the terminal, between any mix of people and bots."""

import contextlib
import os
import random
import secrets
import sys
from typing import Any, NamedTuple

from rich.console import Console
from rich.text import Text

import outplay
from outplay.analysis import reporting
from outplay.arena.endings import with_result
from outplay.bots import casual
from outplay.cli import thinking
from outplay.cli.playing.menu import Menu
from outplay.cli.playing.screen import Screen
from outplay.cli.quoting import quoted
from outplay.cli.saving import GameFile
from outplay.contract import chance, hooks, notation
from outplay.contract.display import board
from outplay.contract.hidden.sight import Sight
from outplay.contract.repetition import History
from outplay.errors import InputError
from outplay.explain.wording import listed
from outplay.formats.saved import SEATS_TAG, SavedGame
from outplay.text import nearest, plain_typography

HELP = "Type a move or its number, or: moves, hint, undo, save FILE, quit."


class Seat(NamedTuple):
    name: str
    bot: Any
    """None for a person."""


class _Quit(Exception):
    pass


class _Undone(Exception):
    pass


class InteractiveGame:
    def __init__(
        self,
        saved: SavedGame,
        seats: list[Seat],
        out: Console,
        file: GameFile | None,
        fixed: int,
        seed: int | None = None,
    ) -> None:
        """The first `fixed` moves of the game so far cannot be taken back."""
        self._saved = self._record = saved
        self._positions: list[Any] = list(saved.positions())
        self._file = file
        self._fixed = fixed
        self._seats = seats
        self._out = out
        self._resigned: int | None = None
        self._seed = secrets.randbits(64) if seed is None else seed
        people = [at for at, seat in enumerate(seats) if seat.bot is None]
        self._screen = Screen(saved.start, people, out)
        self._told = dict.fromkeys(people, len(saved.moves))
        """How many moves each person has been told of, at a screen that they share."""
        self._typed_ahead = ""

    @property
    def _game(self) -> Any:
        return self._positions[-1]

    def run(self) -> None:
        if any(seat.bot is None for seat in self._seats):
            self._out.print(HELP, style="dim")
        try:
            while True:
                self._keep()
                if self._resigned is not None:
                    break
                is_over = self._payoffs() is not None or self._is_repeated()
                if is_over or (hooks.movers_of(self._game) and not self._waits_for_viewer()):
                    self._show_board()
                if is_over:
                    break
                self._take_turn()
        except _Quit:
            return
        if self._screen.has_secrets:
            self._out.print(f"Face up, the moves were: {' '.join(self._saved.texts)}")
        self._out.print(self._outcome())

    def _waits_for_viewer(self) -> bool:
        """Whether the board is shown only once the device has been passed."""
        return self._screen.is_shared(self._game)

    def _show_board(self) -> None:
        """What has changed since a player was last to move is marked."""
        earlier = self._positions[self._fixed : -1]
        previous = next((p for p in earlier[::-1] if hooks.turn_of(p) != hooks.CHANCE), None)
        self._out.print(Text("\n") + self._screen.board(self._game, previous) + Text("\n"))

    def _roll(self) -> None:
        """Taking a move back and playing it again does not change the dice."""
        dice = random.Random(f"{self._seed} dice {len(self._positions)}")
        outcome = chance.roll(self._game, dice)
        self._play_and_tell(outcome)

    def _narration(self, game: Any, move: Any) -> Text:
        turn, text = hooks.turn_of(game), (self._screen.move(game, move), "bold")
        if turn >= 0:
            return Text.assemble(self._label(turn), " plays ", text)
        return Text.assemble("Chance gives " if turn == hooks.CHANCE else "Everyone plays ", text)

    def _play_and_tell(self, move: Any) -> None:
        self._out.print(self._narration(self._game, move))
        self._play(move)

    def _take_turn(self) -> None:
        game, choices = self._game, []
        if not (movers := hooks.movers_of(game)):
            self._roll()
            return
        for player in movers:
            if (bot := self._seats[player].bot) is None:
                try:
                    choices.append(self._ask(player))
                except _Undone:
                    return
            elif (result := self._think(bot, player, self._screen.hides_thinking(game))).resigns:
                self._resigned = player
                return
            else:
                choices.append(result.move)
        if hooks.is_simultaneous(game):
            self._play_and_tell(tuple(choices))
        elif bot is None:
            self._play(choices[0])
        else:
            self._out.print(self._narration(game, result.move))
            if not self._screen.hides_thinking(game):
                self._give_reasons(game, result.move)
                if result.nodes:
                    self._out.print(f"  {thinking.summary(game, result)}", style="dim")
            self._play(result.move)

    def _give_reasons(self, game: Any, move: Any) -> None:
        for reason in reporting.reasons(game, move):
            self._out.print(f"  {reason}")

    def _think(self, bot: Any, player: int, is_secret: bool = False) -> outplay.Result:
        seat: dict[str, Any] = {"player": player} if hooks.is_simultaneous(self._game) else {}
        with thinking.watching(self._game, is_secret) as watch:
            result = casual.choose(
                self._game, bot, may_resign=False, history=self._history(), **watch, **seat
            )
        if watch["stop"].is_set():
            raise KeyboardInterrupt
        return result

    def _pass_device(self, player: int) -> None:
        prompt = Text.assemble("Pass the device to ", self._label(player), ", and press Enter. ")
        self._typed_ahead = self._read_line(prompt)
        self._screen.viewer = player
        for ply in range(self._told[player], len(self._saved.moves)):
            self._out.print(self._narration(self._positions[ply], self._saved.moves[ply]))
        self._told[player] = len(self._saved.moves)
        self._show_board()

    def _ask(self, player: int) -> Any:
        """Ask until a move is given. A move wins over a command of the same name."""
        menu = Menu(self._game, hooks.legal_moves(self._game, player), player)
        if is_shared := self._screen.is_shared(self._game):
            self._pass_device(player)
        if menu.is_short:
            self._out.print(menu.text(self._out.width))
        try:
            while True:
                text, self._typed_ahead = self._typed_ahead, ""
                text = text or self._read_line(self._label(player) + Text(" > "))
                try:
                    return menu.read(text)
                except InputError as error:
                    if self._obey(text, error, menu, player):
                        raise _Undone from None
        finally:
            if is_shared:
                self._screen.clear()

    def _read_line(self, prompt: Text) -> str:
        is_typed = sys.stdin is not None and sys.stdin.isatty() and not self._out.stderr
        if is_typed:
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401 (gives `input` line editing and history)
        else:
            self._out.print(prompt, end="")
        try:
            line = input(prompt.plain if is_typed else "")
        except (EOFError, RuntimeError):  # the second if standard input is closed
            self._out.print()
            raise _Quit from None
        except KeyboardInterrupt:
            self._out.print()
            raise
        if not sys.stdin.isatty():
            self._out.print(line)
        return plain_typography(line).strip()

    def _obey(self, line: str, error: InputError, menu: Menu, player: int) -> bool:
        """Whether the position has changed."""
        command = line.lower()
        if command in ("quit", "q", "exit"):
            raise _Quit
        if command in ("undo", "u"):
            return self._undo()
        if command in ("hint", "h"):
            result = self._think(outplay.load_bot("auto"), player)
            hint = self._game.format_move(result.move)
            self._out.print(f"Hint: {hint}")
            self._give_reasons(Sight(self._game, player).world, result.move)
            self._out.print(f"  {thinking.summary(self._game, result)}")
        elif command in ("moves", "m"):
            self._out.print(menu.text(self._out.width))
        elif command.split()[:1] == ["save"]:
            self._save_as(line[len("save") :].strip().strip("'\""))
        elif command in ("help", "?", ""):
            self._out.print(f"{HELP} {notation.describe_moves(self._game, player)}")
        elif meant := nearest(command, ("quit", "undo", "hint", "moves", "save", "help"), 0.75):
            self._out.print(f"{error}\nDid you mean {meant!r}?", style="yellow")
        else:
            self._out.print(str(error), style="yellow")
        return False

    def _undo(self) -> bool:
        """Back to the last position in which a person was to move."""
        if self._screen.has_secrets:
            self._out.print("There is no undo: it would show you what is to come.", style="yellow")
            return False
        for at in reversed(range(self._fixed, len(self._saved.moves))):
            if any(self._seats[seat].bot is None for seat in hooks.movers_of(self._positions[at])):
                self._told = {seat: min(told, at) for seat, told in self._told.items()}
                self._out.print(f"Took back: {' '.join(self._saved.texts[at:])}")
                del self._positions[at + 1 :]
                self._saved = self._saved.until(at)
                return True
        self._out.print("There is no move of yours to undo.", style="yellow")
        return False

    def _play(self, move: Any) -> None:
        text = notation.text_of(self._game, move)
        self._positions.append(self._game.after(move))
        self._saved = self._saved.then(move, text)

    def _save_as(self, name: str) -> None:
        path = os.path.expanduser(name)
        try:
            if path and not (self._file and self._file.is_at(path)):
                self._file = GameFile(path, self._saved, False, "Choose another name.")
        except InputError as error:
            self._out.print(str(error), style="yellow")
            return
        if self._file is None:
            self._out.print("Name the file, as in: save game.json", style="yellow")
        elif self._keep():
            self._out.print(f"Saved in {self._file.path}, as each later move will be.")

    def _keep(self) -> bool:
        """Write the game to its file. If that fails, it goes on and may be saved elsewhere."""
        if self._file is None:
            return False
        saved = with_result(self._annotated(), self._payoffs(), self._resigned, self._is_repeated())
        try:
            self._file.save(saved)
        except InputError as error:
            self._out.print(f"{error} The game is not saved.", style="yellow")
            self._file = None
        return self._file is not None

    def _annotated(self) -> SavedGame:
        """A move that is taken back and played again still has its comments."""
        saved, names = self._saved.annotated_as(self._record), [seat.name for seat in self._seats]
        if saved.texts == self._record.texts or [*saved.heading.players] == names:
            return saved
        return saved.with_heading(tags={**saved.heading.tags, SEATS_TAG: " | ".join(names)})

    def _label(self, player: int) -> Text:
        return Text(
            f"Player {player + 1} ({self._seats[player].name})", board.PLAYER_STYLES[player]
        )

    def _payoffs(self) -> list[float] | None:
        return None if hooks.legal_moves(self._game) else hooks.payoffs_of(self._game)

    def _history(self) -> History:
        plies = range(len(self._positions))
        first = max((ply for ply in plies if self._saved.starts_afresh(ply)), default=0)
        return History(self._positions[first:])

    def _is_repeated(self) -> bool:
        return self._history().is_draw

    def _outcome(self) -> Text:
        if self._resigned is not None:
            return Text.assemble(self._label(self._resigned), (" resigns.", "bold"))
        payoffs = self._payoffs()
        if payoffs is None:
            return Text("A draw by repetition.", "bold")
        if len(payoffs) == 1:
            return Text.assemble(("The game is over.", "bold"), f" Payoff: {payoffs[0]:g}.")
        score = f" Payoffs: {listed([f'{each:g}' for each in payoffs], hooks.MAX_PLAYERS)}."
        best = [self._label(at) for at, payoff in enumerate(payoffs) if payoff == max(payoffs)]
        if len(best) == len(payoffs):
            return Text.assemble(("A draw.", "bold"), score)
        verdict = " wins." if len(best) == 1 else " share the first place."
        return Text.assemble(Text(" and ").join(best), (verdict, "bold"), score)

    def say_how_to_resume(self, moves_in_file: int) -> None:
        texts = self._saved.texts
        if self._file and self._keep():
            path = quoted(self._file.path)
            self._out.print(f"The game is saved. To come back, add: --resume {path}", style="dim")
        elif self._saved.deal is not None or self._screen.has_secrets:
            return  # the moves alone would not bring the deal back, and may give a secret away
        elif len(texts) > self._fixed >= moves_in_file:
            moves = quoted(" ".join(texts[moves_in_file:]))
            self._out.print(f"To come back to this position, add: --moves {moves}", style="dim")

    def record(self) -> dict[str, Any]:
        payoffs = self._payoffs()
        is_over = payoffs is not None or self._is_repeated() or self._resigned is not None
        texts = list(self._saved.texts)
        if self._screen.has_secrets and not is_over:
            texts = list(map(self._screen.move, self._positions, self._saved.moves))
        return {"moves": texts, "is_over": is_over, "payoffs": payoffs}
