import os
import shutil
import subprocess
import sys
import time

import pytest

from tests.commands.workspace import PAGE, QUICK, V1, V2, VENDOR, Workspace
from tests.projects import add_bundled, hazards, schemaloom
from tests.toolchains import LANGUAGES

LIST = "generated/markdown/.schemaloom-files"


def test_a_single_snapshot_needs_no_settings(empty):
    empty.write({"schema/orders/1.json": {"properties": {"id": {"type": "string"}}}})
    empty.ok("generate")
    assert sorted(os.listdir(empty.root)) == ["generated", "schema"]
    assert sorted(os.listdir(empty / "generated")) == [
        "go",
        "kotlin",
        "markdown",
        "python",
        "typescript",
    ]
    assert empty.faults("check") == []


def test_only_changed_files_are_written(shop):
    files = [path for path in (shop / "generated").rglob("*") if path.is_file()]
    before = {path: path.read_bytes() for path in files}
    for path in files:
        os.utime(path, (1, 1))
    shop.reword()
    shop.ok("generate")
    changed = {path for path in files if path.read_bytes() != before[path]}
    assert shop / PAGE in changed
    assert {path for path in files if path.stat().st_mtime != 1} == changed


def test_the_list_is_plain_paths(shop):
    assert shop.read(LIST).splitlines()[1:] == [".gitattributes", "orders.md"]


def test_a_removed_protocol_or_target_takes_only_its_own_files(shop):
    shop.write({"generated/python/notes.txt": "mine", "generated/markdown/index.md": "mine"})
    (shop / "schema/orders").rename(shop / "schema/sales")
    shop.write({"schemaloom.toml": 'targets = ["markdown"]\n'})
    shop.ok("generate")
    assert sorted(shop.tree("generated")) == [
        "markdown",
        "markdown/.gitattributes",
        "markdown/.schemaloom-files",
        "markdown/index.md",
        "markdown/sales.md",
        "python",
        "python/notes.txt",
    ]


def test_output_follows_its_folder_through_renames(shop):
    original = shop.tree()
    for settings, folder in [('output = "a"', "a/markdown"), ('markdown.output = "b/c"', "b/c")]:
        shop.write({"schemaloom.toml": f"{QUICK}{settings}\n"})
        assert "orphaned-output" in {rule for rule, _, _ in shop.faults("check")}
        shop.ok("generate")
        assert list(shop.root.rglob("orders.md")) == [shop / folder / "orders.md"]
        assert shop.faults("check") == []
    shop.write({"schemaloom.toml": QUICK})
    shop.ok("generate")
    assert shop.tree() == original


def test_targets_can_share_a_folder_or_use_the_project_itself(started):
    started.append("schemaloom.toml", 'python.output = "."\nmarkdown.output = "."\n')
    started.ok("generate")
    assert (started / "orders.md").exists()
    assert started.faults("check") == []
    started.write({"schemaloom.toml": "targets = []\n"})
    started.ok("generate")
    assert sorted(os.listdir(started.root)) == ["schema", "schemaloom.toml"]


@pytest.mark.parametrize(
    ("mine", "reported"),
    [(PAGE, PAGE), (f"{PAGE}/inner", PAGE), ("generated/markdown", "generated/markdown")],
)
def test_a_file_in_the_way_stops_everything(started, mine, reported):
    started.write({mine: "mine"})
    before = started.tree()
    assert started.faults("generate") == [("foreign-file", reported, 1)]
    assert started.tree() == before


def test_a_list_with_conflict_markers_is_mended(shop):
    before = shop.tree()
    shop.write({"generated/markdown/a.md": "", "generated/markdown/b.md": ""})
    shop.append(LIST, "<<<<<<< HEAD\na.md\n=======\nb.md\n>>>>>>> other\n")
    shop.ok("generate")
    assert shop.tree() == before


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({V2: '{\n  "type": "object",\n}'}, ("invalid-json", V2, 3, 1)),
        ({V2: '{"type": "object",\n "type": "array"}'}, ("duplicate-key", V2, 2, 2)),
        ({V2: '{"items":\n  {"$ref": "#/$defs/Gone"}}'}, ("dangling-ref", V2, 2, 4)),
        ({V2: '{\n "minLength": "3"}'}, ("invalid-schema", V2, 2, 2)),
        ({V2: '{\n\n  "api_version": "3"}'}, ("version-mismatch", V2, 3, 3)),
        ({V2: b'{"title": "\xff"}'}, ("unreadable-file", V2, 1, 12)),
        ({"schemaloom.toml": "\ntargts = []"}, ("unknown-key", "schemaloom.toml", 2, 1)),
        ({"schemaloom.toml": 'targets = ["rust"]'}, ("invalid-setting", "schemaloom.toml", 1, 1)),
        (
            {"schemaloom.toml": 'output = "schema/x"\n' + QUICK},
            ("invalid-setting", "schemaloom.toml", 1, 1),
        ),
        ({"schemaloom.toml": 'output = "a\\u0000"'}, ("invalid-setting", "schemaloom.toml", 1, 1)),
        ({"schemaloom.toml": "tests = maybe"}, ("invalid-toml", "schemaloom.toml", 1, 9)),
    ],
)
def test_bad_input_is_located_and_leaves_the_output_whole(shop, files, fault):
    before = shop.tree("generated")
    shop.write(files)
    for command in ("generate", "check"):
        found = shop.findings(command)
        assert [(f["rule"], f["file"], f["line"], f["column"]) for f in found] == [fault]
    assert shop.tree("generated") == before


def test_an_empty_schema_folder_is_an_error(shop):
    before = shop.tree("generated")
    shutil.rmtree(shop / "schema/orders")
    assert shop.faults("generate") == [("no-snapshots", "schema", 1)]
    assert shop.tree("generated") == before


def test_faults_in_several_files_come_at_once(shop):
    shop.write({V1: "{", V2: "[", "schema/other/1.json": '{"$ref": "#/x"}'})
    assert [file for _, file, _ in shop.faults("generate")] == [V1, V2, "schema/other/1.json"]


def test_an_undecided_change_is_mentioned_but_generates(shop):
    shop.add_field(V2, "sku", "colour")
    assert "1 undecided change" in shop.ok("generate").out
    assert "colour" in shop.read(PAGE)
    assert "1 undecided change" in shop.ok("generate").out


def test_the_project_is_found_from_inside_it_or_by_option(started):
    started.ok("generate", cwd="schema/orders/rules")
    assert (started / PAGE).exists()
    started.ok("check", cwd="generated/python")
    started.ok("check", "-C", "project", cwd="..")
    started.ok("--project", "project", "check", cwd="..")
    assert started.run("check", "-C", "nowhere").code == 2


def test_settings_can_live_in_pyproject(started):
    (started / "schemaloom.toml").unlink()
    (started / "schema").rename(started / "wire")
    started.write({"pyproject.toml": f'[tool.schemaloom]\nschema = "wire"\n{QUICK}'})
    started.ok("generate", cwd="wire")
    assert (started / PAGE).exists()


def test_output_is_the_same_everywhere_and_needs_no_toolchain(tmp_path):
    odd = {
        n: c["schema"] for n, c in hazards().items() if n.startswith(("name_", "text_", "enum_"))
    }
    vendors = "".join(VENDOR.replace("python", n).replace("sdk", f"sdk/{n}") for n in LANGUAGES)
    trees = []
    for folder, start, seed, locale in [("a", ".", "1", "C"), ("é b/c", "schema", "2", "C.UTF-8")]:
        space = Workspace(tmp_path / folder, tmp_path / f"cache{seed}")
        add_bundled(space.root)
        space.write({f"schema/{name}/1.json": schema for name, schema in odd.items()})
        space.write({"schemaloom.toml": vendors.replace("orders", "dag")})
        env = space.env | {"PATH": "", "PYTHONHASHSEED": seed, "LC_ALL": locale, "PYTHONUTF8": "0"}
        for command in ("generate", "vendor"):
            done = schemaloom(space / start, command, env=env | {"TZ": f"UTC+{seed}"})
            assert done.returncode == 0, done.stderr
        trees.append(space.tree())
    assert trees[0] == trees[1]


def test_watch_survives_bad_input_and_follows_changes(started, tmp_path):
    log = tmp_path / "log"

    def wait_for(name, text):
        deadline = time.monotonic() + 120
        while not (name.exists() and text in name.read_text(encoding="utf-8")):
            assert watcher.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)

    with log.open("w") as output:
        command = [sys.executable, "-m", "schemaloom", "generate", "--watch"]
        watcher = subprocess.Popen(
            command, cwd=started.root, env=started.env, stdout=output, stderr=output
        )
    try:
        wait_for(started / PAGE, "One line")
        started.write({"schemaloom.toml": "targets = ["})
        wait_for(log, "invalid-toml")
        started.write({"schemaloom.toml": QUICK})
        started.reword()
        wait_for(started / PAGE, "One row")
    finally:
        watcher.kill()
        watcher.wait()
    assert "Traceback" not in log.read_text()
