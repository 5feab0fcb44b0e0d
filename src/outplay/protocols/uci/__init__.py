"""The Universal Chess Interface, as described by Stefan Meyer-Kahlen (2006)."""
