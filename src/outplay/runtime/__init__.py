"""Where searches run: threads, deadlines, Ctrl-C, watchdogs, other processes and Dask."""
