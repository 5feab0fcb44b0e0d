"""The command `uci`."""

from outplay.cli.engines.serving import commands, write


def uci() -> None:
    """Be a chess engine for an interface that speaks UCI."""
    from outplay.protocols.uci.server import Server

    Server(write).serve(commands())
