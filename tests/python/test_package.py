"""The output as a package: its linters, its own suite, vendoring and the manual."""

import re
import shutil
import sys

import pytest
from schemaloom.base.findings import CommandError
from schemaloom.project.project import Project
from schemaloom.targets.python import replay

from tests.projects import add_bundled, write
from tests.python import tools
from tests.toolchains import ROOT

TYPED_USE = """\
from typing import assert_never, assert_type

from protocols.supervisor import codec, models
from protocols.shapes.models import Counts, Layout


def source(binding: models.TaskArgBinding) -> str:
    match binding:
        case models.LiteralArgBinding():
            return binding.name
        case models.XComArgBinding() | models.XComSequenceArgBinding():
            return binding.task_id
        case models.TupleArgBinding():
            return str(len(binding.parts))
        case _:
            assert_never(binding)


def incomplete(binding: models.TaskArgBinding) -> None:
    if not isinstance(binding, models.LiteralArgBinding):
        assert_never(binding)  # type: ignore[arg-type]


source(codec.decode(models.TaskArgBinding, {}))
reply = codec.decode_json(models.TaskHandlerParsingResult, "{}")
assert_type(reply.task_handlers, dict[str, list[models.TaskHandlerDeclaration]])
assert_type(codec.decode_from(models.GetXCom, {}, "").message, models.GetXCom)
assert_type(Layout(row_key="a", size=1).size, int)
assert_type(Counts().total, int | None)
Layout(size="1")  # type: ignore[arg-type]
models.GetVariable(key=1)  # type: ignore[arg-type]
models.GetVariable()  # type: ignore[call-arg]
models.GetVariable(key="").kye = ""  # type: ignore[attr-defined]
"""
TYPED_TREES = """\
from protocols.supervisor import VERSION, typeddicts
from protocols.supervisor.convert import convert

request: typeddicts.Message = {"type": "GetVariable", "key": "k"}
convert(request, VERSION, "2026-06-16")
untagged: typeddicts.GetVariable = {"key": "k"}  # type: ignore[typeddict-item]
"""


def test_output_and_typed_use_pass_black_and_mypy(generated, load):
    types = load("supervisor.models").TYPES
    # Under --strict an ignore that silences nothing is an error, so each marks a rejection.
    trees = [
        f"tree_{at}: typeddicts.{types[case['type']].__name__} = {tree!r}"
        for at, case in enumerate(tools.valid_cases(generated, "supervisor"))
        if "undeclared" not in repr(tree := case.get("output", case["input"]))
    ]
    uses = {
        "typed_use.py": TYPED_USE,
        "typed_trees.py": "\n".join(["# fmt: off", TYPED_TREES, *trees, ""]),
    }
    tools.lint(write(generated, uses))


def test_output_installs_with_pip(generated, tmp_path):
    tools.succeed(tmp_path, "-m", "pip", "install", "--no-deps", "--no-compile", "-t.", generated)
    script = "from protocols.supervisor import codec; print(codec.__file__)"
    assert str(tmp_path) in tools.succeed(tmp_path, "-c", script)
    assert (tmp_path / "protocols" / "py.typed").exists()


@pytest.mark.parametrize("release", ["2.12.5", "2.13.0"])
def test_an_older_pydantic_keeps_the_contract_and_the_habits(release, tmp_path, monkeypatch):
    install = ["pip", "install", "--python", sys.executable, "--target=.", f"pydantic=={release}"]
    tools.succeed(tmp_path, "-m", "uv", *install)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert release in tools.succeed(ROOT, "-c", "import pydantic; print(pydantic.VERSION)")
    files = [f"tests/python/test_{name}.py" for name in ("models", "habits", "limits")]
    tools.succeed(ROOT, "-m", "pytest", "-q", "-W", "error", "-p", "no:cacheprovider", *files)


def test_pyright_reads_the_models_as_mypy_does(generated):
    config = '{"include": ["typed_use.py"], "reportUnnecessaryTypeIgnoreComment": "error"}'
    write(generated, {"typed_use.py": TYPED_USE, "pyrightconfig.json": config})
    assert "0 errors" in tools.succeed(generated, "-m", "pyright", "--pythonpath", sys.executable)


def test_generated_suite_passes(generated):
    assert re.search(r"\d{3,} passed", tools.run_suite(generated))


@pytest.mark.parametrize(
    ("path", "right", "wrong"),
    [
        (
            "_runtime/exact.py",
            "cs.int_schema(strict=True, ge=span.start",
            "cs.any_schema() or dict(ge=0",
        ),
        ("supervisor/models.py", "map_index: int | None", "map_index: str | None"),
        ("supervisor/convert/v2026_10_30.py", 'edit.drop("arg_bindings", None)', "pass"),
    ],
)
def test_generated_suite_notices_broken_code(generated, tmp_path, path, right, wrong):
    package = shutil.copytree(generated / "protocols", tmp_path / "protocols")
    text = (package / path).read_text("utf-8")
    assert right in text
    write(package, {path: text.replace(right, wrong)})
    done = tools.run(tmp_path, "-m", "pytest", "-qx", "protocols/supervisor")
    assert done.returncode == 1
    assert "1 failed" in done.stdout


def test_two_vendored_protocols_pass_without_their_source(tmp_path):
    project = Project(add_bundled(tmp_path / "source"))
    into, name = tools.make_sdk(tmp_path / "sdk")
    write(into, project.vendored("supervisor", "python", "2026-10-30", name, "Licence"))
    write(into.with_name("dag"), project.vendored("dag", "python", "r1", "acme_sdk.dag"))
    shutil.rmtree(tmp_path / "source")
    assert re.search(r"\d{3,} passed", tools.run_sdk(tmp_path / "sdk"))
    tools.lint(tmp_path / "sdk")
    assert not (into / "pyproject.toml").exists()
    banner = "# Code generated by Schemaloom. DO NOT EDIT.\n#\n# Licence\n"
    assert all(path.read_text("utf-8").startswith(banner) for path in into.rglob("*.py"))


def test_a_plain_schema_gets_only_the_runtime_that_it_uses(tmp_path):
    write(tmp_path, {"schema/a/1.json": {"type": "object", "properties": {"b": {}}}})
    folder = tools.generate(tmp_path, "tests = false")
    modules = {path.stem for path in folder.glob("protocols/_runtime/*.py")}
    assert "model" in modules
    assert not modules & {"checks", "converting", "suite", "tables"}
    assert "regex" not in (folder / "pyproject.toml").read_text()


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [("convert", {"pydantic", "pydantic_core", "schemaloom"}), ("codec", {"msgpack"})],
)
def test_modules_import_no_more_than_they_need(generated, module, unwanted):
    script = f"import sys, protocols.supervisor.{module}; print(*sys.modules)"
    assert not unwanted & set(tools.succeed(generated, "-c", script).split())


def test_replay_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setattr(replay, "find_spec", lambda name: None if name == "msgpack" else name)
    with pytest.raises(CommandError, match=r"needs msgpack.*schemaloom\[replay\]"):
        replay.build(None, tmp_path)


def test_the_manual_runs(generated):
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    snippets = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert len(snippets) > 4
    tools.succeed(generated, "-W", "error", "-c", "\n".join(snippets))
