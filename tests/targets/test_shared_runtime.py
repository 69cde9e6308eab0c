"""Two copies in one SDK, a whole one and a lean one, build and run on the runtime between them."""

import shutil
from importlib import import_module

import pytest

from tests.commands.workspace import Workspace
from tests.shorthand import STRING, record
from tests.toolchains import LANGUAGES, require

NOTE = record(text=STRING | {"pattern": "^a"}, at=STRING | {"format": "date-time"})


@pytest.mark.parametrize("language", LANGUAGES)
def test_both_copies_build_on_it(tmp_path, language):
    require(language)
    tools = import_module(f"tests.{language}.tools")
    project = Workspace(tmp_path / "project", tmp_path / "cache")
    project.ok("init")
    orders, _ = tools.make_sdk(project / "sdk")
    notes, shared = orders.with_name("notes"), orders.with_name("shared")

    def vendor(protocol, folder, *more):
        into, runtime = (path.relative_to(project.root).as_posix() for path in (folder, shared))
        keys = f'protocol = "{protocol}"\nlang = "{language}"\ninto = "{into}"'
        return "\n".join(["[[vendors]]", keys, f'runtime = "{runtime}"', *more, ""])

    lean = vendor("notes", notes, "converters = false", "tests = false")
    project.write({"schemaloom.toml": f"targets = []\n{vendor('orders', orders)}{lean}"})
    project.write({"schema/notes/1.json": record(), "schema/notes/2.json": NOTE})
    project.ok("vendor")
    runtimes = {"_runtime", "runtime", "wire"}
    assert any(path.name in runtimes for path in shared.rglob("*"))
    assert not any(path.name in runtimes for copy in (orders, notes) for path in copy.rglob("*"))

    if language == "kotlin":  # That SDK's pom.xml names one source folder.
        for folder in (notes, shared):
            shutil.copytree(folder / "src", orders / "src", dirs_exist_ok=True)
    if language == "python":  # Nothing else compiles it.
        tools.succeed(project / "sdk", "-c", "import acme_sdk.notes.codec")
    assert tools.run_sdk(project / "sdk")
