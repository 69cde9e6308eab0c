"""What a published package says about itself."""

import json
import re
import tomllib
from xml.etree import ElementTree

import pytest

from tests.toolchains import LANGUAGES


def versions(project):
    pom = ElementTree.fromstring(project.read("generated/kotlin/pom.xml"))
    return [
        tomllib.loads(project.read("generated/python/pyproject.toml"))["project"]["version"],
        json.loads(project.read("generated/typescript/package.json"))["version"],
        pom.findtext("{*}version"),
    ]


def test_the_version_goes_into_each_build_file(started):
    started.write({"schemaloom.toml": 'package_version = "1.2.3"\n'})
    started.ok("generate")
    assert versions(started) == ["1.2.3"] * 3
    started.append("schemaloom.toml", '[kotlin]\npackage_version = "1.3.0-SNAPSHOT"\n')
    started.ok("generate")
    assert versions(started) == ["1.2.3", "1.2.3", "1.3.0-SNAPSHOT"]


@pytest.mark.parametrize("version", ['"1\\"2"', '"<1>"', '""', "1.2", '"1.2.3\\n"'])
def test_a_version_that_no_build_file_takes_is_refused(started, version):
    started.write({"schemaloom.toml": f"package_version = {version}\n"})
    assert started.faults("generate") == [("invalid-setting", "schemaloom.toml", 1)]


def test_each_binding_carries_the_digest_that_a_release_records(started):
    started.write({"schemaloom.toml": ""})
    started.reword()
    started.ok("generate")
    for version in ("1", "2"):
        started.ok("release", "orders", version)
    older, newer = re.findall(r"sha256:\w+", started.read("schema/orders/releases.toml"))
    for language in LANGUAGES:
        text = b"".join(filter(None, started.tree(f"generated/{language}").values())).decode()
        assert f'"{newer}"' in text and older not in text, language


def test_package_json_can_be_overridden(started):
    template = started.ok("template", "typescript/package.json.j2").out
    started.write({"schemaloom.toml": 'templates = "mine"\ntargets = ["typescript"]\n'})
    started.write(
        {"mine/typescript/package.json.j2": template.replace("{", '{"license": "MIT",', 1)}
    )
    started.ok("generate")
    assert json.loads(started.read("generated/typescript/package.json"))["license"] == "MIT"
