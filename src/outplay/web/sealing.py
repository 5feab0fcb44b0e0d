"""Sealed text: a client carries it for the server, and can neither read it nor change it.

It is AES-SIV (RFC 5297), which is deterministic. So one move in one game is always the same text.
"""

import base64
import hashlib
import logging
import os
import secrets
from functools import cached_property
from pathlib import Path
from typing import Any

import platformdirs

from outplay.errors import InputError

KEY_VARIABLE = "OUTPLAY_SECRET_KEY"
LEAST_KEY_LENGTH = 32
MARK = "~1"
"""It starts each sealed text, and names this version of them."""
BLOCK = 32
"""Text is padded to a multiple of this, so that its length tells little."""


class Sealer:
    def __init__(self) -> None:
        self._given = os.environ.get(KEY_VARIABLE)
        if self._given is not None and len(self._given) < LEAST_KEY_LENGTH:
            raise InputError(f"{KEY_VARIABLE} must have at least {LEAST_KEY_LENGTH} characters.")

    @cached_property
    def _cipher(self) -> Any:
        from cryptography.hazmat.primitives.ciphers.aead import AESSIV  # most games need none

        return AESSIV(hashlib.sha512((self._given or _kept_key()).encode()).digest())

    def sealed(self, text: str, context: bytes) -> str:
        data = text.encode(errors="replace") + b"\1"
        sealed = self._cipher.encrypt(data + bytes(-len(data) % BLOCK), [context])
        return MARK + base64.urlsafe_b64encode(sealed).decode().rstrip("=")

    def opened(self, sealed: str, context: bytes) -> str | None:
        """None unless this server has sealed it, in this very context."""
        from cryptography.exceptions import InvalidTag

        try:
            data = base64.urlsafe_b64decode(sealed.strip().removeprefix(MARK) + "==")
            return str(self._cipher.decrypt(data, [context]).rstrip(b"\0")[:-1].decode())
        except (InvalidTag, ValueError):
            return None


def _kept_key() -> str:
    """It is made once, so that links and unfinished games outlive a restart."""
    path, key = Path(platformdirs.user_data_dir("outplay")) / "server-key", secrets.token_hex(32)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
                file.write(key)
        if len(kept := path.read_text().strip()) >= LEAST_KEY_LENGTH:
            return kept
        cause = "it is too short"
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged"
    logging.getLogger("outplay").warning(
        f"outplay: cannot keep a key in {path}: {cause}. Games with secrets will not outlive this "
        f"server, unless you set {KEY_VARIABLE}."
    )
    return key
