import shutil
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.commands.workspace import RULES, V1, V2

INTO = "sdk/orders"
ONE = ("vendor", "orders", "--lang", "python", "--into", INTO)
ALONE = ("vendor", "--check", INTO)
MANIFEST, MODELS = f"{INTO}/schemaloom-vendor.toml", f"{INTO}/models.py"
ENTRY = f'[[vendors]]\nprotocol = "orders"\nlang = "python"\ninto = "{INTO}"\n'


@pytest.fixture
def listed(started):
    started.write({"schemaloom.toml": f"targets = []\n{ENTRY}"})
    started.ok("vendor")
    return started


def test_a_copy_has_its_snapshot_and_manifest(started):
    started.ok(*ONE, "--pin", "1")
    assert started.read(f"{INTO}/snapshot.json") == started.read(V1)
    assert tomllib.loads(started.read(MANIFEST)) == {
        "format": 2,
        "protocol": "orders",
        "lang": "python",
        "version": "1",
        "pinned": True,
    }
    assert "courier" not in started.read(MODELS)


def test_the_refs_in_use_come_along(empty):
    refs = {f"schema/orders/refs/{name}.json": {"type": "string"} for name in ("id", "other")}
    empty.write({V1: {"properties": {"id": {"$ref": "refs/id.json"}}}, **refs})
    empty.ok(*ONE)
    assert list(empty.tree(f"{INTO}/refs")) == ["id.json"]
    assert empty.read(f"{INTO}/snapshot.json") == empty.read(V1) + "\n"


def test_package_and_header_are_kept_by_the_next_refresh(started):
    started.write({"HEADER": "Copyright Example\n"})
    go = ("vendor", "orders", "--lang", "go", "--into", INTO)
    started.ok(*go, "--package", "wire", "--header", "HEADER")
    sources = [content for name, content in started.tree(INTO).items() if name.endswith(".go")]
    assert sources and all(b"Copyright Example" in content for content in sources)
    assert any(b"\npackage wire\n" in content for content in sources)
    assert "Up to date" in started.ok(*go).out


def test_generate_leaves_a_copy_alone(listed):
    before = listed.tree(INTO)
    listed.reword()
    listed.ok("generate")
    assert listed.tree(INTO) == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda space: space.ok("release", "orders", "2", "--next", "3"), "newest version is 3"),
        (lambda space: space.reword(), "under the same version"),
        (lambda space: space.replace(RULES, "drop = true", 'refuse = "no"'), "the rules"),
    ],
)
def test_a_stale_copy(listed, change, message):
    assert listed.faults("check") == []
    change(listed)
    [finding] = listed.findings("check")
    assert (finding["rule"], finding["file"]) == ("stale-vendor", MANIFEST)
    assert message in finding["message"]
    assert listed.faults(*ALONE) == []
    listed.ok("vendor")
    assert listed.faults("check") == []


def test_a_pinned_copy_stays_fresh_as_the_protocol_moves_on(listed):
    listed.append("schemaloom.toml", 'pin = "2"\n')
    listed.ok("vendor")
    listed.ok("release", "orders", "2", "--next", "3")
    listed.add_field("schema/orders/3.json", "sku", "colour")
    listed.write({"schema/orders/rules/3.toml": '"Item.colour" = { drop = true }'})
    assert listed.faults("check") == []


def test_an_edit_is_found_and_is_overwritten_only_when_asked(listed):
    listed.replace(MODELS, "One line", "My line")
    assert listed.faults("check") == [("edited-vendor", MODELS, listed.line_of(MODELS, "My line"))]
    edited = [("edited-vendor", MODELS, 1)]
    assert listed.faults(*ALONE) == edited
    listed.reword()
    assert listed.faults("check") == [*edited, ("stale-vendor", MANIFEST, 1)]
    before = listed.tree()
    assert listed.faults("vendor") == edited
    assert listed.tree() == before
    listed.ok("vendor", "--force")
    assert listed.faults("check") == []


def test_a_right_file_with_an_old_checksum_is_not_an_edit(listed):
    """As when a merge's conflict was settled by taking one side's checksums."""
    checksums = listed.read(f"{INTO}/.schemaloom-checksums")
    listed.reword()
    listed.ok("vendor")
    listed.write({f"{INTO}/.schemaloom-checksums": checksums})
    assert listed.faults("check") == [("stale-vendor", MANIFEST, 1)]
    listed.ok("vendor")
    assert listed.faults(*ALONE) == []


def test_an_edited_file_is_not_removed_unasked(listed):
    listed.ok("release", "orders", "2", "--next", "3")
    listed.ok("vendor")
    listed.append(f"{INTO}/convert/v3.py", "# mine\n")
    assert [fault[:2] for fault in listed.faults(*ONE, "--pin", "2")] == [
        ("edited-vendor", f"{INTO}/convert/v3.py")
    ]


def test_what_is_missing_is_reported_and_restored(listed):
    (listed / MODELS).unlink()
    assert listed.faults("check") == listed.faults(*ALONE) == [("missing-vendor", MODELS, 1)]
    listed.ok("vendor")
    (listed / INTO / ".schemaloom-checksums").unlink()
    assert listed.faults(*ALONE) == [("missing-vendor", f"{INTO}/.schemaloom-checksums", 1)]
    shutil.rmtree(listed / INTO)
    assert listed.faults("check") == listed.faults(*ALONE) == [("missing-vendor", MANIFEST, 1)]


def test_the_sdks_own_files_are_never_taken(started):
    started.write({MODELS: "mine", f"{INTO}/helpers.py": "mine"})
    assert started.faults(*ONE, "--force") == [("foreign-file", MODELS, 1)]
    (started / MODELS).unlink()
    started.ok(*ONE)
    assert started.read(f"{INTO}/helpers.py") == "mine"
    assert started.faults(*ALONE) == []


def test_another_protocol_does_not_replace_a_copy_unasked(listed):
    listed.write({"schema/other/1.json": {"type": "string"}})
    assert listed.faults("vendor", "other", *ONE[2:]) == [("foreign-file", MANIFEST, 3)]


def test_all_listed_copies_are_refreshed_or_none(listed):
    listed.append("schemaloom.toml", ENTRY.replace(INTO, "second"))
    listed.ok("vendor", cwd="schema")
    listed.append("second/models.py", "# mine\n")
    listed.reword()
    before = listed.tree()
    assert [rule for rule, _, _ in listed.faults("vendor")] == ["edited-vendor"]
    assert listed.tree() == before


def test_a_wrong_pin(listed):
    wrong = [("wrong-pin", MANIFEST, listed.line_of(MANIFEST, "version"))]
    assert listed.faults(*ALONE, "--pin", "1") == wrong
    listed.append("schemaloom.toml", 'pin = "1"\n')
    assert listed.faults("check") == wrong
    listed.replace("schemaloom.toml", '"1"', '"7"')
    assert (
        listed.faults("check") == listed.faults("vendor") == [("wrong-pin", "schemaloom.toml", 6)]
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("gradle.properties", "# wireVersion=0\r\nold.wireVersion=0\r\nwireVersion = {}\r\n"),
        ("build.gradle.kts", 'jar {{\n manifest {{\n attributes("wireVersion" to "{}") }} }}'),
        ("Pin.kt", 'package a\n\nconst val wireVersion: String = "{}"\n'),
        ("package.json", '{{\n"a": 1,\n"wireVersion": "{}"\n}}'),
        ("pom.xml", "<a>\n<b>\n<wireVersion>{}</wireVersion></b></a>"),
    ],
)
def test_a_pin_that_the_sdk_repeats(listed, name, text):
    listed.append("schemaloom.toml", f'pin_in = ["sdk/{name}:wireVersion"]\n')
    listed.write({f"sdk/{name}": text.format("2")})
    listed.ok("vendor")
    assert listed.faults("check") == []
    listed.write({f"sdk/{name}": text.format("2.1")})
    assert listed.faults("check") == [("wrong-pin", f"sdk/{name}", 3)]
    shutil.rmtree(listed / "schema")
    assert listed.faults("vendor", "--check", "orders", cwd="sdk") == [("wrong-pin", name, 3)]


def test_a_pin_in_a_jar(listed):
    check = (*ALONE, "--pin-in", "sdk.jar:Wire-Version")
    assert listed.faults(*check) == [("wrong-pin", "sdk.jar", 1)]
    for attribute, faults in [("Wire-Version: \r\n 2", 0), ("Wire-Version: 1", 1), ("A: 2", 1)]:
        with ZipFile(listed / "sdk.jar", "w") as jar:
            jar.writestr("META-INF/MANIFEST.MF", f"Manifest-Version: 1.0\r\n{attribute}\r\n")
        assert len(listed.faults(*check)) == faults


def test_a_value_that_is_no_version_is_not_quoted(listed):
    listed.write({"local.properties": "token=hunter2"})
    result = listed.run(*ALONE, "--pin-in", "local.properties:token")
    assert "wrong-pin" in result.out and "hunter2" not in result.out


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [('"orders"', '"order"', 3), ('"python"', '"pyton"', 4), (INTO, "schema/sdk", 5)],
)
def test_a_wrong_entry_in_the_settings(listed, old, new, line):
    listed.replace("schemaloom.toml", old, new)
    assert listed.faults("vendor") == [("invalid-setting", "schemaloom.toml", line)]


@pytest.mark.parametrize(
    "arguments",
    [("vendor",), ONE[:4], (*ONE, "--pin", "9"), ("vendor", "--pin", "1"), (*ALONE, "--force")],
)
def test_wrong_arguments(started, arguments):
    assert started.run(*arguments).code == 2
    assert not (started / "sdk").exists()


def test_format_1_opens_and_can_be_refreshed(empty):
    shutil.copytree(Path(__file__).with_name("fixtures") / "vendor-1", empty / "sdk")
    assert empty.faults(*ALONE, "--pin", "1") == []
    empty.ok("init")
    text = empty.read(f"{INTO}/retired.txt")
    empty.write({f"{INTO}/retired.txt": text.upper()})
    assert (
        empty.faults(*ALONE) == empty.faults(*ONE) == [("edited-vendor", f"{INTO}/retired.txt", 1)]
    )
    empty.write({f"{INTO}/retired.txt": text})
    empty.ok(*ONE)
    assert empty.read(f"{INTO}/snapshot.json") == empty.read(V2)
    assert not (empty / INTO / "retired.txt").exists()
    assert empty.faults(*ALONE) == [("wrong-pin", "sdk/gradle.properties", 1)]
    empty.replace(MANIFEST, "format = 2", "format = 3")
    assert empty.faults(*ALONE) == [("unknown-format", MANIFEST, empty.line_of(MANIFEST, "format"))]
