"""Where Python meets machine code: structs, the table of rules, the cache. All unsafe work."""
