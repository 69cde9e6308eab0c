"""A file's history in git: one snapshot for each version."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..base.findings import CommandError, Finding, InputError, Location
from ..ir.values import Value
from ..load.documents import SUFFIXES, Document
from ..programs import git
from .files import from_file
from .incoming import Incoming
from .links import SourceFiles
from .names import stated_version


@dataclass(frozen=True)
class _Commit:
    id: str
    date: str
    path: str
    """One of the files asked about that it changed, from the top of the repository."""


class Revision(SourceFiles):
    """The files of a repository as they were at one commit."""

    def __init__(self, root: Path, top: Path, commit: str) -> None:
        super().__init__(root, top)
        self._commit = commit

    def label_of(self, path: Path) -> str:
        return f"{self._commit[:10]}:{path.relative_to(self.boundary).as_posix()}"

    def load(self, path: Path) -> Document | None:
        text = git.show(self.boundary, self._commit, path.relative_to(self.boundary).as_posix())
        return None if text is None else Document(self.label_of(path), text)

    def near(self, folder: Path) -> list[Path]:
        names = git.tracked(self.boundary, self._commit)
        paths = (self.boundary / name for name in names if name.endswith(SUFFIXES))
        return [path for path in paths if folder in path.parents[:2]]


def from_history(root: Path, path: Path, notes: list[Finding]) -> list[Incoming]:
    """Each version's last content on the main line. A file that states none is dated."""
    folder = next(parent for parent in path.parents if parent.is_dir())
    top = Path(git.output(folder, "rev-parse", "--show-toplevel").strip("\n")).resolve()
    name = path.relative_to(top).as_posix()
    commits = _log(top, ["--follow", "--", name])
    states = _states(root, top, commits, notes)
    used = {
        f.path.relative_to(top).as_posix()
        for _, s in states
        if s.source
        for f in s.source.closure()
    }
    if others := used.difference(commit.path for commit in commits):
        commits = _with_changes_to(top, commits, sorted(others))
        states = _states(root, top, commits, notes)
    if not states:
        raise CommandError(f"no commit has a schema at {name}")
    if git.output(top, "rev-parse", "--is-shallow-repository").strip() == "true":
        raise CommandError("this clone has only part of the history. Run `git fetch --unshallow`")

    dated = not any(stated_version(state.document) for _, state in states)
    versions: dict[str, tuple[_Commit, Incoming]] = {}
    before = None
    for commit, state in states:
        version = commit.date if dated else stated_version(state.document)
        where, content = Location(state.document.label), _content(state)
        if version is None:
            notes.append(_skipped(where, "it states no version"))
            continue
        if content == before:
            continue
        if not dated and version in versions and content != _content(versions[version][1]):
            message = f"version {version} changed after commit {versions[version][0].id[:10]}"
            fix = "Its last content is imported. Peers built from the earlier one may disagree."
            notes.append(Finding(where, "version-changed", message, fix, "warning"))
        versions[version], before = (commit, replace(state, version=version)), content
    return [state for _, state in versions.values()]


def _log(top: Path, arguments: Sequence[str]) -> list[_Commit]:
    """Oldest first."""
    options = ["--first-parent", "--no-show-signature", "-z", "--name-only", "--format=%x01%H %cs"]
    text = git.output(top, "--literal-pathspecs", "log", *options, *arguments)
    entries = re.findall(r"\x01(\w+) ([\d-]+)\0\n([^\0]+)", text)
    return [_Commit(*entry) for entry in reversed(entries)]


def _with_changes_to(top: Path, commits: list[_Commit], others: list[str]) -> list[_Commit]:
    """These commits, and the later ones that changed only a file which the schema refers to."""
    names = {commit.id: commit.path for commit in commits}
    found: list[_Commit] = []
    for commit in _log(top, ["--", *set(names.values()), *others]):
        if commit.id in names or found:
            found.append(replace(commit, path=names.get(commit.id) or found[-1].path))
    return found


def _states(
    root: Path, top: Path, commits: Sequence[_Commit], notes: list[Finding]
) -> list[tuple[_Commit, Incoming]]:
    states = []
    for commit in commits:
        sources, path = Revision(root, top, commit.id), top / commit.path
        try:
            if sources.document(path):
                state = from_file(sources, path)
                _content(state)
                states.append((commit, state))
        except InputError as error:
            notes += [_skipped(finding.location, finding.message) for finding in error.findings]
    return states


def _content(state: Incoming) -> list[Value]:
    files = state.source.closure() if state.source else []
    return [Value.of(file.document.data) for file in files]


def _skipped(where: Location, reason: str) -> Finding:
    return Finding(where, "skipped-commit", f"this commit is left out: {reason}", "", "warning")
