"""Each way to install, into an empty environment, with nothing else on PATH."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from zipfile import ZipFile

import pytest
from schemaloom import __version__

from tests.commands.workspace import Workspace
from tests.projects import add_bundled
from tests.toolchains import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
FLOORS = [requirement.replace(">=", "==") for requirement in PROJECT["dependencies"]]
YAML = """\
$defs:
  Code: {type: string, pattern: '^(?=\\p{Lu})\\w+$'}
  Codes: {type: array, items: {$ref: 'refs/list.json#/$defs/Entry'}}
"""


def run(*command, code=0, **options):
    done = subprocess.run(
        [*map(str, command)], capture_output=True, encoding="utf-8", check=False, **options
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The working tree as a repository of its own, so that uncommitted changes are tested."""
    folder = tmp_path_factory.mktemp("source")
    space = Workspace(folder / "repository", folder / "cache")
    for name in ("generator", "templates"):
        shutil.copytree(ROOT / name, space / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, space / name)
    space.commit()
    return space.root


@pytest.fixture(scope="module")
def built(source):
    """The sdist, and the wheel that is built from it."""
    run(sys.executable, "-m", "build", "--outdir", folder := source.with_name("dist"), source)
    return {"sdist": next(folder.glob("*.tar.gz")), "wheel": next(folder.glob("*.whl"))}


def install(folder, *requirements):
    """Returns a function that runs the installed command in a new project."""
    venv.create(home := folder / "venv", symlinks=os.name != "nt")
    scripts = sysconfig.get_path("scripts", "venv", {"base": str(home)})
    run(sys.executable, "-m", "pip", "--python", home, "install", "--no-compile", *requirements)
    space = Workspace(folder / "project", folder / "cache")
    env = {k: v for k, v in space.env.items() if not k.startswith("PYTHON")} | {"PATH": scripts}

    def command(*arguments, code=0):
        program = shutil.which("schemaloom", path=scripts)
        return run(program, *arguments, code=code, cwd=space.root, env=env)

    return space, command


@pytest.mark.parametrize("kind", ["sdist", "git"])
def test_a_newcomers_first_commands(tmp_path, source, built, kind):
    space, command = install(tmp_path, built.get(kind, f"git+{source.as_uri()}"))
    assert command("--version") == f"schemaloom {__version__}\n"
    for name in ("init", "generate", "check"):
        command(name)
    assert len(os.listdir(space / "generated")) == 5


def test_the_wheel_with_the_lowest_dependencies_does_as_this_checkout(tmp_path, built):
    assert all("==" in floor for floor in FLOORS)
    space, command = install(tmp_path, built["wheel"], *FLOORS)
    command("init")
    add_bundled(space.root)
    entry = {"$defs": {"Entry": {"type": "string", "pattern": "^(a)\\1$"}}}
    space.write({"schema/codes/1.yaml": YAML, "schema/codes/refs/list.json": entry})
    command("release", "orders", "1")
    command("vendor", "orders", "--lang", "go", "--into", "sdk")
    command("generate")
    command("check")
    assert space.faults("check") == []
    space.write({"schemaloom.toml": "targts = []\ntests = 1\n[go]\nheader = ''\n"})
    assert command("check", code=1) == space.run("check").out
    space.write({"schemaloom.toml": "", "schema/codes/1.yaml": "{minLength: x, $ref: '#/y'}"})
    assert "schema/codes/1.yaml:1:2: error[invalid-schema]" in command("check", code=1)


def test_the_wheel_holds_the_licence_and_no_litter(built):
    names = ZipFile(built["wheel"]).namelist()
    licence = f"schemaloom-{__version__}.dist-info/licenses/LICENSE"
    assert {licence, "schemaloom/py.typed"} <= set(names)
    assert not [name for name in names if "cache/" in name or "__pycache__" in name]
