"""Which messages are in each of a protocol's groups."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..base.findings import Finding, Location, suggestion
from ..ir.schema import Snapshot
from ..ir.types import Ref, Union
from ..load.protocols import ProtocolFiles
from ..load.toml import toml_string


def groups_in(snapshot: Snapshot, files: ProtocolFiles) -> dict[str, list[str]]:
    """The keys of each group's messages in one version. A union stands for its members."""
    return {
        name: sorted(_messages(snapshot, files.unions, entries))
        for name, entries in files.settings.groups.items()
    }


def ungrouped(snapshot: Snapshot, files: ProtocolFiles) -> Iterator[Finding]:
    """Where there are groups, a message in none of them has most likely been forgotten."""
    settings = files.settings
    if not settings.groups:
        return
    placed = set(settings.ungrouped).union(*groups_in(snapshot, files).values())
    messages = (snapshot.schema.definitions[name] for name in snapshot.messages.values())
    left = {d.key: d.place for d in messages if d.key is not None and d.key not in placed}
    line = ", ".join(map(toml_string, sorted({*left, *settings.ungrouped})))
    fix = (
        f"Add it to {' or '.join(settings.groups)} in {files.label}/protocol.toml."
        f" Messages that belong in none are listed at its top:\n  ungrouped = [{line}]"
    )
    for key, place in left.items():
        where = place.locate() if place else Location(files.label)
        yield Finding(where, "ungrouped-message", f"{key} is in no group", fix)


def unknown_members(snapshots: Sequence[Snapshot], files: ProtocolFiles) -> Iterator[Finding]:
    settings = files.settings
    known = {key for snapshot in snapshots for key in _messages(snapshot, {}, snapshot.declared)}
    for name in settings.directions.keys() - settings.groups.keys():
        fix = suggestion(name, settings.groups)
        yield settings.error(("directions", name), f"there is no group {name!r}", fix)
    lists = {("groups", name): entries for name, entries in settings.groups.items()}
    for path, entries in [*lists.items(), (("ungrouped",), settings.ungrouped)]:
        for entry in set(entries) - known:
            if entry in settings.unions_in_groups:
                if entry not in files.unions:
                    message = f"the members of {entry} are not recorded yet"
                    yield settings.error(path, message, "Run `schemaloom import`.")
            elif not any(_messages(snapshot, {}, [entry]) for snapshot in snapshots):
                message = f"{entry!r} is not a message of any version"
                yield settings.error(path, message, suggestion(entry, known))


def _messages(
    snapshot: Snapshot, unions: Mapping[str, Sequence[str]], entries: Iterable[str]
) -> set[str]:
    messages, definitions = set(snapshot.messages.values()), snapshot.schema.definitions
    keys = (key for entry in entries for key in unions.get(entry, [entry]))
    pending = [snapshot.declared[key].id for key in keys if key in snapshot.declared]
    seen = set()
    while pending:
        if (name := pending.pop()) not in seen:
            seen.add(name)
            body = definitions[name].body
            if name not in messages:
                parts = [b.type for b in body.branches] if isinstance(body, Union) else [body]
                pending += (part.id for part in parts if isinstance(part, Ref))
    return {key for name in seen & messages if (key := definitions[name].key) is not None}


def directions_in(snapshots: Iterable[Snapshot], files: ProtocolFiles) -> dict[str, str]:
    """The one way that each message travels, where all its groups state the same."""
    stated = files.settings.directions
    ways: dict[str, set[str | None]] = {}
    for snapshot in snapshots if stated else ():
        for group, keys in groups_in(snapshot, files).items():
            for key in keys:
                ways.setdefault(key, set()).add(stated.get(group))
    return {key: way for key, found in ways.items() if len(found) == 1 and (way := found.pop())}
