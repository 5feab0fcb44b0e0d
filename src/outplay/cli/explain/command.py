"""`outplay explain`."""

from dataclasses import dataclass

from outplay.cli.explain.options import ExplainOptions

# A flat list may start with a negative leaf, which would pass for an option.
SETTINGS = {"ignore_unknown_options": True}


@dataclass
class ExplainCommand(ExplainOptions):
    """Watch minimax, alpha-beta or UCT search, step by step.

    For example: outplay explain '[[3,5],[1,9]]'
    """

    def __post_init__(self) -> None:
        from outplay.cli.explain.running import run

        run(self)
