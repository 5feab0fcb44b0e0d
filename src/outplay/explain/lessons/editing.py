"""One change to a typed tree, made at a node of its picture. The result is text again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import Any, Literal

from outplay.errors import InputError, OutplayError
from outplay.explain.lessons.writing import as_outline, in_brackets
from outplay.explain.trees.brackets import BracketReader
from outplay.explain.trees.drafts import Draft, Source
from outplay.explain.trees.nodes import Node
from outplay.explain.trees.reading import read_plan
from outplay.explain.values import Value
from outplay.explain.wording import quoted
from outplay.text import plain_typography

Action = Literal["value", "name", "add", "remove"]


def edit(
    tree: str,
    node: int,
    action: Action,
    text: str = "",
    *,
    root: str | None = None,
    branching: int | Sequence[int] | None = None,
    depth: int | None = None,
    quiescence: bool = False,
) -> str:
    """`node` is an id in the tree that a search with the same keywords has. Comments are dropped.

    "value" and "name" set the node's to `text`. "add" gives it another child. A change below a
    shared node is a change to each of its copies, and a node that takes another's name becomes it.
    """
    plan, depth = read_plan(
        tree, root=root, branching=branching, depth=depth, quiescence=quiescence
    )
    nodes = plan.unfold(depth, quiescence).nodes
    if not 0 <= node < len(nodes):
        raise InputError(f"The tree has no node {node}: its ids are 0 to {len(nodes) - 1}.")
    editor = _Editor(plan.root, has_horizon=depth is not None)
    if action == "value":
        editor.body(editor.find(nodes[node])).value = _read_value(text)
    elif action == "name":
        editor.rename(nodes[node], text)
    elif action == "add":
        editor.add(nodes[node])
    else:
        editor.remove(nodes[node])
    first_line, _, rest = plan.source.text[plan.root.offset or 0 :].strip().partition("\n")
    was_outline = branching is None and bool(rest) and not {"[", "{"} & set(first_line)
    return _written(editor.result(), was_outline)


class _Editor:
    def __init__(self, root: Draft, has_horizon: bool) -> None:
        self.root, self.has_horizon = root, has_horizon
        named = {draft.label: draft for draft in _walk(root) if not draft.is_reference}
        self.targets = {draft: named[draft.label] for draft in _walk(root) if draft.is_reference}

    def body(self, draft: Draft) -> Draft:
        """Where a shared node is written out."""
        return self.targets.get(draft, draft)

    def find(self, node: Node) -> Draft:
        """Standing pat is no node of the text: it stands for its parent's estimate."""
        if node.parent is None:
            return self.root
        above = self.find(node.parent)
        below = self.body(above).children
        if node.parent.depth == 0:
            below = [above, *(child for child in below if child.noisy)]
        return below[node.parent.children.index(node)]

    def rename(self, node: Node, name: str) -> None:
        draft = self.body(self.find(node))
        name = Source("The name").label(" ".join(plain_typography(name).split()), None)
        if not name and draft in self.targets.values():
            raise InputError(f"{node} is shared, so it needs a name.")
        written = (each for each in _walk(self.root) if not each.is_reference and each is not draft)
        namesakes = [each for each in written if name and each.label == name]
        if len(namesakes) == 1 and name != draft.label:
            self.share(draft, namesakes[0], node)
        draft.label = name

    def share(self, draft: Draft, other: Draft, node: Node) -> None:
        """It becomes that other node, as a second use of a name does in a typed tree."""
        seen, waiting = {other}, [other]
        while waiting:
            below = {self.body(child) for child in waiting.pop().children} - seen
            seen |= below
            waiting += below
        if draft in seen or draft is self.root:
            raise InputError(
                f"{node} cannot be {other.label} too: one of them lies below the other."
            )
        self.targets = {ref: other if at is draft else at for ref, at in self.targets.items()}
        self.targets[draft] = other
        draft.children, draft.value, draft.player = [], None, None

    def add(self, node: Node) -> None:
        """The new leaf starts with its neighbour's value, which is sure to be of the right kind."""
        draft = self.body(self.find(node))
        draft.children.append(Draft(value=self.last_value(draft)))
        if len(draft.children) == 1 and not self.has_horizon:
            draft.value = None
        if weights := [child.weight for child in draft.children if child.weight]:
            draft.children[-1].weight = min(weights)
            _share_out(draft.children)

    def remove(self, node: Node) -> None:
        if node.parent is None or (node.parent.parent is None and len(self.root.children) == 1):
            raise InputError("The root, and one child of it, must stay.")
        draft, above = self.find(node), self.body(self.find(node.parent))
        if draft not in above.children:
            raise InputError(f"Standing pat is always a choice. Remove {node.parent} instead.")
        if len(above.children) == 1:
            above.player = None
            above.value = self.last_value(draft) if above.value is None else above.value
        above.children.remove(draft)
        _share_out(above.children)

    def last_value(self, draft: Draft) -> Value:
        while (draft := self.body(draft)).children:
            draft = draft.children[-1]
        return draft.value

    def result(self) -> Draft:
        """If a shared node has lost the place where it was written out, it gets another."""
        kept, written = set(_walk(self.root)), set[Draft]()

        def copy(draft: Draft) -> Draft:
            target = self.body(draft)
            if target in written or (target is not draft and target in kept):
                return replace(draft, label=target.label, value=None, children=[])
            written.add(target)
            player, children = draft.player or target.player, [*map(copy, target.children)]
            return replace(
                target, weight=draft.weight, noisy=draft.noisy, player=player, children=children
            )

        return copy(self.root)


def _walk(draft: Draft) -> Iterator[Draft]:
    yield draft
    for child in draft.children:
        yield from _walk(child)


def _share_out(outcomes: list[Draft]) -> None:
    """The outcomes keep their proportions, and sum to 1. Whole-number odds need no change."""
    weights = [outcome.weight for outcome in outcomes if outcome.weight is not None]
    if not any(weights) or not all(isinstance(weight, int) for weight in weights):
        for outcome, weight in zip(outcomes, weights, strict=False):
            outcome.weight = _simplest(weight / sum(weights)) if any(weights) else None


def _simplest(share: float) -> float:
    return float(Fraction(share).limit_denominator(10**9))


def _read_value(text: str) -> Value:
    source = Source("The value", plain_typography(text))
    items = BracketReader(source, 0, len(source.text)).items()
    if len(items) != 1 or items[0].value is None or items[0].label:
        raise InputError(
            f"Cannot read {quoted(text)} as one value, such as 3, -2.5, 1/3, inf or (4, 0, 1)."
        )
    return items[0].value


def _written(root: Draft, was_outline: bool) -> str:
    """Text counts only if it reads back as the same tree: a name may clash with a notation."""
    for is_outline in (was_outline, not was_outline):
        if is_outline:
            _name_inner_nodes(root)
        text = as_outline(root) if is_outline else in_brackets(root)
        try:
            if _facts(read_plan(text)[0].root) == _facts(root):
                return text
        except OutplayError:
            continue
    raise InputError("The changed tree cannot be written out with these names. Edit its text.")


def _name_inner_nodes(root: Draft) -> None:
    used = {draft.label for draft in _walk(root)}
    names = (name for number in count(1) if (name := f"N{number}") not in used)
    for draft in _walk(root):
        if draft.children and not draft.label:
            draft.label = next(names)


def _facts(root: Draft) -> list[tuple[Any, ...]]:
    return [(d.label, d.value, d.player, d.weight, d.noisy, len(d.children)) for d in _walk(root)]
