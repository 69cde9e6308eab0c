"""Where a project's generated files go, and where they went before the settings changed."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from ..base.findings import InputError
from ..load.settings import Settings
from .attributes import attributes
from .folders import Folder, Wanted
from .ledger import ledger_text, stays_inside

FILES = ".schemaloom-files"
FOLDERS = ".schemaloom-folders"
_FILES_HEADING = "The files that `schemaloom generate` wrote here. It touches no others."
_FOLDERS_HEADING = "Where `schemaloom generate` wrote, so that it can clear a folder that you drop."


def wanted_output(
    root: Path, settings: Settings, generated: Mapping[str, Mapping[str, bytes]]
) -> list[Wanted]:
    """One for each folder in use or once in use, and last the project's list of folders."""
    root = root.resolve()
    folders = {folder.path: folder for folder in known_folders(root)}
    contents: dict[Path, dict[str, bytes]] = {path: {} for path in folders}
    owners: dict[Path, str] = {}
    for target, files in generated.items():
        folder = Folder.at(root, settings.folder_of(target), FILES)
        _refuse_unfit(root, settings, target, folder)
        for name in files:
            if (owner := owners.setdefault(folder.path / name, target)) != target:
                message = f"{owner} and {target} would both write {folder.label_of(name)}"
                fix = "Give each its own output folder."
                raise InputError(settings.error((target, "output"), message, fix))
        folders[folder.path] = folder
        contents.setdefault(folder.path, {}).update(files)
    for path, own in contents.items():
        if own:
            own |= attributes(folders[path], own, settings.header)
    unusual = [
        path.relative_to(root).as_posix()
        for path, files in contents.items()
        if files and root in path.parents and path.parent != root / Settings.output
    ]
    return [
        *(Wanted(folders[p], files, _list(_FILES_HEADING, files)) for p, files in contents.items()),
        Wanted(Folder(root, ".", FOLDERS), {}, _list(_FOLDERS_HEADING, unusual), lists_files=False),
    ]


def known_folders(root: Path) -> list[Folder]:
    """Those that hold earlier output: in the usual place, or on the project's list."""
    names = {entry.path for entry in Folder.at(root, ".", FOLDERS).entries()} | {"."}
    usual = (root / Settings.output).glob(f"*/{FILES}")
    names |= {f"{Settings.output}/{file.parent.name}" for file in usual}
    return [
        Folder.at(root, name, FILES) for name in sorted(names) if (root / name / FILES).exists()
    ]


def _list(heading: str, paths: Iterable[str]) -> bytes:
    return ledger_text(heading, dict.fromkeys(paths, ()))


def _refuse_unfit(root: Path, settings: Settings, target: str, folder: Folder) -> None:
    if source := settings.input_around(root, folder.path):
        fault = f"is inside {source}, which is input"
    elif root in folder.path.parents and not stays_inside(folder.path.relative_to(root).as_posix()):
        fault = "is inside .git, or has a character that some systems forbid"
    else:
        return
    key = (target, "output") if "output" in settings.by_target.get(target, {}) else ("output",)
    message = f"the output folder {folder.label} {fault}"
    raise InputError(settings.error(key, message, "Choose another folder."))
