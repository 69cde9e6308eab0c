"""Findings for output that is not what `generate` would write."""

from collections.abc import Iterator, Mapping
from difflib import unified_diff
from functools import cached_property, partial
from itertools import islice
from os.path import commonprefix
from pathlib import Path

from ..base.findings import CommandError, Finding, Location
from ..load.settings import SETTINGS_FILES, Settings
from ..programs import git
from .cache import digest
from .folders import Change, Difference, plain

_DIFF_LINES = 12
_DIFF_WIDTH = 140
_COMMITS = 10


class Evidence:
    """Tells a hand edit from stale output. Committed files hold no digest that could."""

    def __init__(self, root: Path, settings: Settings, written: Mapping[str, str]) -> None:
        """`written` has the digest of each file that the last `generate` here left."""
        self._root, self._settings, self._written = root, settings, written

    def edited(self, change: Change) -> bool:
        """Whether the file was once right for the present inputs, and has changed since."""
        wanted = plain(change.new or b"")
        if self._written.get(change.label) == digest(change.old or b""):
            return False
        if self._written.get(change.label) == digest(wanted):
            return True
        commits = (commit for commit, changed in self._changes.items() if change.label in changed)
        try:
            committed = (git.show(self._root, commit, change.label) for commit in commits)
            return any(text is not None and plain(text.encode()) == wanted for text in committed)
        except CommandError:
            return False

    @cached_property
    def _changes(self) -> dict[str, set[str]]:
        """Some commits whose inputs were as they are now, each with the output changed since."""
        settings, ask = self._settings, partial(git.output, self._root)
        inputs = ["--", *SETTINGS_FILES, *settings.inputs]
        outputs = ["--", settings.output, *map(settings.folder_of, settings.by_target)]
        names = ("diff-index", "--name-only", "--relative", "-z")
        try:
            if ask("--no-optional-locks", "status", "--porcelain", *inputs):
                return {}
            first = ask("log", "-1", "--format=%H", *inputs).strip()
            later = ask("rev-list", f"-{_COMMITS}", f"{first}..HEAD", *outputs).split()
            return {c: set(ask(*names, c, *outputs).split("\0")) for c in (first, *later)}
        except CommandError:
            return {}


def drift(difference: Difference, evidence: Evidence) -> Iterator[Finding]:
    yield from difference.obstacles
    mend = "Run `schemaloom generate`."
    for change in difference.files:
        where = Location(change.label)
        if change.old is None:
            yield Finding(where, "missing-output", "this generated file does not exist", mend)
        elif change.new is None:
            yield Finding(where, "orphaned-output", "this file is no longer generated", mend)
        elif evidence.edited(change):
            fix = "Make the change in the schema or a template. `schemaloom generate` undoes it."
            yield differing(change, "edited-output", "this generated file was edited", fix)
        else:
            message = "this is not what the schema and settings generate"
            yield differing(change, "stale-output", message, mend)
    if not difference.files and not difference.obstacles:
        for change in difference.ledgers:
            rule = "missing-output" if change.old is None else "stale-output"
            yield Finding(Location(change.label), rule, "this list of paths is out of date", mend)


def differing(change: Change, rule: str, message: str, fix: str) -> Finding:
    """A finding at the first line that differs, with the start of the diff that would mend it."""
    old, new = (
        plain(content or b"").decode(errors="replace").split("\n")
        for content in (change.old, change.new)
    )
    same = len(commonprefix([old, new]))
    # A window, since comparing whole files can take quadratic time.
    window = slice(max(same - 1, 0), same + 200)
    lines = list(islice(unified_diff(old[window], new[window], n=1, lineterm=""), 3, None))
    shown = ["..." if line.startswith("@@") else line[:_DIFF_WIDTH] for line in lines[:_DIFF_LINES]]
    if len(lines) > _DIFF_LINES:
        shown.append("...")
    where = Location(change.label, min(same + 1, len(old)))
    return Finding(where, rule, message, "\n".join([*(f"| {line}" for line in shown), fix]))
