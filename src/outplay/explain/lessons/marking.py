"""Marking an answer: the first mistake in the order of the search, and its reason."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Protocol

from outplay.errors import InputError
from outplay.explain.algorithms.alphabeta import alphabeta
from outplay.explain.algorithms.conventions import Conventions
from outplay.explain.algorithms.minimax import minimax
from outplay.explain.algorithms.steps import Cut, Read, Return, Step, Update
from outplay.explain.algorithms.table import Probe, Table
from outplay.explain.lessons.answers import Claim, read_claims, read_pruned
from outplay.explain.trees.drafts import CHANCE, MAX, MIN
from outplay.explain.trees.nodes import Node, Tree
from outplay.explain.values import Value, plain, show, show_bound
from outplay.explain.wording import counted, listed

_ROUNDING = 0.00501
"""An average may be given to two decimal places."""


@dataclass(frozen=True)
class Marking:
    """The verdict on an answer. It is true if the answer is right."""

    correct: bool
    sentence: str
    node: str | None = None
    """Where the first mistake is."""
    step: int | None = None
    """The step of the search that shows it, counting from 1."""

    def __bool__(self) -> bool:
        return self.correct

    def __str__(self) -> str:
        return self.sentence


class Searched(Protocol):
    """The search that an answer is marked against."""

    tree: Tree
    algorithm: str
    conventions: Conventions
    table: Table | None
    steps: list[Step]
    pruned: list[str]


def mark(
    search: Searched,
    pruned: str | Iterable[str | float] | None,
    values: str | Mapping[str, Any] | Sequence[Any] | None,
) -> Marking:
    if pruned is None and values is None:
        raise InputError("Give an answer to mark: the pruned leaves, the nodes' values, or both.")
    mistakes: list[Marking] = []
    praise = []
    if pruned is not None:
        leaves = read_pruned(search.tree, pruned)
        mistakes += islice(_pruning_mistakes(search, leaves), 1)
        verb = "are" if len(leaves) > 1 else "is"
        praise.append(f"{listed(search.pruned) or 'nothing'} {verb} pruned")
    if values is not None:
        claims = read_claims(search.tree, values)
        mistakes += islice(_value_mistakes(search, claims), 1)
        left = [s.node for s in search.steps if isinstance(s, Return) and s.node not in claims]
        unanswered = f" (you gave none for {listed(left)})" if left else ""
        verb = "are" if len(claims) > 1 else "is"
        praise.append(f"{counted(len(claims), 'value')} {verb} right{unanswered}")
    if mistakes:
        return min(mistakes, key=lambda mistake: mistake.step or 0)
    return Marking(True, f"Correct: {', and '.join(praise)}.")


def _mistake(number: int, node: Node, reason: str) -> Marking:
    return Marking(False, f"First mistake, at step {number}: {reason}", node.name, number)


def _skipped(step: Step) -> Iterator[Node]:
    for top in step.skipped if isinstance(step, Cut | Probe) else ():
        yield from top.subtree()


def _pruning_mistakes(search: Searched, claimed: set[Node]) -> Iterator[Marking]:
    for number, step in enumerate(search.steps, 1):
        if isinstance(step, Read) and step.node in claimed:
            reason = f"you pruned {step.node}, but it is read. {_why_read(search, number, claimed)}"
            yield _mistake(number, step.node, reason + _other_convention(search, claimed))
        for node in _skipped(step):
            if not node.children and node not in claimed:
                reason = f"you read {node}, but it is pruned. {step.sentence}"
                yield _mistake(number, node, reason + _other_convention(search, claimed))


def _why_read(search: Searched, number: int, claimed: set[Node]) -> str:
    """Look back to the last moment at which a cut could have skipped this leaf."""
    if search.algorithm != "alphabeta":
        return "Only alpha-beta prunes; this algorithm reads every leaf."
    leaf = search.steps[number - 1].node
    update = next((s for s in reversed(search.steps[:number]) if isinstance(s, Update)), None)
    if update is None:
        return "It is the first leaf, and nothing can be pruned before a value is known."
    node, alpha, beta = update.node, show(update.alpha), show(update.beta)
    branch = leaf
    while branch.parent and branch.parent is not node:
        branch = branch.parent
    if not claimed.issuperset(branch.leaves()):
        return f"It is the first leaf below {branch}, and a cut can come only after a first child."
    if update.alpha == update.beta:
        return f"At {node}, alpha and beta are both {alpha}, and a strict cut needs alpha > beta."
    return (
        f"After {update.child}, {node} has alpha = {alpha} and beta = {beta}. "
        f"Alpha is still below beta, so {branch} could change the result."
    )


def _other_convention(search: Searched, claimed: set[Node]) -> str:
    """A hint, if the answer is right by the rules of another course."""
    if search.algorithm != "alphabeta" or search.table:
        return ""
    ours, root = search.conventions, search.tree.root
    tests = {False: "with cuts at alpha >= beta", True: "with strict cuts (--strict)"}
    orders = {False: "from left to right", True: "from right to left (--right-to-left)"}
    for other, name in (
        (replace(ours, strict=not ours.strict), tests[not ours.strict]),
        (replace(ours, right_to_left=not ours.right_to_left), orders[not ours.right_to_left]),
    ):
        read = {step.node for step in alphabeta(root, other) if isinstance(step, Read)}
        if claimed == set(root.leaves()) - read:
            return f" Your answer would be right {name}."
    return ""


def _value_mistakes(search: Searched, claims: dict[Node, Claim]) -> Iterator[Marking]:
    slack = _ROUNDING if search.tree.has_chance else 0
    for number, step in enumerate(search.steps, 1):
        claim = claims.get(step.node)
        if claim and isinstance(step, Read | Return) and not _agrees(claim, step, slack):
            yours, ours = show_bound(*claim), show_bound(step.value, step.bound)
            reason = f"you gave {yours} for {step.node}, but the search finds {ours}."
            yield _mistake(
                number, step.node, f"{reason} {_why_value(search, number, claim)}".strip()
            )
        for node in _skipped(step):
            if node in claims:
                reason = f"you gave a value for {node}, but it is never visited. {step.sentence}"
                yield _mistake(number, node, reason)


def _agrees(claim: Claim, step: Step, slack: float) -> bool:
    """A bound on an exact value is true, so it passes."""
    is_true = claim.bound is None or step.bound in (claim.bound, "exact")
    return is_true and _is_near(claim.value, plain(step.value), slack)


def _is_near(given: Value, right: Value, slack: float) -> bool:
    if isinstance(given, tuple) and isinstance(right, tuple) and len(given) == len(right):
        return all(_is_near(a, b, slack) for a, b in zip(given, right, strict=True))
    if isinstance(given, tuple) or isinstance(right, tuple):
        return False
    return math.isclose(given, right, abs_tol=slack) or show(given) == show(right)


def _why_value(search: Searched, number: int, claim: Claim) -> str:
    step = search.steps[number - 1]
    if not isinstance(step, Return):
        return ""
    node = step.node
    own = [earlier for earlier in search.steps[:number] if earlier.node is node]
    updates = [earlier for earlier in own if isinstance(earlier, Update)]
    offers = listed([show_bound(u.score, u.score_bound) for u in updates], most=10)
    if node.player == CHANCE:
        terms = " + ".join(f"{show(u.child.probability)} x {show(u.score)}" for u in updates[:10])
        return f"Chance takes the average: {terms}{' + ...' * (len(updates) > 10)}."
    aim = {MAX: "the highest", MIN: "the lowest"}.get(node.player or "", "the best for itself")
    reasons = [f"{node.player} takes {aim} of what its children give: {offers}."] if updates else []
    reasons += [earlier.sentence for earlier in own if any(_skipped(earlier))]
    if step.found is not None and step.found != step.value:
        reasons.append(step.sentence)
    if step.bound != "exact":
        *_, last = minimax(node, search.conventions)
        if _is_near(claim.value, plain(last.value), 0):
            reasons.append(f"{show(last.value)} is the true value, but alpha-beta never learns it.")
    return " ".join(reasons)
