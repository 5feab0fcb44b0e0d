"""The commands, their flags and the keys of their JSON."""

import json
import shlex
import tempfile
from pathlib import Path

import typer
from typer.testing import CliRunner

import outplay
from outplay.cli import app
from outplay.games.tictactoe import TicTacToe
from tests.support.shared import EXAMPLES

QUICK = "alphabeta:depth=1,compile=false"
RUNS = [
    "play tictactoe --player random --player random",
    f"best {__name__}:Talker --bot {QUICK},lines=2",
    f"solve {__name__}:Talker --moves 'b2 a1 c3 a3' --no-compile",
    "perft tictactoe --depth 1 --no-compile",
    f"check {__name__}:Untidy --games 1",
    f"analyse tictactoe {{examples}}/tictactoe.json --bot {QUICK}",
    f"match tictactoe random {__name__}:Broken --games 2 --sprt --jobs 0 --log {{scratch}}/log",
    "replay tictactoe {scratch}/log",
    "balance tictactoe --bot random --games 20 --ladder 0 --jobs 0 --seed 1",
    "calibrate tictactoe --games 2 --jobs 0 --seed 1 --output {scratch}/levels",
    f"tune tictactoe {QUICK} --bot-option depth=1..2 --steps 1 --games 2 --check 2 --jobs 0",
    "train tictactoe --games 20 --seed 1 --match-games 2 --output {scratch}/network",
    "network {scratch}/network",
    "export outplay.games.tictactoe --to python --output {scratch}/export",
    "explain [[3,X:[6,9]],[4,X],[1,9]] --table",
    "explain [[3,5],[1,9]] --pruned L4",
    "explain [[3,5],[1,9]] --order",
    "explain [[3,5],[1,9]] --algorithm uct --simulations 4 --seed 1",
    "explain --practice --seed 1",
    "bandit --pulls 5 --seed 1",
    "territory go:size=5 --bot random",
]
"""Between them, these print every key."""
BY_MOVE = {"ownership", "visits", "clicks", "inputs"}
"""Their keys are data."""


class Talker(TicTacToe):
    def outplay_reasons(self, move):
        return "Why not?"


class Untidy(outplay.Game):
    """`check` has a warning for it, and an obstacle to compiling."""

    def __init__(self):
        self.turn = 0

    def moves(self):
        return [] if self.turn else [1, 1]

    def play(self, move):
        self.turn = eval("1")

    def payoff(self, player):
        return 0


class Broken:
    def search(self, game):
        raise RuntimeError("It forfeits.")


def json_of(*words):
    done = CliRunner().invoke(app.program(), [*map(str, words), "--json"], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def flags():
    program = typer.main.get_command(app.program())
    yield from (("COMMAND", flag) for flag in _flags_of(program))
    for name, command in program.commands.items():
        yield "COMMAND", name
        yield from ((f"outplay {name}", flag) for flag in _flags_of(command))


def _flags_of(command):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for place, argument in enumerate(arguments, 1):
        yield f"{place}:{argument.metavar}"
        if not argument.required:
            yield f"{argument.metavar}="
    for option in command.params:
        if option not in arguments:
            for flag in (*option.opts, *option.secondary_opts):
                yield flag if option.is_flag else f"{flag}{'!' if option.required else '='}"


def json_keys():
    with tempfile.TemporaryDirectory() as scratch:
        for line in RUNS:
            folders = {"scratch": Path(scratch), "examples": EXAMPLES}
            words = [word.format(**folders) for word in shlex.split(line)]
            yield from keys_in(json_of(*words), f"outplay {words[0]} --json")


def keys_in(data, owner):
    if isinstance(data, list):
        for item in data:
            yield from keys_in(item, owner)
    elif isinstance(data, dict):
        for key, value in data.items():
            yield owner, key
            inner = list(value.values()) if key in BY_MOVE and isinstance(value, dict) else value
            yield from keys_in(inner, f"{owner} {key}")
