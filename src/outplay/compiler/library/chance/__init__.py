"""Random draws and shuffles."""
