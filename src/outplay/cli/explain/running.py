"""What `outplay explain` does with its options."""

from __future__ import annotations

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from outplay import explain
from outplay.cli.common import console
from outplay.cli.explain.options import ExplainOptions
from outplay.cli.explain.output import print_lines, print_pieces, progress
from outplay.cli.explain.sources import (
    is_surely_a_game,
    load_source,
    read_branching,
    refuse_unknown_options,
)
from outplay.cli.outputs import OutputFile, require_distinct, sealed
from outplay.cli.quoting import quoted
from outplay.errors import InputError
from outplay.explain.explanation import Explanation
from outplay.explain.options import checked_seed
from outplay.explain.pictures.saving import plot_format
from outplay.explain.pictures.terminal import Line, Span
from outplay.explain.tree_search import ALGORITHMS, TreeSearch, algorithm_named
from outplay.explain.trees.drafts import Source

if TYPE_CHECKING:
    from outplay.explain.lessons.marking import Marking

WRONG_ANSWER = 1

_CONVENTIONS = ("strict", "right_to_left", "fail_hard")
_EXTRAS = ("table", "faulty_table", "quiescence")
_ANSWERS = ("pruned", "values")
_UCT = ("simulations", "exploration", "expand_after", "final_move")
_SAMPLING = ("uct", "ismcts")
_VIEWS = ("step", "at", "svg", "dot")


def run(command: ExplainOptions) -> None:
    refuse_unknown_options(command)
    algorithm = command.algorithm and algorithm_named(command.algorithm, [*ALGORITHMS, *_SAMPLING])
    # A game that needs ISMCTS gets it unasked, so its options must wait until it is known.
    may_sample = algorithm is None and not command.practice and is_surely_a_game(command)
    source = load_source(command) if may_sample else None
    if source is not None and _needs_ismcts(source):
        algorithm = "ismcts"
    _refuse_conflicts(command, algorithm)
    branching, shape = read_branching(command.branching), command.given("root")
    exercise: dict[str, Any] = {}
    if command.practice:
        if command.seed is None:
            command.seed = checked_seed(None)
            print(f"To get this tree again, add --seed {command.seed}.", file=sys.stderr)
        tree = explain.practice(
            branching or 2, command.depth, **command.given("seed", "root", "right_to_left")
        )
        exercise = {"tree": str(tree).replace(" ", ""), "seed": command.seed}
    else:
        tree = load_source(command) if source is None else source
        shape |= command.given("depth") | {"branching": branching}
    files = _output_files(command, tree)

    if command.order:
        _compare_orders(command, tree, shape, files.get("plot"))
        return
    search: Explanation
    marking = None
    with progress("Searching") as report:
        if algorithm == "ismcts":
            options = command.given("simulations", "exploration", "seed")
            seat = None if command.player is None else command.player - 1
            search = explain.ismcts(tree, on_progress=report, player=seat, **options)
        elif algorithm == "uct":
            search = explain.uct(tree, on_progress=report, **shape, **command.given(*_UCT, "seed"))
        else:
            options = command.given(*_CONVENTIONS, *_EXTRAS)
            search = explain.search(tree, algorithm=algorithm, **shape, **options)
        if isinstance(search, TreeSearch) and (answers := command.given(*_ANSWERS)):
            marking = search.mark(**answers)
    _show(command, search, exercise, marking, files, has_used_input=isinstance(tree, Source))
    if marking is not None and not marking.correct:
        raise typer.Exit(WRONG_ANSWER)


def _needs_ismcts(game: Any) -> bool:
    from outplay.contract.hidden.declaration import is_open  # a tree need not load it

    return not is_open(game)


def _refuse_conflicts(command: ExplainOptions, algorithm: str | None) -> None:
    """An option that would do nothing is a misunderstanding, so it is not passed over."""

    def refuse(reason: str, *names: str) -> None:
        for name in command.given(*names):
            raise InputError(f"--{name.replace('_', '-')} {reason}.")

    if algorithm != "ismcts":
        refuse("needs --algorithm ismcts", "player")
    if algorithm == "ismcts":
        others = "expand_after", "final_move", "depth", "root", "branching", "practice", "order"
        refuse("does not go with ISMCTS", *_CONVENTIONS, *_EXTRAS, *_ANSWERS, *others)
    elif algorithm == "uct":
        refuse("does not go with UCT", *_CONVENTIONS, *_EXTRAS, *_ANSWERS, "order")
        refuse("does not go with UCT, which plays to the end", *["depth"] * (not command.practice))
    else:
        refuse("needs --algorithm uct", *_UCT)
        refuse("needs --practice or --algorithm uct", *["seed"] * (not command.practice))
    if command.order:
        refuse("does not go with --order", *_EXTRAS, *_ANSWERS, *_VIEWS)
        refuse("does not go with --order", *["algorithm"] * (algorithm != "alphabeta"))
    else:
        refuse("needs --order; for a picture of the tree, use --svg", "plot")
    if command.practice:
        if command.source:
            raise InputError("--practice makes its own tree, so it takes no tree, file or game.")
        refuse("does not go with --practice", "position", "moves", "quiescence")
        if command.seed is None:
            refuse("needs the --seed of the tree that you worked on", *_ANSWERS)
    if command.step:
        refuse("does not go with --step", "json", *_ANSWERS)
    printed = [f"--{name} -" for name, file in command.given("svg", "dot").items() if file == "-"]
    printed += [f"--{name}" for name in command.given("json", "step")]
    if len(printed) > 1:
        raise InputError(f"{printed[0]} and {printed[1]} cannot share standard output.")
    for name, file in command.given("svg", "dot").items():
        if file.startswith("--") or file.lower().endswith((".png", ".pdf", ".py")):
            raise InputError(
                f"--{name} needs a file such as tree.{name}, or - to print; not {file}."
            )
    if command.plot is not None:
        plot_format(command.plot)


def _output_files(command: ExplainOptions, tree: object) -> dict[str, OutputFile]:
    """By the name of the option."""
    paths = {name: at for name, at in command.given("svg", "dot", "plot").items() if at != "-"}
    require_distinct(paths.values(), [str(tree)] if isinstance(tree, Path) else [])
    return {name: OutputFile(at, "explain", command.overwrite) for name, at in paths.items()}


def _compare_orders(
    command: ExplainOptions, tree: Any, shape: dict[str, Any], plot: OutputFile | None
) -> None:
    with progress("Counting"):
        order = explain.move_order(tree, **shape, **command.given(*_CONVENTIONS))
    if plot:
        plot.write(order.chart().render(plot_format(plot.path)))
        print(f"Wrote {command.plot}.", file=sys.stderr)
    print(order.to_json() if command.json else order)


def _show(
    command: ExplainOptions,
    search: Explanation,
    exercise: dict[str, Any],
    marking: Marking | None,
    files: dict[str, OutputFile],
    has_used_input: bool,
) -> None:
    is_unsolved = bool(exercise) and marking is None and search.algorithm != "uct"
    step = 0 if is_unsolved and command.at is None else command.at
    _save_pictures(command, search, step, files)
    width = console().width
    if "-" in (command.svg, command.dot):
        return
    if command.json:
        verdict = {} if marking is None else {"marking": asdict(marking)}
        print_pieces(search.json_pieces(**exercise, **verdict))
    elif command.step:
        from outplay.cli.explain.stepping import step_through

        step_through(search, step or 0, has_used_input)
    elif marking is not None:
        tree = search.tree_lines(marking.step, width, command.full)
        print_lines([*tree, [], [Span(marking.sentence, "bold", wraps=True)]])
    elif step is not None:
        caption = [[Span(search.figure(step, 1).caption, "bold", wraps=True)]] if step else []
        tree = search.tree_lines(step, width, command.full)
        print_lines([[Span(search.title, "bold")], [], *tree, [], *caption])
        if is_unsolved and not step:
            print_lines(_instructions(command, exercise))
    else:
        print_lines(search.report(width, command.brief, command.full))


def _save_pictures(
    command: ExplainOptions, search: Explanation, step: int | None, files: dict[str, OutputFile]
) -> None:
    for kind, file in command.given("svg", "dot").items():
        picture = (search.svg if kind == "svg" else search.dot)(step).encode()
        if file == "-":
            sys.stdout.buffer.write(sealed(picture, "explain"))
        else:
            files[kind].write(picture)
            print(f"Wrote {file}.", file=sys.stderr)


def _instructions(command: ExplainOptions, exercise: dict[str, Any]) -> list[Line]:
    words = ["outplay", "explain", exercise["tree"]]
    for name, value in command.given("algorithm", "root", *_CONVENTIONS).items():
        words += [f"--{name.replace('_', '-')}", *([] if value is True else [value])]
    solution = quoted(*words)
    return [
        [Span(f"Seed {exercise['seed']}. What is each node worth, and which leaves are pruned?")],
        [Span("Mark your answer:  ", "dim"), Span(f'{solution} --pruned "..." --values "A=..."')],
        [Span("See the solution:  ", "dim"), Span(solution)],
    ]
