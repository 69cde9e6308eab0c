"""Vendored copies with less in them, and what marks them."""

import subprocess
import sys
import tomllib

import pytest

from tests.commands.workspace import VENDOR

MANIFEST = "sdk/schemaloom-vendor.toml"
SHARED = "".join(
    f'[[vendors]]\nprotocol = "{name}"\nlang = "python"\ninto = "sdk/{name}"\n'
    f'tests = false\nruntime = "sdk/shared"\n'
    for name in ("orders", "notes")
)
LEDGER = "sdk/shared/.schemaloom-runtime"


@pytest.fixture
def sharing(started):
    started.write({"schemaloom.toml": f"targets = []\n{SHARED}"})
    started.write({"schema/notes/1.json": {"properties": {"text": {"type": "string"}}}})
    started.ok("vendor")
    return started


def test_converters_and_tests_can_be_left_out_and_stay_out(started):
    command = ("vendor", "orders", "--lang", "python", "--into", "sdk")
    started.ok(*command)
    assert {"convert", "tests"} <= started.tree("sdk").keys()
    started.ok(*command, "--no-converters", "--no-tests")
    assert not {"convert", "tests"} & started.tree("sdk").keys()
    assert "Up to date" in started.ok(*command).out
    started.ok(*command, "--converters")
    assert {"convert", "tests"} & started.tree("sdk").keys() == {"convert"}


def test_a_file_has_one_checksum_and_the_manifest_has_the_header(started):
    started.write({"schemaloom.toml": f'header = "Copyright\\n\\nExample\\u0001"\n{VENDOR}'})
    started.ok("vendor")
    assert started.read(MANIFEST).startswith("# Copyright\n#\n# Example\n")
    assert tomllib.loads(started.read(MANIFEST))["format"] == 2
    files = [name for name, content in started.tree("sdk").items() if content is not None]
    assert started.read("sdk/.schemaloom-checksums").count("\n ") == len(files) - 1


def test_git_sees_output_as_generated_and_the_users_files_as_theirs(started):
    started.append("schemaloom.toml", VENDOR)
    started.write({"sdk/own.py": "", "generated/markdown/.gitattributes": "*.md text\n"})
    started.ok("generate")
    started.ok("vendor")
    started.commit()
    marked = set(started.git("ls-files", ":(attr:linguist-generated)").split())
    others = set(started.git("ls-files", "generated/python", "sdk").split()) - marked
    assert others == {"sdk/own.py", MANIFEST}
    assert started.read("generated/markdown/.gitattributes") == "*.md text\n"
    assert started.faults("check") == []


def test_no_file_of_any_protocol_is_ignored_by_git(empty):
    names = ("target", "dist", "build", "node_modules", "bin")
    empty.write({f"schema/{name}/1.json": {"type": "string"} for name in names})
    empty.ok("generate")
    empty.commit()
    assert empty.git("status", "--ignored", "--short") == ""


def test_two_copies_share_a_runtime(sharing):
    assert [name for name in sharing.tree("sdk") if name.endswith("_runtime")] == [
        "shared/_runtime"
    ]
    script = "import sdk.notes.models, sdk.orders.models, sdk.orders.convert"
    subprocess.run([sys.executable, "-B", "-c", script], cwd=sharing.root, check=True)
    assert sharing.faults("check") == []
    before = sharing.tree()
    sharing.ok("vendor", "notes", "--lang", "python", "--into", "sdk/notes")
    assert sharing.tree() == before


def test_a_shared_runtime_is_checked_with_and_without_the_source(sharing):
    part = "sdk/shared/_runtime/errors.py"
    sharing.append(part, "# mine\n")
    for command in ("check", "vendor --check sdk/notes", "vendor"):
        assert [fault[:2] for fault in sharing.faults(*command.split())] == [
            ("edited-vendor", part)
        ]
    sharing.ok("vendor", "--force")
    sharing.replace("schemaloom.toml", "tests = false", "tests = true")
    assert ("stale-vendor", LEDGER, 1) in sharing.faults("check")


def test_a_runtime_that_nothing_shares_any_more_is_removed(sharing):
    sharing.write({"schemaloom.toml": SHARED.replace('runtime = "sdk/shared"', "")})
    sharing.ok("vendor")
    assert not (sharing / "sdk/shared").exists()


@pytest.mark.parametrize(
    ("old", "new"),
    [("sdk/shared", "sdk/orders/inner"), ("sdk/shared", "schema/x"), ('"python"', '"go"')],
)
def test_a_runtime_that_cannot_be_shared(sharing, old, new):
    sharing.replace("schemaloom.toml", old, new)
    assert {rule for rule, _, _ in sharing.faults("vendor")} == {"invalid-setting"}
