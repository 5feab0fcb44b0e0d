import gc
import os
import signal
import tempfile

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
    database=None,
)
settings.load_profile("seeded")


def pytest_configure(config):
    # A background job starts with Ctrl-C ignored, and the tests of Ctrl-C would never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ["OUTPLAY_RAISE_COMPILER_BUGS"] = "1"
    os.environ["OUTPLAY_SECRET_KEY"] = "the key of the tests, and of no real server"
    # Or each process that loads NumPy starts threads, which spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Each run compiles into a cache of its own, which its workers and subprocesses share.
    if "OUTPLAY_CACHE_DIR" not in os.environ:
        folder = tempfile.TemporaryDirectory(prefix="outplay-tests-", ignore_cleanup_errors=True)
        os.environ["OUTPLAY_CACHE_DIR"] = folder.name
        config.add_cleanup(folder.cleanup)


def pytest_collection_finish(session):
    # What collecting has loaded lives to the end, and every full collection would scan it.
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_addoption(parser):
    parser.addoption(
        "--fail-on-skip", action="store_true", help="count a skipped test as a failure"
    )


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(params=[True, False], ids=["native", "python"])
def compile(request):
    """Runs a test on both paths."""
    return request.param
