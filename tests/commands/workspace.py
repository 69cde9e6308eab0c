"""A project in a temporary folder, with the command run on it in this process."""

import io
import json
import os
import subprocess
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest import mock

from schemaloom.cli import main

from tests import projects
from tests.toolchains import require

QUICK = 'targets = ["python", "markdown"]\n'
VENDOR = '[[vendors]]\nprotocol = "orders"\nlang = "python"\ninto = "sdk"\n'
PAGE = "generated/markdown/orders.md"
V1, V2 = "schema/orders/1.json", "schema/orders/2.json"
RULES = "schema/orders/rules/2.toml"


@dataclass
class Result:
    code: int
    out: str
    err: str


class Workspace:
    def __init__(self, root, cache):
        self.root, self.cache = root, cache
        root.mkdir(parents=True, exist_ok=True)

    def __truediv__(self, name):
        return self.root / name

    @property
    def env(self):
        return {**os.environ, "XDG_CACHE_HOME": str(self.cache)}

    def run(self, *arguments, cwd="."):
        out, err = io.StringIO(), io.StringIO()
        with (
            mock.patch.dict(os.environ, self.env),
            chdir(self / cwd),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            code = main([*map(str, arguments)])
        return Result(code, out.getvalue(), err.getvalue())

    def ok(self, *arguments, cwd="."):
        result = self.run(*arguments, cwd=cwd)
        assert result.code == 0, result.out + result.err
        return result

    def findings(self, *arguments, cwd="."):
        """The errors of a command, which must exit 1 if there is any and else 0."""
        result = self.run(*arguments, "--format", "json", cwd=cwd)
        assert result.code != 2, result.err
        errors = [f for f in json.loads(result.out)["findings"] if f["severity"] == "error"]
        assert result.code == bool(errors)
        return errors

    def faults(self, *arguments, cwd="."):
        return [(f["rule"], f["file"], f["line"]) for f in self.findings(*arguments, cwd=cwd)]

    def write(self, files):
        projects.write(self.root, files)

    def read(self, name):
        return (self / name).read_text(encoding="utf-8")

    def replace(self, name, old, new):
        assert old in self.read(name)
        self.write({name: self.read(name).replace(old, new, 1)})

    def append(self, name, text):
        self.write({name: self.read(name) + text})

    def line_of(self, name, text):
        return next(n for n, line in enumerate(self.read(name).split("\n"), 1) if text in line)

    def tree(self, folder="."):
        """Each file's bytes, and None for each folder."""
        top = self / folder
        return {
            path.relative_to(top).as_posix(): path.read_bytes() if path.is_file() else None
            for path in top.rglob("*")
            if ".git" not in path.parts
        }

    def git(self, *arguments, code=0):
        require("git")
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        env = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        done = subprocess.run(
            ["git", *who, *arguments], cwd=self.root, env=env, capture_output=True, text=True
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout

    def commit(self):
        if not (self / ".git").exists():
            self.git("init", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-m", "Step")

    def clone(self, *options):
        """Another checkout, on a machine with an empty cache."""
        other = self.root.with_name("clone")
        self.git("clone", *options, self.root.as_uri(), str(other))
        return Workspace(other, self.cache.with_name("clone-cache"))

    def add_field(self, snapshot, before, name):
        """Adds an optional string field on a line of its own, above the field `before`."""
        self.replace(
            snapshot,
            f'"{before}": {{',
            f'"{name}": {{ "type": "string" }},\n        "{before}": {{',
        )

    def reword(self, text="One row"):
        """A change of the draft that needs no decision."""
        self.replace(V2, "One line", text)
