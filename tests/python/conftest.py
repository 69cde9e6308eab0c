import sys
from importlib import import_module

import pytest

from tests.conformance import ruled
from tests.projects import add_bundled, add_hazards, write
from tests.python import accounts as api
from tests.python import hostile, tools


@pytest.fixture(scope="session")
def generated(tmp_path_factory):
    """The bundled protocols, the hazards, the hostile names and every kind of rule."""
    root = add_hazards(add_bundled(tmp_path_factory.mktemp("python")))
    return tools.generate(write(root, api.FILES | hostile.FILES | ruled.FILES), hostile.SETTINGS)


@pytest.fixture(scope="session")
def load(generated):
    """Imports a module of the generated package."""
    sys.path.insert(0, str(generated))
    yield lambda name: import_module(f"protocols.{name}")
    sys.path.remove(str(generated))


@pytest.fixture(scope="session")
def accounts(load):
    return load("accounts.models")
