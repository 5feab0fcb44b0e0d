"""Adds to the site the files outside docs/ that the pages link to."""

import re
from pathlib import Path

from mkdocs.structure.files import File

ROOT = Path(__file__).parents[1]


def on_files(files, config):
    pages = {
        name: (ROOT / name).read_text("utf-8").replace("](docs/", "](")
        for name in ("CHANGELOG.md", "CONTRIBUTING.md")
    }
    for path in sorted(ROOT.glob("examples/*.py")):
        pages[f"examples/{path.stem}.md"] = (
            f"# {path.name}\n\n```python\n{path.read_text('utf-8')}```"
        )
    for name, content in pages.items():
        files.append(File.generated(config, name, content=content))


def on_page_markdown(markdown, **_):
    markdown = re.sub(r"\]\(\.\./(examples/\w+)\.py", r"](\1.md", markdown)
    markdown = re.sub(r"\]\(\.\./(?=CHANGELOG|CONTRIBUTING)", "](", markdown)
    # Only GitHub needs a bar to be escaped within a table's code.
    return re.sub(r"(?m)^\|.*", lambda row: row[0].replace("\\|", "|"), markdown)
