"""The formats in which a plot can be saved."""

from importlib.util import find_spec
from os import PathLike
from pathlib import Path

from outplay.errors import InputError

PLOT_FORMATS = ("svg", "png", "pdf")


def can_plot() -> bool:
    return find_spec("matplotlib") is not None


def plot_format(path: str | PathLike[str]) -> str:
    """The format that this file's name asks for, if it can be drawn."""
    file_format = Path(path).suffix.lower().lstrip(".")
    if file_format not in PLOT_FORMATS:
        raise InputError(f"Cannot plot to {path}: the name must end in .svg, .png or .pdf.")
    if not can_plot():
        raise InputError("A plot needs Matplotlib: pip install 'outplay[plot]'.")
    return file_format
