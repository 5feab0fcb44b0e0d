"""All that needs Numba, and so runs only in a build."""
