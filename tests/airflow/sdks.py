"""Builds the example's four SDKs at every pin, the way that docs/airflow.md says to move a pin."""

import os
import shutil
import sys
from functools import cache

from schemaloom.programs import toolchain
from schemaloom.targets.kotlin.compiler import JAVA, class_path

from tests.go import tools as go
from tests.kotlin import tools as kotlin
from tests.projects import schemaloom, write
from tests.toolchains import ROOT, require
from tests.typescript import tools as typescript

EXAMPLE = ROOT / "examples" / "airflow"
RELEASES = OLDEST, MIDDLE, NEWEST = "2026-06-16", "2026-10-30", "2026-12-01"
DRAFT = "2027-02-28"
PINS = (*RELEASES, DRAFT)
_BUILT = ("generated", "internal", "vendor", "bin", "dist", "node_modules", "target", "__pycache__")


def copy_example(into):
    """Our own files and the fetched schemas, whatever a developer has built in the example."""

    def built(folder, names):
        vendored = ("dag", "supervisor") if os.path.basename(folder) == "sdk" else ()
        return {*_BUILT, *vendored} & set(names)

    return shutil.copytree(EXAMPLE, into, ignore=built)


def _pinned(into, pin):
    project = copy_example(into)
    settings = (project / "schemaloom.toml").read_text("utf-8").replace(NEWEST, pin)
    write(project, {"schemaloom.toml": f"tests = false\n{settings}"})
    if (differences := project / "pins" / pin).is_dir():
        shutil.copytree(differences, project / "sdks", dirs_exist_ok=True)
    if pin == DRAFT:
        shutil.rmtree(project / "schema" / "supervisor")
        shutil.copytree(ROOT / "schema" / "supervisor", project / "schema" / "supervisor")
    done = schemaloom(project, "vendor")
    assert done.returncode == 0, done.stdout + done.stderr
    return project / "sdks"


def _python(folders):
    def command(folder, module):
        return [shutil.which("env"), f"PYTHONPATH={folder}", sys.executable, "-m", module]

    runtimes = {pin: command(folder, "sdk") for pin, folder in folders.items()}
    return runtimes, command(folders[NEWEST], "sdk.dags")


def _go(folders):
    for pin, folder in folders.items():
        programs = "./cmd/..." if pin == NEWEST else "./cmd/runtime"
        go.succeed(folder, "go", "build", "-gcflags=./...=-N -l", "-o", "bin/", programs)
    runtimes = {pin: [str(folder / "bin" / "runtime")] for pin, folder in folders.items()}
    return runtimes, [str(folders[NEWEST] / "bin" / "dags")]


def _typescript(folders):
    typescript.install(folders[NEWEST])
    for pin, folder in folders.items():
        if pin != NEWEST:
            (folder / "node_modules").symlink_to(folders[NEWEST] / "node_modules")
        toolchain.run(["npm", "run", "build"], folder)
    runtimes = {pin: ["node", str(folder / "dist" / "main.js")] for pin, folder in folders.items()}
    return runtimes, ["node", str(folders[NEWEST] / "dist" / "dags.js")]


def _kotlin(folders):
    """Each start of the compiler is slow, so the pins share one build, each in its own package."""
    packages = {pin: f"example.v{pin.replace('-', '')}" for pin in folders}
    merged = folders[NEWEST].with_name("kotlin-merged")
    write(merged, {"pom.xml": (folders[NEWEST] / "pom.xml").read_bytes()})
    for pin, folder in folders.items():
        for source in folder.rglob("*.kt"):
            path = source.relative_to(folder)
            if pin == NEWEST or not {"dag", "dags"} & set(path.parts):
                text = source.read_text("utf-8").replace("example.sdk", packages[pin])
                write(merged, {path.parent / pin / path.name: text})
    kotlin.maven(merged)
    target = merged / "target"
    java = [*JAVA, "-cp", class_path([target / "classes", target / "dependency" / "*"])]
    runtimes = {pin: [*java, f"{package}.MainKt"] for pin, package in packages.items()}
    return runtimes, [*java, f"{packages[NEWEST]}.dags.MainKt"]


_BUILDERS = {"python": _python, "go": _go, "typescript": _typescript, "kotlin": _kotlin}


class Sdks:
    """Builds a language when it is first asked for."""

    def __init__(self, scratch):
        self.folders = {pin: _pinned(scratch / pin, pin) for pin in PINS}
        self._commands = cache(self._build)

    def runtime(self, language, pin):
        return self._built(language)[0][pin]

    def dags(self, language):
        return self._built(language)[1]

    def _built(self, language):
        require(language)
        if isinstance(commands := self._commands(language), Exception):
            raise commands
        return commands

    def _build(self, language):
        """A failure is kept too, or every test would repeat the build."""
        try:
            return _BUILDERS[language]({pin: at / language for pin, at in self.folders.items()})
        except Exception as error:
            return error
