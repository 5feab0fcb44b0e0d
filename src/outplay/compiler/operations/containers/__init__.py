"""Making and changing lists, strings, buffers, sets and dicts."""
