"""A network's file is safetensors: the weights, and a header with JSON that describes them."""

import json
import os
import zlib
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from outplay.errors import InputError
from outplay.text import read_limited
from outplay.text.stored import StoredFormat, json_in

FORMAT = StoredFormat("outplay.network", 1, "a network", "`outplay train` makes one.", newest=3)
MAX_BYTES = 24 * 2**20
_IMPLIED_BY_VERSION_1 = {"activation": "crelu"}
_LENGTH_BYTES = 8


def pack(description: dict[str, Any], tensors: dict[str, Any]) -> bytes:
    texts = {key: json.dumps(value, separators=(",", ":")) for key, value in description.items()}
    header = {key: str(value) for key, value in FORMAT.header_for(True).items()}
    in_rows = {name: np.ascontiguousarray(each) for name, each in tensors.items()}
    data = safetensors.numpy.save(in_rows, texts | header | {"checksum": _checksum(texts, tensors)})
    # The library writes the metadata in a new order each time.
    end = _header_end(data)
    in_order = json.dumps(
        json.loads(data[_LENGTH_BYTES:end]), separators=(",", ":"), sort_keys=True
    )
    return data[:_LENGTH_BYTES] + in_order.encode().ljust(end - _LENGTH_BYTES) + data[end:]


def _header_end(data: bytes) -> int:
    return _LENGTH_BYTES + int.from_bytes(data[:_LENGTH_BYTES], "little")


def read(path: str | os.PathLike[str]) -> tuple[dict[str, Any], dict[str, Any]]:
    data = read_limited(path, MAX_BYTES)
    if data.startswith(b"version https://git-lfs"):
        raise FORMAT.foreign(path, "it is a pointer of Git LFS, so run `git lfs pull`")
    # The library gives a header only for a path, which may be a pipe that has now been read.
    try:
        header = json_in(data[_LENGTH_BYTES : _header_end(data)].decode()).get("__metadata__")
    except (ValueError, AttributeError):
        raise FORMAT.foreign(path, "it is not a whole safetensors file") from None
    own = FORMAT.checked(header, path)
    try:
        tensors = {name: array.copy() for name, array in safetensors.numpy.load(data).items()}
        texts = {key: own[key] for key in own.keys() - FORMAT.header.keys() - {"checksum"}}
        if _checksum(texts, tensors) != own.get("checksum"):
            raise damaged(path, "its checksum is wrong")
        implied = _IMPLIED_BY_VERSION_1 if str(own["version"]) == "1" else {}
        return implied | {key: json_in(text) for key, text in texts.items()}, tensors
    except InputError:
        raise
    except (SafetensorError, KeyError, ValueError):
        raise damaged(
            path, "it is cut short, or its contents are not what its header says"
        ) from None


def damaged(path: str | os.PathLike[str], cause: str) -> InputError:
    return InputError(f"The network {path} is damaged: {cause}. Copy it again, or train another.")


def _checksum(texts: dict[str, str], tensors: dict[str, Any]) -> str:
    parts = [texts[key].encode(errors="replace") for key in sorted(texts)]
    parts += [tensors[name].tobytes() for name in sorted(tensors)]
    return f"{zlib.crc32(b''.join(parts)):08x}"
