import json
import os
import subprocess
import sys
import tomllib
from threading import Event

import jsonschema
import pytest
from ruamel.yaml import YAML
from schemaloom.cli import COMMANDS, main
from schemaloom.cli.report import progress

from tests.commands.workspace import RULES, V2
from tests.toolchains import ROOT


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(command, capsys):
    with pytest.raises(SystemExit) as exit:
        main([command, "--help"])
    assert exit.value.code == 0
    assert f"schemaloom {command}" in capsys.readouterr().out.partition("\nexample")[2]


def test_init_never_overwrites(started):
    started.reword()
    before = started.tree()
    assert started.run("init").code == 2
    assert started.tree() == before


def test_init_starts_where_it_is_told_even_inside_a_project(started):
    started.ok("init", "a/b")
    started.ok("init", cwd="a")
    assert started.read(f"a/b/{V2}") == started.read(f"a/{V2}") == started.read(V2)


@pytest.mark.parametrize(
    ("kind", "file"),
    [
        ("settings", "schemaloom.toml"),
        ("rules", RULES),
        ("protocol", ROOT / "schema/dag/protocol.toml"),
    ],
)
def test_the_schemas_for_editors_fit_real_files(started, kind, file):
    validator = jsonschema.Draft202012Validator(json.loads(started.ok("schema", kind).out))
    validator.check_schema(validator.schema)
    validator.validate(tomllib.loads(started.read(file)))
    assert not validator.is_valid({"nonsense": 1})


def test_an_annotation_is_one_escaped_line_with_a_path_from_the_repository(empty):
    empty.git("init")
    empty.write({"a,b/schema/p/1.json": '{\n "$ref": "#/100%"}'})
    empty.write({"a,b/schemaloom.toml": "targets = []"})
    lines = empty.run("check", "--format", "github", "-C", "a,b").out.splitlines()
    place = "file=a%2Cb/schema/p/1.json,line=2,col=2,title=dangling-ref"
    assert lines == [f"::error {place}::'#/100%25' leads nowhere", "Found 1 error."]


@pytest.mark.parametrize("style", ["text", "github"])
def test_users_text_gives_no_command_to_a_terminal_or_runner(shop, style):
    shop.add_field(V2, "sku", "a\\n::warning::b\\r##[error]c\\u001b[2J")
    out = shop.run("check", "--format", style).out
    assert "undecided-change" in out and "\x1b" not in out and "##[" not in out
    commands = [line for line in out.splitlines() if line.lstrip().startswith("::")]
    assert all(line.startswith("::error file=") for line in commands)
    assert bool(commands) == (style == "github")


def test_a_closed_pipe_is_quiet(started):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "schemaloom", "check"]
    done = subprocess.run(
        command, cwd=started.root, env=started.env, stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (2, b"")


def test_a_terminal_sees_progress_and_then_a_clean_line(monkeypatch):
    class Terminal:
        text, shown = "", Event()

        def isatty(self):
            return True

        def write(self, text):
            self.text += text

        def flush(self):
            self.shown.set()

    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with progress("Generating"):
        assert terminal.shown.wait(60)
    *_, last, blank, end = terminal.text.split("\r")
    assert last.startswith("Generating") and (blank, end) == (" " * len(last), "")


def test_a_pipe_sees_no_progress(capsys, monkeypatch):
    monkeypatch.setattr("threading.Thread", None)
    with progress("Generating"):
        pass
    assert capsys.readouterr() == ("", "")


def test_the_pre_commit_hooks_run(shop):
    shop.ok("vendor", "orders", "--lang", "python", "--into", "sdk")
    for hook in YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml"):
        assert hook["always_run"] and not hook["pass_filenames"]
        assert "pre-commit" in hook["stages"] and "commit-msg" not in hook["stages"]
        program, *arguments = hook["entry"].split()
        assert program == "schemaloom"
        shop.ok(*arguments, *(["sdk"] if "--check" in arguments else []))
