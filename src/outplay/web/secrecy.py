"""What a stateless server needs for a game that is dealt, or in which players choose at once.

The client carries the deal and the moves, sealed. A *ticket* is the sealed deal, together with whom
it is for: one seat, or the host, who may see everything.
"""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any

from outplay.contract import hooks
from outplay.contract.hidden.witnessing import seen_text
from outplay.errors import InputError
from outplay.web.sealing import MARK, Sealer
from outplay.web.serving.failures import Refusal

FORBIDDEN = 403


@dataclass(frozen=True)
class Step:
    """One move. All copies of a game share what has been worked out about it."""

    before: Any
    move: Any
    sent: str
    seen: dict[int | None, str] = field(default_factory=dict)

    def seen_by(self, viewer: int | None) -> str:
        if viewer not in self.seen:
            self.seen[viewer] = seen_text(self.before, self.move, viewer)
        return self.seen[viewer]


@dataclass(frozen=True)
class Secrecy:
    sealer: Sealer
    start: bytes
    """Names the game and its options, so that a ticket opens no other."""
    deal: int
    seat: int | None
    """None for the host."""
    has_secrets: bool
    steps: tuple[Step, ...] = ()
    line: bytes = b""
    """A digest of the moves so far, so that a sealed move fits only where it was made."""

    @classmethod
    def of(cls, sealer: Sealer, start: bytes, ticket: str, has_secrets: bool) -> "Secrecy":
        if (text := sealer.opened(ticket, start)) is None:
            raise InputError(
                "This deal is not one of this server's, for this game. It is damaged, or was "
                "sealed with another key."
            )
        deal, _, seat = text.partition(" ")
        return cls(sealer, start, int(deal), int(seat) if seat else None, has_secrets)

    def ticket(self, seat: int | None) -> str:
        return ticket_for(self.sealer, self.start, self.deal, seat)

    def _context(self, what: object) -> bytes:
        return self.start + self.line + f" {self.deal} {what}".encode()

    def sealed(self, text: str, what: object = "move") -> str:
        return self.sealer.sealed(text, self._context(what))

    def opened(self, sent: str, movers: Any, what: object = "move") -> str:
        """A seat may write out only its own moves. To try another's would show their hand."""
        if sent.startswith(MARK) and (text := self.sealer.opened(sent, self._context(what))):
            return text
        if sent.startswith(MARK):
            raise InputError("This sealed move belongs to another game, or to another place in it.")
        if self.has_secrets and self.seat is not None and list(movers) != [self.seat]:
            raise Refusal(
                FORBIDDEN,
                f"This deal is for player {self.seat}. Send others' moves sealed, as they came.",
            )
        return sent

    def then(self, before: Any, move: Any, text: str) -> "Secrecy":
        sent = self.sealed(text) if self.has_secrets else text
        line = hashlib.blake2b(self.line + text.encode(errors="replace"), digest_size=16).digest()
        step = Step(hooks.copy_of(before) if self.has_secrets else None, move, sent)
        return replace(self, steps=(*self.steps, step), line=line)

    def require_host(self, what: str) -> None:
        if self.has_secrets and self.seat is not None:
            raise Refusal(
                FORBIDDEN, f"This deal is for player {self.seat}, and only the host's can {what}."
            )

    def viewer(self, asked: int | None) -> int | None:
        if asked not in (None, self.seat) and self.has_secrets:
            self.require_host("show another's view")
        return self.seat if asked is None else asked


def ticket_for(sealer: Sealer, start: bytes, deal: int, seat: int | None) -> str:
    return sealer.sealed(f"{deal} {'' if seat is None else seat}", start)
