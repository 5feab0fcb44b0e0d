"""Rules that run as Python: callbacks, and the replay of a call that compiled rules gave up."""
