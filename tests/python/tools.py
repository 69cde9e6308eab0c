"""Builds, lints and runs generated or vendored Python."""

import os
import subprocess
import sys

from schemaloom.project.project import Project

from tests.projects import write
from tests.samples.suites import read_cases


def run(folder, *arguments):
    """Runs Python in a folder, with none of this repository's settings."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=folder,
        env=environment | {"PYTHONUTF8": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    )


def succeed(folder, *arguments):
    done = run(folder, *arguments)
    assert done.returncode == 0, done.stdout[-6000:]
    return done.stdout


def generate(root, settings=""):
    """Generates a project's Python, and returns the folder."""
    write(root, {"schemaloom.toml": f'targets = ["python"]\n{settings}'})
    return write(root / "generated" / "python", Project(root).generate()["python"])


def valid_cases(folder, protocol):
    text = (folder / "protocols" / protocol / "tests" / "vectors.jsonl").read_text("utf-8")
    return [case for case in read_cases(text) if "error" not in case]


def lint(folder):
    succeed(folder, "-m", "black", "--check", "--diff", "--quiet", ".")
    succeed(folder, "-m", "mypy", "--strict", ".")


def run_suite(generated_folder):
    """Asserts that the generated tests pass, and returns pytest's output."""
    return succeed(generated_folder, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider")


def make_sdk(folder):
    """Writes a small SDK. Returns the folder to vendor into, and that copy's package name."""
    project = '[project]\nname = "acme-sdk"\nversion = "1"\n\n[tool.pytest.ini_options]\n'
    write(folder, {"pyproject.toml": project, "acme_sdk/__init__.py": ""})
    return folder / "acme_sdk" / "wire", "acme_sdk.wire"


def run_sdk(folder):
    """Asserts that the tests vendored into an SDK pass, and returns pytest's output."""
    return run_suite(folder)
