"""Each route calls `outplay.explain` in one of the server's slots, and answers with its JSON."""

import dataclasses
import json
import re
import threading
from collections.abc import Callable, Iterable
from typing import Any

from fastapi import APIRouter, Request, Response

from outplay import explain
from outplay.errors import InputError
from outplay.explain.algorithms.uct_steps import Select
from outplay.explain.lessons import editing
from outplay.explain.options import checked_seed
from outplay.explain.trees.games import DEFAULT_DEPTH
from outplay.web import positions
from outplay.web.lessons import answers, limits, requests, starts
from outplay.web.lessons.limits import Budget
from outplay.web.schemas import PositionRequest
from outplay.web.serving import work

STARTS_KEPT = 50
"""Each page of a lesson asks for that of every game."""

_SOURCE = {"tree", *PositionRequest.model_fields}
# `explain` words its advice for the command line, whose flags mean nothing here.
_FLAGS = re.compile(r" \(--(?:strict|right-to-left)\)(?=\.$)|(?<=such as )--branching ")

router = APIRouter(prefix="/api/explain")


@router.post("/search", response_model=answers.ExplainedSearch)
async def explain_search(request: Request, body: requests.ExplainSearchRequest) -> Response:
    """Every step of minimax, alpha-beta or a relative, on a tree or on the top of a game."""

    def steps(budget: Budget) -> Iterable[str]:
        tree = _source(request, body, budget)
        if body.game is not None:
            limits.check_game(tree, body.depth or DEFAULT_DEPTH, body.quiescence, budget)
        options = body.model_dump(exclude={*_SOURCE, "table"})
        table, faulty = body.table == "correct", body.table == "faulty"
        return explain.search(tree, table=table, faulty_table=faulty, **options).json_pieces()

    return await _answer(request, steps, body.game)


@router.post("/uct", response_model=answers.ExplainedUct)
async def explain_uct(request: Request, body: requests.ExplainUctRequest) -> Response:
    """Every phase of every iteration of UCT, on a tree or a game."""

    def steps(budget: Budget) -> Iterable[str]:
        tree = _source(request, body, budget, body.simulations)
        search = explain.uct(tree, on_progress=budget, **body.model_dump(exclude=_SOURCE))
        limits.check_compared(sum(len(s.arms) for s in search.steps if isinstance(s, Select)))
        return search.json_pieces()

    return await _answer(request, steps, body.game)


@router.post("/start")
async def explain_start(request: Request, body: PositionRequest) -> answers.Start:
    """How to search this position of a game within a lesson's limits."""
    positions.entry_of(request, body.game)
    known, key = request.app.state.lesson_starts, body.model_dump_json()
    if key not in known:
        found = await work.quick(
            request,
            lambda stop: starts.start_of(positions.game_of(request, body, stop), Budget(stop)),
            is_long=True,
        )
        if len(known) >= STARTS_KEPT:
            return found
        known[key] = found
    start: answers.Start = known[key]
    return start


@router.post("/bandit", response_model=answers.ExplainedBandit)
async def explain_bandit(request: Request, body: requests.BanditRequest) -> Response:
    """UCB1 and three rivals on slot machines."""
    options = body.model_dump()
    return await _answer(
        request, lambda budget: [explain.bandit(on_progress=budget, **options).to_json()]
    )


@router.post("/practice", response_model=answers.PracticeTree)
async def explain_practice(request: Request, body: requests.PracticeRequest) -> Response:
    """A random tree in which alpha-beta makes at least one cut."""

    def made(_: Budget) -> Iterable[str]:
        seed = checked_seed(body.seed)
        tree = explain.practice(seed=seed, **body.model_dump(exclude={"seed"}))
        return [json.dumps({"tree": str(tree), "seed": seed})]

    return await _answer(request, made)


@router.post("/mark", response_model=answers.Marking)
async def explain_mark(request: Request, body: requests.MarkRequest) -> Response:
    """The first mistake in an answer: which leaves are pruned, what nodes are worth, or both."""

    def marked(_: Budget) -> Iterable[str]:
        limits.check_tree(body.tree, body.branching)
        search = explain.search(**body.model_dump(exclude={"pruned", "values"}))

        def name(node: int) -> str:
            if node >= len(search.nodes):
                raise InputError(f"The tree has no node {node}.")
            return search.nodes[node].name

        values = {name(given.node): given.value for given in body.values}
        if len(values) < len(body.values):
            raise InputError("`values` gives two values for one node.")
        pruned = None if body.pruned is None else [name(node) for node in set(body.pruned)]
        marking = search.mark(pruned=pruned, values=values or None)
        marking = dataclasses.replace(marking, sentence=_FLAGS.sub("", marking.sentence))
        return [json.dumps(dataclasses.asdict(marking))]

    return await _answer(request, marked)


@router.post("/edit", response_model=answers.TreeText)
async def explain_edit(request: Request, body: requests.EditRequest) -> Response:
    """A tree's text after one change. It needs no `branching`, and has lost its comments."""

    def edited(_: Budget) -> Iterable[str]:
        limits.check_tree(body.tree, body.branching)
        return [json.dumps({"tree": editing.edit(**body.model_dump())})]

    return await _answer(request, edited)


def _source(
    request: Request, body: requests.TreeOrGame, budget: Budget, simulations: int = 0
) -> Any:
    if body.tree is None:
        return positions.game_of(request, body, budget.stop)
    limits.check_tree(body.tree, body.branching, simulations)
    return body.tree


async def _answer(
    request: Request, write: Callable[[Budget], Iterable[str]], game: str | None = None
) -> Response:
    if game is not None:
        positions.entry_of(request, game)

    def job(stop: threading.Event) -> str:
        try:
            return limits.within_size(write(Budget(stop)))
        except InputError as error:
            raise InputError(_FLAGS.sub("", str(error))) from None

    return Response(await work.run(request, job), media_type="application/json")
