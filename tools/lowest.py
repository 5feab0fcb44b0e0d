"""Prints each dependency pinned to its floor, and what the tests at those versions need."""

import tomllib
from itertools import chain
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
extras = [each for name, each in project["optional-dependencies"].items() if name != "dev"]
for requirement in chain(project["dependencies"], *extras):
    if ">=" not in requirement:
        raise SystemExit(f"{requirement} has no floor.")
    print(requirement.replace(">=", "=="))
print("pytest", "pytest-timeout", sep="\n")
