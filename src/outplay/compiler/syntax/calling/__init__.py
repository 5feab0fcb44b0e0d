"""Calls to the rules' own functions: arguments, closures, recursion and caches."""
