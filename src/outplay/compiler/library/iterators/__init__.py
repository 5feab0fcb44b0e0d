"""The functions that make, combine, sort and reduce iterables."""
