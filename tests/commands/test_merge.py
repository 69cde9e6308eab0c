"""Two branches that change different types, with generated and vendored files committed."""

import re

import pytest

from tests.commands.workspace import RULES, V1, V2
from tests.projects import add_bundled
from tests.toolchains import LANGUAGES

DRAFT = "schema/supervisor/2027-02-28.json"
DRAFT_RULES = "schema/supervisor/rules/2027-02-28.toml"


def branch_twice(space, protocol, first, second, languages=LANGUAGES):
    """Leaves `first` on the branch `other`, and `second` on `main`."""
    vendors = [
        f'[[vendors]]\nprotocol = "{protocol}"\nlang = "{language}"\ninto = "sdks/{language}"\n'
        for language in languages
    ]
    space.write({"schemaloom.toml": "".join(vendors)})

    def finish():
        space.ok("generate")
        space.ok("vendor")
        space.commit()

    finish()
    space.git("checkout", "-b", "other")
    first()
    finish()
    space.git("checkout", "main")
    second()
    finish()


def merge_and_refresh(space):
    """Only digests and checksums conflict, and running again changes no other file."""
    space.git("merge", "other", code=1)
    conflicts = space.git("diff", "--name-only", "--diff-filter=U").split()
    for path in conflicts:
        sides = re.findall(r"(?ms)^<{7} .*?\n(.*?)^={7}\n(.*?)^>{7} ", space.read(path))
        for ours, theirs in sides:
            assert all("sha256:" in line for line in {*ours.split("\n")} ^ {*theirs.split("\n")})
    assert {rule for rule, _, _ in space.faults("check")} == {"stale-output", "stale-vendor"}
    space.ok("generate")
    space.ok("vendor")
    assert set(space.git("diff", "--name-only").split()) == set(conflicts)
    assert space.faults("check") == []


def add_to(space, snapshot, name, field):
    before, key, after = space.read(snapshot).partition(f'\n    "{name}": {{')
    added = f'"properties": {{\n        "{field}": {{ "type": "string" }},'
    space.write({snapshot: before + key + after.replace('"properties": {', added, 1)})


def test_neighbouring_types_merge(started):
    for name in (V1, RULES):
        (started / name).unlink()
    branch_twice(
        started,
        "orders",
        lambda: add_to(started, V2, "Item", "colour"),
        lambda: add_to(started, V2, "CancelOrder", "reason"),
    )
    merge_and_refresh(started)


def test_changes_to_one_step_of_a_real_protocol_merge(empty):
    def decide(name, place):
        add_to(empty, DRAFT, name, "remark")
        empty.replace(DRAFT_RULES, place, f'"{name}.remark" = {{ drop = true }}')

    add_bundled(empty.root)
    empty.write({DRAFT_RULES: f"# First\n\n{empty.read(DRAFT_RULES)}\n# Last\n"})
    branch_twice(
        empty,
        "supervisor",
        lambda: decide("GetVariable", "# First"),
        lambda: decide("XComResult", "# Last"),
    )
    merge_and_refresh(empty)


@pytest.mark.parametrize("edited", [False, True])
def test_lines_that_both_added_at_one_place_are_mended_by_running_again(started, edited):
    """Each branch puts a row at the top of the same sorted lists, which git cannot order."""
    branch_twice(
        started,
        "orders",
        lambda: add_to(started, V2, "Item", "colour"),
        lambda: add_to(started, V2, "CancelOrder", "reason"),
        ["python"],
    )
    assert "CONFLICT" in started.git("merge", "other", code=1)
    step = "sdks/python/convert/v2.py"
    assert ("stale-vendor", step, 1) in started.faults("vendor", "--check", "sdks/python")
    if edited:
        other = "sdks/python/_runtime/errors.py"
        started.append(other, "# mine\n")
        assert [fault[:2] for fault in started.faults("vendor")] == [("edited-vendor", other)]
        return
    started.ok("generate")
    started.ok("vendor")
    assert {rule for rule, _, _ in started.faults("check")} == {"undecided-change"}
    assert not any(b"\n<<<<<<< " in content for content in filter(None, started.tree().values()))
