"""What any route needs of the server: a port, guards, limits, threads and failures."""
