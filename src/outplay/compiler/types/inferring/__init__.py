"""Finds types from sample data, and widens them until they hold all that the rules make."""
