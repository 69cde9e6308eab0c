"""Builds, lints and runs generated or vendored Go."""

import os
import subprocess

from schemaloom.project.project import Project
from schemaloom.targets.templates import BUILT_IN

from tests.projects import write

SDK_MODULE = "example.com/acme/sdk"


def run(folder, *command):
    """Runs a tool. With no folder's path in them, builds are found again in Go's cache."""
    flags = f"{os.environ.get('GOFLAGS', '')} -trimpath -buildvcs=false"
    return subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"GOWORK": "off", "GOFLAGS": flags},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


def succeed(folder, *command):
    done = run(folder, *command)
    assert done.returncode == 0, done.stdout[-6000:]
    return done.stdout


def generate(root, settings=""):
    """Generates a project's Go, and returns the folder."""
    write(root, {"schemaloom.toml": f'targets = ["go"]\n{settings}'})
    return write(root / "generated" / "go", Project(root).generate()["go"])


def lint(folder):
    assert succeed(folder, "gofmt", "-d", ".") == ""
    succeed(folder, "go", "vet", "./...")


def run_suite(generated_folder):
    """Asserts that the generated tests pass, and returns the output of `go test`."""
    output = succeed(generated_folder, "go", "test", "-count=1", "-v", "./...")
    assert "--- PASS: TestVectors/" in output
    return output


def make_sdk(folder):
    """Writes a small SDK. Returns the folder to vendor into, and that copy's import path."""
    ours = {name: (BUILT_IN / "go" / name).read_text("utf-8") for name in ("go.mod", "go.sum")}
    write(folder, ours | {"go.mod": ours["go.mod"].replace("protocols", SDK_MODULE, 1)})
    return folder / "internal" / "protocol", f"{SDK_MODULE}/internal/protocol"


def run_sdk(folder):
    """Asserts that the tests vendored into an SDK pass, and returns the output of `go test`."""
    return run_suite(folder)
