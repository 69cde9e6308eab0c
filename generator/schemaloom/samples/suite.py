"""The cases of one version's generated tests."""

from typing import Any

from ..ir import ids
from ..ir.codec import FaultError
from ..ir.types import Definition
from ..protocol.protocol import Protocol
from .cases import Sampler, put
from .examples import examples_for
from .faults import invalid
from .gaps import gaps
from .older import Downgrades
from .sharing import Case, Node, Values, json_lines
from .sites import Site, is_inside, sites
from .solver import NONE


class Suite:
    def __init__(self, protocol: Protocol, version: str) -> None:
        snapshot = protocol.snapshot(version)
        schema, known = snapshot.schema, protocol.versions[: protocol.index(version) + 1]
        self._sampler = Sampler(schema, protocol.first_seen)
        self._codec = self._sampler.codec
        self._values = Values()
        self._downgrades = Downgrades(protocol.converter(known).downs[::-1])
        declared = {
            k: d for k, d in snapshot.declared.items() if k != ids.ROOT or snapshot.has_root
        }
        self._cases: dict[str, dict[str, dict[str, Any]]] = {key: {} for key in sorted(declared)}
        self._inputs: set[tuple[str | None, Node | str]] = set()

        examples = [e for e in examples_for(protocol, version) if e.key in declared]
        bases = {key: self._sampler.minimal(declared[key]) for key in self._cases}
        roots = [Site(declared[k], b, declared[k]) for k, b in bases.items() if b is not NONE]
        for site in (places := list(sites(self._sampler, roots))):
            self._add_site(site)
        for definition in declared.values():
            if definition.nullable:
                self._add_valid(definition, "null", None)
        for example in examples:
            self._add_valid(declared[example.key], f"example: {example.name}", example.data)

        valid = [
            (declared[key], [case["input"] for case in cases.values() if "error" not in case])
            for key, cases in self._cases.items()
        ]
        folder = f"{protocol.files.label}/examples/{version}"
        self.findings = list(gaps(self._sampler, places, valid, folder))
        cases = [
            Case(
                case,
                None if bases[key] is NONE else bases[key],
                name.startswith(f"{key}/example: "),
            )
            for key, named in self._cases.items()
            for name, case in named.items()
        ]
        self.text = json_lines(cases, self._values)

    def _add_site(self, site: Site) -> None:
        sampler, definition, owner = self._sampler, site.definition, site.owner
        inline = definition is not owner
        place = f"{definition.id}: " if inline else ""
        if is_inside(definition, owner):
            place = place.removeprefix(owner.id).removeprefix(".")
        for label, value in sampler.valid(definition, site.base):
            if inline:
                value = sampler.placed(owner, site.around, site.path, value)
            if value is not NONE and self._is_new(owner, value):
                self._add_valid(owner, place + label, value)
        for label, value in invalid(sampler, definition, site.base):
            if value is not NONE:
                self._add_invalid(
                    owner, f"{place}invalid: {label}", put(site.around, site.path, value)
                )

    def _is_new(self, owner: Definition, value: Any) -> bool:
        before = len(self._inputs)
        self._inputs.add((owner.key, self._values.node(value)))
        return len(self._inputs) > before

    def _add_valid(self, owner: Definition, label: str, value: Any) -> None:
        """Leaves out a value that some binding cannot hold."""
        try:
            output = self._codec.read(owner.type, value)
            if (spelled := _respelled(value, output)) != value:
                value, output = spelled, self._codec.read(owner.type, spelled)
        except FaultError:
            return
        case = {"input": value} | ({"output": output} if output != value else {})
        if older := self._downgrades.of(str(owner.key), output):
            case["older"] = older
        self._add(owner, label, case)

    def _add_invalid(self, owner: Definition, label: str, value: Any) -> None:
        try:
            self._codec.read(owner.type, value)
        except FaultError as fault:
            if fault.kind == "invalid" and self._is_new(owner, value):
                self._add(owner, label, {"input": value, "error": "invalid", "path": fault.pointer})

    def _add(self, owner: Definition, label: str, case: dict[str, Any]) -> None:
        cases, name = self._cases[str(owner.key)], f"{owner.key}/{label}"
        while name in cases:
            name += " again"
        cases[name] = {"name": name, "type": owner.key, **case}


def _respelled(value: Any, output: Any) -> Any:
    """With the output's spelling of each date-time and UUID, since TypeScript keeps their text."""
    if value == output:
        return value
    if isinstance(value, dict):
        return {key: _respelled(part, output.get(key, part)) for key, part in value.items()}
    if isinstance(value, list):
        return [*map(_respelled, value, output)]
    return output if isinstance(value, str) else value
