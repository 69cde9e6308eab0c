"""What the reference page adds to the view of a binding: its history, uses and examples."""

import json
import re
from collections.abc import Iterator

from ...base.markdown_text import text
from ...convert.describe import markdown
from ...ir import ids
from ...ir import types as ir
from ..backend.place import Place
from ..backend.view import BindingView, DefinitionView
from .wording import Wording

_EXAMPLE = "/example: "


def paragraphs(doc: str) -> list[str]:
    return [text(part) for part in re.split(r"\n\s*\n", doc) if part.strip()]


class Page(BindingView[Wording]):
    def __init__(self, place: Place) -> None:
        super().__init__(place, Wording(place.binding))
        history = place.bundle.history
        reports = history()[: self.versions.index(self.version)] if history else []
        self._added = {
            change.id: index
            for index, report in enumerate(reports, 1)
            for change in report.changes
            if change.kind.endswith("-added")
        }
        self.changelog = [markdown(r).rstrip("\n") for r in reversed(reports) if place.is_main]
        unions = {self.message, *self.groups.values()}
        self.listed = [each for each in self.definitions if each not in unions]
        self.users: dict[str, dict[str, None]] = {}
        for each in self.listed:
            for part in ir.walk(each.ir.body):
                if isinstance(part, ir.Ref):
                    self.users.setdefault(part.id, {})[self.spelling.link(each.id)] = None
        self.examples: dict[str, list[tuple[str, str]]] = {}
        for key, name, message in _examples(self.ir.vectors or ""):
            self.examples.setdefault(key, []).append((name, message))

    def since(self, owner: str, part: str = "") -> str:
        """What was removed and came back counts from its return."""
        returns = self._added.get(owner, 0), self._added.get(part or owner, 0)
        return text(self.versions[max(self.ir.first_version(part or owner), *returns)])

    def choice_since(self, owner: str, choice: object) -> str:
        """That of an enum's value or a union's label."""
        return self.since(owner, ids.aspect_id(owner, str(choice)))

    def tags(self, union: DefinitionView[Wording] | None) -> dict[str, str]:
        """The tag of each record in a union of messages."""
        branches = (each.ir for each in union.branches) if union else ()
        return {b.type.id: b.tags[0] for b in branches if isinstance(b.type, ir.Ref)}


def _examples(vectors: str) -> Iterator[tuple[str, str, str]]:
    """The named messages among the test cases, each with its type's key."""
    for case in (json.loads(line) for line in vectors.split("\n") if _EXAMPLE in line):
        if "name" in case and case["name"].startswith(prefix := case["type"] + _EXAMPLE):
            # No line of JSON starts with a backtick, so none can close the fence.
            body = json.dumps(case["input"], indent=2, ensure_ascii=False)
            yield case["type"], case["name"].removeprefix(prefix), body
