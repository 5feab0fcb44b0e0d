"""The options of `outplay explain`."""

from dataclasses import dataclass
from typing import Annotated, Any

import typer

from outplay.cli.common import JsonOption, MovesOption, PositionOption
from outplay.cli.outputs import OverwriteOption


def _option(name: str, help_text: str, metavar: str | None = None) -> Any:
    return typer.Option(name, metavar=metavar, help=help_text, show_default=False)


@dataclass
class ExplainOptions:
    context: typer.Context
    source: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="TREE|FILE|GAME",
            show_default=False,
            help="Nested lists, an outline or a flat list of leaves; a file that holds one, or - "
            "for standard input; or a game, such as tictactoe or nim.py.",
        ),
    ] = None
    algorithm: Annotated[
        str | None,
        _option(
            "--algorithm",
            "alphabeta (the default), minimax, uct or ismcts. Trees with chance get "
            "expectiminimax, and those with a payoff for each player get maxn.",
            "NAME",
        ),
    ] = None
    branching: Annotated[
        str | None,
        _option("--branching", "Children per node of a flat list: 2, or by level, 2,3,2.", "B"),
    ] = None
    root: Annotated[str | None, _option("--root", "Who moves first; MAX.", "max|min")] = None
    depth: Annotated[int | None, _option("--depth", "Moves to look ahead; 2 in a game.", "N")] = (
        None
    )
    position: PositionOption = None
    moves: MovesOption = None
    strict: Annotated[bool, _option("--strict", "Cut at alpha > beta, not alpha >= beta.")] = False
    right_to_left: Annotated[bool, _option("--right-to-left", "Search the last child first.")] = (
        False
    )
    fail_hard: Annotated[bool, _option("--fail-hard", "Clamp values to the window.")] = False
    table: Annotated[bool, _option("--table", "Use a transposition table.")] = False
    faulty_table: Annotated[
        bool, _option("--faulty-table", "Use a table that stores a fail-low as exact.")
    ] = False
    quiescence: Annotated[bool, _option("--quiescence", "Follow noisy moves past --depth.")] = False
    pruned: Annotated[
        str | None, _option("--pruned", "Mark the leaves that you would prune.", '"L4 L7"')
    ] = None
    values: Annotated[
        str | None, _option("--values", "Mark your values for the nodes.", '"A=3 C<=1"')
    ] = None
    practice: Annotated[
        bool, _option("--practice", "Make a random tree, by --branching, --depth and --seed.")
    ] = False
    order: Annotated[
        bool, _option("--order", "Count leaves under the worst, given and best order.")
    ] = False
    plot: Annotated[
        str | None, _option("--plot", "With --order: plot over depth, as SVG, PNG or PDF.", "FILE")
    ] = None
    simulations: Annotated[int | None, _option("--simulations", "UCT's iterations; 20.", "N")] = (
        None
    )
    exploration: Annotated[
        float | None, _option("--exploration", "UCT's exploration constant; 1.41.", "C")
    ] = None
    expand_after: Annotated[
        int | None, _option("--expand-after", "Visits before UCT expands a node; 1.", "N")
    ] = None
    final_move: Annotated[
        str | None, _option("--final-move", "How UCT picks its move; by visits.", "visits|mean")
    ] = None
    player: Annotated[
        int | None, _option("--player", "For ISMCTS: whose move, where all choose at once; 1.", "N")
    ] = None
    seed: Annotated[int | None, _option("--seed", "For --practice, UCT and ISMCTS.", "N")] = None
    step: Annotated[bool, _option("--step", "Go forward and back with the arrow keys.")] = False
    at: Annotated[
        int | None, _option("--at", "Show the tree after this step; 0 is before.", "N")
    ] = None
    brief: Annotated[bool, _option("--brief", "Leave out the steps.")] = False
    full: Annotated[bool, _option("--full", "Print every node and step of a large tree.")] = False
    svg: Annotated[str | None, _option("--svg", "Save a picture; - prints it.", "FILE")] = None
    dot: Annotated[str | None, _option("--dot", "Save it for Graphviz; - prints it.", "FILE")] = (
        None
    )
    overwrite: OverwriteOption = False
    json: JsonOption = False

    def given(self, *names: str) -> dict[str, Any]:
        """Those of these options that are on the command line."""
        values = ((name, getattr(self, name)) for name in names)
        return {name: value for name, value in values if value is not None and value is not False}
