"""The engine protocols, UCI and GTP: outplay as an engine, and other engines as bots."""
