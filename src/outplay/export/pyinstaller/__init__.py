"""PyInstaller finds its hook for outplay here, by an entry point."""

import os


def hook_folders() -> list[str]:
    return [os.path.dirname(__file__)]
