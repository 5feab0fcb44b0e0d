"""A plot of how a network gained strength."""

import io

from outplay.explain.pictures import palette
from outplay.networks.network import Check, Network


def as_plot(network: Network, file_format: str) -> bytes:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "outplay", "text.parse_math": False}):
        figure = Figure(figsize=(7.2, 4), layout="constrained")
        axes = figure.add_subplot(title=f"Training on {network.subject.name}")
        axes.plot(*zip(Check(0, 0), *network.history.curve, strict=True), "o-", color=palette.BLUE)
        axes.set_xlabel("games of self-play")
        axes.set_ylabel("Elo since the start, with a small search")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="#e6e9ee")
        metadata = {"Date": None} if file_format == "svg" else None
        figure.savefig(output := io.BytesIO(), format=file_format, dpi=200, metadata=metadata)
    return output.getvalue()
