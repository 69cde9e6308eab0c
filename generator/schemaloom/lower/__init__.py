"""From JSON Schema to the IR, in passes: draft, simplify, name, dispatch."""

from collections.abc import Mapping

from ..base.findings import Location
from ..ir.schema import Snapshot
from ..load.documents import Document
from ..load.nodes import SchemaGraph
from ..load.protocols import ProtocolSettings
from .chains import refuse_long_chains, too_long
from .corrections import corrected
from .defaults import with_usable_defaults
from .dispatch import with_dispatch
from .draft import draft_of
from .finish import finish
from .messages import find_messages
from .simplify import simplify
from .verbatim import with_safe_round_trips
from .warnings import schema_warnings


def lower(
    document: Document,
    version: str,
    protocol: str,
    settings: ProtocolSettings | None = None,
    refs: Mapping[str, Document] | None = None,
    *,
    formats_as_bounds: bool = False,
) -> Snapshot:
    """Raises InputError. `formats_as_bounds` makes `int32` and its like limit a number."""
    settings = settings or ProtocolSettings()
    graph = SchemaGraph(corrected(document, version, settings), refs or {})
    try:
        draft = draft_of(graph, protocol, settings, formats_as_bounds)
        schema = finish(draft, simplify(draft))
        refuse_long_chains(schema, Location(document.label))
        schema, warnings = with_usable_defaults(with_dispatch(with_safe_round_trips(schema)))
        tag, messages = find_messages(schema, settings.tag)
    except RecursionError:
        raise too_long(Location(document.label)) from None
    warnings += schema_warnings(draft.visited, schema)
    return Snapshot(version, schema, tag, messages, tuple(sorted(set(warnings))))
