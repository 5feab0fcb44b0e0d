"""`outplay bandit`."""

import re
import sys
from typing import Annotated

import typer

from outplay.cli.common import JsonOption
from outplay.cli.outputs import OutputFile, OverwriteOption
from outplay.errors import InputError


def bandit(
    arms: Annotated[
        str, typer.Option(metavar="P1,P2,...", help="The chance that each machine pays 1.")
    ] = "0.9,0.8,0.5",
    pulls: Annotated[int, typer.Option(metavar="N", help="Pulls for each strategy.")] = 10_000,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeat a run.")] = None,
    exploration: Annotated[
        float, typer.Option(metavar="C", show_default="1.41", help="The weight of UCB1's bonus.")
    ] = 2**0.5,
    epsilon: Annotated[
        float, typer.Option(metavar="E", help="How often epsilon-greedy explores.")
    ] = 0.1,
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help="Plot the regret, as SVG, PNG or PDF.")
    ] = None,
    overwrite: OverwriteOption = False,
    json: JsonOption = False,
) -> None:
    """Watch UCB1 play slot machines. Greedy, epsilon-greedy and Thompson sampling play too."""
    from outplay import explain
    from outplay.cli.explain.output import progress
    from outplay.explain.pictures.saving import plot_format

    if plot is not None:
        plot_format(plot)
    picture = None if plot is None else OutputFile(plot, "bandit", overwrite)
    with progress("Pulling") as report:
        result = explain.bandit(
            _read_arms(arms),
            pulls=pulls,
            seed=seed,
            exploration=exploration,
            epsilon=epsilon,
            on_progress=report,
        )
    if picture:
        picture.write(result.chart().render(plot_format(picture.path)))
        print(f"Wrote {plot}.", file=sys.stderr)
    print(result.to_json() if json else result)


def _read_arms(text: str) -> list[float]:
    from outplay.explain.trees.numerals import read_probability
    from outplay.explain.wording import quoted
    from outplay.text import plain_typography

    chances = []
    for number, word in enumerate(re.findall(r"[^\s,;\[\]()]+", plain_typography(text)), 1):
        try:
            chance = read_probability(word)
        except ValueError:
            chance = None
        if chance is None or chance > 1:
            raise InputError(
                f"Arm {number} of --arms is {quoted(word)}, but must be a probability from 0 to 1, "
                "such as 0.9, 9/10 or 90%."
            )
        chances.append(chance)
    return chances
