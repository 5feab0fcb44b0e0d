"""How one search is to go, and the value that it gives to a position of which nothing is known."""

from dataclasses import dataclass

from outplay.bots.probing import Kind
from outplay.compiler.driver.payoff_range import PayoffRange


@dataclass(frozen=True, kw_only=True)
class Plan:
    estimates: bool = True
    """Whether to use the game's `evaluate`, if it has one."""
    quiescence: bool = True
    strict_depth: bool = False
    """Whether the table must leave the value exactly what it is at that depth without one."""
    prunes_root: bool = True
    """If not, every root move gets its exact value."""
    samples: int | None = None
    seed: int | None = None
    star: int = 2
    best_reply: bool = False
    trusts_seen_payoffs: bool = False
    """Whether `safe_moves` may take the best and worst payoffs yet seen for a win and a loss."""
    first_of_ties: bool = False
    """Whether max-n, having proven a move, should look for an earlier one that is as good."""


def draw_value(kind: Kind, payoff_range: PayoffRange | None) -> float:
    """An equal share of the payoffs. For a lone player, it is halfway from worst to best."""
    seen, known = kind.payoffs, payoff_range or kind.payoffs
    if kind.players > 1 and seen:
        return (seen.mean_sum if seen.sum_varies else seen.lowest_sum) / kind.players
    if kind.players == 1 and payoff_range and payoff_range.lowest == payoff_range.highest:
        return payoff_range.lowest - 1  # a puzzle that ends only when it is solved
    return (known.lowest + known.highest) / 2 if known else 0.0
