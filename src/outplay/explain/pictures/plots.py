"""Line plots, drawn by Matplotlib, which is an optional dependency."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal

from outplay.explain.pictures import palette
from outplay.explain.pictures.saving import can_plot, plot_format
from outplay.text import replace_file

_STROKES: tuple[dict[str, Any], ...] = (
    {"color": palette.BLUE, "marker": "o"},
    {"color": palette.ORANGE, "marker": "s"},
    {"color": palette.BEST, "marker": "^"},
    {"color": palette.PURPLE, "marker": "D"},
)
_LIMIT_STROKES: tuple[dict[str, Any], ...] = (
    {"color": palette.INK, "linestyle": "--", "linewidth": 1.2},
    {"color": palette.INK, "linestyle": ":", "linewidth": 1.6},
)
_MARKERS_ON_A_LINE = 10


@dataclass(frozen=True)
class Chart:
    title: str
    x_name: str
    y_name: str
    x: Sequence[float]
    lines: dict[str, Sequence[float]]
    limits: dict[str, Sequence[float]]
    """What theory says, drawn dashed."""
    logarithmic: Literal["x", "y"]
    y_top: float | None = None

    def render(self, file_format: str) -> bytes:
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        figure = Figure(figsize=(7.2, 4.2), layout="constrained")
        axes = figure.add_subplot(title=self.title, xlabel=self.x_name, ylabel=self.y_name)
        every = max(len(self.x) // _MARKERS_ON_A_LINE, 1)
        for (name, y), stroke in zip(self.lines.items(), _STROKES, strict=False):
            axes.plot(self.x, y, label=name, markevery=every, markersize=5, linewidth=2, **stroke)
        for (name, y), stroke in zip(self.limits.items(), _LIMIT_STROKES, strict=False):
            axes.plot(self.x, y, label=name, **stroke)
        if self.logarithmic == "x":
            axes.set_xscale("log")
            axes.set_ylim(0, self.y_top)
        else:
            axes.set_yscale("log")
            axes.set_xticks(self.x[::every])
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="#e6e9ee")
        axes.legend(loc="upper left", framealpha=0.9, edgecolor="none")
        output = io.BytesIO()
        # Text stays text, and the same chart gives the same file.
        with rc_context({"svg.fonttype": "none", "svg.hashsalt": "outplay"}):
            metadata = {"Date": None} if file_format == "svg" else None
            figure.savefig(output, format=file_format, dpi=200, metadata=metadata)
        return output.getvalue()


class Plottable:
    """A result that prints as a table, and draws itself in a notebook."""

    def chart(self) -> Chart:
        raise NotImplementedError

    def plot(self, path: str | PathLike[str]) -> None:
        """Save the plot as SVG, PNG or PDF, by the file's ending."""
        replace_file(path, self.chart().render(plot_format(path)))

    def _repr_svg_(self) -> str | None:
        return self.chart().render("svg").decode() if can_plot() else None
