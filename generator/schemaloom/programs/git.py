"""Reading a project's history."""

import os
from pathlib import Path

from .toolchain import run


def top_of(root: Path) -> Path | None:
    """The top of the checkout that holds a folder."""
    return next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), None)


def output(root: Path, *arguments: str) -> str:
    """What git prints. Raises CommandError if it fails."""
    env = {}
    # A hook in a linked work tree gets GIT_DIR alone, and git would then take `root` for the top.
    if "GIT_DIR" in os.environ and (top := top_of(root.resolve())):
        env = {"GIT_DIR": str(top / ".git"), "GIT_WORK_TREE": str(top)}
    return run(["git", "-c", "core.quotePath=false", *arguments], root, env)


def tracked(root: Path, revision: str, folder: str = ".") -> list[str]:
    """The files under a folder at a revision, by their paths from `root`."""
    listing = ("--literal-pathspecs", "ls-tree", "-rz", "--name-only", "--end-of-options")
    return output(root, *listing, revision, folder).split("\0")[:-1]


def show(root: Path, revision: str, path: str) -> str | None:
    """A file's text at a revision, or None if it was not there. `path` is relative to `root`."""
    tree = output(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}").strip()
    if not output(root, "--literal-pathspecs", "ls-tree", tree, "--", path):
        return None
    return output(root, "show", f"{tree}:./{path}").removeprefix("\ufeff")
