"""Every row of docs/recipes.md."""

import json
import re

from tests.conformance.cases import Ask
from tests.toolchains import ROOT

FILES = {}
_ROWS = []


def block(section, kind):
    found = re.search(rf"(?ms)^```{kind}\n(.*?)^```", section)
    return found[1] if found else ""


def protocol_in(section, name):
    """The files of the change that a part of a page shows as a diff of `$defs`, and its rules."""
    files = {f"schema/{name}/rules/2.toml": block(section, "toml")}
    for version, other in (("1", "+"), ("2", "-")):
        lines = [line[1:] for line in block(section, "diff").splitlines() if line[0] != other]
        files[f"schema/{name}/{version}.json"] = {"$defs": json.loads("{" + "".join(lines) + "}")}
    return files


for _number, _section in enumerate(
    (ROOT / "docs/recipes.md").read_text("utf-8").split("\n## ")[1:]
):
    _name = f"recipe_{_number}"
    FILES |= protocol_in(_section, _name)
    _ROWS += [
        (_name, *row) for row in re.findall(r"\| (.+) \| ([←→↔]) \| (.+?) \|(.*)\|", _section)
    ]


def _case(name, source, target, before, after, losses):
    message = json.loads(before.strip("`"))
    key = None if "type" in message else next(iter(FILES[f"schema/{name}/{source}.json"]["$defs"]))
    ask = Ask(name, source, key, to=target)
    if after == "refused":
        return ask.refuses(message, None)
    lost = [(path, kind) for kind, path in re.findall(r"(\w+) `(.+?)`", losses)]
    return ask.gives(message, json.loads(after.strip("`")), lost)


def recipes():
    assert len(_ROWS) > 30
    for name, old, arrow, new, losses in _ROWS:
        if arrow != "←":
            yield _case(name, "1", "2", old, new, losses)
        if arrow != "→":
            yield _case(name, "2", "1", new, old, losses)


GROUPS = [recipes]
