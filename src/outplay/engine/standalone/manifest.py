"""The constant data of an export. Each text, form or list in it is named by its offset."""

import ctypes

from outplay.engine.alphabeta.selective import Techniques
from outplay.engine.core.config import Config
from outplay.engine.core.skill import Skill
from outplay.engine.ismcts.config import Config as SecretConfig
from outplay.engine.mcts.config import Config as MctsConfig
from outplay.native.structs import Struct, struct

# The export's functions are numbered: first these, and then the hooks of each program.
PROBE, PERFT, UCT, MINIMAX, ALPHABETA, SELECTIVE, SOLVER, EXPECTIMAX, MAXN, ISMCTS = range(10)
NETWORK, CLOCK, REPORT, FIRST_HOOK = range(10, 14)

# The hooks that only an export has come after those of `Rules`. A level's shortlist comes last.
DESCRIBE, LABEL, PICTURE, VIEW_PICTURE, TEXT, VIEW, MOVER, RANKS, FIRST_SHORTLIST = range(9)

# What a bot does.
RANDOM, AUTO, LEVEL, DUEL, PRUNING, EACH_ALONE, SOLVE, SAMPLE = range(8)

NONE = -1
MAX_PLY = 256
"""A browser's stack ends at about 1,000 plies, and that of a phone's thread may be smaller."""
HISTORY_ROOM = 2**15


@struct
class Program(Struct):
    """The compiled rules of the game, or of a model that one of its levels searches."""

    rules: int
    """A `Rules` with all but its addresses."""
    first_hook: int
    checks: int
    """For each check, a word that names its text."""
    pool: int
    pool_size: int
    settings_size: int
    """How much of the end of the pool may differ from game to game."""
    size: int
    history_at: int
    arena_at: int
    """Where a position has the length of its history, and the header of its arena, or NONE."""
    heap: int
    loaded: int
    saved_arenas: int
    scratch_size: int
    most_moves: int
    move_room: int
    search_bytes: int

    starts: int
    start_count: int
    """For each deal, a word that names its first position, as `Position.save` leaves that.

    Its arena is at address zero. After it comes a count, and then where it holds addresses.
    """
    pools: int
    most_slots: int
    fields_form: int
    move_form: int
    label_form: int
    drawing_forms: int
    """A word for each hook from PICTURE to VIEW: its form, or zero if the export lacks it."""
    network: int
    """Its evaluator and its tables, in the same form as a first position. Zero for none."""
    network_bytes: int

    lowest: float
    highest: float
    margin: float
    learned_margin: float
    prefers_tree: bool
    """Whether the network does better with a tree search than with UCT."""
    has_plain_payoffs: bool
    declares_chance: bool
    counts_draws: bool
    is_selective: bool
    suits_solver: bool
    has_history: bool
    is_open: bool
    counts_past_the_end: bool


@struct
class Plan(Struct):
    """As in `bots/searchers/plan.py`, with zero for None."""

    depth: int
    nodes: int
    samples: int
    star: int
    config: Config
    skill: Skill
    techniques: Techniques
    leaps: bool
    evaluates: bool
    uses_network: bool
    quiescence: bool
    strict_depth: bool
    prunes_root: bool
    has_bounds: bool
    table: bool
    aspiration: bool
    best_reply: bool
    first_of_ties: bool


@struct
class Sampling(Struct):
    """The options of UCT."""

    config: MctsConfig
    selection: int
    leaf: int
    final_move: int
    rave: bool
    priors: bool
    secret_config: SecretConfig
    """For ISMCTS, whose evaluator takes the other config."""


@struct
class Bot(Struct):
    name: int
    is_level: bool
    kind: int
    search: int
    """For a DUEL: MINIMAX, or NONE for the alpha-beta that suits the game."""
    needs_rivalry: bool
    has_network: bool
    program: int
    shortlist: int
    """The hook that lists the moves to choose among, or NONE."""
    seconds: float
    """Negative if it was not given. The other limits are zero then."""
    depth: int
    nodes: int
    simulations: int
    plan: Plan
    plan_with_depth: Plan
    sampling: Sampling


@struct
class Manifest(Struct):
    pointer_size: int
    text_room: int
    programs: int
    program_count: int
    bots: int
    bot_count: int
    level_names: int
    bot_names: int
    hash_constants: int
    logarithms: int
    solver_share: float
    informed_solver_share: float
    forced_move_share: float
    simulations_a_move: int
    usual_samples: int
    probe_games: int
    probe_state: int


PROGRAM_BYTES, BOT_BYTES = ctypes.sizeof(Program), ctypes.sizeof(Bot)
