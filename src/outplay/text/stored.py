"""outplay's own JSON files, each of which names its format and its version."""

import json
import math
import re
from dataclasses import dataclass
from typing import Any

from outplay.errors import InputError
from outplay.text.names import shown
from outplay.text.typography import DOUBLE_QUOTES, plain_typography

# A curly quote ends a string only where JSON's syntax goes on, since a name may hold one.
_STRING_OR_SYNTAX = re.compile(
    rf"""(?P<plain> "(?:[^"\\]++|\\.)*+"? )
    | [{DOUBLE_QUOTES}] (?P<curly> (?: \\. | [^"\\{DOUBLE_QUOTES}]++
                                     | ["{DOUBLE_QUOTES}] (?!\s*+[:,\]}}]) )*+ ) .?
    | [^"{DOUBLE_QUOTES}]+""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPED_QUOTE = re.compile(rf"(\\\\)|\\[{DOUBLE_QUOTES}]")


def json_in(text: str) -> Any:
    """Raises `JSONDecodeError`. Strings keep their own characters."""
    try:
        return _loads(text)
    except json.JSONDecodeError:
        if text.isascii():
            raise
    return _loads(_STRING_OR_SYNTAX.sub(_plain, text))


def _loads(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError:
        raise
    except RecursionError:
        raise json.JSONDecodeError("Brackets are nested too deeply", text, 0) from None
    except ValueError:
        raise json.JSONDecodeError("A number has too many digits", text, 0) from None


def _plain(part: re.Match[str]) -> str:
    if part["curly"] is None:
        return part["plain"] or plain_typography(part[0])
    inside = _ESCAPED_QUOTE.sub(lambda escape: escape[1] or r"\"", part["curly"])
    return f'"{inside}"'


@dataclass(frozen=True)
class StoredFormat:
    name: str
    version: int
    what: str
    """Such as "a saved game"."""
    advice: str = ""
    """What to do about a file that is something else."""
    newest: int | None = None
    """A later version, which is written only where a file needs what it adds."""

    @property
    def header(self) -> dict[str, Any]:
        return {"format": self.name, "version": self.version}

    def header_for(self, needs_newest: bool) -> dict[str, Any]:
        return self.header | ({"version": self.newest} if needs_newest else {})

    def read(self, text: str, source: object) -> dict[str, Any]:
        try:
            content = json_in(text)
        except json.JSONDecodeError as error:
            cause = f"line {error.lineno} is not JSON ({error.msg.removesuffix(' at')})"
            raise self.foreign(source, cause) from None
        return self.checked(content, source)

    def checked(self, content: Any, source: object) -> dict[str, Any]:
        if not isinstance(content, dict) or content.get("format") != self.name:
            raise self.foreign(source, f'it lacks "format": "{self.name}"')
        if (version := content.get("version")) is None:
            raise self.foreign(source, f'it lacks "version": {self.version}')
        known = range(self.version, (self.newest or self.version) + 1)
        if version not in (*known, *map(str, known)):
            raise InputError(
                f"{source} is {self.what} of version {shown(version)}, and this outplay reads "
                f"version {known[-1]}. Upgrade outplay."
            )
        return content

    def foreign(self, source: object, cause: str) -> InputError:
        return InputError(f"{source} is not {self.what}: {cause}. {self.advice}".rstrip())


def finite(data: Any) -> Any:
    """JSON has no infinity: it is written as the text "inf" or "-inf"."""
    if isinstance(data, float):
        return data if math.isfinite(data) else str(data)
    if isinstance(data, dict):
        return {key: finite(value) for key, value in data.items()}
    return [finite(item) for item in data] if isinstance(data, list | tuple) else data
