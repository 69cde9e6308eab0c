import re
import shutil

import pytest
from schemaloom.programs import git

from tests.commands.workspace import PAGE, RULES, V1, V2, VENDOR

V3 = "schema/orders/3.json"


def test_stale_output_shows_a_diff_and_the_cure(shop):
    line = shop.line_of(PAGE, "One line")
    shop.reword()
    findings = {finding["file"]: finding for finding in shop.findings("check")}
    assert {finding["rule"] for finding in findings.values()} == {"stale-output"}
    assert findings[PAGE]["line"] == line
    for text in ("-One line of an order.", "+One row of an order.", "`schemaloom generate`"):
        assert text in findings[PAGE]["fix"]


def test_every_kind_of_fault_comes_at_once_and_nothing_is_written(shop):
    shop.write({"schema/old/1.json": {"type": "string"}})
    shop.write({"schemaloom.toml": 'targets = ["markdown"]\n'})
    shop.write({"schema/new/1.json": {"type": "string"}})
    shop.ok("release", "orders", "2", "--next", "3")
    shop.ok("release", "orders", "1")
    shop.add_field(V3, "sku", "colour")
    shop.replace(V1, "One line", "A line")
    shop.ok("generate")
    shutil.rmtree(shop / "schema/old")
    (shop / "generated/markdown/new.md").unlink()
    shop.replace(PAGE, "One line", "My line")
    before = shop.tree()
    assert shop.faults("check") == [
        ("edited-release", V1, 5),
        ("edited-output", PAGE, shop.line_of(PAGE, "My line")),
        ("undecided-change", V3, shop.line_of(V3, "colour")),
        ("stale-output", "generated/markdown/.gitattributes", 5),
        ("missing-output", "generated/markdown/new.md", 1),
        ("orphaned-output", "generated/markdown/old.md", 1),
    ]
    assert shop.tree() == before


def test_annotations_give_the_cause_first_and_stale_output_as_one(shop):
    shop.append("schemaloom.toml", VENDOR + VENDOR.replace("sdk", "other"))
    shop.ok("vendor")
    shop.add_field(V2, "sku", "colour")
    assert len(shop.faults("check")) > 5
    out = shop.run("check", "--format", "github").out
    titles = re.findall(r"^::error .*?title=([\w-]+)", out, re.MULTILINE)
    assert titles == ["undecided-change", "stale-output", "stale-vendor"]
    assert "orders/models.py" in out


def test_a_fresh_checkout_tells_edited_from_stale_by_its_history(shop):
    shop.commit()
    shop.replace(PAGE, "One line", "My line")
    shop.commit()
    clone = shop.clone()
    assert [rule for rule, _, _ in clone.faults("check")] == ["edited-output"]
    clone.reword()
    assert {rule for rule, _, _ in clone.faults("check")} == {"stale-output"}
    clone.commit()
    assert {rule for rule, _, _ in clone.faults("check")} == {"stale-output"}


def test_many_stale_files_cost_a_few_questions_to_git(shop, monkeypatch):
    shop.append("schemaloom.toml", 'header = "A licence"\n')
    shop.commit()
    clone, asked, output = shop.clone(), [], git.output
    monkeypatch.setattr(git, "output", lambda *line: asked.append(line) or output(*line))
    assert len(clone.faults("check")) > 20 and 0 < len(asked) < 6


def test_git_converting_line_ends_is_not_drift(started):
    started.write({"schemaloom.toml": VENDOR})
    for command in ("release orders 2", "generate", "vendor"):
        started.ok(*command.split())
    started.commit()
    clone = started.clone("--config", "core.autocrlf=true")
    assert b"\r\n" in (clone / V2).read_bytes() and b"\r\n" in (clone / PAGE).read_bytes()
    before = clone.tree()
    assert clone.faults("check", "--against", "origin/main") == []
    assert clone.tree() == before


def test_a_lost_list_is_drift(shop):
    (shop / "generated/markdown/.schemaloom-files").unlink()
    assert shop.faults("check") == [("missing-output", "generated/markdown/.schemaloom-files", 1)]
    shop.ok("generate")
    assert shop.faults("check") == []


def test_the_printed_line_decides_a_change(shop):
    shop.add_field(V2, "sku", "colour")
    shop.ok("generate")
    [finding] = shop.findings("check")
    shop.append(RULES, next(line for line in finding["fix"].split("\n") if "drop" in line))
    shop.ok("generate")
    assert shop.faults("check") == []


@pytest.mark.parametrize("bom", [b"", b"\xef\xbb\xbf"])
def test_crlf_and_a_bom_are_not_drift(shop, bom):
    shop.append("schemaloom.toml", VENDOR)
    shop.ok("release", "orders", "2")
    shop.ok("vendor")
    files = {name: content for name, content in shop.tree().items() if content is not None}
    shop.write({name: bom + content.replace(b"\n", b"\r\n") for name, content in files.items()})
    before = shop.tree()
    assert shop.faults("check") == []
    assert shop.faults("vendor", "--check", "sdk") == []
    shutil.rmtree(shop.cache)
    shop.ok("generate")
    shop.ok("vendor")
    assert shop.tree() == before
