"""Reading a project's history."""

from pathlib import Path

from .toolchain import run


def output(root: Path, *arguments: str) -> str:
    """What git prints. Raises CommandError if it fails."""
    return run(["git", "-c", "core.quotePath=false", *arguments], root)


def show(root: Path, revision: str, path: str) -> str | None:
    """A file's text at a revision, or None if it was not there. `path` is relative to `root`."""
    tree = output(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}").strip()
    if not output(root, "--literal-pathspecs", "ls-tree", tree, "--", path):
        return None
    return output(root, "show", f"{tree}:./{path}").removeprefix("\ufeff")
