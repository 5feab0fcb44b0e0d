"""ISMCTS, run on a game and explained."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from outplay.contract import hooks
from outplay.contract.guards import isolation
from outplay.errors import GameOver, InputError
from outplay.explain.algorithms.ismcts import Ismcts
from outplay.explain.algorithms.ismcts_steps import Conclude, Credit, Deal, Option, Pick
from outplay.explain.algorithms.steps import Step
from outplay.explain.algorithms.ucb1 import checked_exploration
from outplay.explain.algorithms.uct_steps import PlayOut, rounded
from outplay.explain.explanation import Explanation
from outplay.explain.options import checked_seed, in_range
from outplay.explain.pictures.figure import Scene, Shape, blank_shape, path_to
from outplay.explain.pictures.terminal import Line, Span
from outplay.explain.trees.games import move_label
from outplay.explain.trees.nodes import Node
from outplay.explain.trees.reading import is_game
from outplay.explain.uct_search import DEFAULT_SIMULATIONS, MAX_SIMULATIONS
from outplay.explain.values import whole
from outplay.explain.wording import columns, counted

EXPLORATION = 0.7
_MOST_SHOWN = 12


def ismcts(
    game: Any,
    *,
    simulations: int = DEFAULT_SIMULATIONS,
    exploration: float = EXPLORATION,
    bluff: bool = True,
    player: int | None = None,
    seed: int | None = None,
    on_progress: Callable[[float], object] | None = None,
) -> "IsmctsSearch":
    """Run ISMCTS on a game's position, and keep every step.

    - `bluff`: whether the opponents learn from deals in which the player's own secrets are redrawn.
    - `player`: whose move is wanted, from 0, where all choose at once. By default the first's.
    """
    if not is_game(game):
        raise InputError("ISMCTS searches a game, such as examples/kuhn_poker.py, and no tree.")
    isolation.vet(game)
    if not hooks.legal_moves(game):
        raise GameOver("The game is over, so there is nothing to search.")
    if not (movers := hooks.movers_of(game)):
        raise InputError("Chance is to move. Give its outcome as a move, so that a player is.")
    viewer = in_range("The player", movers[0] if player is None else player, movers[0], movers[-1])
    simulations = in_range("The number of simulations", simulations, 1, MAX_SIMULATIONS)
    seed, steps = checked_seed(seed), list[Any]()
    search = Ismcts(game, viewer, checked_exploration(exploration), bool(bluff), seed)
    for done in range(1, simulations + 1):
        steps += search.simulate()
        if on_progress:
            on_progress(done / simulations)
    return IsmctsSearch(search, steps, seed)


def _conclusion(search: Ismcts) -> Conclude:
    game, edges, options = search.start, search.root_set.edges, []
    total = sum(edge.weight for edge in edges.values())
    for move in hooks.legal_moves(game, search.viewer):
        edge, label = edges[str(game.format_move(move))], move_label(game, move, is_choice=True)
        options.append(Option(label, edge.available, edge.visits, edge.mean, edge.weight / total))
    best = max(range(len(options)), key=lambda at: options[at].figure)
    return Conclude(
        search.nodes[0],
        value=options[best].mean,
        iteration=search.iteration,
        seat=search.viewer,
        options=options,
        chosen=best,
        rule="average",
    )


class IsmctsSearch(Explanation):
    algorithm = "ismcts"

    def __init__(self, search: Ismcts, steps: list[Step], seed: int) -> None:
        self.choice = choice = _conclusion(search)
        self.nodes, self.steps, self.seed = search.nodes, [*steps, choice], seed
        self.strategy = {option.move: option.figure for option in choice.options}
        """The average strategy, by the text of each move."""
        self.settings = {
            "simulations": search.iteration,
            "exploration": search.exploration,
            "bluff": search.bluffs,
            "player": search.viewer,
            "seed": seed,
        }
        self.value = whole(sum(each.figure * (each.mean or 0) for each in choice.options))
        self.best = choice.chosen + 1
        self.leaves_read = [step.value for step in steps if isinstance(step, PlayOut)]
        self.title = (
            f"ISMCTS, as P{search.viewer + 1} sees it: {counted(search.iteration, 'simulation')}, "
            f"exploration {search.exploration:.3g}, seed {seed}."
        )

    def scene(self, step: int | None) -> Scene:
        return _IsmctsScene(self.steps[:step], self.choice.seat)

    def summary(self) -> str:
        return f"Value {rounded(self.value)}. {self.choice.sentence}"

    def step_lines(self, number: int, step: Step) -> list[Line]:
        lines: list[Line] = []
        if isinstance(step, Deal) and step.is_own:
            lines.append([Span(f"Iteration {step.iteration}", "bold")])
        kind = Span(f"{step.kind:<9}", "cyan")
        lines.append([Span(f"{number:>3}  ", "dim"), kind, Span(step.sentence, wraps=True)])
        if type(step) is Pick and all(option.visits for option in step.options):
            lines += _table(step, " " * 14)
        return lines

    def closing_lines(self, width: int) -> list[Line]:
        return [*_table(self.choice, ""), [], *super().closing_lines(width)]

    def json_fields(self) -> dict[str, Any]:
        return {"settings": self.settings, "strategy": self.strategy}


def _table(step: Pick, indent: str) -> list[Line]:
    """Of many moves, the chosen and the most visited."""
    options, is_index = step.options, type(step) is Pick and step.rule != "regret"
    ranked = sorted(range(len(options)), key=lambda at: (at != step.chosen, -options[at].visits))
    rows = [("", "move", "available", "visits", "mean", "index" if is_index else "share")]
    for at in sorted(ranked[:_MOST_SHOWN]):
        move, available, visits, mean, figure = options[at]
        figures = f"{available:,}", f"{visits:,}", rounded(mean), rounded(figure)
        rows.append((">" * (at == step.chosen), move, *figures))
    lines = [[Span(indent + x, "bold" if x[0] == ">" else "dim")] for x in columns(rows, left=2)]
    if len(options) > _MOST_SHOWN:
        lines.append([Span(f"{indent}   and {len(options) - _MOST_SHOWN:,} more", "dim")])
    return lines


class _IsmctsScene:
    """Each node shows the searching player's mean payoff in their own deals."""

    line_name = "current path"

    def __init__(self, steps: Sequence[Step], viewer: int) -> None:
        self.visits: Counter[Node] = Counter()
        self.totals: dict[Node, float] = {}
        for step in (step for step in steps if isinstance(step, Credit) and step.is_own):
            for node in path_to(step.node):
                self.visits[node] += 1
                self.totals[node] = self.totals.get(node, 0) + step.value[viewer]
        self.current = steps[-1].node if steps and not isinstance(steps[-1], Conclude) else None
        self.line = path_to(self.current)

    def children(self, node: Node) -> Sequence[Node]:
        return [child for child in node.children if self.visits[child] or child in self.line]

    def shape(self, node: Node, parent: Shape | None) -> Shape:
        shape = blank_shape(node, self.current)
        shape.is_best = node in self.line
        if visits := self.visits[node]:
            shape.state, shape.value = "done", rounded(self.totals[node] / visits)
            shape.notes = [f"n={visits}"]
        return shape
