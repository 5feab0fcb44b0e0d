"""The disk cache of machine code.

An entry's name is a digest of all that went into it, so it cannot be stale. Its contents carry a
checksum, so a damaged one is a miss. It appears by an atomic rename, so processes need no lock.
"""

import contextlib
import functools
import glob
import hashlib
import logging
import os
import tempfile
from pathlib import Path

import platformdirs

from outplay.native.machine_code import target_description

FORMAT = b"outplay cache 1\n"
MAX_ENTRIES = 2000
PACKAGE = Path(__file__).parent.parent
SHIPPED = PACKAGE / "native" / "ir"
"""The entries that the build makes. They hold on every machine."""
_SUFFIX = ".outplay"


def folder() -> Path:
    return Path(os.environ.get("OUTPLAY_CACHE_DIR") or platformdirs.user_cache_dir("outplay"))


def digest(*ingredients: str | bytes) -> str:
    whole = hashlib.sha256()
    for part in ingredients:
        whole.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return whole.hexdigest()[:40]


def sources(*patterns: str) -> list[bytes]:
    """Of outplay's own files. A frozen application has none."""
    found = (glob.glob(each, root_dir=PACKAGE, recursive=True) for each in patterns)
    names = (name for each in found for name in each)
    in_order = sorted(name.replace(os.sep, "/") for name in names if "__pycache__" not in name)
    return [(PACKAGE / name).read_bytes() for name in in_order]


def key_for(*ingredients: str | bytes) -> str:
    """For an entry that holds only on this kind of machine."""
    return digest(FORMAT, target_description(), *ingredients)


def read(key: str, elsewhere: Path | None = None) -> bytes | None:
    path = (elsewhere or folder()) / f"{key}{_SUFFIX}"
    try:
        data = path.read_bytes()
    except OSError:
        return None
    start = len(_header(key, b""))
    if data[:start] != _header(key, data[start:]):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)  # the entries that go unused are the ones to be dropped
    return data[start:]


def write(key: str, payload: bytes, elsewhere: Path | None = None) -> None:
    """Save an entry if that is possible. Without a cache, everything still works."""
    home, (name, content) = elsewhere or folder(), as_file(key, payload)
    try:
        home.mkdir(parents=True, exist_ok=True)
        handle, partial = tempfile.mkstemp(dir=home, prefix="partial-", suffix=_SUFFIX)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(content)
            os.chmod(partial, 0o644)  # a cache that one user warms may serve others, read-only
            os.replace(partial, home / name)
        finally:
            Path(partial).unlink(missing_ok=True)
    except OSError as error:
        if not elsewhere:
            _report_unwritable(home, error.strerror)
    else:
        _drop_oldest(home)


def as_file(key: str, payload: bytes) -> tuple[str, bytes]:
    """The name and the content of an entry."""
    return f"{key}{_SUFFIX}", _header(key, payload) + payload


def _header(key: str, payload: bytes) -> bytes:
    return FORMAT + hashlib.sha256(key.encode() + payload).digest()


def _drop_oldest(home: Path) -> None:
    with contextlib.suppress(OSError):
        names = [name for name in os.listdir(home) if name.endswith(_SUFFIX)]
        if len(names) > MAX_ENTRIES:
            entries = sorted(map(home.joinpath, names), key=lambda entry: entry.stat().st_mtime)
            for entry in entries[: len(entries) - MAX_ENTRIES * 3 // 4]:
                entry.unlink(missing_ok=True)


@functools.cache
def _report_unwritable(home: Path, reason: str) -> None:
    logging.getLogger("outplay").warning(
        f"outplay: cannot save compiled code in {home} ({reason}), so each run compiles again. "
        "Set OUTPLAY_CACHE_DIR to a folder that can be written."
    )
