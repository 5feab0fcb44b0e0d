import functools
import shutil

import pytest

from tests.support.exports import export


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """The folder of an export. Tests share it, so they only read it."""
    if not shutil.which("node"):
        pytest.skip("needs node on the PATH")

    @functools.cache
    def folder_for(spec, to="web", **options):
        return export(spec, tmp_path_factory.mktemp("export"), to, **options)

    return folder_for
