"""The Go Text Protocol, version 2, as specified by Gunnar Farnebäck (2002)."""
