"""The tutorial runs, the README tells the truth, and the pages are complete and linked."""

import ast
import re
import shlex

import pytest

from tests.commands.workspace import Workspace
from tests.conformance.recipes import block, protocol_in
from tests.projects import schemaloom, write
from tests.python.tools import succeed
from tests.toolchains import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text("utf-8"))


def run_console(project, text):
    """Each command prints the lines below it, among others, and fails only if they say so."""
    for part in text.split("$ schemaloom ")[1:]:
        command, *expected = part.splitlines()
        result = project.run(*shlex.split(command))
        assert result.code == ("error[" in part), result.out + result.err
        assert set(expected) <= set((result.out + result.err).splitlines()), result.out


def apply_diff(project, text):
    """Added lines go above the line of context, or make a new file."""
    heading, *lines = text.splitlines(keepends=True)
    path = heading.removeprefix("--- ").strip()
    new = "".join(line[1:] for line in lines)
    if old := "".join(line[1:] for line in lines if not line.startswith("+")):
        project.replace(path, old, new)
    else:
        project.write({path: new})


def run_python(project, text):
    succeed(project / "generated" / "python", "-B", "-c", text)


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    project = Workspace(*map(tmp_path_factory.mktemp, ("tutorial", "cache")))
    steps = {"console": run_console, "diff": apply_diff, "python": run_python}
    for kind, text in blocks(ROOT / "docs" / "tutorial.md"):
        if not text.startswith("pip install"):
            steps[kind](project, text)
    return project


def test_the_tutorial_ends_with_a_vendored_copy(tutorial):
    assert tutorial.faults("vendor", "--check", "sdk/shop/wire") == []


def test_the_readme_shows_real_output(tutorial):
    rows = re.findall(r"(?m)^\| (\w+) \| `(.+?)` \| `", PAGES[0].read_text("utf-8"))
    assert len(rows) == 4
    for language, line in rows:
        files = tutorial.tree(f"generated/{language.lower()}").values()
        assert any(line.encode() in content for content in files if content), line


def test_the_planner_page_shows_real_output(tmp_path):
    page = (ROOT / "docs/planner.md").read_text("utf-8")
    assert schemaloom(write(tmp_path, protocol_in(page, "p")), "generate").returncode == 0
    assert block(page, "go") in (tmp_path / "generated/go/p/convert_v2.go").read_text("utf-8")


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_the_readme_has_every_page():
    for page in PAGES:
        prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))
        links = re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose)
        for path, anchor in links:
            target = page.parent / path if path else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (page, path)
    assert all(f"(docs/{page.name}" in PAGES[0].read_text("utf-8") for page in PAGES[1:])


def test_every_rule_id_is_listed_and_real():
    listed = set(
        re.findall(r"(?<=[|,] `)\w+(?:-\w+)+", (ROOT / "docs/findings.md").read_text("utf-8"))
    )
    spelled, reported = set(), set()
    for path in ROOT.glob("generator/**/*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Constant):
                spelled.add(node.value)
            elif isinstance(node, ast.Call) and re.search(
                r"(Finding|\.error|\.warning)$", ast.unparse(node.func)
            ):
                reported.update(a.value for a in node.args if isinstance(a, ast.Constant))
    assert {text for text in reported if re.fullmatch(r"\w+(-\w+)+", str(text))} <= listed
    assert listed <= spelled
