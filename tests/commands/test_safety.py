"""Kills, full disks, races and paths that lead away, for `generate` and `vendor` alike."""

import errno
import os
import shutil
import subprocess
import sys

import pytest

from tests.commands.workspace import PAGE, Workspace

VENDOR = ("vendor", "orders", "--lang", "python", "--into", "sdk/orders")
both = pytest.mark.parametrize("command", [("generate",), VENDOR], ids=["generate", "vendor"])

DIE = """
import os, pathlib, sys
from schemaloom.cli import main

owner, name = {"write": (pathlib.Path, "write_bytes"), "rename": (os, "replace")}[sys.argv[1]]
real, left = getattr(owner, name), int(sys.argv[2])

def dying(path, other):
    global left
    if (left := left - 1) < 0:
        if name == "write_bytes":
            real(path, other[: len(other) // 2])
        os._exit(137)
    return real(path, other)

setattr(owner, name, dying)
main(sys.argv[3:])
"""


def pending(space, command):
    """Leaves files to add, change and remove. Returns the tree now, and after the command."""
    space.write({"schema/orders/3.json": space.read("schema/orders/2.json").replace('"2"', '"3"')})
    space.ok(*command)
    (space / "schema/orders/3.json").rename(space / "schema/orders/4.json")
    space.replace("schema/orders/4.json", '"3"', '"4"')
    twin = Workspace(space.root.parent / "twin" / space.root.name, space.cache)
    shutil.copytree(space.root, twin.root, dirs_exist_ok=True)
    twin.ok(*command)
    assert space.tree().keys() - twin.tree().keys() and twin.tree().keys() - space.tree().keys()
    return space.tree(), twin.tree()


@both
@pytest.mark.parametrize(("during", "after"), [("write", 3), ("rename", 1), ("rename", 3)])
def test_a_kill_leaves_whole_files_and_the_next_run_mends(started, command, during, after):
    old, new = pending(started, command)
    dying = [sys.executable, "-c", DIE, during, str(after), *command]
    assert subprocess.run(dying, cwd=started.root, env=started.env).returncode == 137
    for name, content in started.tree().items():
        if ".schemaloom-" not in name:
            assert content in (old.get(name), new.get(name)), name
    checking = ("vendor", "--check", "sdk/orders") if command == VENDOR else ("check",)
    assert started.faults(*checking) or (command, during) == (VENDOR, "write")
    started.ok(*command)
    assert started.tree() == new


@both
def test_a_killed_first_run_is_mended_after_the_schema_moved_on(started, command):
    dying = [sys.executable, "-c", DIE, "rename", "25", *command]
    assert subprocess.run(dying, cwd=started.root, env=started.env).returncode == 137
    started.append("schemaloom.toml", 'header = "A licence"\n')
    started.ok(*command)
    assert not list(started.root.rglob(".schemaloom-staging-*"))
    started.ok(*(("vendor", "--check", "sdk/orders") if command == VENDOR else ("check",)))


@both
def test_a_write_that_the_system_refuses_changes_nothing(started, command):
    resource = pytest.importorskip("resource")
    old, new = pending(started, command)
    done = subprocess.run(
        [sys.executable, "-B", "-m", "schemaloom", *command],
        cwd=started.root,
        env=started.env,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600)),
    )
    assert done.returncode == 2
    assert done.stderr.startswith("schemaloom: error: cannot write ")
    assert started.tree() == old
    started.ok(*command)
    assert started.tree() == new


@both
@pytest.mark.parametrize(
    ("failure", "code"), [(OSError(errno.ENOSPC, "No space left"), 2), (KeyboardInterrupt(), 130)]
)
def test_a_failure_at_any_rename_is_undone(started, command, failure, code, monkeypatch):
    old, new = pending(started, command)
    real, calls, failing = os.replace, [], 1

    def replace(source, target):
        calls.append(target)
        if len(calls) == failing:
            raise failure
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)
    while (result := started.run(*command)).code:
        assert result.code == code
        assert started.tree() == old
        failing += 1
        calls.clear()
    assert failing > 4
    assert started.tree() == new


@both
def test_runs_at_once_all_succeed(started, command):
    _, new = pending(started, command)
    line = [sys.executable, "-m", "schemaloom", *command]
    runs = [subprocess.Popen(line, cwd=started.root, env=started.env) for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert started.tree() == new


@pytest.mark.parametrize(
    ("command", "ledger"),
    [
        (("generate",), "generated/python/.schemaloom-files"),
        ((*VENDOR, "--force"), "sdk/orders/.schemaloom-checksums"),
    ],
)
@pytest.mark.parametrize(
    "path",
    ["../../precious", "a/../../../precious", "..\\..\\precious", "{}", "C:x", ".git/config"],
)
def test_a_listed_path_cannot_leave_its_folder(started, command, ledger, path):
    started.ok(*command)
    started.write({"precious": "mine"})
    started.append(ledger, path.format(started / "precious") + "\n")
    before = started.tree()
    assert started.faults(*command) == [("unsafe-path", ledger, started.read(ledger).count("\n"))]
    assert started.tree() == before


def test_a_listed_folder_gives_no_right_to_its_files(shop):
    shop.write({"src/precious": "mine", ".schemaloom-folders": "src\nsrc/precious\n"})
    shop.ok("generate")
    assert shop.read("src/precious") == "mine"
    shop.write({".schemaloom-folders": "../elsewhere\n"})
    assert shop.faults("generate") == [("unsafe-path", ".schemaloom-folders", 1)]


@pytest.mark.parametrize(
    "link", [PAGE, "generated/markdown", "generated", "generated/markdown/.schemaloom-files"]
)
def test_a_link_is_not_followed_out(shop, tmp_path, link):
    outside = Workspace(tmp_path / "outside", shop.cache)
    (shop / link).rename(outside / "moved")
    (shop / link).symlink_to(outside / "moved")
    before = outside.tree()
    shop.reword()
    assert {rule for rule, _, _ in shop.faults("generate")} == {"unsafe-path"}
    assert outside.tree() == before


def test_a_listed_file_behind_a_link_is_not_removed(shop, tmp_path):
    outside = Workspace(tmp_path / "outside", shop.cache)
    outside.write({"precious": "mine"})
    (shop / "generated/markdown/door").symlink_to(outside.root)
    shop.append("generated/markdown/.schemaloom-files", "door/precious\n")
    assert shop.faults("generate") == [("unsafe-path", "generated/markdown/door/precious", 1)]
    assert outside.read("precious") == "mine"


def test_names_in_a_schema_or_the_settings_stay_inside_the_output(empty, tmp_path):
    record = {"type": "object", "properties": {"../a": {"type": "string"}}}
    names = ["../../../../up", "/absolute", "a\\b", ".."]
    empty.write({"schema/orders/1.json": {"$defs": dict.fromkeys(names, record)}})
    empty.ok("generate")
    for language in ("python", "go", "typescript", "kotlin"):
        settings = f'targets = ["{language}"]\n{language}.package = "../../../up"'
        empty.write({"schemaloom.toml": settings})
        assert empty.run("generate").code in (0, 1, 2)
    assert sorted(os.listdir(tmp_path)) == ["cache", "project"]
    assert sorted(os.listdir(empty.root)) == ["generated", "schema", "schemaloom.toml"]
