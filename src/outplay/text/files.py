"""Reading a file within a limit, and replacing one safely."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice

from outplay.errors import InputError
from outplay.text.decoding import decode
from outplay.text.names import nearest
from outplay.text.typography import unquoted, visible

MAX_FILE_BYTES = 16 * 2**20
_NEIGHBOURS_COMPARED = 1000
_PIECE = 2**14


def named_path(text: str) -> str:
    """The file that is meant, where no shell has taken off its quotes or expanded its `~`."""
    return (
        text
        if "\0" in text or os.path.exists(text)
        else os.path.expanduser(unquoted(visible(text)))
    )


def read_text(path: str | os.PathLike[str], max_bytes: int = MAX_FILE_BYTES) -> str:
    """A file's text, whatever its encoding, with `\\n` between lines."""
    return decode(read_limited(path, max_bytes), str(path))


def read_limited(path: str | os.PathLike[str], max_bytes: int = MAX_FILE_BYTES) -> bytes:
    try:
        with open(path, "rb") as file:
            # In pieces, since `read` sets aside all that it is asked for.
            pieces = iter(lambda: file.read(_PIECE), b"")
            data = b"".join(islice(pieces, max_bytes // _PIECE + 1))
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from error
    if len(data) > max_bytes:
        raise InputError(f"{path} is larger than {max_bytes:,} bytes, the limit.")
    return data


def unreadable(path: str | os.PathLike[str], error: OSError | ValueError) -> InputError:
    if not isinstance(error, OSError):
        return InputError(f"Cannot read {os.fspath(path)!r:.200}: no file can have that name.")
    hint = file_suggestion(path) if isinstance(error, FileNotFoundError) else ""
    return InputError(f"Cannot read {path}: {error.strerror}. {hint}".rstrip())


def file_suggestion(missing: str | os.PathLike[str]) -> str:
    """A sentence that names the most similar file in the same folder, if one is similar."""
    folder, name = os.path.split(missing)
    try:
        with os.scandir(os.path.expanduser(folder or os.curdir)) as entries:
            names = [entry.name for entry in islice(entries, _NEIGHBOURS_COMPARED)]
    except (OSError, ValueError):
        return ""
    # With its extension left out, a name may fit a game, its network and its saved files alike.
    found = sorted(each for each in names if os.path.splitext(each)[0] == name)[:4]
    found = found or [nearest(name, names, likeness=0.8) or name]
    paths = " or ".join(os.path.join(folder, each) for each in found)
    return "" if name in found else f"Did you mean {paths}?"


def is_stream(path: str | os.PathLike[str]) -> bool:
    """Such as a pipe, /dev/null or /dev/stdout, which can be written to but not replaced."""
    is_special = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
    return is_special or os.path.abspath(path).startswith(("/dev/std", "/dev/fd/"))


def replace_file(path: str | os.PathLike[str], content: str | bytes) -> None:
    """At every moment the file is whole: either as it was, or as it is to be."""
    import tempfile

    from boltons.fileutils import atomic_save

    data = content.encode(errors="replace") if isinstance(content, str) else content
    target = os.path.realpath(path)
    try:
        if is_stream(path):
            with open(path, "ab") as stream:
                stream.write(data)
            return
        with (
            _ctrl_c_postponed(),
            tempfile.TemporaryDirectory(prefix=".outplay-", dir=os.path.dirname(target)) as folder,
            ExitStack() as closing,
            atomic_save(target, part_file=os.path.join(folder, "draft")) as file,
        ):
            closing.callback(file.close)  # on a full disk, or Windows cannot remove the folder
            file.write(data)
    except OSError as error:
        # On Windows an open file cannot be replaced, and boltons then gives no cause.
        cause = error.strerror or "another program may have it open"
        raise InputError(f"Cannot write {path}: {cause}.") from error


@contextmanager
def _ctrl_c_postponed() -> Iterator[None]:
    """Or it could leave a draft behind. A signal mask would not do: any thread may take it."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    caught = []
    signal.signal(signal.SIGINT, lambda *arguments: caught.append(arguments))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if caught:
            handler(*caught[0])
