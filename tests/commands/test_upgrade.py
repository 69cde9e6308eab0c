"""A project that Schemaloom 0.1.0 made. Each of its copies is cut down to three of its files."""

import shutil
import tomllib
from pathlib import Path

import pytest

from tests.commands.workspace import V1
from tests.toolchains import LANGUAGES


@pytest.fixture
def old(empty):
    shutil.copytree(Path(__file__).parent / "fixtures/project-0.1", empty.root, dirs_exist_ok=True)
    empty.commit()
    return empty


def test_its_copies_verify_as_they_are(old):
    for language in LANGUAGES:
        assert old.faults("vendor", "--check", f"sdks/{language}", "--pin", "2") == []
    old.replace("sdks/go/convert.go", "package", "package ")
    assert [rule for rule, _, _ in old.faults("vendor")] == ["edited-vendor"]


def test_generate_and_vendor_upgrade_it_and_its_releases_stay_frozen(old):
    schema = old.tree("schema")
    assert {rule for rule, _, _ in old.faults("check")} == {"missing-output", "stale-vendor"}
    old.ok("generate")
    old.ok("vendor")
    assert old.faults("check", "--against", "main") == []
    assert old.tree("schema") == schema
    for language in LANGUAGES:
        assert tomllib.loads(old.read(f"sdks/{language}/schemaloom-vendor.toml"))["format"] == 2
    old.replace(V1, "One line", "A line")
    assert old.faults("check")[0][:2] == ("edited-release", V1)
