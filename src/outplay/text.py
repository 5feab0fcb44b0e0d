"""The one way that outplay reads text that people wrote: files, and names that may be misspelt."""

import codecs
import difflib
import inspect
from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any, TypeVar

from outplay.errors import InputError

T = TypeVar("T")

MAX_FILE_BYTES = 64 * 2**20

# UTF-32's marks begin with UTF-16's, so they come first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_TYPOGRAPHY = str.maketrans(
    {
        "\N{MINUS SIGN}": "-",
        "\N{EN DASH}": "-",
        "\N{LEFT SINGLE QUOTATION MARK}": "'",
        "\N{RIGHT SINGLE QUOTATION MARK}": "'",
        "\N{LEFT DOUBLE QUOTATION MARK}": '"',
        "\N{RIGHT DOUBLE QUOTATION MARK}": '"',
        "\N{NO-BREAK SPACE}": " ",
        "\N{NARROW NO-BREAK SPACE}": " ",
        "\N{ZERO WIDTH SPACE}": None,
        "\N{ZERO WIDTH NO-BREAK SPACE}": None,
    }
)


def read_text(path: str | PathLike[str], max_bytes: int = MAX_FILE_BYTES) -> str:
    """A file's text, whatever its encoding, with `\\n` between lines."""
    return decode(read_limited(path, max_bytes), str(path))


def read_limited(path: str | PathLike[str], max_bytes: int) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > max_bytes:
        raise InputError(f"{path} is larger than {max_bytes:,} bytes, the limit.")
    return data


def decode(data: bytes, source: str) -> str:
    """Bytes as text, with `\\n` between lines. `source` names them in an error."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        raise InputError(f"{source} is not text: byte {error.start} cannot be decoded.") from None
    if "\0" in text:
        raise InputError(f"{source} is not text: it holds a zero byte.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if b"\0" in data[:2]:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def plain_typography(text: str) -> str:
    """Undo what a word processor does to minus signs, quotes and spaces."""
    return text.translate(_TYPOGRAPHY)


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence to follow "unknown name": the nearest one, or else all of them."""
    names = {choice.lower(): choice for choice in known}
    for nearest in difflib.get_close_matches(name.lower(), names, n=1):
        return f"Did you mean {names[nearest]!r}?"
    return f"Choose from: {', '.join(names.values())}." if names else "There are none."


def construct(factory: Callable[..., T], name: str, options: dict[str, Any]) -> T:
    """Call the factory, having checked that it takes these options and needs no others."""
    parameters = inspect.signature(factory).parameters.values()
    named = {p.name: p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    options = {key.replace("-", "_"): value for key, value in options.items()}
    if not any(p.kind is p.VAR_KEYWORD for p in parameters):
        for key in options:
            if key not in named:
                raise InputError(f"{name} has no option {key!r}. {suggestion(key, named)}")
    for key, parameter in named.items():
        if parameter.default is parameter.empty and key not in options:
            raise InputError(f"{name} needs the option {key!r}: add :{key}=VALUE.")
    return factory(**options)
