"""Changing files so that no failure leaves one half written, or the old ones half replaced."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from ..base.findings import CommandError, InputError
from ..programs.toolchain import cache_folder
from .folders import STAGING, Change, Difference, Folder


@contextmanager
def exclusively() -> Iterator[None]:
    """Keeps this user's other runs from writing until the block ends."""
    from filelock import FileLock

    with ExitStack() as stack:
        # A read-only home must not stop a build. Each file is still replaced whole.
        with suppress(OSError):
            stack.enter_context(FileLock(cache_folder("locks") / "write.lock"))
        yield


def apply(difference: Difference, folders: Iterable[Folder]) -> None:
    """Until the last file is in place, the ledgers claim both the old files and the new."""
    if difference.obstacles:
        raise InputError(*difference.obstacles)
    for folder in folders:
        for leftover in folder.leftovers():
            shutil.rmtree(leftover, ignore_errors=True)
    claims = [
        replace(change, new=(change.old or b"") + b"\n" + change.new)
        for change in reversed(difference.ledgers)
        if change.new
    ]
    commit([*claims, *difference.files, *difference.ledgers])


def commit(changes: Sequence[Change]) -> None:
    """All of the changes, in order, or none of them. Only renames follow the first one."""
    staging: dict[Path, Path] = {}
    begun: list[tuple[Change, str]] = []
    homes = {change.path.parent for change in changes}
    made = {p for home in homes for p in (home, *home.parents) if not p.exists()}
    try:
        staged = []
        for number, change in enumerate(changes):
            if (home := change.folder.path) not in staging:
                home.mkdir(parents=True, exist_ok=True)
                staging[home] = Path(mkdtemp(prefix=STAGING, dir=home))
                (staging[home] / ".gitignore").write_bytes(b"*\n")
            staged.append(_stage(change, os.path.join(staging[home], str(number))))
        for change, (new, backup) in zip(changes, staged, strict=True):
            begun.append((change, backup))
            if change.new is None:
                change.path.unlink(missing_ok=True)
            else:
                if (home := change.path.parent) in homes:
                    home.mkdir(parents=True, exist_ok=True)
                    homes.remove(home)
                os.replace(new, change.path)
    except BaseException as error:
        _undo(begun)
        if isinstance(error, OSError):
            reason = error.strerror or error
            raise CommandError(f"cannot write {change.label}: {reason}") from None
        raise
    finally:
        for folder in staging.values():
            shutil.rmtree(folder, ignore_errors=True)
        _remove_empty(made.union(*map(_emptied, changes)))


def _stage(change: Change, place: str) -> tuple[str, str]:
    backup = f"{place}.old"
    if change.new is not None:
        Path(place).write_bytes(change.new)
    if change.old is not None:
        shutil.copy2(change.path, backup)
        if change.new is not None:
            shutil.copymode(backup, place)
    return place, backup


def _undo(begun: Sequence[tuple[Change, str]]) -> None:
    for change, backup in reversed(begun):
        with suppress(OSError):
            if change.old is None:
                change.path.unlink()
            else:
                os.replace(backup, change.path)


def _emptied(change: Change) -> list[Path]:
    """The folders that a removal may leave empty, up to the one that held the output folder."""
    return [*change.path.parents[: change.name.count("/") + 2]] if change.new is None else []


def _remove_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()
