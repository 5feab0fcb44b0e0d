"""Runs outplay in a process of its own, as a user would, or in this one, which is far quicker."""

import contextlib
import gc
import io
import json
import logging
import os
import subprocess
import sys

import pytest

from outplay.cli import app
from tests.support.shared import ROOT


def start(*arguments, python=("-m", "outplay"), cwd=ROOT, **environment):
    return subprocess.Popen(
        [sys.executable, *python, *map(str, arguments)],
        cwd=cwd,
        env=os.environ
        | {"PYTHONIOENCODING": "utf-8"}
        | {k: str(v) for k, v in environment.items()},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


def finish(process, typed=""):
    try:
        out, err = process.communicate(typed, timeout=300)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def run(*arguments, typed="", **options):
    return finish(start(*arguments, **options), typed)


def run_json(*arguments, **options):
    return _json_of(run(*arguments, "--json", **options))


def call(*arguments, typed="", cwd=ROOT):
    """As `run`, in this process. Each command also needs a test that gives it one of its own."""
    given = typed if isinstance(typed, bytes) else typed.encode()
    streams = {
        name: io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="\n", write_through=True)
        for name, data in (("stdin", given), ("stdout", b""), ("stderr", b""))
    }
    words, notices = ["outplay", *map(str, arguments)], logging.getLogger("outplay")
    with pytest.MonkeyPatch.context() as patch, contextlib.chdir(cwd):
        for name, value in {**streams, "argv": words}.items():
            patch.setattr(sys, name, value)
        # The program sets up its logger and its heap for good, which other tests must not inherit.
        patch.setattr(notices, "handlers", [])
        patch.setattr(notices, "propagate", True)
        patch.setattr(gc, "freeze", lambda: None)
        level = notices.level
        try:
            with pytest.raises(SystemExit) as ending:
                app.main()
        finally:
            notices.setLevel(level)
    out, err = (streams[name].buffer.getvalue().decode() for name in ("stdout", "stderr"))
    return subprocess.CompletedProcess(words, ending.value.code, out, err)


def call_json(*arguments, **options):
    return _json_of(call(*arguments, "--json", **options))


def _json_of(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
