"""What a notebook shows of positions, results and reports. All text is escaped."""

import io
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.text import Text

_PRE = '<pre style="line-height: 1.3; overflow-x: auto">{}</pre>'


def escape(text: str) -> str:
    import html  # slow to load, and seldom needed

    return html.escape(text)


def preformatted(text: str) -> str:
    return _PRE.format(escape(text))


def coloured(text: "Text") -> str:
    """In colours that can be read on a light theme and on a dark one."""
    from rich.console import Console
    from rich.terminal_theme import TerminalTheme

    grey = 128, 128, 128
    hues = [(214, 69, 65), (46, 150, 80), (190, 140, 0), (60, 125, 225), (175, 85, 200)]
    theme = TerminalTheme(grey, grey, [grey, *hues, (0, 155, 165), grey])
    console = Console(file=io.StringIO(), record=True, soft_wrap=True, force_jupyter=False)
    console.print(text, end="")
    return console.export_html(theme=theme, code_format=_PRE.format("{code}"), inline_styles=True)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><thead>{line('th', heads)}</thead><tbody>{body}</tbody></table>"


class ShownAsText:
    """For a report whose `str` is what the terminal shows."""

    def _repr_html_(self) -> str:
        return preformatted(str(self))
