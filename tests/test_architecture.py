"""The shape of the generator: imports run one way, and no file outgrows its job."""

import ast
import re

from tests.toolchains import LANGUAGES, ROOT

PACKAGE = ROOT / "generator" / "schemaloom"
LAYERS = """
    __main__ cli diffing importing replay vendoring generation project releases
    output samples protocol targets convert lower load ir patterns programs base __version__
""".split()
"""Each may import only those after it."""


def imports():
    """Each module's path in the package, with the path of each thing that it imports."""
    for path in PACKAGE.rglob("*.py"):
        own = path.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = (*own[: -node.level], *filter(None, (node.module or "").split(".")))
                yield from ((own, (*base, name.name)) for name in node.names)


def test_imports_run_one_way():
    pairs = {(own[0], used[0]) for own, used in imports()}
    assert len(pairs) > len(LAYERS)
    assert [(a, b) for a, b in pairs if LAYERS.index(a) > LAYERS.index(b)] == []


def test_the_manual_lists_the_packages_in_that_order():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    rows = page.partition("## Packages")[2].partition("\n## ")[0].splitlines()
    first_cells = "".join(row.split("|")[1] for row in rows if row.startswith("|"))
    packages = {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    assert re.findall(r"`(\w+)`", first_cells) == sorted(packages, key=LAYERS.index)


def test_every_language_has_the_modules_that_the_manual_lists():
    page = (ROOT / "docs" / "adding-a-language.md").read_text("utf-8")
    modules = re.findall(r"(?m)^\| `(\w+\.py)` \|", page)
    assert "files.py" in modules
    paths = (PACKAGE / "targets" / language / name for language in LANGUAGES for name in modules)
    assert [path for path in paths if not path.exists()] == []


def test_targets_see_no_raw_schema_and_no_other_target():
    folders = {path.parent.name for path in PACKAGE.glob("targets/*/__init__.py")}
    for own, used in imports():
        if own[0] == "targets" and own[1] in folders:
            assert used[0] not in ("load", "lower") or used[-1] == "read_text", (own, used)
        if used[0] == "targets" and used[1] in folders - {"backend"}:
            assert own[:2] == used[:2], (own, used)


def test_no_source_file_is_longer_than_400_lines():
    paths = [*PACKAGE.rglob("*.py"), *(ROOT / "templates").rglob("*.*")]
    sources = [path for path in paths if path.is_file() and "__pycache__" not in path.parts]
    assert [path for path in sources if path.read_bytes().count(b"\n") > 400] == []
