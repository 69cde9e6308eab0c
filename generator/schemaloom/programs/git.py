"""Reading a project's history."""

import os
import posixpath
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..base.findings import CommandError
from .toolchain import run

_SETTINGS = {
    "color.ui": "never",
    "color.diff": "never",
    "core.quotePath": "false",
    "diff.ignoreSubmodules": "none",
    "diff.orderFile": os.devnull,
    "diff.relative": "false",
    "diff.renameLimit": "0",
    "diff.renames": "true",
    "i18n.logOutputEncoding": "UTF-8",
    "log.follow": "false",
    "log.showRoot": "true",
    "log.showSignature": "false",
    "status.branch": "false",
    "status.showUntrackedFiles": "normal",
}
"""Those that change what git prints. The user's others stay, such as `safe.directory`."""
_PATHSPECS = {f"GIT_{kind}_PATHSPECS": "0" for kind in ("GLOB", "NOGLOB", "ICASE")}
_SUBMODULE, _LINK, _FOLDER = "160000", "120000", "040000"
_MOST_LINKS = 8


class _Entry(NamedTuple):
    mode: str
    id: str
    path: str


def top_of(root: Path) -> Path | None:
    """The top of the checkout that holds a folder."""
    return next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), None)


def output(root: Path, *arguments: str) -> str:
    """What git prints. Raises CommandError if it fails."""
    env = dict(_PATHSPECS)
    # A hook in a linked work tree gets GIT_DIR alone, and git would then take `root` for the top.
    if "GIT_DIR" in os.environ and (top := top_of(root.resolve())):
        env |= {"GIT_DIR": str(top / ".git"), "GIT_WORK_TREE": str(top)}
    settings = [word for key, value in _SETTINGS.items() for word in ("-c", f"{key}={value}")]
    return run(["git", *settings, *arguments], root, env)


def tracked(root: Path, revision: str) -> list[str]:
    """The repository's own files under `root` at a revision."""
    return [entry.path for entry in _list(root, revision, ".", "-r")]


def files_in(root: Path, revision: str, folder: str, links: int = _MOST_LINKS) -> list[str]:
    """The files that a checkout of a revision has at or under a path, each from `root`.

    That includes what submodules and symbolic links bring.
    """
    if (place := _locate(root, revision, folder, links)) is None:
        return []
    home, commit, start = place
    found = []
    for entry in _list(home, commit, start.path, "-r"):
        path = PurePosixPath(folder, posixpath.relpath(entry.path, start.path)).as_posix()
        if entry.mode in (_SUBMODULE, _LINK):
            found += files_in(root, revision, path, links - 1) if links else []
        else:
            found.append(path)
    return found


def show(root: Path, revision: str, path: str) -> str | None:
    """A file's text at a revision, or None if it was not there. `path` is relative to `root`."""
    if (place := _locate(root, revision, path, _MOST_LINKS)) is None or place[2].mode == _FOLDER:
        return None
    return output(place[0], "cat-file", "blob", place[2].id).removeprefix("\ufeff")


def _list(root: Path, revision: str, path: str, *options: str) -> list[_Entry]:
    command = ("--literal-pathspecs", "ls-tree", "-z", *options, "--end-of-options")
    rows = (row.split("\t", 1) for row in output(root, *command, revision, path).split("\0")[:-1])
    return [_Entry(head.split()[0], head.split()[2], name) for head, name in rows]


def _locate(root: Path, revision: str, path: str, links: int) -> tuple[Path, str, _Entry] | None:
    """The repository and revision that really hold a path, and its entry there."""
    path = posixpath.normpath(path)
    if PurePosixPath(path).name in ("", ".."):
        return root, revision, _Entry(_FOLDER, revision, path)
    # The path's own entry, or else the last that git can follow on the way to it.
    steps = (s for s in (PurePosixPath(path), *PurePosixPath(path).parents) if s.name.strip("."))
    entry = next((e for step in steps for e in _list(root, revision, str(step))), None)
    if entry is None:
        return None
    rest = posixpath.relpath(path, entry.path)
    if entry.mode == _SUBMODULE:
        return _locate(_submodule(root, entry), entry.id, rest, links)
    if entry.mode == _LINK and links:
        target = output(root, "cat-file", "blob", entry.id)
        onward = posixpath.join(posixpath.dirname(entry.path), target, rest)
        return _locate(root, revision, onward, links - 1)
    return (root, revision, entry) if rest == "." and entry.mode != _LINK else None


def _submodule(root: Path, entry: _Entry) -> Path:
    home = root / entry.path
    if not (home / ".git").exists():
        raise CommandError(f"the submodule {entry.path} is not checked out here")
    try:
        output(home, "cat-file", "-e", entry.id)
    except CommandError:
        message = f"the submodule {entry.path} lacks the commit {entry.id[:10]}"
        raise CommandError(f"{message}. Fetch its history") from None
    return home
