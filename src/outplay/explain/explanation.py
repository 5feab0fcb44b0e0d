"""A finished search, with all its steps and the ways to show them."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from outplay.explain.algorithms.steps import Step
from outplay.explain.jsontext import json_pieces
from outplay.explain.options import in_range
from outplay.explain.pictures import terminal
from outplay.explain.pictures.figure import Figure, Scene, sketch
from outplay.explain.pictures.terminal import Line, Span
from outplay.explain.trees.nodes import Node
from outplay.explain.values import Value, show, show_bound
from outplay.text.stored import finite

TEXT_WIDTH = 100
MOST_TEXT_NODES = 130
MOST_TEXT_STEPS = 300


class Explanation(ABC):
    """A search that has been run. It prints as a report, and draws itself in a notebook."""

    algorithm: str
    value: Value
    """The root's value: for MAX, or in max-n a tuple with a number for each player."""
    best: int | None
    """Which child of the root is best, counting from 1 on the left. None if chance moves."""
    leaves_read: list[Value]
    steps: list[Step]
    nodes: list[Node]
    title: str

    def text(self, step: int | None = None) -> str:
        """The tree after this many steps, or at the end."""
        return terminal.plain_text(self.tree_lines(step, TEXT_WIDTH))

    def svg(self, step: int | None = None) -> str:
        """The same as an SVG picture. Step 0 is the tree before the search."""
        from outplay.explain.pictures.svg import MOST_NODES, to_svg

        return to_svg(self.figure(step, MOST_NODES))

    def dot(self, step: int | None = None) -> str:
        """The same for Graphviz, with every node however many there are."""
        from outplay.explain.pictures.dot import to_dot

        return to_dot(self.figure(step, math.inf))

    def to_json(self) -> str:
        return "".join(self.json_pieces())

    def __str__(self) -> str:
        return terminal.plain_text(list(self.report(TEXT_WIDTH)))

    def __repr__(self) -> str:
        return f"<Explanation {self.algorithm}: value {show(self.value)}, best {self.best}>"

    def _repr_svg_(self) -> str:
        return self.svg()

    @abstractmethod
    def scene(self, step: int | None) -> Scene: ...

    @abstractmethod
    def summary(self) -> str: ...

    @abstractmethod
    def step_lines(self, number: int, step: Step) -> list[Line]: ...

    @abstractmethod
    def json_fields(self) -> dict[str, Any]:
        """What this kind of search adds to the JSON."""

    def closing_lines(self, width: int) -> list[Line]:
        return [[Span(self.summary(), "bold")]]

    def figure(self, step: int | None, most_nodes: float) -> Figure:
        if step is None:
            caption = self.summary()
        else:
            step = in_range("The step", step, 0, len(self.steps))
            caption = f"Step {step} of {len(self.steps)}. {self.steps[step - 1]}" if step else ""
        scene = self.scene(step)
        return Figure(
            sketch(self.nodes[0], scene, most_nodes), self.title, caption, scene.line_name
        )

    def tree_lines(self, step: int | None, width: int, full: bool = False) -> list[Line]:
        return terminal.draw(self.figure(step, math.inf if full else MOST_TEXT_NODES).root, width)

    def report(self, width: int, brief: bool = False, full: bool = False) -> Iterator[Line]:
        yield from ([Span(self.title, "bold")], [], *self.tree_lines(None, width, full), [])
        if not brief:
            shown = self.steps if full else self.steps[:MOST_TEXT_STEPS]
            for number, step in enumerate(shown, 1):
                yield from self.step_lines(number, step)
            if more := len(self.steps) - len(shown):
                yield [Span(f"... and {more:,} more steps, which --full prints.", "dim")]
            yield []
        yield from self.closing_lines(width)

    def json_pieces(self, **more: Any) -> Iterator[str]:
        fields = {
            "algorithm": self.algorithm,
            "value": self.value,
            "best": self.best,
            "leaves_read": self.leaves_read,
            "title": self.title,
            "summary": self.summary(),
            **self.json_fields(),
            **more,
            "nodes": map(_node_json, self.nodes),
            "steps": map(_step_json, self.steps),
        }
        return json_pieces("explain", fields)


def _node_json(node: Node) -> dict[str, Any]:
    value = None if node.children else node.value
    return {
        "id": node.id,
        "name": node.name,
        "label": node.label,
        "player": node.player,
        "children": [child.id for child in node.children],
        "probability": node.probability,
        "value": value,
        "shown": None if value is None else show(value),
    }


def _step_json(step: Step) -> dict[str, Any]:
    return {
        "kind": step.kind,
        "node": step.node.id,
        "player": step.player,
        "alpha": finite(step.alpha),
        "beta": finite(step.beta),
        "value": step.value,
        "bound": step.bound,
        "shown": None if step.value is None else show_bound(step.value, step.bound),
        "shown_window": None if step.alpha is None else [show(step.alpha), show(step.beta)],
        "sentence": step.sentence,
        **step.details(),
    }
