"""The folder that `export` writes. It keeps a list of its files, and replaces only those."""

import contextlib
import hashlib
import json
from pathlib import Path, PurePosixPath

from outplay.cli.outputs import ADVICE, OutputFile
from outplay.errors import InputError
from outplay.text import read_limited, read_text
from outplay.text.stored import StoredFormat

LIST = "outplay-export.json"
FORMAT = StoredFormat("outplay.export", 1, "the list of an export's files")
_LARGEST = 2**28


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class ExportFolder:
    """Make it before the work, so that a bad name costs none."""

    def __init__(self, path: str, overwrite: bool) -> None:
        self._path, self._overwrite = Path(path).expanduser(), overwrite
        self._earlier: dict[str, list[str]] = {}
        """The digests that each file may have. An export that was cut short leaves two."""
        try:
            self._read_list()
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot use the folder {path}: {getattr(error, 'strerror', error)}."
            ) from None
        self._require_unedited(list(self._earlier))

    def _read_list(self) -> None:
        if not self._path.exists():
            return
        if not self._path.is_dir():
            raise InputError(f"{self._path} is a file, and an export is a folder.")
        with contextlib.suppress(InputError):
            listed = FORMAT.read(read_text(self._path / LIST), self._path / LIST).get("files")
            if isinstance(listed, dict) and all(isinstance(x, list) for x in listed.values()):
                self._earlier = {name: listed[name] for name in listed if self._is_inside(name)}
                return
        if any(self._path.iterdir()) and not self._overwrite:
            raise InputError(
                f"{self._path} is not empty, and is no earlier export. "
                f"It has been left as it is. {ADVICE}"
            )

    def _is_inside(self, name: str) -> bool:
        return (self._path / PurePosixPath(name)).resolve().is_relative_to(self._path.resolve())

    def _is_own(self, name: str) -> bool:
        path = self._path / name
        return path.is_file() and _digest(read_limited(path, _LARGEST)) in self._earlier.get(
            name, ()
        )

    def _require_unedited(self, names: list[str]) -> None:
        for name in () if self._overwrite else names:
            if (self._path / name).exists() and not self._is_own(name):
                raise InputError(
                    f"{self._path / name} has been edited, or is not from an export, so the folder "
                    f"has been left as it is. {ADVICE}"
                )

    def write(self, files: dict[str, bytes]) -> None:
        self._require_unedited(list(files))
        new = {name: [_digest(content)] for name, content in sorted(files.items())}
        stale = [name for name in self._earlier if name not in new and self._is_own(name)]
        self._write_list({x: [*self._earlier.get(x, ()), *new.get(x, ())] for x in [*new, *stale]})
        for name, content in files.items():
            self._write(name, content)
        for name in stale:
            (self._path / name).unlink()
            for folder in Path(name).parents[:-1]:
                with contextlib.suppress(OSError):
                    (self._path / folder).rmdir()
        self._write_list(new)

    def _write_list(self, digests: dict[str, list[str]]) -> None:
        self._write(LIST, f"{json.dumps({**FORMAT.header, 'files': digests}, indent=2)}\n".encode())

    def _write(self, name: str, content: bytes) -> None:
        path = self._path / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder {path.parent}: {error.strerror}.") from None
        OutputFile(str(path), "export", is_own=lambda _: True).write(content)
