"""From JSON Schema to the IR, in passes.

Corrections and discriminators restate the schemas. Then `draft` numbers every type, `simplify`
tidies them and `finish` names them. `opening`, `verbatim`, `dispatch` and `defaults` each take one
decision about the finished types.
"""

from collections.abc import Mapping

from ..base.findings import Finding, Location
from ..ir import ids
from ..ir.schema import Schema, Snapshot
from ..load.documents import Document
from ..load.graph import SchemaGraph
from ..load.protocols import ProtocolSettings
from .chains import refuse_long_chains, too_long
from .corrections import chosen_by_a_field, corrected
from .defaults import with_usable_defaults
from .discriminators import restate_discriminators
from .dispatch import with_dispatch
from .draft import Draft, draft_of
from .finish import finish
from .messages import find_messages
from .opening import with_opened
from .simplify import simplify
from .verbatim import with_safe_round_trips
from .warnings import schema_warnings


def lower(
    document: Document,
    version: str,
    protocol: str,
    settings: ProtocolSettings | None = None,
    refs: Mapping[str, Document] | None = None,
) -> Snapshot:
    """Raises InputError."""
    settings = settings or ProtocolSettings()
    graph = SchemaGraph(corrected(document, version, settings), refs or {})
    graph.declare_operations()
    unclear = restate_discriminators(graph, settings.open)

    def passes(*, for_converters: bool) -> tuple[Draft, Schema, list[Finding]]:
        try:
            draft = draft_of(graph, protocol, settings, for_converters=for_converters)
            schema = with_opened(finish(draft, simplify(draft)), settings.open)
            refuse_long_chains(schema, Location(document.label))
            # Converters write back the very text that they read.
            schema = schema if for_converters else with_safe_round_trips(schema)
            return draft, *with_usable_defaults(with_dispatch(schema))
        except RecursionError:
            raise too_long(Location(document.label)) from None

    def lower_again() -> Schema:
        return passes(for_converters=True)[1]

    draft, schema, warnings = passes(for_converters=False)
    operations = {
        ids.quoted(key) for key, node in graph.declared.items() if node in graph.operations
    }
    tag, messages = find_messages(schema, settings.tag, chosen_by_a_field(settings), operations)
    warnings += [*unclear, *schema_warnings(graph, draft.visited, schema)]
    again = lower_again if draft.converters_see_more else None
    return Snapshot(version, schema, tag, messages, tuple(sorted(set(warnings))), again)
