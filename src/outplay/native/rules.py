"""The table of function pointers through which the engine sees any game.

The game's side keeps a stack of positions. The engine names a position by its ply, its distance
from the root, and a move by a 64-bit code.
"""

from collections.abc import Callable

from outplay.contract.hooks import CHANCE, MAX_MOVES, MAX_PLAYERS
from outplay.native.random import INCREMENT, MULTIPLIER
from outplay.native.structs import (
    Address,
    Array,
    Flag,
    Int8,
    Int32,
    Struct,
    address_of,
    shift_unsigned,
    struct,
)

MAX_PLY = 2000
"""How deep a search can go. Its recursion then still fits in a small thread's stack."""
MAX_PLAYOUT = 10_000
"""A playout that is longer counts as a draw."""
MOVE_STACK = 20 * MAX_MOVES
"""The moves of all positions on one line of play."""

OVER = -3
"""In place of a turn: the game has ended."""
NULL_MOVE = 1 - (1 << 63)
"""In place of a move in the trail."""
JOINT_MOVE = NULL_MOVE + 1
"""In the trail: the move of a turn of EVERYONE, which lies in `choices`."""
DEAL = NULL_MOVE + 2
"""At the start of the trail: the root's secrets were dealt afresh."""

TABLE = MAX_PLAYERS
"""As a holder of hidden items: the places that nobody sees."""
POOL = 16
"""An entry of `holders` is its pool's number times this, plus the holder's."""
NO_VIEWER = -1
MAX_REDEALS = 8

# Why a search cannot go on. From FIRST_CHECK up, the code names a check in compiled rules.
NO_FAULT = 0
STOPPED = 1
RULES_FAILED = 2
MET_CHANCE = 3
SUM_VARIES = 4
TOO_MANY_MOVES = 5
NO_DEAL = 6
DEAL_CHANGES_TURN = 7
FIRST_CHECK = 16

Hook = Callable[[Address, int, int, int], int]
FloatHook = Callable[[Address, int, int, int], float]


@struct
class Rules(Struct):
    """Each hook takes this table, a ply and two more integers. A hook that fails sets `fault`."""

    play_hook: Hook
    play_once_hook: Hook
    turn_hook: Hook
    moves_hook: Hook
    noisy_moves_hook: Hook
    prioritise_hook: Hook
    payoff_hook: FloatHook
    evaluate_hook: FloatHook
    key_hook: Hook
    repetition_key_hook: Hook
    playout_hook: Hook
    safe_moves_hook: Hook
    weigh_chance_hook: Hook
    priors_hook: Hook
    soonest_win_hook: FloatHook
    key_horizon_hook: FloatHook
    lowest_value_hook: FloatHook
    highest_value_hook: FloatHook
    symmetry_key_hook: Hook
    must_respond_hook: Hook
    is_quiet_hook: Hook
    move_index_hook: Hook
    null_move_hook: Hook
    describe_hook: Hook
    moves_of_hook: Hook
    play_all_hook: Hook
    deal_hook: Hook
    redeal_hook: Hook
    view_hook: Hook

    has_noisy_moves: bool
    has_priorities: bool
    has_evaluate: bool
    has_repetition: bool
    has_safe_moves: bool
    has_chance_weights: bool
    has_priors: bool
    has_soonest_win: bool
    has_key_horizon: bool
    has_value_bounds: bool
    has_symmetry: bool
    has_must_respond: bool
    has_quiet_moves: bool
    has_move_index: bool
    has_null_move: bool
    has_features: bool
    has_moves_of: bool
    has_secrets: bool
    has_could_hold: bool
    has_redeal: bool
    num_players: int
    lists_finished_games: bool
    """Whether `moves` may be asked of any position, and so may find none."""
    repeated_keys: Array[int]
    """Sorted: the repetition keys that have stood twice in the game, up to the root."""
    repeated_count: int

    max_ply: int
    """MAX_PLY, or less on a machine with a small stack."""
    last_start: int
    """The last place in the move stack from which any position's moves still fit."""
    move_stack: Array[int]
    priorities: Array[float]
    prior_visits: Array[float]
    features: Array[Int32]
    random_state: int
    met_chance: bool
    """Set by a playout that draws an outcome."""

    choices: Array[int]
    """For each place of the trail, MAX_PLAYERS codes: what each player chose there."""

    # The hidden items lie in slots, which are numbered through all the pools.
    arrangement: Array[int]
    """For each slot, the slot of the root whose item it is to get."""
    holders: Array[int]
    allowed: Array[int]
    """For the item in each slot, a bit for each holder who could have it."""
    luck_state: int
    """What the position's own generators draw from, and `outplay_redeal` too."""
    first_luck_state: int
    redeals: int
    redealt_for: Array[int]
    """The viewer of each redeal since the last deal."""

    stop: Flag
    fault: int
    # The moves from the root to a fault, and the call that failed, for Python to do again.
    trail: Array[int]
    movers: Array[Int8]
    """Who made each move of a playout's trail."""
    fault_ply: int
    fault_hook: int
    fault_argument: int
    playout_length: int

    # For the game's side alone.
    positions: Address
    constants: Address
    scratch: Address
    history: Address
    history_room: int

    def halted(self) -> bool:
        return self.stop | self.fault != 0

    def fail(self, fault: int) -> None:
        if self.fault == NO_FAULT:
            self.fault = fault

    def play(self, ply: int, move: int) -> None:
        """Put at `ply + 1` the position after this move."""
        self.trail[ply] = move
        self.play_hook(address_of(self), ply, move, 0)

    def play_once(self, ply: int, move: int) -> None:
        """As `play`, but it may use up the position at `ply`, unless that is the root."""
        self.trail[ply] = move
        self.play_once_hook(address_of(self), ply, move, 0)

    def null_move(self, ply: int) -> bool:
        """Put at `ply + 1` the position with the turn handed over, if the game allows that."""
        self.trail[ply] = NULL_MOVE
        return self.fault == NO_FAULT and self.null_move_hook(address_of(self), ply, 0, 0) != 0

    def choose(self, ply: int, player: int, move: int) -> None:
        self.choices[ply * MAX_PLAYERS + player] = move

    def play_all(self, ply: int, keeps: bool) -> None:
        """As `play`, or else `play_once`, with what each player has been said to `choose`."""
        self.trail[ply] = JOINT_MOVE
        if self.fault == NO_FAULT:
            self.play_all_hook(address_of(self), ply, ply, 1 if keeps else 0)

    def deal(self, asker: int) -> int:
        """Put at ply 1 the root with its hidden items in `arrangement`, and return their number.

        It fills in `holders`, and for a player who asks, `allowed` for each item that they do not
        see. The caller has set `luck_state`.
        """
        self.trail[0], self.redeals, self.first_luck_state = DEAL, 0, self.luck_state
        return self.deal_hook(address_of(self), 0, asker, 0) if self.fault == NO_FAULT else 0

    def redeal(self, viewer: int) -> None:
        """The game's own `outplay_redeal`, at ply 1."""
        if self.fault == NO_FAULT:
            self.redealt_for[self.redeals] = viewer
            self.redeals += 1
            self.redeal_hook(address_of(self), 1, viewer, 0)

    def view(self, ply: int, viewer: int) -> int:
        """A key for what this player alone sees. For NO_VIEWER, one for what all of them see."""
        return self.view_hook(address_of(self), ply, viewer, 0) if self.fault == NO_FAULT else 0

    def turn(self, ply: int) -> int:
        """A player, CHANCE, EVERYONE or OVER. After a fault it is OVER, so searches unwind."""
        if self.fault == NO_FAULT:
            turn = self.turn_hook(address_of(self), ply, 0, 0)
            if self.fault == NO_FAULT:
                return turn
        return OVER

    def player(self, ply: int) -> int:
        """As `turn`, for a search that cannot handle chance."""
        turn = self.turn(ply)
        if turn == CHANCE:
            self.fail(MET_CHANCE)
            return OVER
        return turn

    def moves(self, ply: int, start: int) -> int:
        """Write the moves to `move_stack[start:]`, and return where they end.

        An outcome of chance whose weight is zero is left out. This may overwrite `priorities`.
        """
        if not self.has_room(start):
            return start
        return start + self.moves_hook(address_of(self), ply, start, 0)

    def moves_of(self, ply: int, start: int, player: int) -> int:
        if not self.has_room(start):
            return start
        return start + self.moves_of_hook(address_of(self), ply, start, player)

    def noisy_moves(self, ply: int, start: int) -> int:
        if not self.has_room(start):
            return start
        return start + self.noisy_moves_hook(address_of(self), ply, start, 0)

    def safe_moves(self, ply: int, start: int) -> int:
        if not self.has_room(start):
            return start
        return start + self.safe_moves_hook(address_of(self), ply, start, 0)

    def has_room(self, start: int) -> bool:
        if start > self.last_start:
            self.fail(TOO_MANY_MOVES)
        return self.fault == NO_FAULT

    def prioritise(self, ply: int, start: int, end: int) -> None:
        """Write to `priorities` the priority of each move in this part of the move stack."""
        if self.fault == NO_FAULT:
            self.prioritise_hook(address_of(self), ply, start, end)

    def weigh_chance(self, ply: int, start: int, end: int) -> None:
        """Write to `priorities` the relative probability of each of these outcomes."""
        if self.has_chance_weights and self.fault == NO_FAULT:
            self.weigh_chance_hook(address_of(self), ply, start, end)
        else:
            for place in range(start, end):
                self.priorities[place] = 1.0

    def priors(self, ply: int, start: int, end: int) -> None:
        """Write each move's supposed wins to `priorities`, and its visits to `prior_visits`."""
        if self.fault == NO_FAULT:
            self.priors_hook(address_of(self), ply, start, end)

    def describe(self, ply: int, player: int) -> None:
        """Write to `features` the count of the game's `outplay_features`, and then those."""
        self.features[0] = 0
        if self.fault == NO_FAULT:
            self.describe_hook(address_of(self), ply, player, 0)

    def must_respond(self, ply: int) -> bool:
        can_ask = self.has_must_respond and self.fault == NO_FAULT
        return can_ask and self.must_respond_hook(address_of(self), ply, 0, 0) != 0

    def is_quiet(self, ply: int, move: int) -> bool:
        can_ask = self.has_quiet_moves and self.fault == NO_FAULT
        return can_ask and self.is_quiet_hook(address_of(self), ply, move, 0) != 0

    def move_index(self, ply: int, move: int) -> int:
        """Below MOVE_INDEXES, or -1. It depends on the move alone, so any ply in use will do."""
        if self.fault != NO_FAULT:
            return -1
        return self.move_index_hook(address_of(self), ply, move, 0)

    def soonest_win(self, ply: int, player: int) -> float:
        if self.fault != NO_FAULT:
            return 0.0
        return self.soonest_win_hook(address_of(self), ply, player, 0)

    def is_past_key_horizon(self, ply: int, player: int, plies: int) -> bool:
        """Whether a result so far ahead may differ in another position with this one's key."""
        can_ask = self.has_key_horizon and self.fault == NO_FAULT
        return can_ask and plies > self.key_horizon_hook(address_of(self), ply, player, 0)

    def lowest_value(self, ply: int, player: int) -> float:
        if self.fault != NO_FAULT:
            return 0.0
        return self.lowest_value_hook(address_of(self), ply, player, 0)

    def highest_value(self, ply: int, player: int) -> float:
        if self.fault != NO_FAULT:
            return 0.0
        return self.highest_value_hook(address_of(self), ply, player, 0)

    def payoff(self, ply: int, player: int) -> float:
        if self.fault != NO_FAULT:
            return 0.0
        return self.payoff_hook(address_of(self), ply, player, 0)

    def evaluate(self, ply: int, player: int) -> float:
        if self.fault != NO_FAULT:
            return 0.0
        return self.evaluate_hook(address_of(self), ply, player, 0)

    def key(self, ply: int) -> int:
        if self.fault != NO_FAULT:
            return 0
        return self.key_hook(address_of(self), ply, 0, 0)

    def repetition_key(self, ply: int) -> int:
        if self.fault != NO_FAULT:
            return 0
        return self.repetition_key_hook(address_of(self), ply, 0, 0)

    def is_threefold(self, ply: int) -> bool:
        """Whether the unfinished position at `ply` is a draw, having stood twice in the game."""
        if not self.repeated_count:
            return False
        key, low, high = self.repetition_key(ply), 0, self.repeated_count - 1
        while low < high:
            middle = (low + high) >> 1
            if self.repeated_keys[middle] < key:
                low = middle + 1
            else:
                high = middle
        return self.repeated_keys[low] == key

    def symmetry_key(self, ply: int) -> int:
        if self.fault != NO_FAULT:
            return 0
        return self.symmetry_key_hook(address_of(self), ply, 0, 0)

    def playout(self, ply: int) -> int:
        """Play on from the unfinished position at `ply`, in place, and return its last turn.

        It draws the outcomes of chance, and ends early after MAX_PLAYOUT moves. Its moves lie in
        `trail` and `movers` from `ply` on, `playout_length` of them; Python rules note them only
        if `has_move_index`. The caller reads the payoffs, then sets `playout_length` back to zero.
        """
        return self.short_playout(ply, MAX_PLAYOUT)

    def short_playout(self, ply: int, most_moves: int) -> int:
        """As `playout`, with a lower limit."""
        if self.fault != NO_FAULT:
            return OVER
        return self.playout_hook(address_of(self), ply, 0, most_moves)

    def random_below(self, count: int) -> int:
        self.random_state = self.random_state * MULTIPLIER + INCREMENT
        return shift_unsigned(shift_unsigned(self.random_state, 32) * count, 32)

    def random_fraction(self) -> float:
        self.random_state = self.random_state * MULTIPLIER + INCREMENT
        return shift_unsigned(self.random_state, 11) * 2.0**-53
