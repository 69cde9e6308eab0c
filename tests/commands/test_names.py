"""The names of protocols and versions: their order, and those that some system cannot hold."""

import pytest
from schemaloom.load.versions import in_order, unsure_pair

STRING = {"type": "string"}


@pytest.mark.parametrize(
    "names",
    [
        "0.9 1 1.2 1.9 1.10 2.0-rc1 2.0-rc10 2.0 2.0.1 10 draft",
        "1.9 2.0.dev1 2.0a1 2.0b2 2.0-M3 2.0.0-RC1 2.0-SNAPSHOT 2.0 2.0.post1 v2.1",
        "1.0.0-alpha 1.0.0-alpha.1 1.0.0-beta.2 1.0.0-beta.11 1.0.0-rc.1 1.0.0",
        "2024-04-01 2024-05-01-preview 2024-05-01 2024-05-01.1 2024-10-01-draft 2024-10-01 next",
        "v1alpha1 v1beta1 v1 v2alpha1 v2",
        "r1 r2 r10",
        "draft-04 draft-07",
        "1.1a 1.1b 1.2-acme 1.3+build5 1.4",
    ],
)
def test_names_that_tell_their_order(names):
    versions = names.split()
    assert in_order(reversed(versions)) == versions
    assert unsure_pair(versions) is None


@pytest.mark.parametrize(
    "names",
    [
        "old new",
        "legacy 1",
        "draft next",
        "2.0 2.0-acme",
        "1.0.2 1.0.2a",
        "1.0.0 1.0.0-1",
        "1 1.0",
        "2.0-canary 2.0-beta",
        "3 2024-05-01",
        "r1 2",
        "01-02-2024 02-01-2024",
    ],
)
def test_names_that_do_not(names):
    assert unsure_pair(in_order(names.split()))


def test_an_unknown_order_is_asked_for(empty):
    empty.write({"schemaloom.toml": 'targets = ["markdown"]\n'})
    empty.write({f"schema/p/{name}.json": STRING for name in ("old", "new")})
    [finding] = empty.findings("generate")
    assert finding["rule"] == "unknown-order" and 'order = ["new", "old"]' in finding["fix"]
    empty.write({"schema/p/protocol.toml": 'order = ["old", "new"]\n'})
    assert "sdk: p new" in empty.ok("vendor", "p", "--lang", "go", "--into", "sdk").out
    next_one = ("release", "p", "new", "--next", "newer")
    assert [rule for rule, _, _ in empty.faults(*next_one)] == ["unknown-order"]
    empty.replace("schema/p/protocol.toml", "]", ', "newer"]')
    empty.ok(*next_one)


@pytest.mark.parametrize("paths", ["aux/1", "COM1.x/1", "p./1", "p/nul", "p/1 P/1"])
def test_a_name_that_cannot_be_checked_out_everywhere(empty, paths):
    empty.write({f"schema/{path}.json": STRING for path in paths.split()})
    assert [rule for rule, _, _ in empty.faults("generate")] == ["invalid-name"]
