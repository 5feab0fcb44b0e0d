"""What the compiler knows of a value: its type, how that is inferred, and its layout."""
