"""Hand-written conversions, in all four languages."""

import shutil
from importlib import import_module
from pathlib import Path

import pytest
from schemaloom.base.findings import CommandError

from tests.commands.workspace import Workspace
from tests.conformance.cases import Ask
from tests.projects import replay
from tests.toolchains import LANGUAGES, require

PEOPLE = Path(__file__).with_name("people")
HOOKS, RULES = "schema/people/hooks", "schema/people/rules/2.toml"


def both_ways(key, old, new):
    yield Ask("people", "1", key, "2").gives(old, new)
    yield Ask("people", "2", key, "1").gives(new, old)


def cases():
    def up(key):
        return Ask("people", "1", key, "2")

    def down(key):
        return Ask("people", "2", key, "1")

    ada, split = {"id": 1, "name": "Ada K. Byron"}, {"id": 1, "first": "Ada K.", "last": "Byron"}
    yield from both_ways("User", ada, split)
    yield from both_ways("Team", {"members": [ada]}, {"members": [split]})
    yield up("Team").refuses({"members": [ada, {"name": "Ada"}]}, "/members/1", "needs two parts")
    yield down("User").gives(
        {"first": "A", "last": "b c"}, {"name": "A b c"}, [("/last", "dropped")]
    )

    yield from both_ways("Service", {"port": 443}, {"port_number": 443})
    yield from both_ways("Service", {"port": "443"}, {"port_name": "443"})
    yield up("Service").gives({"port": 443.0}, {"port_number": 443})
    both = {"port_number": 1, "port_name": "a"}
    yield down("Service").gives(both, {"port": 1}, [("/port_name", "dropped")])
    yield down("Service").refuses({}, "", "the hook split_port refuses: a port is needed")

    lines = [{"price": 1, "currency": "EUR"}, {"price": 2, "currency": "EUR"}]
    order = {"currency": "EUR", "lines": [{"price": 1}, {"price": 2}]}
    yield from both_ways("Order", order, {"lines": lines})
    yield up("Order").gives(order | {"lines": []}, {"lines": []}, [("/currency", "dropped")])
    mixed = {"lines": [*lines, {"price": 3, "currency": "USD"}]}
    yield down("Order").refuses(mixed, "", "one currency")

    for way in (up, down):
        yield way("Probe").gives({"mode": "lose", "notes": []}, losses=[("/notes", "replaced")])
        for mode in ("fail", "invalid", "stray", "foreign", "lose another"):
            message = {"mode": mode, "notes": ["hunter2"]}
            yield way("Probe").fails(message, "", "refused", reason="hook probe", secret="hunter2")
        yield way("Legacy").refuses({"code": "a"}, "", "the hook unwritten has no")


@pytest.fixture
def people(tmp_path):
    project = Workspace(tmp_path / "project", tmp_path / "cache")
    shutil.copytree(PEOPLE, project / "schema/people")
    return project


@pytest.mark.parametrize("language", LANGUAGES)
def test_hooks_convert_lose_and_refuse(people, language):
    require(language)
    answers = replay(people.root, language, [case.request for case in cases()])
    faults = [case.fault(answer) for case, answer in zip(cases(), answers, strict=True)]
    assert not any(faults), "\n".join(filter(None, faults))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_vendored_suite_holds_hooks_to_their_examples(people, language):
    """The scaffold builds, and fails its example. So does a hook that has drifted."""
    require(language)
    tools = import_module(f"tests.{language}.tools")
    into, name = tools.make_sdk(people / "sdk")
    vendor = ("vendor", "people", "--lang", language, "--into", into, "--package", name)
    if language != "kotlin":  # Its build is slow, and its reports tell as much.
        people.ok(*vendor)
        tools.run_sdk(people / "sdk")

    people.ok("hook", "people", "unwritten", "--lang", language)
    people.replace(RULES, 'new = { port_name = "http" }', 'new = { port_name = "drifted" }')
    people.ok(*vendor)
    with pytest.raises((AssertionError, CommandError)) as failure:
        tools.run_sdk(people / "sdk")
    said = str(failure.value)
    if language == "kotlin":
        faults = [
            fault for each in tools.results(people / "sdk").values() for fault in each if fault
        ]
        assert len(faults) == 4
        said = "".join(faults)
    assert "not written yet" in said


def test_check_names_missing_and_unused_files(people):
    people.write({"schemaloom.toml": 'targets = ["python", "go"]\n'})
    people.write({f"{HOOKS}/split_nam.go": "", f"{HOOKS}/split_name_test.go": ""})
    people.ok("generate")
    (missing,) = people.findings("check")
    assert (missing["rule"], missing["file"]) == ("missing-hook", RULES)
    assert missing["line"] == people.line_of(RULES, "[Legacy]")
    assert f"lacks {HOOKS}/unwritten.py, {HOOKS}/unwritten.go" in missing["message"]

    assert people.ok("hook", "people", "unwritten").out.count("Wrote") == 2
    people.ok("generate")
    said = people.ok("check")
    assert (said.out + said.err).count("unused-hook") == 1
    assert f"{HOOKS}/split_nam.go" in said.out + said.err


def test_an_edited_hook_is_stale_output_and_is_never_run(people):
    people.write({"schemaloom.toml": 'targets = ["python"]\n'})
    people.ok("hook", "people", "unwritten")
    people.ok("generate")
    people.write({f"{HOOKS}/probe.py": b"\xef\xbb\xbfraise SystemExit(3)\r\n"})
    assert [rule for rule, _, _ in people.faults("check")] == ["stale-output"]
    people.ok("generate")
    copy = people.read("generated/python/protocols/people/hooks/probe_hook.py")
    assert copy.endswith("DO NOT EDIT.\n\nraise SystemExit(3)\n")


def test_the_scaffold_overwrites_nothing(people):
    before = people.tree()
    assert people.ok("hook", "people", "probe").out.count("Kept") == 4
    assert people.run("hook", "people", "../Escape").code == 2
    assert people.tree() == before
