"""Why rules do not compile."""

import linecache
import os
import traceback
from pathlib import Path
from typing import NamedTuple

STRICT = "OUTPLAY_RAISE_COMPILER_BUGS"
"""The environment variable that tests and fuzzers set, so that no fallback hides a bug."""


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


class Unsupported(Exception):
    """A construct outside the whitelist, and a way to write it that is inside."""

    can_wait = True
    """Whether the rest may be compiled, so that only a search that gets here runs as Python."""
    hook: str | None = None
    """The one in the table of rules that got here, if that is known."""

    def __init__(self, construct: str, advice: str, place: Place | None = None) -> None:
        super().__init__(construct)
        self.construct = construct
        self.advice = advice
        self.place = place

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.construct, self.advice, self.place), vars(self)

    def about(self, name: str, place: Place | None) -> "Unsupported":
        """Say which data it is, and where the rules read it."""
        name = name if " " in name else f"`{name}`"
        named = self.construct.replace("data that", f"{name}, which")
        self.construct = named if name in named else f"{named}, in {name}"
        self.place = place
        return self

    def __str__(self) -> str:
        if self.place is None:
            return f"cannot compile {self.construct}.\n  To compile it: {self.advice}."
        text = linecache.getline(*self.place).strip()
        quoted = f"\n    {text}" if text else ""
        return (
            f"{self.place}: cannot compile {self.construct}.{quoted}\n"
            f"  To compile it: {self.advice}."
        )


class Randomness(Unsupported):
    """A random number, on which the rules may depend."""


class NoSource(Unsupported):
    """A function whose text cannot be found."""


class CompilerBug(Unsupported):
    """An exception in the compiler itself. It must cost the user speed, and not the answer."""

    @classmethod
    def of(cls, error: Exception) -> "CompilerBug":
        if os.environ.get(STRICT):
            raise error
        last = traceback.extract_tb(error.__traceback__)[-1]
        where = "/".join(Path(last.filename).parts[-2:])
        return cls(
            f"{type(error).__name__} at {where}:{last.lineno}: {error}",
            f"please report it, with the traceback that you get with {STRICT}=1",
        )

    def __str__(self) -> str:
        return (
            f"This is a bug in outplay's compiler, and no fault of your rules ({self.construct}).\n"
            f"  {self.advice[0].upper()}{self.advice[1:]}."
        )


USE_NUMBERS = "use numbers, and tuples, lists or NumPy arrays of numbers"
USE_PLAIN_DATA = (
    "use numbers, strings, None, Enums, the built-in containers, or classes of your own"
)
