"""What people type and save by mistake, and what they are told."""

import pytest

from tests.commands.workspace import PAGE, QUICK, RULES, V1, V2, VENDOR


@pytest.mark.parametrize(
    ("settings", "line", "told"),
    [
        ('targets = "go"', 1, "targets must be a list"),
        ('tests = "no"', 1, "tests must be true or false"),
        ("models.orders = 2", 1, "models.orders must be a list in [ ], or text in quotes"),
        (f"{VENDOR}pin = 1.10", 5, "vendors.pin must be text in quotes"),
        (VENDOR.replace("[[vendors]]", "[vendors]"), 1, "[[heading]]"),
        ('[go]\npackage = "a/b"\ntests = false', 3, "Move it above this table's heading"),
        ('[go]\npakage = "a/b"', 2, "Did you mean 'package'?"),
        ('\noutput = "~/out"', 2, "`~` is not expanded"),
        (VENDOR.replace('"sdk"', '"~/sdk"'), 4, "`~` is not expanded"),
        ("tests =\u00a0true", 1, "U+00A0 NO-BREAK SPACE"),
        ("header = \u201cMine\u201d", 1, "LEFT DOUBLE QUOTATION MARK"),
        ('output = ".git/out"', 1, "inside .git"),
        ("\n<<<<<<< HEAD\ntests = true\n=======\n>>>>>>> other\n", 2, "merge conflict"),
    ],
)
def test_a_wrong_setting_is_explained(started, settings, line, told):
    started.write({"schemaloom.toml": settings})
    before = started.tree()
    [finding] = started.findings("generate")
    assert (finding["file"], finding["line"]) == ("schemaloom.toml", line)
    assert told in finding["message"] + finding["fix"]
    assert started.tree() == before


@pytest.mark.parametrize("name", ["1.json", "1.yaml"])
def test_a_merge_conflict_in_a_snapshot_is_named(empty, name):
    empty.write({f"schema/a/{name}": '{\n<<<<<<< HEAD\n"a": 1\n=======\n"a": 2\n>>>>>>> b\n}'})
    [finding] = empty.findings("generate")
    assert (finding["line"], finding["message"]) == (2, "the file has a merge conflict")


def test_paths_as_windows_spells_them(started):
    started.append("schemaloom.toml", "schema = '.\\schema\\'\nmarkdown.output = 'docs\\wire'\n")
    started.append("schemaloom.toml", VENDOR.replace('"sdk"', "'sdk\\wire'"))
    started.append("schemaloom.toml", "pin_in = ['sdk\\pin.txt:version']\n")
    started.write({"sdk/pin.txt": "version=2"})
    started.ok("generate")
    started.ok("vendor")
    assert (started / "docs/wire/orders.md").exists() and (started / "sdk/wire/models.py").exists()
    assert started.faults("check") == []


def test_a_snapshot_outside_a_protocols_folder_is_pointed_at(empty):
    empty.write({"schema/orders.json": {"type": "string"}})
    [finding] = empty.findings("generate")
    assert "schema/orders/1.json" in finding["fix"]


@pytest.mark.parametrize(
    "name", ["schema/users.json", "schema/orders/rules.toml", "schema/orders/3.jsonc"]
)
def test_a_file_that_nothing_reads_is_mentioned(started, name):
    started.write({name: ""})
    assert f"{name}:1:1: warning[ignored-file]" in started.ok("generate").err


def test_what_archivers_and_editors_leave_is_passed_over(shop):
    litter = ["__MACOSX/orders/._1.json", "orders/._1.json", "orders/2.json~", "orders/.DS_Store"]
    shop.write({f"schema/{name}": b"\xff" for name in litter})
    assert shop.ok("check").out == "No errors.\n"


def test_an_edited_release_is_not_vendored(started):
    started.write({"schemaloom.toml": QUICK + VENDOR})
    started.ok("release", "orders", "2")
    started.reword()
    assert started.faults("vendor", "--force") == [("edited-release", V2, 5)]
    assert not (started / "sdk").exists()


def test_files_that_people_edit_keep_their_line_ends(started):
    releases = "schema/orders/releases.toml"
    started.ok("release", "orders", "1")
    started.add_field(V2, "sku", "colour")
    started.write({name: started.read(name).replace("\n", "\r\n") for name in (RULES, releases)})
    started.ok("diff", "1", "2", "--write-rules")
    started.ok("release", "orders", "2")
    for name, added in [(RULES, b"Item.colour"), (releases, b'"2"')]:
        content = (started / name).read_bytes()
        assert added in content and content.count(b"\n") == content.count(b"\r\n")


def test_the_schema_folder_may_be_a_link(started):
    (started / RULES).unlink()
    (started / "schema").rename(started / "shared")
    (started / "schema").symlink_to(started / "shared")
    for command in ("diff 1 2 --write-rules", "release orders 2", "generate", "check"):
        started.ok(*command.split())


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ((), "commands:"),
        (("init", V1), "is a file"),
        (("vendor", "orders", "--lang", "go", "--into", ""), "--into"),
        (("template", "go/model.go.j2"), "go/models.go.j2"),
        (("template", "../../pyproject.toml"), "there is no template"),
    ],
)
def test_wrong_arguments_change_nothing(started, arguments, told):
    result = started.run(*arguments)
    assert result.code == 2 and told in result.err
    assert not (started / PAGE).exists() and not (started / "models.go").exists()
