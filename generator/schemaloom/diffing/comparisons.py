"""What the two operands of `diff` stand for: versions, files or git revisions."""

from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from ..base.findings import CommandError, Finding
from ..convert.containment import not_accepted
from ..convert.diff import Report, compare
from ..importing.embedding import embedded
from ..importing.files import boundary_of
from ..importing.history import Revision
from ..importing.incoming import derived
from ..importing.links import SourceFiles
from ..importing.openapi import left_out
from ..importing.store import refs_of
from ..ir.schema import Snapshot
from ..load.documents import SUFFIXES, Document
from ..load.protocols import ProtocolFiles, ProtocolSettings
from ..load.settings import find_root
from ..load.toml import TomlFile
from ..load.versions import in_order
from ..lower import lower
from ..programs import git
from ..project.project import Project
from ..protocol.protocol import Protocol, gather

WORKING_TREE = "."


@dataclass(frozen=True)
class Comparison:
    report: Report
    protocol: str | None = None
    files: ProtocolFiles | None = None
    """Set for a step between two of the project's versions."""
    rejected: tuple[list[str], list[str]] | None = None
    """For two files: why the new may reject what the old accepts, and the reverse."""
    notes: tuple[Finding, ...] = ()
    """What was left out of the comparison."""


def comparisons(start: Path, old: str, new: str) -> list[Comparison]:
    if all(operand.lower().endswith(SUFFIXES) for operand in (old, new)):
        return [_of_files(start, old, new)]
    project = Project(find_root(start))
    (first_name, _, first), (second_name, _, second) = old.rpartition("@"), new.rpartition("@")
    names = {first_name, second_name} - {""}
    if len(names) == 1 and names <= project.protocols.keys():
        return _of_versions(project.protocols[names.pop()], first, second)
    having = [p for p in project.protocols.values() if {old, new} <= set(p.versions)]
    if len(having) > 1:
        example = f"{having[0].name}@{old}"
        raise CommandError(f"several protocols have these versions. Name one, as in {example}")
    if having:
        return _of_versions(having[0], old, new)
    for operand in {old, new} - {WORKING_TREE}:
        try:
            git.output(project.root, "rev-parse", "--verify", "--end-of-options", operand)
        except CommandError:
            known = "; ".join(f"{n}: {', '.join(p.versions)}" for n, p in project.protocols.items())
            message = f"{old!r} and {new!r} are not two versions, schema files or git revisions"
            raise CommandError(f"{message}. The versions are {known}") from None
    return _of_revisions(project, old, new)


def _of_versions(protocol: Protocol, old: str, new: str) -> list[Comparison]:
    """Messages pass through every version between the two, so each step is reported."""
    first, last = sorted(map(protocol.index, (old, new)))
    if first == last:
        return [Comparison(compare(protocol.snapshot(old), protocol.snapshot(old)), protocol.name)]
    reports = protocol.reports(protocol.versions[first : last + 1])
    return [Comparison(r, protocol.name, protocol.files) for r in reports]


def _of_files(start: Path, old: str, new: str) -> Comparison:
    notes: list[Finding] = []

    def load(operand: str) -> Snapshot:
        revision, _, name = operand.partition(":")
        if not name or (start / operand).exists():
            name, document = operand, Document.read(start / operand, operand)
            sources = SourceFiles(start, boundary_of((start / name).resolve()))
        elif (text := git.show(start, revision, name)) is not None:
            document = Document(operand, text)
            sources = Revision(start, boundary_of(start.resolve()), revision)
        else:
            raise CommandError(f"{name} does not exist at {revision}")
        source = sources.open((start / name).resolve(), document)
        files = source.closure()
        if source.dialect.in_openapi:
            notes.extend(left_out([file.document for file in files]))
        refs = ProtocolFiles((start / name).parent, Path(name).parent.as_posix()).refs
        if len({file.dialect for file in files}) > 1:
            refs |= refs_of(source)
        elif len(files) > 1:
            document = derived(operand, embedded(source))
        return lower(document, operand, "schema", refs=refs).for_converters

    first, second = gather(load, (old, new))
    rejected = not_accepted(first, second), not_accepted(second, first)
    return Comparison(compare(first, second), rejected=rejected, notes=tuple(sorted(notes)))


def _of_revisions(project: Project, old: str, new: str) -> list[Comparison]:
    """For each protocol that both have: its newest snapshot at one, against that at the other."""
    first, second = (_newest_at(project, revision) for revision in (old, new))
    found = []
    for name in sorted(first.keys() & second.keys()):
        (was, before), (now, after) = first[name], second[name]
        protocol = project.protocols.get(name)
        if (
            protocol
            and was != now
            and _still_has(protocol, was, before)
            and _still_has(protocol, now, after)
        ):
            found += _of_versions(protocol, was, now)
        else:
            found.append(Comparison(compare(before, after), name))
    if not found:
        raise CommandError(f"{old} and {new} have no protocol in common")
    return found


def _still_has(protocol: Protocol, version: str, snapshot: Snapshot) -> bool:
    """If so for both ends, the project's own steps and rules describe the difference."""
    return (
        version in protocol.versions and not compare(snapshot, protocol.snapshot(version)).changes
    )


def _newest_at(project: Project, revision: str) -> dict[str, tuple[str, Snapshot]]:
    if revision == WORKING_TREE:
        return {
            n: (p.versions[-1], p.snapshot(p.versions[-1])) for n, p in project.protocols.items()
        }
    folder = PurePosixPath(project.settings.schema)
    listing = git.files_in(project.root, revision, str(folder))
    paths = [PurePosixPath(path).relative_to(folder) for path in listing]

    def read(path: PurePosixPath) -> tuple[str, str]:
        return f"{revision}:{folder / path}", git.show(
            project.root, revision, str(folder / path)
        ) or ""

    data = [path for path in paths if path.suffix.lower() in SUFFIXES]
    snapshots: dict[str, dict[str, PurePosixPath]] = {}
    for path in data:
        if len(path.parts) == 2:
            snapshots.setdefault(path.parts[0], {})[path.stem] = path
    found = {}
    for name, versions in snapshots.items():
        own = PurePosixPath(name, "protocol.toml")
        settings = ProtocolSettings.parse(TomlFile(*read(own))) if own in paths else None
        path = versions[in_order(versions, settings.order if settings else ())[-1]]
        refs = {
            "/".join(p.parts[2:]): Document(*read(p)) for p in data if p.parts[:2] == (name, "refs")
        }
        snapshot = lower(Document(*read(path)), path.stem, name, settings, refs)
        found[name] = path.stem, replace(snapshot, version=f"{revision}:{path.stem}")
    return found
