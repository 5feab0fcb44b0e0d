"""A balance report as its user gets it: with its text, its page and its JSON."""

import dataclasses
import os
from typing import Any

from outplay.playtesting import page, summary
from outplay.playtesting.report import Report
from outplay.text import replace_file


@dataclasses.dataclass(frozen=True)
class Balance(Report):
    def as_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    def as_html(self) -> str:
        """One self-contained page, with charts."""
        return page.whole(self)

    def write_html(self, path: str | os.PathLike[str]) -> None:
        replace_file(path, self.as_html())

    def __str__(self) -> str:
        return summary.as_text(self)

    def _repr_html_(self) -> str:
        return page.fragment(self)
