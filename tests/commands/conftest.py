import pytest

from tests.commands.workspace import QUICK, Workspace


@pytest.fixture
def empty(tmp_path):
    return Workspace(tmp_path / "project", tmp_path / "cache")


@pytest.fixture
def started(empty):
    empty.ok("init")
    empty.write({"schemaloom.toml": QUICK})
    return empty


@pytest.fixture
def shop(started):
    """The project of `init`, generated."""
    started.ok("generate")
    return started
