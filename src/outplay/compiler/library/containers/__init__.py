"""The methods of lists, dicts, sets and their kin in the standard library."""
