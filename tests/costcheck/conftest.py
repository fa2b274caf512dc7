import gc

import pytest

from costcheck import api
from costcheck.repair import Repair


@pytest.fixture(autouse=True)
def with_frozen_heap():
    """Exclude the objects of earlier tests from garbage collection, as in the checker's process.

    A full collection of them can take more CPU time than the checker allows for trying one patch.
    """
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.fixture
def in_this_process(monkeypatch):
    """Run scripts as the page does. A new process for each of hundreds would take minutes."""
    monkeypatch.setattr(api, "run_in_subprocess", lambda job, *_: list(job())[-1])


@pytest.fixture
def in_empty_directory(monkeypatch, tmp_path):
    """Make `tmp_path` the working directory, which `diagnose` copies for a program's text."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def without_repair(monkeypatch):
    """Skip the search for a fix, which costs far more than the verdict."""
    monkeypatch.setattr(api, "find_repair", lambda *_: Repair())
