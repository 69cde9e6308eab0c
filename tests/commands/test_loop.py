"""A maintainer's whole loop in one git repository, and then four SDKs with the source gone."""

import shutil
from importlib import import_module

import pytest

from tests.commands.workspace import RULES, V2, Workspace
from tests.toolchains import LANGUAGES, require

HEADER = "Copyright The Example SDK"


def tools(language):
    return import_module(f"tests.{language}.tools")


def rules_of(faults):
    return {rule for rule, _, _ in faults}


def add_a_field_and_decide(shop):
    shop.add_field(V2, "sku", "colour")
    findings = shop.findings("check")
    assert {finding["rule"] for finding in findings} == {"stale-output", "undecided-change"}
    [undecided] = [finding for finding in findings if finding["rule"] == "undecided-change"]
    assert RULES in undecided["fix"]
    shop.append(RULES, next(line for line in undecided["fix"].split("\n") if "drop" in line))
    shop.ok("generate")
    assert shop.faults("check") == []


def release_and_be_caught_editing(shop):
    shop.ok("release", "orders", "2", "--next", "3")
    shop.ok("generate")
    shop.commit()
    shop.replace(V2, '"minimum": 1', '"minimum": 0')
    [caught] = [f for f in shop.findings("check") if f["rule"] == "edited-release"]
    assert (caught["file"], caught["line"]) == (V2, shop.line_of(V2, "minimum"))
    assert "Item.quantity" in caught["fix"]
    shop.git("restore", V2)
    assert shop.faults("check", "--against", "main") == []


def vendor_into(shop, sdks):
    """Returns the folder of each language's copy."""
    copies, entries = {}, []
    for language in LANGUAGES:
        copies[language], package = tools(language).make_sdk(sdks / language)
        entries.append(
            f"[[vendors]]\nprotocol = 'orders'\nlang = '{language}'\npin = '2'\n"
            f"into = '{copies[language]}'\npackage = '{package}'\nheader = '{HEADER}'\n"
        )
    shop.write({"schemaloom.toml": "\n".join(entries)})
    assert rules_of(shop.faults("check")) == {"missing-vendor"}
    shop.ok("vendor")
    assert shop.faults("check") == []
    return copies


@pytest.fixture(scope="module")
def vendored(tmp_path_factory):
    top = tmp_path_factory.mktemp("loop")
    shop = Workspace(top / "shop", top / "cache")
    shop.ok("init")
    shop.ok("generate")
    shop.commit()
    add_a_field_and_decide(shop)
    release_and_be_caught_editing(shop)
    copies = vendor_into(shop, top / "sdks")
    # Windows cannot remove git's read-only objects, which are no part of the source.
    shutil.rmtree(shop.root, ignore_errors=True)
    assert not (shop / "schema").exists() and not (shop / "generated").exists()
    return {name: (Workspace(top / "sdks" / name, shop.cache), copies[name]) for name in copies}


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_sdk_builds_and_tests_its_copy_without_the_source(vendored, language):
    require(language)
    sdk, copy = vendored[language]
    suffix = {"python": "py", "go": "go", "typescript": "ts", "kotlin": "kt"}[language]
    sources = [path.read_text(encoding="utf-8") for path in copy.rglob(f"*.{suffix}")]
    assert all(HEADER in text for text in sources)
    assert any("colour" in text for text in sources)
    assert tools(language).run_sdk(sdk.root)
    assert sdk.faults("vendor", "--check", copy, "--pin", "2") == []


def test_a_go_copy_made_before_its_module_builds_in_it(started):
    require("go")
    started.ok("vendor", "orders", "--lang", "go", "--into", "sdk/orders")
    tools("go").make_sdk(started / "sdk")
    assert tools("go").run_sdk(started / "sdk")
