"""Work in other processes and on other machines: what matches and searches have in common."""
