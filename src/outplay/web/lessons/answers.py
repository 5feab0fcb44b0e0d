"""What the routes answer, for /openapi.json. docs/explain/json.md says what each key means."""

from typing import Literal

from pydantic import BaseModel, Field

Number = float | Literal["inf", "-inf"]
Value = Number | list[Number]
Bound = Literal["exact", "at_least", "at_most"]


class TreeText(BaseModel):
    tree: str


class PracticeTree(TreeText):
    seed: int


class Start(BaseModel):
    moves: list[str] = Field(description="Outcomes of chance that lead to a position which fits.")
    depth: int | None = Field(description="The depth for `search`. Null if even 1 is too deep.")
    is_duel: bool = Field(description="Whether `search` can take a `table`.")


class TreeNode(BaseModel):
    id: int
    name: str
    label: str
    player: str | None
    children: list[int]
    probability: float | None
    value: Value | None
    shown: str | None


class TableEntry(BaseModel):
    value: Number
    bound: Bound
    shown: str
    depth: int
    node: int
    row: int


class NodeRecord(BaseModel):
    node: int
    visits: int
    mean: Number | None
    shown: str


class ComparedChild(NodeRecord):
    index: Number
    shown_index: str


class Step(BaseModel):
    node: int
    player: str | None
    alpha: Number | None
    beta: Number | None
    value: Value | None
    bound: Bound | None
    shown: str | None
    shown_window: list[str] | None
    sentence: str


class SearchStep(Step):
    """Which of the optional keys a step has depends on its kind."""

    kind: Literal["enter", "read", "update", "cut", "return", "probe", "store"]
    child: int | None = None
    is_best: bool | None = None
    skipped: list[int] | None = None
    best: int | None = None
    depth: int | None = None
    outcome: Literal["miss", "too_shallow", "too_weak", "cut"] | None = None
    entry: TableEntry | None = None
    is_mistake: bool | None = None


class UctStep(Step):
    """Which of the optional keys a step has depends on its kind."""

    kind: Literal["select", "expand", "playout", "backup", "choose"]
    iteration: int
    child: int | None = None
    children: list[ComparedChild] | None = None
    payoff_range: list[float] | None = None
    added: list[int] | None = None
    plies: int | None = None
    first_moves: list[str] | None = None
    path: list[NodeRecord] | None = None


class SearchOutcome(BaseModel):
    title: str
    summary: str
    value: Value
    best: int | None
    leaves_read: list[Value]


class Explained(SearchOutcome):
    format: Literal["outplay.explain"]
    version: Literal[1]
    algorithm: Literal["alphabeta", "minimax", "expectiminimax", "maxn", "uct"]
    nodes: list[TreeNode]


class Conventions(BaseModel):
    strict: bool
    right_to_left: bool
    fail_hard: bool


class ExplainedSearch(Explained):
    conventions: Conventions
    table: Literal["correct", "faulty"] | None
    pruned: list[str]
    cuts: int
    beside: SearchOutcome | None
    steps: list[SearchStep]


class UctSettings(BaseModel):
    simulations: int
    exploration: float
    expand_after: int
    final_move: Literal["visits", "mean"]
    seed: int


class ExplainedUct(Explained):
    settings: UctSettings
    steps: list[UctStep]


class Marking(BaseModel):
    correct: bool
    sentence: str
    node: str | None = Field(description="The name of the node with the first mistake.")
    step: int | None = Field(description="The step of the search that shows it, from 1.")


class Beliefs(BaseModel):
    pulls: list[int]
    means: list[float | None]
    indexes: list[Number]


class Pull(Beliefs):
    arm: int
    reward: int
    regret: float
    sentence: str


class StrategyRun(BaseModel):
    pulls: list[int]
    regret: float
    curve: list[float]


class BanditSettings(BaseModel):
    seed: int
    exploration: float
    epsilon: float


class ExplainedBandit(Beliefs):
    format: Literal["outplay.bandit"]
    version: Literal[1]
    arms: list[float]
    settings: BanditSettings
    regret: float
    bound: Number
    strategies: dict[str, StrategyRun]
    checkpoints: list[int]
    bound_curve: list[Number]
    snapshots: list[Beliefs]
    steps: list[Pull]
