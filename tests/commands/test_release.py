import json
import shutil
from pathlib import Path

import pytest
from schemaloom.load.protocols import ProtocolFiles
from schemaloom.releases import released_versions

from tests.commands.workspace import RULES, V1, V2, Workspace

RELEASES = "schema/orders/releases.toml"


@pytest.fixture
def released(started):
    started.write({"schemaloom.toml": "targets = []\n"})
    started.ok("release", "orders", "1")
    started.ok("release", "orders", "2")
    return started


def test_next_opens_a_draft_and_a_repeat_changes_nothing(started):
    started.ok("release", "orders", "2", "--next", "10")
    assert released_versions(ProtocolFiles(started / "schema/orders", "")) == {"2"}
    assert started.read("schema/orders/10.json") == started.read(V2).replace('"2"', '"10"')
    before = started.tree()
    started.ok("release", "orders", "2", "--next", "10")
    assert started.tree() == before


def test_next_keeps_a_yaml_version_as_text(empty):
    empty.write({"schema/a/1.9.yaml": "type: string\napi_version: 1.9 # this one\n"})
    empty.ok("release", "a", "1.9", "--next", "1.10")
    assert empty.read("schema/a/1.10.yaml") == 'type: string\napi_version: "1.10" # this one\n'


@pytest.mark.parametrize(
    "arguments",
    ["sales 1", "orders 9", "orders 1 --next 2", "orders 2 --next 1.5", "orders 2 --next ../3"],
)
def test_a_wrong_argument_changes_nothing(started, arguments):
    before = started.tree()
    assert started.run("release", *arguments.split()).code == 2
    assert started.tree() == before


def test_an_undecided_change_blocks_its_version_only(started):
    (started / RULES).unlink()
    assert started.faults("release", "orders", "2", "--next", "3") == [
        ("undecided-change", V2, started.line_of(V2, '"note"'))
    ]
    assert not (started / RELEASES).exists() and not (started / "schema/orders/3.json").exists()
    started.ok("release", "orders", "1")


def test_other_content_cannot_be_released_again(released):
    before = released.read(RELEASES)
    released.reword()
    assert released.faults("release", "orders", "2") == [("edited-release", V2, 5)]
    assert released.read(RELEASES) == before


def test_spelling_is_not_an_edit(released):
    text = json.dumps(json.loads(released.read(V1)), sort_keys=True)
    released.write({V1: text.replace('"minimum": 1', '"minimum": 1.0').replace("One", "\\u004fne")})
    assert released.faults("check") == []


def test_without_history_the_edited_type_is_named(released):
    released.reword()
    [finding] = released.findings("check")
    assert "/$defs/Item was changed" in finding["fix"]


def test_with_history_the_change_itself_is_told(released):
    released.commit()
    released.reword()
    released.commit()
    [finding] = released.findings("check")
    assert (finding["rule"], finding["file"], finding["line"]) == ("edited-release", V2, 6)
    assert "/$defs/Item/description was changed" in finding["fix"]
    released.add_field(V2, "sku", "colour")
    [finding] = [f for f in released.findings("check") if f["rule"] == "edited-release"]
    assert "Item.colour is new" in finding["fix"]


def test_a_release_covers_the_refs_that_it_uses_and_no_others(empty):
    files = {
        "schemaloom.toml": "targets = []\n",
        "schema/a/1.json": {"properties": {"a": {"$ref": "urn:example:near#/$defs/A"}}},
        "schema/a/refs/near.json": {
            "$id": "urn:example:near",
            "$defs": {"A": {"$ref": "urn:example:far"}},
        },
        "schema/a/refs/deep/far.json": {"$id": "urn:example:far", "type": "string"},
        "schema/a/refs/unused.json": {"type": "string"},
    }
    empty.write(files)
    empty.ok("release", "a", "1")
    empty.replace("schema/a/refs/unused.json", "string", "integer")
    assert empty.faults("check") == []
    empty.replace("schema/a/refs/deep/far.json", "string", "integer")
    assert empty.faults("check") == [("edited-release", "schema/a/refs/deep/far.json", 1)]


def test_a_deleted_snapshot_is_a_removed_release(released):
    (released / V1).unlink()
    (released / RULES).unlink()
    line = released.line_of(RELEASES, '[releases."1"]')
    assert released.faults("check") == [("removed-release", RELEASES, line)]


@pytest.mark.parametrize("moved", [False, True])
def test_against_catches_a_snapshot_and_digest_edited_together(released, moved):
    released.commit()
    assert released.faults("check", "--against", "main") == []
    released.reword()
    (released / RELEASES).unlink()
    released.ok("release", "orders", "1")
    released.ok("release", "orders", "2")
    if moved:
        (released / "schema").rename(released / "wire")
        released.append("schemaloom.toml", 'schema = "wire"\n')
    assert released.faults("check") == []
    file = V2.replace("schema", "wire") if moved else V2
    assert released.faults("check", "--against", "main") == [("edited-release", file, 6)]


@pytest.mark.parametrize("in_a_hook", [False, True])
def test_against_catches_removed_releases_in_a_sub_folder(released, in_a_hook, monkeypatch):
    shutil.copytree(released / "schema", released / "inner/schema")
    shutil.copy(released / "schemaloom.toml", released / "inner")
    (released / RELEASES).unlink()
    released.commit()
    if in_a_hook:
        monkeypatch.setenv("GIT_DIR", str(released / ".git"))
    expected = [("removed-release", RELEASES, 1)] * 2
    (released / "inner" / RELEASES).unlink()
    assert released.faults("check", "--against", "main", cwd="inner") == expected
    (released / "inner/schema/orders").rename(released / "inner/schema/sales")
    assert released.faults("check", "--against", "main", cwd="inner") == expected


def rewrite_release(space):
    space.reword()
    (space / RELEASES).unlink()
    space.ok("release", "orders", "1")
    space.ok("release", "orders", "2")


@pytest.mark.parametrize("inner", ["schema", "schema/orders"])
def test_against_looks_into_a_submodule(released, inner):
    submodule = Workspace(released / inner, released.cache)
    submodule.commit()
    released.commit()
    assert "160000" in released.git("ls-tree", "HEAD", inner)
    assert released.faults("check", "--against", "main") == []
    rewrite_release(released)
    submodule.commit()
    assert released.faults("check", "--against", "main") == [("edited-release", V2, 6)]
    shutil.rmtree(submodule / ".git")
    assert "not checked out" in released.run("check", "--against", "main").err


def test_against_follows_a_link(released):
    (released / "schema").rename(released / "wire")
    (released / "schema").symlink_to("wire")
    released.commit()
    rewrite_release(released)
    assert released.faults("check", "--against", "main") == [("edited-release", V2, 6)]


def test_against_asks_why_a_correction_changes_a_release(released):
    def check():
        return released.findings("check", "--against", "main")

    settings = "schema/orders/protocol.toml"
    correction = '[corrections]\n"PlaceOrder.note" = { type = "integer" }\n'
    released.commit()
    released.write({settings: correction})
    [finding] = check()
    assert finding["rule"] == "corrected-release" and "PlaceOrder.note" in finding["fix"]
    released.append(settings, '[amended]\n"2" = "Couriers send a code"\n')
    assert check() == []
    released.commit()
    released.replace(settings, correction, "")
    assert [finding["rule"] for finding in check()] == ["corrected-release"]


@pytest.mark.parametrize(
    "edit",
    [
        lambda space: space.add_field(V1, "sku", "colour"),
        lambda space: space.replace(V2, '"note"', '"remark"'),
    ],
)
def test_an_edited_release_gives_no_advice_on_rules(released, edit):
    edit(released)
    for command in ("check", "release orders 2 --next 3"):
        assert [rule for rule, _, _ in released.faults(*command.split())] == ["edited-release"]


def test_against_never_skips(released):
    assert released.run("check", "--against", "main").code == 2
    released.commit()
    assert released.run("check", "--against", "origin/main").code == 2
    assert released.run("check", "--against", "").code == 2


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [("format = 1", "format = 2", "unknown-format"), ("sha256:", "md5:", "invalid-releases")],
)
def test_a_newer_or_damaged_record_is_refused(released, old, new, fault):
    released.replace(RELEASES, old, new)
    assert released.faults("check") == [(fault, RELEASES, released.line_of(RELEASES, new))]


def test_format_1_opens(empty):
    shutil.copytree(Path(__file__).with_name("fixtures") / "releases-1", empty / "schema/notes")
    empty.write({"schemaloom.toml": "targets = []\n"})
    assert released_versions(ProtocolFiles(empty / "schema/notes", "")) == {"1"}
    assert empty.faults("check") == []
    empty.replace("schema/notes/refs/text.json", "string", "number")
    assert empty.faults("check") == [("edited-release", "schema/notes/refs/text.json", 1)]


def test_no_rules_are_written_for_an_edited_release(released):
    released.replace(V1, '"properties": {', '"properties": {"late": {"type": "string"},')
    before = released.tree()
    result = released.run("diff", "1", "2", "--write-rules")
    assert (result.code != 0, "edited-release" in result.out + result.err) == (True, True)
    assert released.tree() == before
