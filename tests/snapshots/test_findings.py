"""What a maintainer reads after each everyday mistake, word for word."""

import pytest

from tests.commands.workspace import RULES, V1, V2, Workspace


def new_field(project):
    project.add_field(V2, "note", "coupon")


def renamed_field(project):
    project.replace(V2, '"quantity"', '"quantity_ordered"')


def stale_rule(project):
    project.append(RULES, '"PlaceOrder.notes" = { drop = true }\n')


def broken_reference(project):
    project.replace(V2, "#/$defs/Item", "#/$defs/Itme")


def broken_json(project):
    project.replace(V2, '"minLength": 1 },', '"minLength": 1 }')


def misspelled_setting(project):
    project.append("schemaloom.toml", 'heeder = "Example"\n')


def edited_release(project):
    project.ok("release", "orders", "1")
    project.replace(V1, '"minLength": 1', '"minLength": 2')


def edited_output(project):
    project.append("generated/markdown/orders.md", "A line of my own.\n")


MISTAKES = [
    new_field,
    renamed_field,
    stale_rule,
    broken_reference,
    broken_json,
    misspelled_setting,
    edited_release,
    edited_output,
]


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake.__name__)
def test_check(tmp_path, snapshot, mistake):
    project = Workspace(tmp_path / "project", tmp_path / "cache")
    project.ok("init")
    project.write({"schemaloom.toml": 'targets = ["markdown"]\n'})
    project.ok("generate")
    mistake(project)
    result = project.run("check")
    assert result.code == 1
    assert (result.out + result.err).rstrip("\n") == snapshot
