import os
import shutil
import subprocess
import sys

import pytest
from schemaloom.project.project import Project
from schemaloom.targets.templates import BUILT_IN

from tests.commands.workspace import PAGE, RULES, V1, V2, VENDOR
from tests.projects import schemaloom
from tests.toolchains import ROOT


def test_with_nothing_changed_the_generator_is_not_even_imported(shop):
    shop.ok("release", "orders", "1")
    script = "import sys; from schemaloom.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    for command in ("check", "generate"):
        line = [sys.executable, "-c", script, command]
        for _ in range(2):
            done = subprocess.run(line, cwd=shop.root, env=shop.env, capture_output=True, text=True)
        assert "schemaloom.output.cache" in done.stdout.split()
        assert not {"schemaloom.project.project", "jinja2", "referencing"} & set(
            done.stdout.split()
        )


def test_warnings_and_findings_are_repeated(shop):
    shop.replace(V2, '"minLength": 1', '"minLength": 1, "default": 3')
    shop.add_field(V2, "sku", "colour")
    first = shop.ok("generate")
    assert "warning[" in first.err
    assert shop.ok("generate").err == first.err
    cached = shop.run("check")
    shutil.rmtree(shop.cache)
    assert shop.run("check") == cached
    assert "error[undecided-change]" in cached.out and "warning[" in cached.out


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (V2, "One line", "One lime"),
        (RULES, "drop = true", 'refuse ="n"'),
        ("schemaloom.toml", ', "markdown"', " " * 12),
        (PAGE, "One line", "One lime"),
    ],
)
def test_a_change_that_keeps_size_and_time_is_seen(shop, name, old, new):
    shop.ok("check")
    before = (shop / name).stat()
    shop.replace(name, old, new)
    os.utime(shop / name, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (shop / name).stat().st_size == before.st_size
    assert shop.faults("check") and shop.faults("check")


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: b"\xff" * len(content),
        lambda content: content.replace(b'"error"', b'"warning"'),
    ],
)
def test_a_damaged_cache_changes_no_result(shop, damage):
    shop.add_field(V2, "sku", "colour")
    shop.ok("generate")
    expected = shop.run("check")
    entries = [path for path in (shop.cache / "schemaloom/projects").rglob("*") if path.is_file()]
    assert entries and expected.code == 1
    for path in entries:
        path.write_bytes(damage(path.read_bytes()))
    assert shop.run("check") == expected


def test_a_cache_that_remembers_success_does_not_hide_an_edit(shop):
    shop.append("schemaloom.toml", VENDOR)
    for command in ("release orders 1", "vendor", "check"):
        shop.ok(*command.split())
    shutil.copytree(shop.cache, passing := shop.cache.with_name("passing"))
    for name, rule in [("sdk/models.py", "edited-vendor"), (V1, "edited-release")]:
        shop.replace(name, "One line", "One lime")
        shutil.copytree(passing, shop.cache, dirs_exist_ok=True)
        assert rule in [found for found, _, _ in shop.faults("check")]


def test_an_unusable_cache_folder_stops_nothing(started):
    started.cache.rename(started.cache.with_name("old"))
    started.cache.write_bytes(b"")
    started.ok("generate")
    assert started.faults("check") == []


def test_an_input_that_changes_during_a_run_is_not_cached(started, monkeypatch):
    original = started.read(V2)

    def early(project, root, start=Project.__init__):
        started.reword()
        start(project, root)

    with monkeypatch.context() as patch:
        patch.setattr(Project, "__init__", early)
        started.ok("generate")
    started.write({V2: original})
    assert ("stale-output", PAGE, started.line_of(PAGE, "One row")) in started.faults("check")


@pytest.mark.parametrize("changed", ["code", "template", "dependency"])
def test_another_generator_does_not_trust_the_cache(started, tmp_path, changed):
    site = tmp_path / "site"
    shutil.copytree(ROOT / "generator/schemaloom", site / "schemaloom")
    shutil.copytree(BUILT_IN, site / "schemaloom/templates", dirs_exist_ok=True)
    env = started.env | {"PYTHONPATH": str(site), "PYTHONPROFILEIMPORTTIME": "1"}
    assert schemaloom(started.root, "generate", env=env).returncode == 0
    assert "jinja2" not in schemaloom(started.root, "generate", env=env).stderr
    if changed == "dependency":
        (site / "jinja2-99.dist-info").mkdir()
    else:
        name = "limits.py" if changed == "code" else "templates/python/gitignore"
        with (site / "schemaloom" / name).open("a") as file:
            file.write("# more\n")
    assert "jinja2" in schemaloom(started.root, "generate", env=env).stderr
