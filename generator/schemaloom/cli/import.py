"""`schemaloom import`."""

import argparse
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..base.findings import CommandError, Finding, Location
from ..importing import declared, files, foreign, history, messages, models, names
from ..importing.incoming import Incoming
from ..importing.links import SourceFiles
from ..importing.store import Store
from ..load.protocols import Source, find_protocols
from ..load.settings import load_settings
from ..output.folders import Change
from ..output.write import commit, exclusively
from ..protocol.protocol import gather
from .report import add_format, progress, report

_KINDS = ("schema", "git", "pydantic", "samples", *foreign.CONVERTERS)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        metavar="SOURCE",
        nargs="*",
        help="a JSON Schema or OpenAPI file, a folder of them, or a pydantic type as module:name"
        " (default: the source that each protocol.toml declares)",
    )
    parser.add_argument(
        "--from",
        dest="kind",
        choices=_KINDS,
        help="what the source is; `git` takes every version in a file's history",
    )
    parser.add_argument("--protocol", metavar="NAME", help="default: named after the source")
    parser.add_argument(
        "--version",
        dest="as_version",
        metavar="VERSION",
        help="default: the one that the source states, else the newest here, else 1",
    )
    parser.add_argument("--force", action="store_true", help="replace a draft that differs")
    parser.add_argument(
        "--prefer",
        metavar="MODULE",
        action="append",
        help="whose class to take where pydantic classes share a name; may be repeated",
    )
    add_format(parser)
    parser.epilog = """\
Checks everything before it writes anything. It never changes a release, and fetches nothing.

examples:
  schemaloom import
  schemaloom import api/openapi.yaml --protocol shop
  schemaloom import shop.messages:ToWorker --version 2026-06-16
  schemaloom import ../server/schema.json --from git
  schemaloom import captured/ --from samples"""


def run(options: argparse.Namespace) -> int:
    notes: list[Finding] = []
    with progress("Importing"):
        changes = _import(options, notes) if options.sources else _refresh(options, notes)
    lines = [f"{'Removed' if c.new is None else 'Wrote'} {c.label}" for c in changes]
    summary = "\n".join([*lines, "Next: schemaloom generate"]) if lines else "Up to date."
    return report(options, notes, summary)


def _import(options: argparse.Namespace, notes: list[Finding]) -> list[Change]:
    usual_name, snapshots = _read(options, notes)
    notes += [note for snapshot in snapshots for note in snapshot.notes]
    if options.as_version is not None:
        if len(snapshots) > 1:
            raise CommandError(f"--version names one version, but this has {len(snapshots)}")
        snapshots = [replace(snapshots[0], version=options.as_version)]
    with exclusively():
        store = Store(options.root, options.protocol or usual_name, force=options.force)
        changes = store.changes(snapshots)
        commit(changes)
    return changes


def _refresh(options: argparse.Namespace, notes: list[Finding]) -> list[Change]:
    """Of every protocol that declares a source, or of the one that is named."""
    if options.kind or options.prefer:
        raise CommandError("--from and --prefer need a SOURCE")
    schema = load_settings(options.root).schema
    found = find_protocols(options.root, schema) if (options.root / schema).is_dir() else {}
    named = [files for name, files in found.items() if options.protocol in (None, name)]
    if not (protocols := [files for files in named if files.settings.source]):
        where = f"{schema}/{options.protocol or '<protocol>'}/protocol.toml"
        raise CommandError(f"give a SOURCE, or declare a [source] in {where}")
    if options.as_version is not None and len(protocols) > 1:
        raise CommandError("several protocols have a source, so --version needs --protocol")
    refresh = partial(declared.refresh, options.root, version=options.as_version, notes=notes)
    changes = [change for own in gather(refresh, protocols) for change in own]
    with exclusively():
        commit(changes)
    return changes


def _read(options: argparse.Namespace, notes: list[Finding]) -> tuple[str, list[Incoming]]:
    """The protocol's usual name, and the snapshots."""
    sources = options.sources
    if url := next((s for s in sources if re.match(r"\w\w+://", s)), None):
        raise CommandError(f"nothing is fetched. Download {url}, and import the file")
    kind = options.kind or _kind_of(sources[0])
    if kind == "pydantic":
        name = options.protocol or names.snake_case(models.name_in(sources[0]))
        source = Source(Location(sources[0]), models=sources, prefer=options.prefer or [])
        earlier = declared.newest_data(options.root, name)
        return name, [models.read_models(source, Path.cwd()).snapshot(earlier)]
    paths = [Path(source).resolve() for source in sources]
    name = names.protocol_name(paths[0])
    if kind == "git":
        if len(paths) > 1 or paths[0].is_dir():
            raise CommandError("--from git takes one file")
        return name, history.from_history(options.root, paths[0], notes)
    for given, path in zip(sources, paths, strict=True):
        if not path.exists():
            raise CommandError(f"there is no file or folder {given}")
        if path.is_dir() and (kind in foreign.CONVERTERS or kind == "schema" and len(paths) > 1):
            raise CommandError(f"{given} is a folder, where a file is needed")
    sources = SourceFiles(options.root, files.boundary_of(paths[0]))
    if kind == "samples":
        return name, [messages.from_samples(sources, paths)]
    if kind in foreign.CONVERTERS:
        return name, [foreign.converted(sources, path, kind) for path in paths]
    return name, files.from_paths(sources, paths, notes)


def _kind_of(source: str) -> str:
    if re.fullmatch(r"[\w.]+:[\w.]+", source) and not Path(source).exists():
        return "pydantic"
    return "avro" if source.lower().endswith(".avsc") else "schema"
